"""A balanced kd-tree over 3D points, stored as a heap: node i has children 2i + 1 and 2i + 2."""

from typing import NamedTuple

import numpy as np

from pcbench.kernels.jit import kernel
from pcbench.types import Array

MAX_DEPTH, MOST_GUESSES = 64, 10


class Tree(NamedTuple):
    """Node i owns the columns `span[i, 0]:span[i, 1]` of `points` and `rows`."""

    points: Array  # (3, N), in tree order
    rows: Array  # (N,), each point's row in the input
    span: Array  # (nodes, 2)
    box: Array  # (nodes, 6): lowest and highest corner
    lowest: Array  # (nodes,), the lowest input row in the node
    axis: Array  # (nodes,), along which an inner node is split
    cut: Array  # (nodes,), where: the least coordinate of its second child


def build_tree(xyz: Array, leaf_size: int) -> Tree:
    """Split `xyz (N, 3)` near medians until leaves hold at most about `leaf_size` points."""
    leaves = 1 << ((len(xyz) - 1) // leaf_size).bit_length()
    nodes = 2 * leaves - 1
    tree = Tree(
        points=np.array(xyz.T, order="C"),
        rows=np.arange(len(xyz), dtype=np.int32),
        span=np.empty((nodes, 2), np.int64),
        box=np.empty((nodes, 6), xyz.dtype),
        lowest=np.empty(nodes, np.int32),
        axis=np.empty(nodes, np.uint8),
        cut=np.empty(nodes, xyz.dtype),
    )
    _split(tree)
    return tree


@kernel
def _split(tree: Tree) -> None:
    points, index, span, box, lowest, axes, cut = tree
    span[0, 0], span[0, 1] = 0, len(index)
    first_leaf = len(span) // 2
    for node in range(len(span)):
        start, stop = span[node, 0], span[node, 1]
        # Inner nodes choose their axis from a few points; their true boxes come from below.
        stride = 1 if node >= first_leaf else 1 + (stop - start) // 64
        widest = 0
        for axis in range(3):
            low = high = points[axis, start]
            for j in range(start, stop, stride):
                low, high = min(low, points[axis, j]), max(high, points[axis, j])
            box[node, axis], box[node, axis + 3] = low, high
            if high - low > box[node, widest + 3] - box[node, widest]:
                widest = axis
        if node < first_leaf:
            middle = _halve(
                points, index, widest, start, stop, box[node, widest], box[node, widest + 3]
            )
            axes[node] = widest
            span[2 * node + 1, 0], span[2 * node + 1, 1] = start, middle
            span[2 * node + 2, 0], span[2 * node + 2, 1] = middle, stop
        else:
            lowest[node] = index[start]
            for j in range(start, stop):
                lowest[node] = min(lowest[node], index[j])
    for node in range(first_leaf - 1, -1, -1):
        left, right = 2 * node + 1, 2 * node + 2
        lowest[node], cut[node] = min(lowest[left], lowest[right]), box[right, axes[node]]
        for axis in range(3):
            box[node, axis] = min(box[left, axis], box[right, axis])
            box[node, axis + 3] = max(box[left, axis + 3], box[right, axis + 3])


@kernel
def _halve(
    points: Array, index: Array, axis: int, start: int, stop: int, low: float, high: float
) -> int:
    """Quickselect along `axis`; return a column near the middle that no earlier point lies beyond.

    The first pivot is found by counting, which vectorises, and usually ends it in one pass.
    """
    key, x, y, z = points[axis], points[0], points[1], points[2]
    middle, slack = (start + stop) // 2, min((stop - start) >> 5, int((stop - start) ** 0.5))
    pivot, state, equal_too = _near_median(key[start:stop], low, high, slack), 1, False
    while stop - start > 1:
        # Swapping unconditionally is faster than mispredicting every other comparison.
        cut = np.uint64(start)
        for j in range(np.uint64(start), np.uint64(stop)):
            below = (key[j] < pivot) | (equal_too & (key[j] == pivot))
            x[j], x[cut] = x[cut], x[j]
            y[j], y[cut] = y[cut], y[j]
            z[j], z[cut] = z[cut], z[j]
            index[j], index[cut] = index[cut], index[j]
            cut += np.uint64(below)
        edge = int(np.int64(cut))
        if abs(edge - middle) <= slack:
            return edge
        if edge > middle:
            if equal_too:
                break
            stop = edge
        else:
            # A pivot that is the minimum moves nothing: the next pass sets its equals aside.
            equal_too = edge == start and not equal_too
            start = edge
        if not equal_too:
            state = (state * 1103515245 + 12345) & 0x7FFFFFFF
            pivot = key[start + state % (stop - start)]
    return middle


@kernel
def _near_median(key: Array, low: float, high: float, slack: int) -> float:
    """A value with about half of the keys below it, by interpolating within a bracket."""
    half, fewer, more = len(key) // 2, 0, len(key)
    guess = low
    for _ in range(MOST_GUESSES):
        guess = key.dtype.type(low + (high - low) * ((half - fewer) / (more - fewer)))
        below = np.int32(0)
        for j in range(np.uint64(len(key))):
            below = np.int32(below + np.int32(key[j] < guess))
        if abs(below - half) <= slack:
            break
        if below < half:
            low, fewer = guess, int(below)
        else:
            high, more = guess, int(below)
    return guess


@kernel
def box_distance(box: Array, node: int, x: float, y: float, z: float) -> float:
    """The squared distance to a node's box. Rounding never lifts it above a point's inside."""
    dx = min(max(x, box[node, 0]), box[node, 3]) - x
    dy = min(max(y, box[node, 1]), box[node, 4]) - y
    dz = min(max(z, box[node, 2]), box[node, 5]) - z
    return dx * dx + dy * dy + dz * dz
