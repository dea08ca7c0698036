"""KPConv (Thomas et al. 2019): `sum_j sum_k max(0, 1 - |y_j - x_k| / extent) W_k f_j` (eq. 1-3).

The network is KP-FCNN as HuguesTHOMAS/KPConv-PyTorch builds it for S3DIS. All lengths below are in
units of the level's grid size.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor, nn

from pcbench import ops
from pcbench.nn import Dense
from pcbench.ops.ragged import Ragged
from pcbench.ops.voxels import without_position
from pcbench.tasks.config import Recipe
from pcbench.tasks.method import Criterion, optimizer_for, slowed
from pcbench.tasks.segmentation import Segmenter

SLOPE, EXTENT = 0.1, 1.2
# The radius of a rigid and of a deformable layer, and the most neighbours within it.
REACH = {False: (2.5, 32), True: (5.0, 96)}
WIDTHS, FIRST_DEFORMABLE = (128, 256, 512, 1024, 2048), 3


def _kernel_points() -> Tensor:
    """The centre, and the 14 points that repel each other into the 1-6-6-1 arrangement."""
    height = 0.455
    ring, turns = math.sqrt(1 - height**2), [i * math.pi / 6 for i in range(12)]
    rings = [
        [ring * math.cos(a), ring * math.sin(a), height * (-1) ** i] for i, a in enumerate(turns)
    ]
    return torch.tensor([[0, 0, 0], [0, 0, 1], [0, 0, -1], *rings]) * 0.66 * REACH[False][0]


KERNEL = _kernel_points()


@dataclass
class Neighbourhood:
    """Each query's neighbours `rows (Q, k)` and their `offsets (Q, k, 3)`."""

    rows: Tensor
    offsets: Tensor
    inside: Tensor  # (Q, k): whether the neighbour lies within the radius

    @classmethod
    def of(cls, query: Ragged, points: Ragged, grid: float, deformable: bool) -> "Neighbourhood":
        radius, most = REACH[deformable]
        distances, rows = points.nearest(query, most)
        inside = distances <= (radius * grid) ** 2
        rows = torch.where(inside, rows, rows[:, :1])
        return cls(rows, (points.xyz[rows] - query.xyz[:, None]) / grid, inside)

    def gather(self, features: Tensor) -> Tensor:
        return ops.group(features[None], self.rows[None])[0]

    def squared_distances(self, kernel: Tensor) -> Tensor:
        """From kernel points `(Q or 1, 15, 3)` to each neighbour: `(Q, 15, k)`."""
        pairs = zip(kernel.unbind(-1), self.offsets.permute(2, 0, 1).contiguous(), strict=True)
        x, y, z = ((a[:, :, None] - b[:, None]).square() for a, b in pairs)
        return x + y + z

    def influence(self, squared_distances: Tensor) -> Tensor:
        return (1 - (squared_distances + 1e-12).sqrt() / EXTENT).relu() * self.inside[:, None]

    @cached_property
    def rigid(self) -> Tensor:
        """The undeformed kernel's influence, which all layers on this neighbourhood share."""
        return self.influence(self.squared_distances(KERNEL.to(self.offsets)[None]))


class KPConv(nn.Module):
    """The convolution with its norm and activation. A deformable one first predicts its shifts."""

    def __init__(self, channels: int, width: int, deformable: bool) -> None:
        super().__init__()
        self.weights = Dense(len(KERNEL) * channels, width, bias=False, slope=SLOPE)
        self.shifts = None
        if deformable:
            self.shifts = Dense(len(KERNEL) * channels, KERNEL.numel(), norm=False, slope=1)
            for parameter in self.shifts.parameters():
                nn.init.zeros_(parameter)

    def forward(self, features: Tensor, around: Neighbourhood, penalties: list[Tensor]) -> Tensor:
        gathered = around.gather(features)
        summed = (around.rigid @ gathered).flatten(1)
        if self.shifts:
            kernel = KERNEL.to(around.offsets) + EXTENT * self.shifts(summed).unflatten(1, (-1, 3))
            distances = around.squared_distances(kernel)
            summed = (around.influence(distances) @ gathered).flatten(1)
            if self.training:
                penalties.append(_deformation_penalty(kernel / EXTENT, distances / EXTENT**2))
        return self.weights(summed)


