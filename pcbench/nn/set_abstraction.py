"""Set abstraction (Qi et al. 2017, section 3.2): sample centres, group balls, pool a shared MLP."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from pcbench import ops
from pcbench.nn.dense import Dense, mlp


class Ball(NamedTuple):
    """One scale of grouping, and the widths of its MLP."""

    radius: float
    k: int
    widths: Sequence[int]


class GroupPooling(nn.Module):
    """`max_j mlp([p_j - centre, f_j])` over each centre's `members (B, G, K)`."""

    def __init__(self, channels: int, widths: Sequence[int], bias: bool = True) -> None:
        super().__init__()
        self.first = Dense(3 + channels, widths[0], bias=bias)
        self.rest = mlp(widths, bias=bias)

    def forward(self, centres: Tensor, xyz: Tensor, features: Tensor, members: Tensor) -> Tensor:
        offsets = ops.group(xyz, members) - centres[:, :, None]
        if features.shape[-1]:
            of_offsets, of_features = self.first.split([3, features.shape[-1]])
            x = self.first.activate(of_offsets(offsets) + ops.group(of_features(features), members))
        else:
            x = self.first(offsets)
        return ops.max_pool(self.rest(x))


class SetAbstraction(nn.Module):
    """`xyz (B, N, 3)` and `features (B, N, C)` to those of `min(centres, N)` centres.

    C may be 0. Several balls make it multi-scale grouping; their outputs are joined.
    """

    def __init__(self, centres: int, channels: int, balls: Sequence[Ball]) -> None:
        super().__init__()
        self.centres, self.balls = centres, balls
        self.scales = nn.ModuleList(GroupPooling(channels, ball.widths) for ball in balls)
        self.width = sum(ball.widths[-1] for ball in balls)

    def forward(self, xyz: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        centres = ops.group(xyz, ops.farthest_points(xyz, min(self.centres, xyz.shape[1])))
        pooled = [
            scale(centres, xyz, features, ops.ball_query(centres, xyz, ball.radius, ball.k))
            for scale, ball in zip(self.scales, self.balls, strict=True)
        ]
        return centres, torch.cat(pooled, -1)
