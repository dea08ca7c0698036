"""Exact neighbour queries on batches of arrays, by whichever of scan and tree is faster.

`query (B, Q, C)` and `points (B, N, C)` are finite, C-contiguous and of one float type, and
`k <= N`. Distances are squared and come from coordinate differences; the lowest row wins a tie.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from pcbench.kernels.jit import spread
from pcbench.kernels.scan import scan_ball, scan_nearest
from pcbench.kernels.search import search_ball, search_nearest, visiting_order
from pcbench.kernels.tree import Tree, build_tree
from pcbench.types import Array

LEAF_SIZE = 24
STEPS_PER_SEARCH = 10_000


def knn(query: Array, points: Array, k: int, threads: int = 1) -> tuple[Array, Array]:
    """Return the squared distances and rows of the k nearest points, `(B, Q, k)`, in order."""
    distances = np.empty((*query.shape[:2], k), points.dtype)
    indices = np.empty(distances.shape, np.int64)
    if _tree_is_faster(query, points, k):
        for q, p, d, i in zip(query, points, distances, indices, strict=True):
            _search(search_nearest, q, p, threads, d, i)
    else:
        _scan(scan_nearest, query, points, threads, distances, indices)
    return distances, indices


def ball_query(query: Array, points: Array, radius: float, k: int, threads: int = 1) -> Array:
    """Return the k lowest rows within `radius`, `(B, Q, k)`, padded with the first of them.

    An empty ball holds the nearest point.
    """
    limit = points.dtype.type(radius * radius)
    indices = np.empty((*query.shape[:2], k), np.int64)
    if _tree_is_faster(query, points, k):
        for q, p, i in zip(query, points, indices, strict=True):
            _search(search_ball, q, p, threads, limit, i)
    else:
        _scan(scan_ball, query, points, threads, limit, indices)
    empty = indices[:, :, 0] < 0
    for b in np.flatnonzero(empty.any(axis=1)):
        indices[b, empty[b]] = knn(query[b, empty[b]][None], points[b, None], 1, threads)[1][0]
    return indices


def _tree_is_faster(query: Array, points: Array, k: int) -> bool:
    _, size, channels = points.shape
    return channels == 3 and size > 512 + 128 * k and query.shape[1] > 256


def _scan(
    kernel: Callable[..., None], query: Array, points: Array, threads: int, *rest: object
) -> None:
    batch, size, channels = points.shape
    work = partial(kernel, query, np.ascontiguousarray(points.transpose(0, 2, 1)), *rest)
    spread(work, batch * query.shape[1], size * (channels + 8), threads)


def _search(
    kernel: Callable[..., None], query: Array, points: Array, threads: int, *rest: object
) -> None:
    tree: Tree = build_tree(points, LEAF_SIZE)
    itself = query.shape == points.shape and query.ctypes.data == points.ctypes.data
    order = tree.rows if itself else visiting_order(tree, query)

    def work(start: int, stop: int) -> None:
        kernel(tree, query, order[start:stop], *rest)

    spread(work, len(query), STEPS_PER_SEARCH, threads)
