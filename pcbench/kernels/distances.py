"""Exact distances between two finite, non-empty clouds `(N, 3)` and `(M, 3)`, in float64."""

import numpy as np

from pcbench.types import Array

# The matching holds a matrix of this many squared, and takes up to cubic time.
MAX_MATCHED_POINTS = 16_384


def nearest_distances(a: Array, b: Array) -> Array:
    """How far each point of `a` is from the nearest of `b`."""
    from pcbench.kernels.neighbours import knn

    a, b = (np.array(xyz[None], np.float64, order="C") for xyz in (a, b))
    return np.sqrt(knn(a, b, 1)[0][0, :, 0])


def best_matching(a: Array, b: Array) -> tuple[Array, Array]:
    """The rows of `a` and of `b` that are paired at the least total distance.

    Where one size divides the other, the smaller cloud's points are used equally often.
    """
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist

    from pcbench.kernels.auction import prices_for

    size = max(len(a), len(b))
    if not (len(a) and len(b)) or size % min(len(a), len(b)) or size > MAX_MATCHED_POINTS:
        raise ValueError(
            f"emd needs sizes of which one divides the other, up to {MAX_MATCHED_POINTS:,}; "
            f"these are {len(a):,} and {len(b):,}"
        )
    first, second = np.arange(size) % len(a), np.arange(size) % len(b)
    costs = cdist(a[first], b[second])
    costs += prices_for(costs)
    return first, second[linear_sum_assignment(costs)[1]]
