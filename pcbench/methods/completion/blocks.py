"""What several completion networks share."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from pcbench import ops
from pcbench.nn import Dense, Join, classifier
from pcbench.nn.published import Published

CODE = 1024


class StackedPointNet(nn.Module):
    """PCN's encoder: a second PointNet reads each point's features with the first's maximum."""

    def __init__(self) -> None:
        super().__init__()
        self.first, self.join = classifier([3, 128, 256], [0]), Join(256, 256, 512)
        self.last = Dense(512, CODE, norm=False, slope=1)

    def forward(self, xyz: Tensor) -> Tensor:
        x = self.first(xyz)
        return self.last.pooled(self.join(ops.max_pool(x), x))

    def load(self, weights: Published) -> None:
        weights.dense(self, sequence("first_conv", 2) + sequence("second_conv", 2))


class Fold(nn.Module):
    """An MLP that maps each of `x (B, M, channels)`, with its shape's `code (B, D)`, elsewhere."""

    def __init__(self, code: int, channels: int, widths: Sequence[int]) -> None:
        super().__init__()
        self.join = Join(code, channels, widths[0])
        self.rest = classifier(widths, [0] * (len(widths) - 2))

    def forward(self, code: Tensor, x: Tensor) -> Tensor:
        return self.rest(self.join(code, x))


class Outputs(nn.Module):
    """A network's several clouds, by name."""

    def __init__(self, names: Sequence[str], stages: Callable[[Tensor], Sequence[Tensor]]) -> None:
        super().__init__()
        self.names, self.stages = names, stages

    def forward(self, partial: Tensor) -> dict[str, Tensor]:
        return dict(zip(self.names, self.stages(partial), strict=True))


def square(side: int, low: float, high: float, like: Tensor) -> Tensor:
    """A regular grid `(side², 2)` on the device of `like`; the first coordinate varies fastest."""
    steps = torch.linspace(low, high, side, device=like.device)
    return torch.cartesian_prod(steps, steps).flip(1)


def sequence(name: str, layers: int) -> list[tuple[str, str]]:
    """The prefixes in a published sequence of linear maps, each followed by a norm and a ReLU."""
    return [(f"{name}.{3 * i}", f"{name}.{3 * i + 1}") for i in range(layers)]
