"""GRNet's operators (Xie et al. 2020), on a cubic grid whose outermost vertices lie at -1 and 1."""

from itertools import product

import torch
from torch import Tensor
from torch.nn import functional as F

from pcbench.ops.grouping import group
from pcbench.ops.transfer import constant


def gridding(xyz: Tensor, size: int) -> Tensor:
    """Points `(B, N, 3)` to the sums `(B, S, S, S)` of their trilinear weights on the vertices."""
    rows, weights = _corners(xyz, size)
    sums = weights.new_zeros(len(xyz), size**3).scatter_add(1, rows.flatten(1), weights.flatten(1))
    return sums.view(-1, size, size, size)


def reverse_gridding(grid: Tensor, count: int) -> Tensor:
    """A point `(B, count, 3)` in each of the heaviest cells: the weighted mean of its vertices."""
    size = grid.shape[-1]
    totals = F.pad(F.avg_pool3d(grid.detach()[:, None], 2, 1), (0, 1) * 3, value=-1).flatten(1)
    rows = _vertices(totals.topk(min(count, (size - 1) ** 3)).indices, size)
    weights = group(grid.reshape(len(grid), -1, 1), rows) + 1e-6
    places = torch.stack(torch.unravel_index(rows, (size, size, size)), -1) * (2 / (size - 1)) - 1
    return (weights * places).sum(2) / weights.sum(2)


def cubic_features(xyz: Tensor, features: Tensor) -> Tensor:
    """The `features (B, C, S, S, S)` at the corners of each point's cell: `(B, N, 8C)`."""
    return group(features.flatten(2).mT, _corners(xyz, features.shape[-1])[0]).flatten(2)


def _corners(xyz: Tensor, size: int) -> tuple[Tensor, Tensor]:
    """The flat rows and the weights `(B, N, 8)`. Points beyond the grid count as on its surface."""
    places = (xyz.clamp(-1, 1) + 1) * ((size - 1) / 2)
    cells = places.detach().long().clamp(0, size - 2)
    x, y, z = torch.stack([cells + 1 - places, places - cells], -1).unbind(-2)
    weights = x[..., :, None, None] * y[..., None, :, None] * z[..., None, None, :]
    first = (cells[..., 0] * size + cells[..., 1]) * size + cells[..., 2]
    return _vertices(first, size), weights.flatten(-3)


def _vertices(cells: Tensor, size: int) -> Tensor:
    steps = [(x * size + y) * size + z for x, y, z in product((0, 1), repeat=3)]
    return cells[..., None] + constant(cells, steps)
