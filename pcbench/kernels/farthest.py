"""Exact farthest-point sampling. A kd-tree skips the boxes that a new centre cannot affect."""

import numpy as np

from pcbench.kernels.jit import kernel, spread
from pcbench.kernels.tree import MAX_DEPTH, box_distance, build_tree
from pcbench.types import Array

LEAF_SIZE = 256
# Below either figure one sweep a centre is faster than building a tree.
TREE_FROM_POINTS, TREE_FROM_CENTRES = 2048, 256


def farthest_points(xyz: Array, count: int, threads: int = 1) -> Array:
    """Return `(B, count)` rows of the finite clouds `xyz (B, N, 3)`, for `count <= N`.

    The first is row 0, the lowest row wins a tie, and no row is chosen twice.
    """
    size = xyz.shape[1]
    leaf_size = LEAF_SIZE if size > TREE_FROM_POINTS and count > TREE_FROM_CENTRES else size
    chosen = np.empty((len(xyz), count), np.int64)

    def work(start: int, stop: int) -> None:
        for cloud, out in zip(xyz[start:stop], chosen[start:stop], strict=True):
            tree = build_tree(cloud, leaf_size)
            nearest = np.full(size, np.inf, xyz.dtype)
            # Non-negative floats order as their bits do, and integer maxima vectorise.
            bits = nearest.view(f"i{xyz.itemsize}")
            _sample(tree.points, tree.rows, tree.span, tree.box, nearest, bits, out)

    spread(work, len(xyz), 3 * size * count, threads)
    return chosen


def farthest_rows(features: Array, count: int, threads: int = 1) -> Array:
    """The same for `(B, N, C)`. In many dimensions a tree prunes nothing, so each centre sweeps."""
    chosen = np.empty((len(features), count), np.int64)

    def work(start: int, stop: int) -> None:
        for rows, out in zip(features[start:stop], chosen[start:stop], strict=True):
            _sweep(np.ascontiguousarray(rows.T), out)

    spread(work, len(features), features[0].size * count, threads)
    return chosen


@kernel
def _sweep(columns: Array, out: Array) -> None:
    nearest, centre = np.full(columns.shape[1], np.inf, columns.dtype), 0
    for i in range(len(out)):
        out[i], nearest[centre], gaps = centre, -1, np.zeros_like(nearest)
        for column in columns:
            own = column[centre]
            for n in range(len(gaps)):
                gaps[n] += (column[n] - own) * (column[n] - own)
        nearest = np.minimum(nearest, gaps)
        centre = int(nearest.argmax())


@kernel
def _sample(
    points: Array, index: Array, span: Array, box: Array, nearest: Array, bits: Array, out: Array
) -> None:
    first_leaf = len(span) // 2
    farthest = np.empty(len(span), np.int64)  # per node, the column of its farthest point
    for node in range(len(span)):
        farthest[node] = span[node, 0]
    stack = np.empty(2 * MAX_DEPTH, np.int64)
    centre = 0
    while index[centre] != 0:
        centre += 1
    for i in range(len(out)):
        out[i] = index[centre]
        x, y, z = points[0, centre], points[1, centre], points[2, centre]
        nearest[centre] = -1
        stack[0], top = 0, 1
        while top:
            top -= 1
            node = stack[top]
            if node < 0:  # both children are up to date
                node = ~node
                a, b = farthest[2 * node + 1], farthest[2 * node + 2]
                first = bits[a] > bits[b] or (bits[a] == bits[b] and index[a] < index[b])
                farthest[node] = a if first else b
                continue
            start, stop = span[node, 0], span[node, 1]
            holds_centre = start <= centre < stop
            if i and not holds_centre:  # noqa: SIM102
                if box_distance(box, node, x, y, z) >= nearest[farthest[node]]:
                    continue
            if node < first_leaf:
                stack[top], stack[top + 1], stack[top + 2] = ~node, 2 * node + 1, 2 * node + 2
                top += 3
            else:
                _approach(points, nearest, start, stop, x, y, z)
                farthest[node] = _argmax(bits, index, start, stop)
        centre = farthest[0]


@kernel
def _approach(
    points: Array, nearest: Array, start: int, stop: int, x: float, y: float, z: float
) -> None:
    for j in range(np.uint64(start), np.uint64(stop)):  # unsigned: no wrap-around test to vectorise
        dx, dy, dz = points[0, j] - x, points[1, j] - y, points[2, j] - z
        nearest[j] = min(nearest[j], dx * dx + dy * dy + dz * dz)


@kernel
def _argmax(bits: Array, index: Array, start: int, stop: int) -> int:
    """The column with the highest value, and among those the lowest input row."""
    best = bits[start]
    for j in range(np.uint64(start), np.uint64(stop)):
        best = max(best, bits[j])
    packed = last = np.int64(2**62)
    for j in range(np.uint64(start), np.uint64(stop)):
        packed = min(packed, (np.int64(index[j]) << 31 | np.int64(j)) if bits[j] == best else last)
    return int(packed & (2**31 - 1))
