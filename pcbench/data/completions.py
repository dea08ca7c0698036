"""A completion sample's target, and the files that its clouds are kept in."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pcbench.data.formats import read_rows
from pcbench.data.placement import Placement
from pcbench.data.sets.synsets import SYNSETS
from pcbench.errors import require
from pcbench.types import Array, Cloud

# The share of a shape that ShapeNet-55 takes away.
DIFFICULTIES = {"simple": 0.25, "moderate": 0.5, "hard": 0.75}


@dataclass(frozen=True, eq=False)
class Whole:
    """The complete shape `xyz (M, 3)`. With a `difficulty`, its input is a crop of these points."""

    xyz: Array
    category: str
    difficulty: str = ""
    placement: Placement | None = None  # from its file's coordinates, if those are others


def category_of(name: str) -> str:
    """The category in a sample's id: a ShapeNet synset at its start, or else its first folder."""
    synset = re.match(r"\d{8}(?=[-_/])", name)
    folder = synset[0] if synset else name.partition("/")[0] if "/" in name else ""
    return SYNSETS.get(folder, folder)


def read_points(path: Path) -> Array:
    """A file's points `(N, 3)`, all of which must be finite."""
    xyz = read_rows(path).xyz
    require(len(xyz) and np.isfinite(xyz).all(), f"{path}: has no points, or NaN or infinite ones")
    return xyz


def read_partial(path: Path) -> Cloud:
    """A partial view, without the rows of zeros that pad it."""
    xyz = read_points(path)
    require(xyz.any(), f"{path}: holds only padding")
    return Cloud(xyz[xyz.any(1)].astype(np.float32))


def cropped(xyz: Array, viewpoint: Array, share: float) -> Cloud:
    """The shape without that share of its points which is nearest the viewpoint."""
    order = np.square(xyz - viewpoint).sum(1).argsort(kind="stable")
    return Cloud(xyz[order[int(len(xyz) * share) :]])
