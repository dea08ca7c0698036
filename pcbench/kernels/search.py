"""Neighbour search in a kd-tree, for large 3D clouds. Answers equal those of `scan` exactly."""

import numpy as np

from pcbench.kernels.jit import kernel
from pcbench.kernels.tree import MAX_DEPTH, Tree, box_distance
from pcbench.types import Array

NO_ROW = 2**62


@kernel
def search_nearest(
    tree: Tree, query: Array, visit: Array, distances: Array, indices: Array
) -> None:
    """Fill the rows `visit` of `distances` and `indices`, `(Q, k)`, nearest first."""
    points, index, span, box, lowest = tree
    first_leaf, last = len(span) // 2, indices.shape[1] - 1
    stack, gaps = np.empty(MAX_DEPTH, np.int64), np.empty(MAX_DEPTH, points.dtype)
    for q in visit:
        x, y, z = query[q, 0], query[q, 1], query[q, 2]
        for i in range(last + 1):
            distances[q, i], indices[q, i] = np.inf, NO_ROW
        worst, filled = distances[q, last], 0
        stack[0], gaps[0], top = 0, 0, 1
        while top:
            top -= 1
            node = stack[top]
            if gaps[top] > worst or (gaps[top] == worst and lowest[node] > indices[q, last]):
                continue
            if node < first_leaf:
                left, right = 2 * node + 1, 2 * node + 2
                a, b = box_distance(box, left, x, y, z), box_distance(box, right, x, y, z)
                near = int(a < b or (a == b and lowest[left] < lowest[right]))
                stack[top + near], gaps[top + near] = left, a
                stack[top + 1 - near], gaps[top + 1 - near] = right, b
                top += 2
                continue
            for j in range(np.uint64(span[node, 0]), np.uint64(span[node, 1])):
                dx, dy, dz = points[0, j] - x, points[1, j] - y, points[2, j] - z
                d = dx * dx + dy * dy + dz * dz
                if d > worst or (d == worst and index[j] > indices[q, last]):
                    continue
                slot, row = filled, index[j]
                while slot and (
                    distances[q, slot - 1] > d
                    or (distances[q, slot - 1] == d and indices[q, slot - 1] > row)
                ):
                    distances[q, slot] = distances[q, slot - 1]
                    indices[q, slot] = indices[q, slot - 1]
                    slot -= 1
                distances[q, slot], indices[q, slot] = d, row
                worst, filled = distances[q, last], min(filled + 1, last)


@kernel
def search_ball(tree: Tree, query: Array, visit: Array, limit: float, indices: Array) -> None:
    """Fill the rows `visit` of `indices (Q, k)` as `scan_ball` does."""
    points, index, span, box, lowest = tree
    first_leaf, k = len(span) // 2, indices.shape[1]
    stack = np.empty(MAX_DEPTH, np.int64)
    for q in visit:
        x, y, z = query[q, 0], query[q, 1], query[q, 2]
        found, worst = 0, NO_ROW
        stack[0], top = 0, 1
        while top:
            top -= 1
            node = stack[top]
            if lowest[node] > worst or box_distance(box, node, x, y, z) > limit:
                continue
            if node < first_leaf:
                left, right = 2 * node + 1, 2 * node + 2
                early = int(lowest[left] < lowest[right])
                stack[top + early], stack[top + 1 - early] = left, right
                top += 2
                continue
            for j in range(np.uint64(span[node, 0]), np.uint64(span[node, 1])):
                dx, dy, dz = points[0, j] - x, points[1, j] - y, points[2, j] - z
                if (dx * dx + dy * dy + dz * dz > limit) | (index[j] > worst):
                    continue
                slot, row = min(found, k - 1), index[j]
                while slot and indices[q, slot - 1] > row:
                    indices[q, slot] = indices[q, slot - 1]
                    slot -= 1
                indices[q, slot] = row
                found = min(found + 1, k)
                if found == k:
                    worst = indices[q, k - 1]
        padding = indices[q, 0] if found else -1
        for i in range(found, k):
            indices[q, i] = padding


@kernel
def visiting_order(tree: Tree, query: Array) -> Array:
    """The queries' rows sorted by a leaf near each, so that successive searches share the cache."""
    box = tree.box
    first_leaf = len(box) // 2
    leaves = np.empty(len(query), np.int64)
    starts = np.zeros(first_leaf + 2, np.int64)
    for q in range(len(query)):
        x, y, z = query[q, 0], query[q, 1], query[q, 2]
        node = 0
        while node < first_leaf:
            left = 2 * node + 1
            node = left + (box_distance(box, left, x, y, z) > box_distance(box, left + 1, x, y, z))
        leaves[q] = node - first_leaf
        starts[leaves[q] + 1] += 1
    for leaf in range(first_leaf + 1):
        starts[leaf + 1] += starts[leaf]
    order = np.empty(len(query), np.int64)
    for q in range(len(query)):
        order[starts[leaves[q]]] = q
        starts[leaves[q]] += 1
    return order
