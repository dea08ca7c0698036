"""Headerless rows of float32, as KITTI's `.bin` scans are. Their columns are never guessed."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pcbench.data.formats.columns import cloud_from, numbered_columns
from pcbench.errors import require
from pcbench.types import Cloud

KITTI = ("x", "y", "z", "intensity")
HINT = "name its columns, as in columns: [x, y, z, intensity, ring]"


def read(path: Path, columns: Sequence[str]) -> Cloud:
    """Read KITTI's four columns, or those named."""
    names, size = columns or KITTI, path.stat().st_size
    require(
        not size % (4 * len(names)), f"{size:,} bytes are not rows of {len(names)} floats; {HINT}"
    )
    table = np.fromfile(path, "<f4").reshape(-1, len(names))
    # In rows of another length, coordinates would come round into the fourth column.
    require(columns or not (table[:, 3] < 0).any(), f"its fourth column is no intensity; {HINT}")
    return cloud_from(numbered_columns(table, names))
