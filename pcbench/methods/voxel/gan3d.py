"""3D-GAN (Wu et al. 2016): a linear classifier on a discriminator's pooled activations.

The discriminator D and a generator G first play for log D(x) + log(1 - D(G(z))), without labels.
"""

from collections.abc import Iterator
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pcbench.nn import Dense
from pcbench.nn.dense import Layer
from pcbench.nn.linear import linear
from pcbench.nn.precision import full_precision_on_cpu
from pcbench.nn.volume import Conv3, Levels, pooled, shrunk
from pcbench.ops.occupancy import occupancy
from pcbench.tasks.classification import Classifier
from pcbench.tasks.config import Recipe
from pcbench.tasks.method import Adversarial, Criterion, optimizer_for, slowed

WIDTHS, CODE = (1, 64, 128, 256, 512), 200
ADVERSARIAL_SHARE = 0.5  # of the budget
# The discriminator would outrun the generator, so it learns slowly, and not while it is winning.
SLOWER, WINNING = 250, 0.8


class Double(Layer):
    """A transposed convolution of size 4 and stride 2."""

    linear: nn.ConvTranspose3d

    def __init__(self, channels: int, width: int, last: bool = False) -> None:
        super().__init__()
        layer = nn.ConvTranspose3d(channels, width, 4, 2, 1)
        self.linear = layer.to(memory_format=torch.channels_last_3d)
        self.norm, self.slope = None if last else nn.BatchNorm1d(width), int(last)

    def forward(self, x: Tensor) -> Tensor:
        if x.shape[1] == 1:  # only the middle taps land inside
            taps = self.linear.weight.movedim(1, 4)[:, 1:3, 1:3, 1:3]
            y = linear(x.flatten(1), taps.flatten(1).T).view(-1, *taps.shape[1:])
            return self.activate(y + self.linear.get_parameter("bias"))
        with full_precision_on_cpu():
            y = self.linear(x.to(self.linear.weight.dtype).movedim(4, 1))
        return self.activate(y.movedim(1, 4))


class Generator(nn.Module):
    """Codes `(B, 200)` to the chances that voxels are full."""

    def __init__(self, grid: int) -> None:
        super().__init__()
        self.grid, self.side = grid, shrunk(grid, 16)
        self.first = Dense(CODE, WIDTHS[-1] * self.side**3, norm=False, slope=1)
        self.norm = nn.BatchNorm1d(WIDTHS[-1])
        self.layers = nn.Sequential(*(Double(a, b, last=b == 1) for a, b in pairwise(WIDTHS[::-1])))

    def forward(self, codes: Tensor) -> Tensor:
        x = self.norm(self.first(codes).view(-1, WIDTHS[-1])).relu()
        x = self.layers(x.view(len(codes), self.side, self.side, self.side, -1))
        return x[:, : self.grid, : self.grid, : self.grid].sigmoid()


class Discriminator(nn.Module):
    """Volumes to the logits `(B, 1)` that they are real. The fifth layer covers its whole input."""

    def __init__(self, grid: int) -> None:
        super().__init__()
        self.levels = Levels(Conv3(a, b, 4, 2, slope=0.2) for a, b in pairwise(WIDTHS))
        self.verdict = Dense(WIDTHS[-1] * shrunk(grid, 16) ** 3, 1, norm=False, slope=1)
        # Layers 2 to 4 are each pooled to two cells a side, if they have as many.
        self.width = sum(WIDTHS[i] * min(2, shrunk(grid, 2**i)) ** 3 for i in (2, 3, 4))

    def forward(self, x: Tensor) -> Tensor:
        return self.verdict(self.levels(x)[-1].flatten(1)).float()

    def describe(self, x: Tensor) -> Tensor:
        """The pooled activations `(B, width)`."""
        parts = []
        for level in self.levels(x)[1:]:
            side = level.shape[1]
            parts.append(pooled(level, F.max_pool2d, shrunk(side, 2), max(1, side // 2), 0))
        return torch.cat([part.flatten(1) for part in parts], 1)


class GAN3D(Adversarial, Classifier):
    """Only the discriminator is kept, so the generator takes the place of the `critic`."""

    def __init__(self, num_classes: int = 40, grid: int = 32) -> None:
        super().__init__()
        self.grid, self.discriminator = grid, Discriminator(grid)
        width = self.discriminator.width
        last = Dense(width, num_classes, norm=False, slope=1)
        nn.init.zeros_(last.linear.weight)
        self.head = nn.Sequential(nn.BatchNorm1d(width, affine=False), last)

    def forward(self, points: Tensor) -> Tensor:
        with torch.no_grad():
            features = self.discriminator.describe(occupancy(points, self.grid))
        return self.head(features)

    def new_critic(self) -> nn.Module:
        return Generator(self.grid)

    def optimizers(self, recipe: Recipe) -> list[torch.optim.Optimizer]:
        own = optimizer_for(slowed(self, "discriminator", recipe.lr / SLOWER), recipe)
        return [own, super().optimizers(recipe)[-1]]

    def loss(self, inputs: Tensor, targets: Tensor, criterion: Criterion) -> Iterator[Tensor]:
        idle = inputs.new_zeros((), requires_grad=True)
        if self.spent >= ADVERSARIAL_SHARE:
            yield from (criterion(self(inputs), targets), idle)
            return
        made = self.critic(torch.rand(len(inputs), CODE, device=inputs.device))
        real, fake = map(self.discriminator, (occupancy(inputs, self.grid), made.detach()))
        winning = torch.cat([real > 0, fake < 0]).float().mean() > WINNING
        yield idle if winning else (F.softplus(-real) + F.softplus(fake)).mean()
        self.discriminator.requires_grad_(False)
        fooled = F.softplus(-self.discriminator(made)).mean()
        self.discriminator.requires_grad_(True)
        yield fooled
