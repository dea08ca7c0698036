"""A cloud among named arrays, as NPZ and HDF5 files hold it."""

from collections.abc import Mapping, Sequence

import numpy as np

from pcbench.data.formats.columns import cloud_from
from pcbench.data.formats.npy import columns_of
from pcbench.errors import require, some
from pcbench.types import Array, Cloud

POINTS = ("xyz", "points", "point", "pos", "positions", "coord", "coords", "vertices", "data")


def cloud_among(arrays: Mapping[str, Array], names: Sequence[str]) -> Cloud:
    """The points are the arrays x, y and z, or one table. Others with a row a point are fields."""
    arrays = {k: v[0] if v.ndim == 3 and len(v) == 1 else v for k, v in arrays.items() if v.ndim}
    by_end = {name.rpartition("/")[2].lower(): name for name in arrays}
    if by_end.keys() >= set("xyz"):
        columns = {axis: arrays.pop(by_end[axis]).ravel() for axis in "xyz"}
    else:
        named = [name for name in arrays if name.rpartition("/")[2].lower() in POINTS]
        found = named or [n for n, array in arrays.items() if array.ndim > 1 or array.dtype.names]
        held = some([f"{name} {array.shape}" for name, array in arrays.items()], 8) or "nothing"
        require(len(found) == 1, f"needs one array of points, called xyz, but holds {held}")
        table = arrays.pop(found[0])
        require(table.ndim < 3, f"holds {len(table):,} clouds in '{found[0]}', not one")
        columns = columns_of(table, names)
    count = len(next(iter(columns.values())))
    for name, array in arrays.items():
        values = array[0] if array.shape == (1, count) else array
        if len(values) == count:
            columns.setdefault(name, values[:, 0] if values.shape[1:] == (1,) else np.array(values))
    return cloud_from(columns)
