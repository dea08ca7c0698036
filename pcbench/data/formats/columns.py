"""From named columns to a Cloud."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from pcbench.data.formats import check_count
from pcbench.errors import require
from pcbench.types import Array, Cloud


def cloud_from(columns: Mapping[str, Array]) -> Cloud:
    """The columns x, y and z, in any letter case, are the points; the others are fields."""
    axes = _axes(columns)
    xyz = np.stack([columns[name] for name in axes], axis=1)
    require(xyz.ndim == 2 and xyz.dtype.kind in "iuf", "its x, y and z are not single numbers")
    fields = {n: v.astype(v.dtype.newbyteorder("=")) for n, v in columns.items() if n not in axes}
    return Cloud(xyz.astype(xyz.dtype.newbyteorder("="), copy=False), fields)


def gathered(pieces: Iterable[Array], dtype: np.dtype[np.void], count: int) -> Cloud:
    """The same for `count` structured rows that come in pieces, each taken apart in the cache."""
    blank = cloud_from({name: np.empty(0, dtype)[name] for name in dtype.names or ()})
    xyz, done = np.empty((count, 3), blank.xyz.dtype), 0
    fields = {name: np.empty((count, *v.shape[1:]), v.dtype) for name, v in blank.fields.items()}
    targets = dict(zip(_axes(dtype.names or ()), xyz.T, strict=True)) | fields
    for piece in pieces:
        for name, values in targets.items():
            values[done : done + len(piece)] = piece[name]
        done += len(piece)
    check_count(done, count)
    return Cloud(xyz, fields)


def _axes(names: Collection[str]) -> list[str]:
    by_lower = {name.lower(): name for name in names}
    require(by_lower.keys() >= set("xyz"), f"needs columns x, y and z, but has {', '.join(names)}")
    return [by_lower[axis] for axis in "xyz"]


def numbered_columns(table: Array, names: Sequence[str] = ()) -> dict[str, Array]:
    """Name the columns of a table that has no header: by default x, y, z, `column_3` and so on."""
    width = table.shape[1]
    require(
        len(set(names)) == len(names) in (0, width), f"has {width} columns, not {', '.join(names)}"
    )
    return dict(
        zip(names or [*"xyz", *(f"column_{i}" for i in range(3, width))], table.T, strict=False)
    )
