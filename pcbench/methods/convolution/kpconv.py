"""KPConv (Thomas et al. 2019): `sum_j sum_k max(0, 1 - |y_j - x_k| / extent) W_k f_j` (eq. 1-3).

The networks are KP-CNN and KP-FCNN as HuguesTHOMAS/KPConv-PyTorch builds them for ModelNet40 and
S3DIS.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pcbench import ops
from pcbench.nn import Dense, Thinning
from pcbench.nn.kernel_points import KERNEL, SLOPE, Neighbourhood, Shifts
from pcbench.ops.ragged import Ragged
from pcbench.ops.voxels import without_position
from pcbench.tasks.classification import Classifier
from pcbench.tasks.method import Criterion, Method
from pcbench.tasks.segmentation import Segmenter

WIDTHS, FIRST_DEFORMABLE = (128, 256, 512, 1024, 2048), 3
# The classifier's widths, its first grid, and about how many points of a shape that grid keeps.
SHAPE_WIDTHS, SHAPE_GRID, SHAPE_POINTS = (64, 128, 256, 512, 1024), 0.02, 6800


class KPConv(nn.Module):
    """The convolution with its norm and activation. A deformable one first predicts its shifts."""

    def __init__(self, channels: int, width: int, deformable: bool) -> None:
        super().__init__()
        self.weights = Dense(len(KERNEL) * channels, width, bias=False, slope=SLOPE)
        self.shifts = Shifts(channels) if deformable else None

    def forward(self, features: Tensor, around: Neighbourhood, penalties: list[Tensor]) -> Tensor:
        gathered = around.gather(features)
        summed = (around.rigid @ gathered).flatten(1)
        if self.shifts:
            summed = (self.shifts.influence(summed, around, penalties) @ gathered).flatten(1)
        return self.weights(summed)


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


class Encoder(Method):
    """Five levels, each on a grid twice as coarse. `deformable` deforms the last five blocks.

    Networks mix their task's base in, and write `scores`.
    """

    slowed_parameters = ".shifts.", 10

    def __init__(self, channels: int, widths: Sequence[int], grid: float, deformable: bool) -> None:
        super().__init__()
        self.grid = grid
        self.deforms = [deformable and depth >= FIRST_DEFORMABLE for depth in range(len(widths))]
        self.first = KPConv(channels, widths[0] // 2, deformable=False)
        self.encoder, self.reductions = nn.ModuleList(), nn.ModuleList()
        for depth, (width, deforms) in enumerate(zip(widths, self.deforms, strict=True)):
            inputs = [width // 2, width][: 2 if depth else 1]
            self.encoder.append(nn.ModuleList(Bottleneck(c, width, deforms) for c in inputs))
            if width != widths[-1]:
                self.reductions.append(Bottleneck(width, width, deforms, strided=True))

    def forward(self, points: Tensor) -> Tensor:
        return self.scores(points, [])

    def loss(self, inputs: Tensor, targets: Tensor, criterion: Criterion) -> Tensor:
        penalties: list[Tensor] = []
        return criterion(self.scores(inputs, penalties), targets) + sum(penalties)

    def scores(self, points: Tensor, penalties: list[Tensor]) -> Tensor:
        raise NotImplementedError

    def levels(
        self, xyz: Tensor, x: Tensor, penalties: list[Tensor]
    ) -> list[tuple[Ragged, Tensor]]:
        """Each level's points and features, from `xyz (B, N, 3)` and `x (B * N, C)`."""
        cloud, levels = Ragged.of(xyz), []
        for depth, deforms in enumerate(self.deforms):
            grid = self.grid * 2**depth
            around = Neighbourhood.of(cloud, cloud, grid, deforms)
            for block in [self.first] * (not depth) + list(self.encoder[depth].children()):
                x = block(x, around, penalties)
            levels.append((cloud, x))
            if depth < len(self.reductions):
                coarse = cloud.subsampled(2 * grid)
                around = Neighbourhood.of(coarse, cloud, grid, deforms)
                cloud, x = coarse, self.reductions[depth](x, around, penalties)
        return levels


class KPCNN(Encoder, Classifier):
    """The classifier. A point's features are a constant, and its normal if it has one."""

    def __init__(
        self,
        num_classes: int = 40,
        in_channels: int = 3,
        num_points: int = 1024,
        deformable: bool = False,
    ) -> None:
        grid = Thinning(num_points / SHAPE_POINTS).radius(SHAPE_GRID)
        super().__init__(in_channels - 2, SHAPE_WIDTHS, grid, deformable)
        self.head = nn.Sequential(
            Dense(SHAPE_WIDTHS[-1], 1024, norm=False, slope=SLOPE),
            Dense(1024, num_classes, norm=False, slope=1),
        )

    def scores(self, points: Tensor, penalties: list[Tensor]) -> Tensor:
        x = torch.cat([torch.ones_like(points[..., :1]), points[..., 3:]], -1).flatten(0, 1)
        cloud, x = self.levels(points[..., :3], x, penalties)[-1]
        return self.head(torch.stack([own.mean(0) for own in x.split(cloud.sizes)]))


class KPFCNN(Encoder, Segmenter):
    """The segmenter. Each point takes the features of the nearest one on the level above."""

    view = "spheres"

    def __init__(
        self,
        num_classes: int = 13,
        in_channels: int = 6,
        grid: float = 0.04,
        deformable: bool = False,
    ) -> None:
        super().__init__(in_channels - 1, WIDTHS, grid, deformable)
        self.decoder = nn.ModuleList(Dense(3 * w, w, bias=False, slope=SLOPE) for w in WIDTHS[:-1])
        self.head = nn.Sequential(
            Dense(WIDTHS[0], WIDTHS[0], norm=False, slope=SLOPE),
            Dense(WIDTHS[0], num_classes, norm=False, slope=1),
        )

    def scores(self, points: Tensor, penalties: list[Tensor]) -> Tensor:
        *skips, (coarse, x) = self.levels(points[..., :3], without_position(points), penalties)
        for layer, (cloud, skip) in zip(reversed(self.decoder), reversed(skips), strict=True):
            assert isinstance(layer, Dense)
            nearest, coarse = coarse.nearest(cloud, 1)[1][:, 0], cloud
            of_coarse, of_skip = layer.split([x.shape[1], skip.shape[1]])
            x = layer.activate(of_coarse(x).index_select(0, nearest) + of_skip(skip))
        return self.head(x).unflatten(0, points.shape[:2])
