"""Submanifold sparse convolution (Graham et al. 2018): outputs only where the input is occupied.

The network is the ScanNet U-Net of facebookresearch/SparseConvNet.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pcbench.nn import Dense, SparseConv
from pcbench.nn.norm import normalised
from pcbench.ops.voxels import Rules, Triple, Voxels, cloud_of_each, pool, without_position
from pcbench.tasks.segmentation import Segmenter

CUBE, HALVE = (3, 3, 3), (2, 2, 2)


class Unit(nn.Module):
    """Batch norm, ReLU, convolution."""

    def __init__(self, channels: int, width: int, kernel: Triple = CUBE) -> None:
        super().__init__()
        self.norm, self.convolve = nn.BatchNorm1d(channels), SparseConv(channels, width, kernel)

    def forward(self, x: Tensor, rules: Rules) -> Tensor:
        return self.convolve(normalised(self.norm, x), rules)


class UNet(nn.Module):
    """One level, with all coarser ones inside it."""

    def __init__(self, widths: Sequence[int]) -> None:
        super().__init__()
        width, *coarser = widths
        self.enter = Unit(width, width)
        self.inner = UNet(coarser) if coarser else None
        if coarser:
            self.down, self.up = Unit(width, coarser[0], HALVE), Unit(coarser[0], width, HALVE)
            self.leave = Unit(2 * width, width)

    def forward(self, x: Tensor, sites: Voxels) -> Tensor:
        x = self.enter(x, sites.submanifold(CUBE))
        if self.inner is None:
            return x
        coarse, rules = sites.strided(HALVE, HALVE)
        below = self.up(self.inner(self.down(x, rules), coarse), rules.transposed)
        return self.leave(torch.cat([x, below], 1), sites.submanifold(CUBE))


class SparseUNet(Segmenter):
    """Seven levels, each `width` channels wider than the one before."""

    view = "spheres"

    def __init__(
        self, num_classes: int = 20, in_channels: int = 6, grid: float = 0.05, width: int = 16
    ) -> None:
        super().__init__()
        self.grid = grid
        self.embed = SparseConv(in_channels - 1, width)
        self.unet = UNet([width * level for level in range(1, 8)])
        self.norm = nn.BatchNorm1d(width)
        self.head = Dense(width, num_classes, norm=False, slope=1)

    def forward(self, points: Tensor) -> Tensor:
        cells = (points[..., :3] / self.grid).floor().long()
        cells = (cells - cells.amin(1, keepdim=True)).flatten(0, 1)
        sites, rows = Voxels.occupied(cloud_of_each(points), cells)
        x = pool(without_position(points), rows, len(sites), "mean")
        x = self.unet(self.embed(x, sites.submanifold(CUBE)), sites)
        return (
            self.head(normalised(self.norm, x)).index_select(0, rows).unflatten(0, points.shape[:2])
        )
