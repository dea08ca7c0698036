"""GRNet (Xie et al. 2020): gridding, a 3D U-Net, reverse gridding, and offsets from cubic features.

The layers follow hzxie/GRNet.
"""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pcbench import ops
from pcbench.nn import Dense, mlp
from pcbench.nn.precision import full_precision_on_cpu
from pcbench.ops.gridding import cubic_features, gridding, reverse_gridding
from pcbench.tasks.completion import Completer
from pcbench.tasks.method import Criterion

WIDTHS, CHILDREN = (1, 32, 64, 128, 256), 8
GRIDDING_WEIGHT = 0.1


class GRNet(Completer):
    """The grid spans the shapes' radius."""

    def __init__(self, output_points: int = 16_384, radius: float = 0.5, grid: int = 64) -> None:
        super().__init__()
        self.coarse_points, self.radius, self.size = output_points // CHILDREN, radius, grid
        self.down = nn.ModuleList(
            nn.Sequential(
                nn.Conv3d(a, b, 4, padding=2), nn.BatchNorm3d(b), nn.MaxPool3d(2), nn.LeakyReLU(0.2)
            )
            for a, b in pairwise(WIDTHS)
        )
        flat = WIDTHS[-1] * (grid // 16) ** 3
        self.bottleneck = mlp([flat, 2048, flat], norm=False)
        self.up = nn.ModuleList(
            nn.Sequential(
                nn.ConvTranspose3d(a, b, 4, 2, 1, bias=False), nn.BatchNorm3d(b), nn.ReLU()
            )
            for a, b in pairwise(WIDTHS[::-1])
        )
        last = Dense(112, 3 * CHILDREN, norm=False, slope=1)
        self.offsets = mlp([1792, 1792, 448, 112], norm=False).append(last)
        self.to(memory_format=torch.channels_last_3d)

    def stages(self, partial: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The decoder's own part of the last grid, and the coarse and the dense cloud."""
        partial = partial / self.radius
        skips = [gridding(partial, self.size)[:, None]]
        # In bfloat16, oneDNN now and then gives small grids NaN gradients.
        with full_precision_on_cpu():
            for layer in self.down:
                skips.append(layer(skips[-1]))
            levels = [skips[-1] + self.bottleneck(skips[-1].flatten(1)).view(skips[-1].shape)]
            for layer, skip in zip(self.up, skips[-2::-1], strict=True):
                added = layer(levels[-1])
                levels.append(added + skip)
        found = reverse_gridding(levels[-1][:, 0].float(), CHILDREN * self.coarse_points)
        found = torch.cat([partial, found], 1)
        coarse = ops.group(found, ops.farthest_points(found, self.coarse_points))
        x = torch.cat([cubic_features(coarse, level) for level in levels[3:0:-1]], -1)
        dense = (coarse[:, :, None] + self.offsets(x).unflatten(-1, (-1, 3))).flatten(1, 2)
        return added[:, 0].float(), coarse * self.radius, dense * self.radius

    def forward(self, partial: Tensor) -> Tensor:
        return self.stages(partial)[2]

    def loss(self, inputs: Tensor, targets: Tensor, criterion: Criterion) -> Tensor:
        """Chamfer distances and the gridding loss; and the decoder's grid should be the truth's."""
        grid, coarse, dense = self.stages(inputs)
        own, true = (gridding(xyz / self.radius, self.size) for xyz in (dense, targets))
        grids = GRIDDING_WEIGHT * F.l1_loss(own, true) + F.mse_loss(grid, true.clamp(max=1))
        return criterion(coarse, targets) + criterion(dense, targets) + grids