def _deformation_penalty(kernel: Tensor, squared_distances: Tensor) -> Tensor:
    """Kernel points are drawn to their nearest neighbour and repel each other (eq. 6-8)."""
    gaps = ((kernel[:, :, None] - kernel.detach()[:, None]).square().sum(-1) + 1e-12).sqrt()
    others = 1 - torch.eye(len(KERNEL), device=kernel.device)
    repulsion = ((1.2 - gaps).relu().square() * others).sum(-1).mean()
    return 2 * squared_distances.min(-1).values.mean() + repulsion


class Bottleneck(nn.Module):
    """A KPConv at a quarter of the width, beside a shortcut that max-pools when strided."""

    def __init__(self, channels: int, width: int, deformable: bool, strided: bool = False) -> None:
        super().__init__()
        self.strided = strided
        self.narrow = Dense(channels, width // 4, bias=False, slope=SLOPE)
        self.convolve = KPConv(width // 4, width // 4, deformable)
        self.widen = Dense(width // 4, width, bias=False, slope=SLOPE)
        self.shortcut = Dense(channels, width, bias=False, slope=1) if channels != width else None

    def forward(self, x: Tensor, around: Neighbourhood, penalties: list[Tensor]) -> Tensor:
        y = self.convolve(self.narrow(x), around, penalties)
        x = ops.max_pool(around.gather(x)) if self.strided else x
        return self.widen(y, residual=self.shortcut(x) if self.shortcut else x)


class KPFCNN(Segmenter):
    """Five levels, each on a grid twice as coarse. `deformable` deforms the last five blocks."""

    view = "spheres"

    def __init__(
        self,
        num_classes: int = 13,
        in_channels: int = 6,
        grid: float = 0.04,
        deformable: bool = False,
    ) -> None:
        super().__init__()
        self.grid = grid
        self.deforms = [deformable and depth >= FIRST_DEFORMABLE for depth in range(len(WIDTHS))]
        self.first = KPConv(in_channels - 1, WIDTHS[0] // 2, deformable=False)
        self.encoder, self.reductions = nn.ModuleList(), nn.ModuleList()
        for depth, (width, deforms) in enumerate(zip(WIDTHS, self.deforms, strict=True)):
            inputs = [width // 2, width][: 2 if depth else 1]
            self.encoder.append(nn.ModuleList(Bottleneck(c, width, deforms) for c in inputs))
            if width != WIDTHS[-1]:
                self.reductions.append(Bottleneck(width, width, deforms, strided=True))
        self.decoder = nn.ModuleList(Dense(3 * w, w, bias=False, slope=SLOPE) for w in WIDTHS[:-1])
        self.head = nn.Sequential(
            Dense(WIDTHS[0], WIDTHS[0], norm=False, slope=SLOPE),
            Dense(WIDTHS[0], num_classes, norm=False, slope=1),
        )

    def forward(self, points: Tensor) -> Tensor:
        return self._scores(points, [])

    def loss(self, inputs: Tensor, targets: Tensor, criterion: Criterion) -> Tensor:
        penalties: list[Tensor] = []
        return criterion(self._scores(inputs, penalties), targets) + sum(penalties)

    def optimizers(self, recipe: Recipe) -> list[torch.optim.Optimizer]:
        return [optimizer_for(slowed(self, ".shifts.", recipe.lr / 10), recipe)]

    def _scores(self, points: Tensor, penalties: list[Tensor]) -> Tensor:
        cloud, skips = Ragged.of(points[..., :3]), []
        x = without_position(points)
        for depth, deforms in enumerate(self.deforms):
            grid = self.grid * 2**depth
            around = Neighbourhood.of(cloud, cloud, grid, deforms)
            for block in [self.first] * (not depth) + list(self.encoder[depth].children()):
                x = block(x, around, penalties)
            if depth < len(self.reductions):
                coarse = cloud.subsampled(2 * grid)
                skips.append((x, coarse.nearest(cloud, 1)[1][:, 0]))
                x = self.reductions[depth](
                    x, Neighbourhood.of(coarse, cloud, grid, deforms), penalties
                )
                cloud = coarse
        for layer, (skip, nearest) in zip(reversed(self.decoder), reversed(skips), strict=True):
            assert isinstance(layer, Dense)
            of_coarse, of_skip = layer.split([x.shape[1], skip.shape[1]])
            x = layer.activate(of_coarse(x).index_select(0, nearest) + of_skip(skip))
        return self.head(x).unflatten(0, points.shape[:2])
