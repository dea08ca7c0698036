"""Neighbour search in a kd-tree, for 3D clouds. Answers equal those of `scan` exactly.

Sixteen queries that lie together walk the tree as one. Each keeps its k best `(key, row)` pairs in
order, where the key is the squared distance or, in a ball, zero.
"""

from typing import Any

import numpy as np

from pcbench.kernels.jit import kernel
from pcbench.kernels.lanes import WIDTH, load, some, store, where
from pcbench.kernels.tree import MAX_DEPTH, Tree
from pcbench.types import Array

NO_ROW = 2**31 - 1
NEAREST = -1  # in place of a ball's limit


@kernel
def search(
    tree: Tree,
    query: Array,
    order: Array,
    homes: Array,
    limit: float,
    distances: Array,
    indices: Array,
) -> None:
    """Fill the rows `order` of `indices (Q, k)` as `scan` does, and for NEAREST of `distances`.

    Each query's node in `homes` is searched first, so that all have a bound before the walk.
    """
    points, index, span, box, lowest, axis, cut = tree
    first_leaf, last, ball = len(span) // 2, indices.shape[1] - 1, limit >= 0
    block = np.empty((3, WIDTH), points.dtype)
    keys, rows = np.empty((last + 1, WIDTH), points.dtype), np.empty((last + 1, WIDTH), np.int32)
    stack, visited = np.empty(MAX_DEPTH + WIDTH, np.int64), np.full(len(span), -1, np.int32)
    for start in range(0, len(order), WIDTH):
        count, stack[0], top = min(WIDTH, len(order) - start), 0, 1
        for lane in range(WIDTH):
            q = order[start + min(lane, count - 1)]
            block[0, lane], block[1, lane], block[2, lane] = query[q, 0], query[q, 1], query[q, 2]
            if visited[homes[q]] != start:
                visited[homes[q]], stack[top], top = start, ~homes[q], top + 1
        for slot in range(last + 1):
            store(keys, slot, np.inf)
            store(rows, slot, -1 if ball else NO_ROW)  # nothing outside a ball gets ahead of -1
        x, y, z = load(block, 0), load(block, 1), load(block, 2)
        worst, worst_row = load(keys, last), load(rows, last)
        while top:
            top -= 1
            node = stack[top]
            if node < 0:
                node = ~node
            elif visited[node] == start:
                continue
            dx, dy = (
                _outside(x, box[node, 0], box[node, 3]),
                _outside(y, box[node, 1], box[node, 4]),
            )
            gap = _key(dx, dy, _outside(z, box[node, 2], box[node, 5]), limit)
            if not some(_ahead(gap, lowest[node], worst, worst_row)):
                continue
            if node < first_leaf:
                left, right = 2 * node + 1, 2 * node + 2
                near = block[axis[node], WIDTH // 2] < cut[node]
                first = int(lowest[left] < lowest[right] if ball else near)
                stack[top + first], stack[top + 1 - first] = left, right
                top += 2
                continue
            for j in range(np.uint64(span[node, 0]), np.uint64(span[node, 1])):
                key, row = (
                    _key(x - points[0, j], y - points[1, j], z - points[2, j], limit),
                    index[j],
                )
                taken = _ahead(key, row, worst, worst_row)
                if not last:
                    worst, worst_row = where(taken, key, worst), where(taken, row, worst_row)
                elif some(taken):
                    slot, held, held_row = last, worst, worst_row
                    while slot:  # each lane's pairs move down until the new one's place is found
                        held, held_row = where(taken, key, held), where(taken, row, held_row)
                        above, above_row = load(keys, slot - 1), load(rows, slot - 1)
                        taken = _ahead(key, row, above, above_row)
                        store(keys, slot, where(taken, above, held))
                        store(rows, slot, where(taken, above_row, held_row))
                        slot, held, held_row = slot - 1, above, above_row
                        if not some(taken):
                            break
                    store(keys, slot, where(taken, key, held))
                    store(rows, slot, where(taken, row, held_row))
                    worst, worst_row = load(keys, last), load(rows, last)
        store(keys, last, worst)
        store(rows, last, worst_row)
        for lane in range(count):
            q = order[start + lane]
            for slot in range(last + 1):
                indices[q, slot] = rows[slot, lane] if rows[slot, lane] >= 0 else rows[0, lane]
            for slot in range(0 if ball else last + 1):
                distances[q, slot] = keys[slot, lane]


@kernel
def _outside(x: Any, low: float, high: float) -> Any:
    """The offset from a range. Rounding never lifts it above that from a point inside."""
    return x - where(x > high, high, where(x < low, low, x))


@kernel
def _key(dx: Any, dy: Any, dz: Any, limit: float) -> Any:
    squared = dx * dx + dy * dy + dz * dz
    if limit < 0:
        return squared
    inside = squared <= limit
    return where(inside, 0, squared + np.inf)


@kernel
def _ahead(key: Any, row: int, other: Any, other_row: Any) -> Any:
    return (key < other) | ((key == other) & (other_row > row))


@kernel
def by_home(tree: Tree, query: Array, depth: int) -> tuple[Array, Array]:
    """The queries' rows sorted by the leaf that each falls into, and each one's node at `depth`."""
    first_leaf = len(tree.span) // 2
    nodes, homes = np.zeros(len(query), np.int32), np.zeros(len(query), np.int32)
    level = 0
    while 2**level <= first_leaf:  # a level at a time, so that no query waits for another
        level += 1
        for q in range(len(query)):
            node = np.uint32(nodes[q])
            nodes[q] = 2 * node + 1 + (query[q, np.uint8(tree.axis[node])] >= tree.cut[node])
        if level == depth:
            for q in range(len(query)):
                homes[q] = nodes[q]
    starts, order = np.zeros(first_leaf + 2, np.int64), np.empty(len(query), np.int32)
    for q in range(len(query)):
        starts[nodes[q] - first_leaf + 1] += 1
    for leaf in range(first_leaf + 1):
        starts[leaf + 1] += starts[leaf]
    for q in range(len(query)):
        order[starts[nodes[q] - first_leaf]] = q
        starts[nodes[q] - first_leaf] += 1
    return order, homes
