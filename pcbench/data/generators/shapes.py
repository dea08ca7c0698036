"""`synthetic-shapes`: tilted, turned and noisy objects, in ModelNet's HDF5 layout."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from pcbench.data.augment import Augmentation, turn
from pcbench.data.generators.objects import KINDS
from pcbench.data.meshes import sample_surface
from pcbench.data.transforms import rng_for, unit_sphere
from pcbench.terminal import tracked
from pcbench.types import Cloud

POINTS = 2048
MAX_TILT_DEGREES = 15
POSE = Augmentation(scale=[0.85, 1.15], per_axis=True, rotate=180, mirror=True, jitter=0.015)


def generate(folder: Path, classes: Sequence[str], splits: Mapping[str, int]) -> None:
    """Write the splits, with the classes in equal shares. Each shape is seeded by its name."""
    import h5py

    (folder / "shape_names.txt").write_text("\n".join(classes) + "\n")
    for split, count in splits.items():
        labels = np.arange(count) % len(classes)
        names = [f"{classes[label]}_{split}_{i:04}" for i, label in enumerate(labels)]
        clouds = [_shape(name) for name in tracked(names, f"generating {split} shapes")]
        with h5py.File(folder / f"ply_data_{split}0.h5", "w") as file:
            file["data"] = np.array([cloud.xyz for cloud in clouds], np.float16)
            file["normal"] = np.array([cloud.fields["normals"] for cloud in clouds], np.float16)
            file["label"] = labels.astype(np.uint8)[:, None]
        (folder / f"ply_data_{split}_0_id2file.json").write_text(json.dumps(names))
        (folder / f"{split}_files.txt").write_text(f"ply_data_{split}0.h5\n")


def _shape(name: str) -> Cloud:
    rng = rng_for("synthetic-shapes", name)
    triangles = np.concatenate(KINDS[name.partition("_")[0]](rng))
    tilt = turn(np.radians(rng.uniform(-MAX_TILT_DEGREES, MAX_TILT_DEGREES)), "z")
    surface = sample_surface(triangles @ tilt, POINTS, rng)
    return POSE(Cloud(unit_sphere(surface.xyz), surface.fields), "y", rng)
