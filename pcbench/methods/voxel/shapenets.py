"""3D ShapeNets (Wu et al. 2015): a convolutional deep belief network over binary voxels."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pcbench.nn.linear import linear
from pcbench.nn.precision import full_precision_on_cpu
from pcbench.nn.volume import Levels
from pcbench.ops.occupancy import occupancy
from pcbench.ops.regions import members
from pcbench.tasks.classification import Classifier
from pcbench.tasks.completion import Completer
from pcbench.tasks.config import Recipe
from pcbench.tasks.method import Criterion, optimizer_for

SIDE, MARGIN, RARE = 24, 3, -3.5
SIZE = SIDE + 2 * MARGIN
# Channels, width, kernel and stride. The last two layers cover their whole input.
LAYERS = (1, 48, 6, 2), (48, 160, 5, 2), (160, 512, 4, 1), (512, 1200, 2, 1), (1200, 4000, 1, 1)
# The classifier's layers each learn alone for this share of the budget, and so much more slowly.
STAGE, SLOWER = 0.1, 10
# Its weights start this much larger than usual, to make up for units that are so rarely on.
GAIN = 8


class RBM(nn.Module):
    """A convolutional restricted Boltzmann machine with binary units, and no pooling."""

    def __init__(self, channels: int, width: int, kernel: int, stride: int) -> None:
        super().__init__()
        self.hidden = nn.Conv3d(channels, width, kernel, stride)
        # Every unit starts about as rarely on as a voxel is (Hinton 2012, section 8).
        self.visible = nn.Parameter(torch.full((channels,), RARE))
        nn.init.constant_(self.get_parameter("hidden.bias"), RARE)

    def forward(self, visible: Tensor) -> Tensor:
        """The hidden units' probabilities."""
        return self.hidden(visible).sigmoid()

    def down(self, hidden: Tensor) -> Tensor:
        """The visible units' probabilities."""
        layer = self.hidden
        return F.conv_transpose3d(hidden, layer.weight, self.visible, layer.stride).sigmoid()

    def free_energy(self, visible: Tensor) -> Tensor:
        own = (visible.float().sum((2, 3, 4)) * self.visible).sum(1)
        return -own - F.softplus(self.hidden(visible).float()).flatten(1).sum(1)

    def divergence(self, visible: Tensor) -> Tensor:
        """A loss whose gradient is one step of contrastive divergence (Hinton 2002)."""
        with torch.no_grad():
            dreamt = self.down(self(visible).bernoulli())
        return (self.free_energy(visible) - self.free_energy(dreamt)).mean() / visible[0].numel()


class ShapeNets(Completer):
    """It learns whole shapes only. Passes up and down complete a view, whose voxels are held."""

    def __init__(self, output_points: int = 16_384, radius: float = 0.5, passes: int = 10) -> None:
        super().__init__()
        self.output_points, self.cell, self.passes = output_points, 2 * radius / SIDE, passes
        self.layers = nn.ModuleList(RBM(*layer) for layer in LAYERS)
        self.to(memory_format=torch.channels_last_3d)

    def voxels(self, xyz: Tensor) -> Tensor:
        """Occupancy `(B, 1, 30, 30, 30)`."""
        x, y, z = (xyz / self.cell + SIZE / 2).long().clamp(0, SIZE - 1).unbind(-1)
        grid = xyz.new_zeros(len(xyz), SIZE**3).scatter_(1, (x * SIZE + y) * SIZE + z, 1)
        return grid.view(-1, 1, SIZE, SIZE, SIZE)

    def forward(self, partial: Tensor) -> Tensor:
        x = seen = self.voxels(partial)
        machines = [layer for layer in self.layers if isinstance(layer, RBM)]
        for _ in range(self.passes):
            for machine in machines:
                x = machine(x)
            for machine in reversed(machines):
                x = machine.down(x)
            x = x.maximum(seen)
        # As many voxels are filled as the probabilities add up to, the likeliest first.
        chances = x.flatten(1)
        last = chances.sum(1, keepdim=True).long().clamp(1, SIZE**3) - 1
        filled = chances >= chances.sort(descending=True).values.gather(1, last)
        cells = torch.unravel_index(members(filled, self.output_points), (SIZE, SIZE, SIZE))
        return (torch.stack(cells, -1) + 0.5 - SIZE / 2) * self.cell

    def loss(self, inputs: Tensor, targets: Tensor, criterion: Criterion) -> Tensor:
        """Each layer learns on its own, from the one below."""
        x, losses = self.voxels(targets), []
        for machine in self.layers:
            assert isinstance(machine, RBM)
            losses.append(machine.divergence(x))
            with torch.no_grad():
                x = machine(x)
        return torch.stack(losses).sum()


