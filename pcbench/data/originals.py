"""A cloud that is to be compressed, as its decoding is compared with it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pcbench.data.formats import read_rows
from pcbench.data.transforms import NORMAL_NEIGHBOURS, normals_of
from pcbench.errors import require
from pcbench.types import Array, Cloud

NORMAL_FIELDS = ("nx", "ny", "nz"), ("normal_x", "normal_y", "normal_z")


@dataclass(frozen=True, eq=False)
class Original:
    """Points with their file's `own` normals. A benchmark has missing ones `estimated`."""

    xyz: Array
    own: Array | None
    estimated: bool = False

    @property
    def has_normals(self) -> bool:
        return self.estimated or self.own is not None

    def normals(self) -> Array | None:
        return normals_of(Cloud(self.xyz)) if self.estimated else self.own

    @property
    def note(self) -> str:
        """Where the normals come from, if not from the file."""
        return f"D2 uses normals estimated from {NORMAL_NEIGHBOURS} neighbours." * self.estimated


def normals_in(cloud: Cloud) -> Array | None:
    """The normals `(N, 3)` among a file's fields."""
    fields = {name.lower(): values for name, values in cloud.fields.items()}
    found = ([fields[n] for n in names] for names in NORMAL_FIELDS if fields.keys() >= set(names))
    return next(map(np.column_stack, found), None)


def read_original(path: Path) -> Original:
    """A file's points and normals."""
    cloud = read_rows(path)
    normals = normals_in(cloud)
    finite = all(np.isfinite(part).all() for part in (cloud.xyz, normals) if part is not None)
    require(len(cloud) and finite, f"{path}: has no points, or NaN or infinite values")
    return Original(cloud.xyz, normals)
