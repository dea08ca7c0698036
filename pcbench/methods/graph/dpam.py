"""DPAM (Liu et al. 2019): `S X` samples, groups and pools, for an S that a graph network predicts.

The graph is `softmax(X Xᵀ)` (eq. 4), S a softmax over the points (eq. 5), and the loss adds
`|I - S Sᵀ|` (eq. 6). The encoder follows the port yuyi1005/DPAM.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn

from pcbench import ops
from pcbench.methods.pointwise.pointnet import TNet
from pcbench.nn import Join, Thinning, classifier, mlp
from pcbench.nn.spectral import affinities, product
from pcbench.tasks.classification import Classifier
from pcbench.tasks.method import Criterion
from pcbench.tasks.segmentation import Segmenter

CENTRES, WIDTHS = (512, 256, 128), (128, 128, 256, 1024)


class Agglomeration(nn.Module):
    """`x (B, N, C)` to the matrix `(B, count, N)` that gathers it into `count` points."""

    def __init__(self, channels: int, count: int) -> None:
        super().__init__()
        self.graph = mlp([channels, 128, 256, 512], bias=False)
        self.scores = mlp([512, 128, count], bias=False)

    def forward(self, x: Tensor) -> Tensor:
        likeness = product(x, x.mT)
        weights = affinities(likeness.detach().amax(-1, True) - likeness)
        weights = weights / weights.sum(-1, True)
        for layer in self.graph:
            x = layer(product(weights, x))
        return self.scores(x).mT.softmax(-1)


def overlap(assignment: Tensor) -> Tensor:
    """The mean of `|I - S Sᵀ|`, which is least where each new point takes one point of its own."""
    identity = torch.eye(assignment.shape[1], device=assignment.device)
    return torch.linalg.matrix_norm(identity - assignment @ assignment.mT).mean()


class Level(NamedTuple):
    """A level's points and features, and the matrices `(B * parts, M, N)` that made them.

    `rows (B, parts * N)` are the points of the level before that the matrices' columns stand for.
    """

    xyz: Tensor
    features: Tensor
    assignment: Tensor | None = None
    rows: Tensor | None = None

    def spread(self, x: Tensor, count: int) -> Tensor:
        """`x (B, M, C)` of these points to `(B, count, C)` for those of the level before.

        Each takes the mean of the points that it went into, weighted by its shares in them.
        """
        assert self.assignment is not None and self.rows is not None
        shares = self.assignment / (self.assignment.sum(1, True) + 1e-12)
        blends = product(shares.mT, x.reshape(*shares.shape[:2], -1))
        columns = torch.arange(self.rows.shape[1], device=x.device).expand_as(self.rows)
        places = columns.new_zeros(len(x), count).scatter_reduce_(1, self.rows, columns, "amax")
        return ops.group(blends.reshape(*self.rows.shape, -1), places)


def _aligned(points: Tensor, align: TNet | None) -> Tensor:
    return torch.cat([points[..., :3] @ align(points), points[..., 3:]], -1) if align else points


def _code(levels: Sequence[Level]) -> Tensor:
    return torch.cat([ops.max_pool(level.features) for level in levels], -1)


def _penalty(levels: Sequence[Level]) -> Tensor | float:
    matrices = [level.assignment for level in levels if level.assignment is not None]
    return 0.001 * sum(map(overlap, matrices))


class Agglomerations(nn.Module):
    """`(B, N, C)` to four `Level`s. The `parts` of a level are slabs, which share its module."""

    def __init__(self, channels: int, thinning: Thinning, parts: Sequence[int]) -> None:
        super().__init__()
        if len(parts) != len(CENTRES) or min(parts) < 1:
            raise ValueError(f"parts must be {len(CENTRES)} positive counts, not {list(parts)}")
        self.parts, self.embed = parts, mlp([channels, 64, WIDTHS[0]], bias=False)
        self.steps, self.layers = nn.ModuleList(), nn.ModuleList()
        for i, centres in enumerate(map(thinning.centres, CENTRES)):
            self.steps.append(Agglomeration(WIDTHS[i], math.ceil(centres / parts[i])))
            self.layers.append(mlp(WIDTHS[i : i + 2], bias=False))

    def forward(self, points: Tensor, heights: Tensor) -> list[Level]:
        """The slabs are cut by `heights (B, N)`."""
        order = heights.argsort(stable=True)
        levels = [Level(points[..., :3], self.embed(points))]
        for parts, step, layer in zip(self.parts, self.steps, self.layers, strict=True):
            # Some points are taken twice where the parts would not come out equal.
            size = math.ceil(order.shape[1] / parts) * parts
            rows = order[:, torch.arange(size, device=order.device) * order.shape[1] // size]
            xyz, x = (
                ops.group(y, rows.view(len(rows), parts, -1)).flatten(0, 1) for y in levels[-1][:2]
            )
            assignment = step(x)
            xyz, x = (product(assignment, y).reshape(len(rows), -1, y.shape[2]) for y in (xyz, x))
            levels.append(Level(xyz, layer(x), assignment, rows))
            order = torch.arange(x.shape[1], device=x.device).expand(len(x), -1)
        return levels


class DPAM(Classifier):
    """The classifier, which reads every level's maximum. `align` gives it a T-Net."""

    def __init__(
        self,
        num_classes: int = 40,
        in_channels: int = 3,
        num_points: int = 1024,
        parts: Sequence[int] = (8, 4, 1),
        align: bool = True,
        dropout: float = 0.7,
    ) -> None:
        super().__init__()
        self.align = TNet(in_channels, 3) if align else None
        self.levels = Agglomerations(in_channels, Thinning(num_points / 1024), parts)
        self.head = classifier([sum(WIDTHS), 512, 256, num_classes], [dropout, dropout])

    def forward(self, points: Tensor) -> Tensor:
        return self._scores(points)[0]

    def loss(self, inputs: Tensor, targets: Tensor, criterion: Criterion) -> Tensor:
        logits, levels = self._scores(inputs)
        return criterion(logits, targets) + _penalty(levels)

    def _scores(self, points: Tensor) -> tuple[Tensor, list[Level]]:
        levels = self.levels(_aligned(points, self.align), points[..., 1])
        return self.head(_code(levels)), levels


