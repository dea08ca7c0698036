"""Carrying features from some points to others."""

from torch import Tensor

from pcbench.ops.grouping import group
from pcbench.ops.neighbours import knn


def interpolate(query: Tensor, points: Tensor, features: Tensor, power: int = 2) -> Tensor:
    """Blend the `features (B, N, C)` of the 3 `points` nearest each query into `(B, Q, C)`.

    Weights are the inverse distance to this `power`.
    """
    distances, nearest = knn(query, points, 3)
    weights = 1 / (distances ** (power / 2) + 1e-8)
    weights = weights / weights.sum(-1, keepdim=True)
    return (group(features, nearest) * weights[..., None].to(features.dtype)).sum(2)
