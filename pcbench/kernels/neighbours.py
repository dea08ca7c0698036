"""Exact neighbour queries on batches of arrays, by whichever of scan and tree is faster.

`query (B, Q, C)` and `points (B, N, C)` are finite, C-contiguous and of one float type, and
`k <= N`. Distances are squared and come from coordinate differences; the lowest row wins a tie.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from pcbench.kernels.jit import each, spread
from pcbench.kernels.scan import scan_ball, scan_nearest
from pcbench.kernels.search import NEAREST, by_home, search
from pcbench.kernels.tree import build_tree
from pcbench.types import Array

LEAF_SIZE = 16
TREE_FROM_QUERIES = 128
STEPS_PER_POINT, STEPS_PER_SEARCH, STEPS_PER_NEIGHBOUR = 500, 300, 60


def knn(query: Array, points: Array, k: int, threads: int = 1) -> tuple[Array, Array]:
    """Return the squared distances and rows of the k nearest points, `(B, Q, k)`, in order."""
    distances = np.empty((*query.shape[:2], k), points.dtype)
    indices = np.empty(distances.shape, np.int64)
    if points.shape[2] == 3 and query.shape[1] >= TREE_FROM_QUERIES:
        _search(query, points, NEAREST, threads, distances, indices)
    else:
        _scan(scan_nearest, query, points, threads, distances, indices)
    return distances, indices


def mutual_nearest(a: Array, b: Array, threads: int = 1) -> list[Array]:
    """Each point's nearest row in the other cloud, `(B, N)` and `(B, M)`, found at once."""
    found, pairs = [a, b], ((a, b), (b, a))

    def direction(i: int) -> None:
        found[i] = knn(*pairs[i], 1, max(1, threads // 2))[1][..., 0]

    each(direction, 2, (a.size + b.size) // 6 * (STEPS_PER_POINT + STEPS_PER_SEARCH), threads)
    return found


def ball_query(query: Array, points: Array, radius: float, k: int, threads: int = 1) -> Array:
    """Return the k lowest rows within `radius`, `(B, Q, k)`, padded with the first of them.

    An empty ball holds the nearest point.
    """
    limit = points.dtype.type(radius * radius)
    indices = np.empty((*query.shape[:2], k), np.int64)
    # A scan stops as soon as a ball is full, so a tree pays only in far larger clouds.
    if (
        points.shape[2] == 3
        and points.shape[1] > 128 * k
        and query.shape[1] > 4 * TREE_FROM_QUERIES
    ):
        _search(query, points, limit, threads, np.empty((len(query), 0, 0), points.dtype), indices)
    else:
        _scan(scan_ball, query, points, threads, limit, indices)
    empty = indices[:, :, 0] < 0
    for b in np.flatnonzero(empty.any(axis=1)):
        indices[b, empty[b]] = knn(query[b, empty[b]][None], points[b, None], 1, threads)[1][0]
    return indices


def _scan(
    kernel: Callable[..., None], query: Array, points: Array, threads: int, *rest: object
) -> None:
    batch, size, channels = points.shape
    work = partial(kernel, query, np.ascontiguousarray(points.transpose(0, 2, 1)), *rest)
    spread(work, batch * query.shape[1], size * (channels + 8), threads)


def _search(
    query: Array, points: Array, limit: float, threads: int, distances: Array, indices: Array
) -> None:
    """Threads share the clouds if there are enough, and else each cloud's queries."""
    itself = query.shape == points.shape and query.ctypes.data == points.ctypes.data
    (batch, queries, k), size, bound = indices.shape, points.shape[1], points.dtype.type(limit)
    steps = STEPS_PER_SEARCH + STEPS_PER_NEIGHBOUR * k

    def cloud(b: int) -> None:
        tree = build_tree(points[b], LEAF_SIZE)
        depth = min(size // k, len(tree.span) // 2 + 1).bit_length() - 1  # where nodes hold k
        order, homes = by_home(tree, query[b], depth)
        order = tree.rows if itself else order

        def work(start: int, stop: int) -> None:
            search(tree, query[b], order[start:stop], homes, bound, distances[b], indices[b])

        spread(work, queries, steps, threads // batch)

    each(cloud, batch, queries * steps + size * STEPS_PER_POINT, threads)