class DPAMSegmenter(Segmenter):
    """The classifier's levels, and a way back through their matrices, with skip links."""

    slowed_parameters = "align.", 20

    def __init__(
        self,
        num_classes: int = 13,
        in_channels: int = 9,
        num_points: int = 4096,
        parts: Sequence[int] = (8, 4, 1),
        align: bool = True,
        dropout: float = 0.3,
    ) -> None:
        super().__init__()
        self.align = TNet(in_channels, 3) if align else None
        self.levels = Agglomerations(in_channels, Thinning(num_points / 1024), parts)
        self.decoder = nn.ModuleList(
            mlp([WIDTHS[i] + WIDTHS[i + 1], WIDTHS[i]], bias=False) for i in (2, 1, 0)
        )
        self.join = Join(sum(WIDTHS), WIDTHS[0], 256)
        self.head = classifier([256, 128, num_classes], [dropout])

    def forward(self, points: Tensor) -> Tensor:
        return self._scores(points)[0]

    def loss(self, inputs: Tensor, targets: Tensor, criterion: Criterion) -> Tensor:
        logits, levels = self._scores(inputs)
        return criterion(logits, targets) + _penalty(levels)

    def _scores(self, points: Tensor) -> tuple[Tensor, list[Level]]:
        levels = self.levels(_aligned(points, self.align), points[..., 2])
        x = levels[-1].features
        for layer, (coarse, fine) in zip(self.decoder, pairwise(levels[::-1]), strict=True):
            x = layer(torch.cat([fine.features, coarse.spread(x, fine.xyz.shape[1])], -1))
        return self.head(self.join(_code(levels), x)), levels
