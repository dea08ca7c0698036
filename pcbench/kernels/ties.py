"""Every nearest neighbour of a point, ties included, in the arithmetic of MPEG's `pc_error`.

Coordinates are float32. Their differences are float32 too, and are squared in float64.
"""

from typing import NamedTuple

import numpy as np

from pcbench.kernels.jit import kernel
from pcbench.kernels.tree import MAX_DEPTH, Tree, box_distance
from pcbench.types import Array

MOST_TIES = 30
SLACK = 1e-8  # a squared distance this close to the one before is a near tie


class Ties(NamedTuple):
    """Query i has `rows[starts[i]:starts[i + 1]]`, of which the first `equal[i]` tie exactly."""

    squared: Array
    starts: Array
    equal: Array
    rows: Array


@kernel
def first_occurrences(xyz: Array) -> Array:
    """The rows of `xyz (N, 3)` that repeat no earlier one."""
    words, size = (xyz + np.float32(0)).view(np.uint32), 2  # adding turns −0 into 0
    while size < 2 * len(xyz):
        size *= 2
    table, kept, count = np.full(size, -1, np.int32), np.empty(len(xyz), np.int64), 0
    for row in range(len(xyz)):
        key = np.uint64(0)
        for axis in range(3):
            key = (key ^ key >> np.uint64(29) ^ words[row, axis]) * np.uint64(0x9E3779B97F4A7C15)
        slot = np.int64(key >> np.uint64(32)) & size - 1
        while table[slot] >= 0:
            a, b = words[table[slot]], words[row]
            if a[0] == b[0] and a[1] == b[1] and a[2] == b[2]:
                break
            slot = slot + 1 & size - 1
        if table[slot] < 0:
            table[slot], kept[count] = row, row
            count += 1
    return kept[:count]


def tied_nearest(query: Tree, tree: Tree) -> Ties:
    """Search `tree` for each point of `query`. Both are numbered in their trees' order."""
    count = query.points.shape[1]
    ties = Ties(np.empty(count), np.zeros(count + 1, np.int64), np.empty(count, np.int8), None)  # type: ignore[arg-type]
    rows, done = np.empty(0, np.int32), 0
    while done < count:
        rows = np.concatenate([rows, np.empty(4 * count + MOST_TIES, np.int32)])
        done = _search(query.points, tree, done, *ties[:3], rows)
    return ties._replace(rows=rows)


@kernel
def _search(
    query: Array, tree: Tree, first: int, squared: Array, starts: Array, equal: Array, rows: Array
) -> int:
    """Go on from query `first` until `rows` is full, and return the next."""
    points, span, box = tree.points, tree.span, tree.box
    first_leaf, home = len(span) // 2, len(span) - 1
    stack, gaps, found = (
        np.empty(2 * MAX_DEPTH, np.int64),
        np.empty(2 * MAX_DEPTH),
        np.empty(MOST_TIES),
    )
    for q in range(first, query.shape[1]):
        start, count, limit = starts[q], 0, np.inf
        if start + MOST_TIES > len(rows):
            return q
        x, y, z = query[0, q], query[1, q], query[2, q]
        # Start in the leaf that answered the query before, and climb until the ball is enclosed.
        above = home
        stack[0], gaps[0], top = home, 0, 1
        while True:
            while not top and above and not _encloses(box, above, x, y, z, limit):
                sibling, above = above + 1 - 2 * (1 - above % 2), (above - 1) // 2
                stack[0], gaps[0] = sibling, box_distance(box, sibling, x, y, z)
                top = int(0.99999 * gaps[0] <= limit)
            if not top:
                break
            top -= 1
            node = stack[top]
            if 0.99999 * gaps[top] > limit:  # a box's distance is rounded to float32
                continue
            if node < first_leaf:
                left, right = 2 * node + 1, 2 * node + 2
                a, b = box_distance(box, left, x, y, z), box_distance(box, right, x, y, z)
                near = int(a < b)
                stack[top + near], gaps[top + near] = left, a
                stack[top + 1 - near], gaps[top + 1 - near] = right, b
                top += 2
                continue
            for j in range(np.uint64(span[node, 0]), np.uint64(span[node, 1])):
                dx, dy = np.float64(points[0, j] - x), np.float64(points[1, j] - y)
                dz = np.float64(points[2, j] - z)
                d = dx * dx + dy * dy + dz * dz
                if d > limit:
                    continue
                if count and d + MOST_TIES * SLACK < found[0]:
                    count = 0
                if count == MOST_TIES and d >= found[count - 1]:
                    continue
                slot, count = min(count, MOST_TIES - 1), min(count + 1, MOST_TIES)
                while slot and found[slot - 1] > d:
                    found[slot], rows[start + slot] = found[slot - 1], rows[start + slot - 1]
                    slot -= 1
                found[slot], rows[start + slot] = d, j
                if not slot:
                    limit, home = d + MOST_TIES * SLACK, node
        size = same = 1
        while size < count and found[size] - found[size - 1] < SLACK:
            same += found[size] == found[0]
            size += 1
        squared[q], equal[q], starts[q + 1] = found[0], same, start + size
    return int(query.shape[1])


@kernel
def _encloses(box: Array, node: int, x: float, y: float, z: float, limit: float) -> bool:
    """Whether a ball lies strictly inside a node's box, and so holds no other node's points."""
    room = min(x - box[node, 0], y - box[node, 1], z - box[node, 2])
    room = min(room, box[node, 3] - x, box[node, 4] - y, box[node, 5] - z)
    return room > 0 and 0.99999 * room * room > limit


@kernel
def carried_normals(normals: Array, there: Ties, back: Ties) -> Array:
    """The other cloud's normals: the mean of those sent to each point, or else of its nearest."""
    totals, counts = np.zeros((len(back.equal), 3)), np.zeros(len(back.equal))
    for own in range(len(normals)):
        for k in range(there.starts[own], there.starts[own] + there.equal[own]):
            counts[there.rows[k]] += 1
            for axis in range(3):
                totals[there.rows[k], axis] += normals[own, axis]
    for other in range(len(counts)):
        if not counts[other]:
            counts[other] = back.equal[other]
            for k in range(back.starts[other], back.starts[other] + back.equal[other]):
                for axis in range(3):
                    totals[other, axis] += normals[back.rows[k], axis]
    return totals / counts.reshape(-1, 1)


@kernel
def plane_errors(query: Array, points: Array, normals: Array, ties: Ties) -> Array:
    """Each query's mean squared offset along its neighbours' normals. Clouds are `(3, N)`."""
    errors = np.zeros(query.shape[1])
    for q in range(len(errors)):
        for k in range(ties.starts[q], ties.starts[q + 1]):
            row, offset = ties.rows[k], 0.0
            for axis in range(3):
                offset += (query[axis, q] - points[axis, row]) * normals[row, axis]
            errors[q] += offset * offset
        errors[q] /= ties.starts[q + 1] - ties.starts[q]
    return errors
