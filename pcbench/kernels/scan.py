"""Neighbour search by measuring every pair: the fastest way for small clouds and for features.

Both kernels fill the query rows `start:stop`, counted through the whole batch. Points come
channel-first, `(B, C, N)`, so that the distance loops vectorise.
"""

import numpy as np

from pcbench.kernels.jit import kernel
from pcbench.types import Array

# Queries measured together, so that each point is loaded once for all of them.
BLOCK = 4


@kernel
def _measure(query: Array, first: int, points: Array, out: Array) -> None:
    """Write the squared distances from BLOCK queries, starting at `first`, into `out`."""
    last = len(query) - 1
    a, b = query[first], query[min(first + 1, last)]
    c, d = query[min(first + 2, last)], query[min(first + 3, last)]
    to_a, to_b, to_c, to_d = out[0], out[1], out[2], out[3]
    channels, size = points.shape
    for j in range(size):
        to_a[j] = to_b[j] = to_c[j] = to_d[j] = 0
    for i in range(0, channels - 2, 3):
        p, q, r = points[i], points[i + 1], points[i + 2]
        a0, a1, a2, b0, b1, b2 = a[i], a[i + 1], a[i + 2], b[i], b[i + 1], b[i + 2]
        c0, c1, c2, d0, d1, d2 = c[i], c[i + 1], c[i + 2], d[i], d[i + 1], d[i + 2]
        for j in range(size):
            x, y, z = p[j], q[j], r[j]
            to_a[j] = _add(_add(_add(to_a[j], x - a0), y - a1), z - a2)
            to_b[j] = _add(_add(_add(to_b[j], x - b0), y - b1), z - b2)
            to_c[j] = _add(_add(_add(to_c[j], x - c0), y - c1), z - c2)
            to_d[j] = _add(_add(_add(to_d[j], x - d0), y - d1), z - d2)
    for i in range(channels - channels % 3, channels):
        p, a0, b0, c0, d0 = points[i], a[i], b[i], c[i], d[i]
        for j in range(size):
            x = p[j]
            to_a[j], to_b[j] = _add(to_a[j], x - a0), _add(to_b[j], x - b0)
            to_c[j], to_d[j] = _add(to_c[j], x - c0), _add(to_d[j], x - d0)


@kernel
def _add(total: float, difference: float) -> float:
    return total + difference * difference


@kernel
def scan_nearest(
    query: Array, points: Array, distances: Array, indices: Array, start: int, stop: int
) -> None:
    """Fill `distances` and `indices`, `(B, Q, k)`, nearest first."""
    queries, size, k = query.shape[1], points.shape[2], indices.shape[2]
    lanes = (2 * k + 31) // 32 * 32
    measured = np.full((BLOCK, (size + lanes - 1) // lanes * lanes), np.inf, points.dtype)
    minima = np.empty(lanes, points.dtype)
    rows, values = np.empty(size + 1, np.int32), np.empty(size, points.dtype)
    while start < stop:
        cloud, first = divmod(start, queries)
        count = min(BLOCK, queries - first, stop - start)
        _measure(query[cloud], first, points[cloud], measured)
        for i in range(count):
            row = measured[i]
            found = _candidates(row, size, minima, _bound(row, minima, k), rows)
            _rank(row, rows, values, found, distances[cloud, first + i], indices[cloud, first + i])
        start += count


@kernel
def _bound(row: Array, minima: Array, k: int) -> float:
    """A tight upper bound on the k-th smallest value: the k-th smallest of the lanes' minima."""
    lanes = len(minima)
    for j in range(lanes):
        minima[j] = row[j]
    for offset in range(np.uint64(lanes), np.uint64(len(row)), np.uint64(lanes)):
        for j in range(np.uint64(lanes)):
            minima[j] = min(minima[j], row[offset + j])
    never = bound = row.dtype.type(np.inf)
    for i in range(lanes):
        value, reached = minima[i], np.int32(0)
        for j in range(lanes):
            reached = np.int32(reached + np.int32(minima[j] <= value))
        bound = min(bound, value if reached >= k else never)
    return bound


@kernel
def _candidates(row: Array, size: int, minima: Array, bound: float, rows: Array) -> int:
    """Write the positions of values up to `bound`, skipping lanes that hold none; count them."""
    found, lanes = np.uint64(0), np.uint64(len(minima))
    for lane in range(lanes):
        if minima[lane] <= bound:
            j = np.uint64(lane)
            while j < np.uint64(size):
                rows[found] = j
                found += np.uint64(row[j] <= bound)
                j += lanes
    return int(np.int64(found))


@kernel
def _within(row: Array, size: int, bound: float, most: int, rows: Array) -> int:
    """Write the positions of values up to `bound`, stopping soon after `most`; count them."""
    found = np.uint64(0)
    for start in range(0, size, 128):
        for j in range(np.uint64(start), np.uint64(min(start + 128, size))):
            rows[found] = j
            found += np.uint64(row[j] <= bound)
        if found >= most:
            break
    return int(np.int64(found))


@kernel
def _rank(
    row: Array, rows: Array, values: Array, found: int, distances: Array, indices: Array
) -> None:
    """Sort the candidates by counting those ahead of each, which needs no branch."""
    for i in range(found):
        values[i] = row[rows[i]]
    placed = 0
    for i in range(found):
        value, own, ahead = values[i], rows[i], np.int32(0)
        for j in range(found):
            before = (values[j] < value) | ((values[j] == value) & (rows[j] < own))
            ahead = np.int32(ahead + np.int32(before))
        if ahead < len(indices):
            distances[ahead], indices[ahead] = value, own
            placed += 1
            if placed == len(indices):
                return


@kernel
def scan_ball(
    query: Array, points: Array, limit: float, indices: Array, start: int, stop: int
) -> None:
    """Fill `indices (B, Q, k)` with the lowest rows within squared distance `limit`.

    A short row repeats its first entry; an empty one holds -1.
    """
    queries, size, k = query.shape[1], points.shape[2], indices.shape[2]
    measured = np.empty((BLOCK, size), points.dtype)
    rows = np.empty(size + 1, np.int32)
    while start < stop:
        cloud, first = divmod(start, queries)
        count = min(BLOCK, queries - first, stop - start)
        _measure(query[cloud], first, points[cloud], measured)
        for i in range(count):
            found = _within(measured[i], size, limit, k, rows)
            padding = rows[0] if found else -1
            for j in range(k):
                indices[cloud, first + i, j] = rows[j] if j < found else padding
        start += count
