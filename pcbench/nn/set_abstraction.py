"""Set abstraction (Qi et al. 2017, section 3.2): sample centres, group balls, pool a shared MLP."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from pcbench import ops
from pcbench.nn.dense import Dense, mlp
from pcbench.nn.linear import linear


class Ball(NamedTuple):
    """One scale of grouping, and the widths of its MLP."""

    radius: float
    k: int
    widths: Sequence[int]


class BallPooling(nn.Module):
    """`max_j mlp([p_j - centre, f_j])` over the points j in a ball around each centre."""

    def __init__(self, channels: int, ball: Ball) -> None:
        super().__init__()
        self.ball = ball
        self.first = Dense(3 + channels, ball.widths[0])
        self.rest = mlp(ball.widths)

    def forward(self, centres: Tensor, xyz: Tensor, features: Tensor) -> Tensor:
        members = ops.ball_query(centres, xyz, self.ball.radius, self.ball.k)
        offsets = ops.group(xyz, members) - centres[:, :, None]
        if features.shape[-1]:
            # The features' share of the first product is taken once a point, before grouping.
            weight, bias = self.first.linear.weight, self.first.linear.bias
            shares = ops.group(linear(features, weight[:, 3:], bias), members)
            x = self.first.activate(shares + linear(offsets, weight[:, :3]))
        else:
            x = self.first(offsets)
        return ops.max_pool(self.rest(x))


class SetAbstraction(nn.Module):
    """`xyz (B, N, 3)` and `features (B, N, C)` to those of `min(centres, N)` centres.

    C may be 0. Several balls make it multi-scale grouping; their outputs are joined.
    """

    def __init__(self, centres: int, channels: int, balls: Sequence[Ball]) -> None:
        super().__init__()
        self.centres = centres
        self.scales = nn.ModuleList(BallPooling(channels, ball) for ball in balls)
        self.width = sum(ball.widths[-1] for ball in balls)

    def forward(self, xyz: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        centres = ops.group(xyz, ops.farthest_points(xyz, min(self.centres, xyz.shape[1])))
        return centres, torch.cat([scale(centres, xyz, features) for scale in self.scales], -1)
