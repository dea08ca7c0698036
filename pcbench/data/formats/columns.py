"""From named columns to a Cloud."""

from collections.abc import Mapping

import numpy as np

from pcbench.errors import require
from pcbench.types import Array, Cloud


def cloud_from(columns: Mapping[str, Array]) -> Cloud:
    """The columns x, y and z, in any letter case, are the points; the others are fields."""
    by_lower = {name.lower(): name for name in columns}
    require(
        by_lower.keys() >= set("xyz"), f"needs columns x, y and z, but has {', '.join(columns)}"
    )
    fields = {name: v.astype(v.dtype.newbyteorder("=")) for name, v in columns.items()}
    return Cloud(np.stack([fields.pop(by_lower[axis]) for axis in "xyz"], axis=1), fields)


def numbered_columns(table: Array) -> dict[str, Array]:
    """Name the columns of a table that has no header: x, y, z, `column_3` and so on."""
    names = [*"xyz", *(f"column_{i}" for i in range(3, table.shape[1]))]
    return dict(zip(names, table.T, strict=False))
