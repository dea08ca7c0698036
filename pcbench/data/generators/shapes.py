"""`synthetic-shapes`: turned, noisy, partly hidden and cluttered objects in ModelNet's layout."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from pcbench.data.augment import Augmentation, turn
from pcbench.data.generators.objects import KINDS
from pcbench.data.meshes import sample_surface
from pcbench.data.transforms import rng_for, unit_sphere
from pcbench.terminal import tracked
from pcbench.types import Cloud, Rng

POINTS = 2048
MAX_TILT_DEGREES = 15
# Shares of POINTS: those cut off one side, and those that belong to another object.
MAX_HIDDEN, MAX_CLUTTER = 0.5, 0.2
POSE = Augmentation(scale=[0.85, 1.15], per_axis=True, rotate=180, mirror=True, jitter=0.015)


def generate(folder: Path, classes: Sequence[str], splits: Mapping[str, int]) -> None:
    """Write the splits, with the classes in equal shares. Each shape is seeded by its name."""
    import h5py

    (folder / "shape_names.txt").write_text("\n".join(classes) + "\n")
    for split, count in splits.items():
        labels = np.arange(count) % len(classes)
        names = [f"{classes[label]}_{split}_{i:04}" for i, label in enumerate(labels.tolist())]
        clouds = [_shape(name) for name in tracked(names, f"generating {split} shapes")]
        with h5py.File(folder / f"ply_data_{split}0.h5", "w") as file:
            file["data"] = np.array([cloud.xyz for cloud in clouds], np.float16)
            file["normal"] = np.array([cloud.fields["normals"] for cloud in clouds], np.float16)
            file["label"] = labels.astype(np.uint8)[:, None]
        (folder / f"ply_data_{split}_0_id2file.json").write_text(json.dumps(names))
        (folder / f"{split}_files.txt").write_text(f"ply_data_{split}0.h5\n")


def _shape(name: str) -> Cloud:
    """An object with a part hidden, and with a piece of a neighbour in the scan."""
    rng = rng_for("synthetic-shapes", name)
    stray = round(POINTS * rng.uniform(0, MAX_CLUTTER))
    hidden = round(POINTS * rng.uniform(0, MAX_HIDDEN))
    own = whole_shape(name.partition("_")[0], POINTS + hidden, rng)
    own = own.take(np.argsort(own.xyz @ rng.normal(size=3))[:POINTS])
    other = whole_shape(str(rng.choice(list(KINDS))), POINTS, rng)
    side = np.array([1.0, 0, 0]) @ turn(rng.uniform(0, 2 * np.pi), "y")
    other = other.take(np.argsort(other.xyz @ side)[:stray])
    own = own.take(rng.permutation(POINTS)[stray:])
    # The neighbour's nearest side just reaches into the object's own outline.
    offset = side * (0.8 * (own.xyz @ side).max() - (other.xyz @ side).min(initial=0))
    xyz = np.concatenate([own.xyz, other.xyz + offset])
    normals = np.concatenate([own.fields["normals"], other.fields["normals"]])
    return Cloud(xyz, {"normals": normals}).take(rng.permutation(POINTS))


def whole_shape(kind: str, points: int, rng: Rng) -> Cloud:
    """A complete object of about unit radius, in a random pose."""
    triangles = np.concatenate(KINDS[kind](rng))
    tilt = turn(np.radians(rng.uniform(-MAX_TILT_DEGREES, MAX_TILT_DEGREES)), "z")
    surface = sample_surface(triangles @ tilt, points, rng)
    return POSE(Cloud(unit_sphere(surface.xyz), surface.fields), "y", rng)