class Associative(RBM):
    """The top machine. Its last visible units are a label, of which exactly one is on."""

    def __init__(self, channels: int, width: int, labels: int) -> None:
        super().__init__(channels + labels, width, 1, 1)
        self.sizes = [channels, labels]

    def down(self, hidden: Tensor) -> Tensor:
        logits = F.conv_transpose3d(hidden, self.hidden.weight, self.visible)
        features, label = logits.split(self.sizes, 1)
        return torch.cat([features.sigmoid(), label.softmax(1)], 1)

    def scores(self, features: Tensor) -> Tensor:
        """Minus the free energy of `features (B, C)` with each label, but for a common term."""
        of_features, of_labels = self.hidden.weight.flatten(1).split(self.sizes, 1)
        inputs = linear(features, of_features, self.hidden.bias).float()[:, None]
        gains = F.softplus(inputs + of_labels.T.contiguous()) - F.softplus(inputs)
        return gains.sum(2) + self.visible[self.sizes[0] :]


class ShapeNetsClassifier(Classifier):
    """The machines learn in turn, the top one with labels. Backpropagation then tunes them all.

    It predicts the label of least free energy.
    """

    def __init__(self, num_classes: int = 40, grid: int = 32) -> None:
        super().__init__()
        self.side, self.num_classes = min(SIDE, grid * 3 // 4), num_classes
        self.layers = Levels(RBM(*layer) for layer in LAYERS[:-1])
        self.top = Associative(*LAYERS[-1][:2], num_classes)
        for layer in self.modules():
            if isinstance(layer, nn.Conv3d):
                nn.init.normal_(layer.weight, std=GAIN * layer.weight[0].numel() ** -0.5)
        nn.init.zeros_(self.top.hidden.weight[:, -num_classes:])
        self.to(memory_format=torch.channels_last_3d)

    def voxels(self, points: Tensor) -> Tensor:
        """Occupancy `(B, 1, 30, 30, 30)`. The kernels need that size, so coarse voxels grow."""
        coarse = occupancy(points, self.side).movedim(4, 1)
        return F.pad(F.interpolate(coarse, SIDE), [MARGIN] * 6)

    def forward(self, points: Tensor) -> Tensor:
        with full_precision_on_cpu():
            return self.top.scores(self.layers(self.voxels(points))[-1].flatten(1))

    def optimizers(self, recipe: Recipe) -> list[torch.optim.Optimizer]:
        """Tuning has its own, so that it does not inherit the scale of other gradients."""
        slow = [{"params": list(self.parameters()), "lr": recipe.lr / SLOWER}]
        return [optimizer_for(slow, recipe), *super().optimizers(recipe)]

    def loss(self, inputs: Tensor, targets: Tensor, criterion: Criterion) -> Iterator[Tensor]:
        idle, stage = inputs.new_zeros((), requires_grad=True), int(self.spent / STAGE)
        if stage >= len(LAYERS):
            yield from (idle, criterion(self(inputs), targets))
            return
        x, machines = self.voxels(inputs), [m for m in self.modules() if isinstance(m, RBM)]
        with full_precision_on_cpu():
            for machine in machines[:stage]:
                x = machine(x).detach()
            if machines[stage] is self.top:
                x = torch.cat([x, F.one_hot(targets, self.num_classes)[..., None, None, None]], 1)
            divergence = machines[stage].divergence(x)
        yield from (divergence, idle)
