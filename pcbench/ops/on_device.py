"""The operators on a GPU: Triton kernels where they can run, else plain torch. No host copies."""

from collections.abc import Iterator
from functools import cache
from types import ModuleType

import torch
from torch import Tensor

# The most distances held at once.
PAIRS_PER_CHUNK = 2**25


@cache
def triton_works(device: torch.device) -> bool:
    """Whether Triton can launch a kernel on `device`; it needs a C compiler as well as a GPU."""
    if device.type != "cuda":
        return False
    try:
        from pcbench.ops.gpu import sampling

        sampling.farthest_points(torch.zeros(1, 1, 3, device=device), 1)
    except Exception:  # a missing package, compiler, header or driver library: all mean no
        return False
    return True


def backend(device: torch.device) -> str:
    """The name of what runs the operators on `device`, for records."""
    return "numba" if device.type == "cpu" else "triton" if triton_works(device) else "torch"


def farthest_points(xyz: Tensor, count: int) -> Tensor:
    """See `pcbench.ops.farthest_points`; `count <= N`."""
    if triton_works(xyz.device) and xyz.shape[2] == 3:
        from pcbench.ops.gpu import sampling

        return sampling.farthest_points(xyz, count)
    chosen = torch.zeros(len(xyz), count, dtype=torch.int64, device=xyz.device)
    nearest = torch.full_like(xyz[..., 0], torch.inf)
    for i in range(1, count):
        last = chosen[:, i - 1 : i]
        centre = xyz.gather(1, last[..., None].expand(-1, -1, xyz.shape[2]))
        nearest = torch.minimum(nearest, _squared_distances(centre, xyz)[:, 0])
        chosen[:, i] = nearest.scatter_(1, last, -1).argmax(1)
    return chosen


def knn(query: Tensor, points: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """See `pcbench.ops.knn`; `k <= N`."""
    if kernels := _neighbour_kernels(points, k):
        return kernels.knn(query, points, k)
    distances, indices = [], []
    for chunk in _distance_chunks(query, points):
        if chunk.dtype == torch.float32:
            # topk leaves ties open; with the index in the low bits no two keys are equal.
            rows = torch.arange(points.shape[1], device=points.device)
            keys = chunk.view(torch.int32).long().bitwise_left_shift_(32).bitwise_or_(rows)
            nearest = keys.topk(k, largest=False).indices
        else:
            nearest = chunk.argsort(stable=True)[..., :k].contiguous()
        distances.append(chunk.gather(2, nearest))
        indices.append(nearest)
    return torch.cat(distances, 1), torch.cat(indices, 1)


def ball_query(query: Tensor, points: Tensor, radius: float, k: int) -> Tensor:
    """See `pcbench.ops.ball_query`; `k <= N`."""
    if kernels := _neighbour_kernels(points, k):
        return kernels.ball_query(query, points, radius, k)
    size, balls = points.shape[1], []
    rows = torch.arange(size, device=points.device, dtype=torch.int32)
    for chunk in _distance_chunks(query, points):
        inside = torch.where(chunk <= radius * radius, rows, size)
        lowest = inside.topk(k, largest=False).values.long()
        padding = torch.where(lowest[..., :1] < size, lowest[..., :1], chunk.argmin(2, True))
        balls.append(torch.where(lowest < size, lowest, padding))
    return torch.cat(balls, 1)


def _neighbour_kernels(points: Tensor, k: int) -> ModuleType | None:
    if not triton_works(points.device):
        return None
    from pcbench.ops.gpu import neighbours

    return neighbours if neighbours.serves(points, k) else None


def _distance_chunks(query: Tensor, points: Tensor) -> Iterator[Tensor]:
    step = max(1, PAIRS_PER_CHUNK // max(1, len(points) * points.shape[1]))
    return (_squared_distances(part, points) for part in query.split(step, dim=1))


def _squared_distances(query: Tensor, points: Tensor) -> Tensor:
    total = query.new_zeros(len(query), query.shape[1], points.shape[1])
    for q, p in zip(query.unbind(2), points.unbind(2), strict=True):
        total += (q[:, :, None] - p[:, None, :]).square_()
    return total
