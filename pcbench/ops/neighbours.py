"""Finding neighbours."""

import torch
from torch import Tensor

from pcbench.kernels import neighbours
from pcbench.ops import on_device
from pcbench.ops.inputs import coordinates, finite_array
from pcbench.ops.opaque import opaque


def knn(query: Tensor, points: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """Return each query's k nearest points, nearest first.

    Args:
        query: `(B, Q, C)`.
        points: `(B, N, C)`; coordinates or features of any width.
        k: Clamped to N.

    Returns:
        Squared distances, which carry no gradient, and int64 indices, both `(B, Q, min(k, N))`.
    """
    return _knn(*_checked(query, points, k))


def _rows_like(query: Tensor, k: int) -> Tensor:
    return query.new_empty(*query.shape[:2], k, dtype=torch.int64)


@opaque(lambda query, points, k: (_rows_like(query, k).to(query.dtype), _rows_like(query, k)))
def _knn(query: Tensor, points: Tensor, k: int) -> tuple[Tensor, Tensor]:
    if not points.is_cpu:
        return on_device.knn(query, points, k)
    distances, indices = neighbours.knn(
        finite_array(query, "query"), finite_array(points, "points"), k, torch.get_num_threads()
    )
    return torch.from_numpy(distances), torch.from_numpy(indices)


def mutual_nearest(a: Tensor, b: Tensor) -> list[Tensor]:
    """Return each point's nearest row in the other cloud: `(B, N)` and `(B, M)`."""
    if not (b.is_cpu and a.numel()):
        return [knn(p, q, 1)[1][..., 0] for p, q in ((a, b), (b, a))]
    a, b, _ = _checked(a, b, 1)
    arrays = finite_array(a, "a"), finite_array(b, "b")
    return list(map(torch.from_numpy, neighbours.mutual_nearest(*arrays, torch.get_num_threads())))


def ball_query(query: Tensor, points: Tensor, radius: float, k: int) -> Tensor:
    """Return the k lowest-indexed points within `radius` of each query, as PointNet++ does.

    Args:
        query: `(B, Q, C)`.
        points: `(B, N, C)`.
        radius: In the points' units; the boundary is inside.
        k: Clamped to N.

    Returns:
        `(B, Q, min(k, N))` int64, rising. A ball with fewer points is padded with its first;
        an empty one holds the nearest point.
    """
    query, points, k = _checked(query, points, k)
    if not radius >= 0:
        raise ValueError(f"radius must be 0 or more, not {radius}")
    return _ball_query(query, points, float(radius), k)


@opaque(lambda query, points, radius, k: _rows_like(query, k))
def _ball_query(query: Tensor, points: Tensor, radius: float, k: int) -> Tensor:
    if not points.is_cpu:
        return on_device.ball_query(query, points, radius, k)
    arrays = finite_array(query, "query"), finite_array(points, "points")
    return torch.from_numpy(neighbours.ball_query(*arrays, radius, k, torch.get_num_threads()))


def _checked(query: Tensor, points: Tensor, k: int) -> tuple[Tensor, Tensor, int]:
    points = coordinates(points, "points")
    query = coordinates(query, "query", points.shape[2])
    if len(query) != len(points) or query.device != points.device:
        raise ValueError(
            f"query is a batch of {len(query)} on {query.device}, "
            f"but points a batch of {len(points)} on {points.device}"
        )
    if k < 1 or points.shape[1] < 1:
        raise ValueError(f"cannot find {k} neighbours among {points.shape[1]} points")
    dtype = torch.promote_types(query.dtype, points.dtype)
    return query.to(dtype), points.to(dtype), min(k, points.shape[1])
