"""Sorting points into the cells of a regular grid, in one pass and with little memory."""

import numpy as np

from pcbench.errors import require
from pcbench.kernels.jit import kernel
from pcbench.types import Array

AXIS_BITS = 21
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def grid_subsample(xyz: Array, size: float) -> tuple[Array, Array]:
    """Keep, of each occupied voxel, the point nearest its centre.

    Returns the kept rows `(M,)`, and for each of the N points its voxel's place among them.
    Which points are kept does not depend on their order, ties apart.
    """
    low, high = bounds(xyz)
    corner = np.floor(low / size)
    require(
        (high / size - corner < 2**AXIS_BITS - 1).all(),
        f"a scene {(high - low).max():,.0f} m across is too wide for a grid of {size} m",
    )
    voxel = np.empty(len(xyz), np.int32)
    keys, rows = np.empty(0, np.int64), np.empty(0, np.int32)
    capacity, count, done = 1 << min(len(xyz), 2**17).bit_length(), 0, 0
    while done < len(xyz):  # the table doubles until the voxels fit
        keys, rows = np.resize(keys, capacity), np.resize(rows, capacity)
        count, done = _assign(xyz, 1 / size, corner, keys, rows, count, done, voxel)
        capacity *= 2
    return rows[:count].copy(), voxel


def bounds(xyz: Array) -> tuple[Array, Array]:
    """The lowest and the highest corner, in float64. NumPy reduces this shape slowly."""
    corners = np.array([xyz[0], xyz[0]], np.float64)
    _widen(xyz, corners)
    return corners[0], corners[1]


@kernel
def _widen(xyz: Array, corners: Array) -> None:
    for row in range(len(xyz)):
        for axis in range(3):
            corners[0, axis] = min(corners[0, axis], xyz[row, axis])
            corners[1, axis] = max(corners[1, axis], xyz[row, axis])


@kernel
def _assign(
    xyz: Array,
    scale: float,
    corner: Array,
    keys: Array,
    rows: Array,
    count: int,
    start: int,
    voxel: Array,
) -> tuple[int, int]:
    """Go on from row `start` with `count` voxels known, until `keys` is full; return both."""
    table = np.full(2 * len(keys), -1, np.int32)
    for known in range(count):
        table[_slot(table, keys, keys[known])] = known
    for row in range(start, len(xyz)):
        key, offset = _locate(xyz, row, scale, corner)
        slot = _slot(table, keys, key)
        found = table[slot]
        if found < 0:
            if count == len(keys):
                return count, row
            table[slot] = found = count
            keys[count], rows[count] = key, row
            count += 1
        elif offset < _locate(xyz, rows[found], scale, corner)[1]:
            rows[found] = row
        voxel[row] = found
    return count, len(xyz)


@kernel
def _locate(xyz: Array, row: int, scale: float, corner: Array) -> tuple[int, float]:
    """A point's voxel as one number, and its squared distance from that voxel's centre."""
    key, offset = 0, 0.0
    for axis in range(3):
        position = max(xyz[row, axis] * scale - corner[axis], 0.0)
        key = key << AXIS_BITS | int(position)
        offset += (position - int(position) - 0.5) ** 2
    return key, offset


@kernel
def _slot(table: Array, keys: Array, key: int) -> int:
    """Where the key is in the open-addressed table, or where it belongs."""
    mask = len(table) - 1
    slot = np.int64(np.uint64(key) * _GOLDEN >> np.uint64(32)) & mask
    while table[slot] >= 0 and keys[table[slot]] != key:
        slot = (slot + 1) & mask
    return int(slot)
