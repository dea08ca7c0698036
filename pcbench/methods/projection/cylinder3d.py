"""Cylinder3D (Zhu et al. 2021): a sparse U-Net of asymmetric residual blocks on a cylindrical grid.

The layers follow xinge008/Cylinder3D.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pcbench.methods.projection.polar import CellEncoder
from pcbench.nn import SparseConv
from pcbench.nn.norm import normalised
from pcbench.ops.projection import polar_cells
from pcbench.ops.voxels import Triple, Voxels, cloud_of_each
from pcbench.tasks.segmentation import Segmenter

CUBE, ACROSS, ALONG = (3, 3, 3), (1, 3, 3), (3, 1, 3)
AXES = ((3, 1, 1), (1, 3, 1), (1, 1, 3))
STRIDES = ((2, 2, 2), (2, 2, 2), (2, 2, 1), (2, 2, 1))
CELL_WIDTH = 16


class Chain(nn.Module):
    """Submanifold convolutions in a row, each followed by leaky ReLU and then batch norm."""

    def __init__(self, channels: int, width: int, *kernels: Triple) -> None:
        super().__init__()
        self.kernels = kernels
        inputs = [channels, *[width] * (len(kernels) - 1)]
        self.convolutions = nn.ModuleList(map(SparseConv, inputs, [width] * len(kernels), kernels))
        self.norms = nn.ModuleList(nn.BatchNorm1d(width) for _ in kernels)

    def forward(self, x: Tensor, sites: Voxels) -> Tensor:
        for kernel, convolve, norm in zip(self.kernels, self.convolutions, self.norms, strict=True):
            assert isinstance(norm, nn.BatchNorm1d)
            x = normalised(norm, F.leaky_relu_(convolve(x, sites.submanifold(kernel))), slope=1)
        return x


class Asymmetric(nn.Module):
    """The sum of two chains that apply the two flat kernels in opposite orders."""

    def __init__(self, channels: int, width: int) -> None:
        super().__init__()
        self.one, self.other = (
            Chain(channels, width, ALONG, ACROSS),
            Chain(channels, width, ACROSS, ALONG),
        )

    def forward(self, x: Tensor, sites: Voxels) -> Tensor:
        return self.one(x, sites) + self.other(x, sites)


class Level(nn.Module):
    """One level of the U-Net, with all coarser ones inside it: `channels` to twice as many."""

    def __init__(self, channels: int, strides: Sequence[Triple]) -> None:
        super().__init__()
        width, self.stride = 2 * channels, strides[0]
        self.block, self.down = Asymmetric(channels, width), SparseConv(width, width)
        self.inner = Level(width, strides[1:]) if strides[1:] else None
        self.turn = Chain(2 * width if self.inner else width, width, CUBE)
        self.up, self.leave = SparseConv(width, width), Chain(width, width, ACROSS, ALONG, CUBE)

    def forward(self, x: Tensor, sites: Voxels) -> Tensor:
        skip = self.block(x, sites)
        coarse, rules = sites.strided(CUBE, self.stride, padding=1)
        x = self.down(skip, rules)
        x = self.turn(self.inner(x, coarse) if self.inner else x, coarse)
        return self.leave(self.up(x, rules.transposed) + skip, sites)


class Cylinder3D(Segmenter):
    """Each point takes the scores of its voxel."""

    view = "polar"

    def __init__(
        self,
        num_classes: int = 19,
        in_channels: int = 4,
        polar: Sequence[int] = (480, 360, 32),
        width: int = 32,
    ) -> None:
        super().__init__()
        self.polar = polar[0], polar[1], polar[2]
        self.encoder = CellEncoder(in_channels + 5, 256, CELL_WIDTH)
        self.enter, self.unet = Asymmetric(CELL_WIDTH, width), Level(width, STRIDES)
        self.gates = nn.ModuleList(SparseConv(2 * width, 2 * width, axis) for axis in AXES)
        self.gate_norms = nn.ModuleList(nn.BatchNorm1d(2 * width) for _ in AXES)
        self.head = SparseConv(4 * width, num_classes)
        self.bias = nn.Parameter(torch.zeros(num_classes))

    def forward(self, points: Tensor) -> Tensor:
        cells, features = (part.flatten(0, 1) for part in polar_cells(points, self.polar))
        sites, rows = Voxels.occupied(cloud_of_each(points), cells, self.polar)
        x = self.unet(self.enter(self.encoder(features, rows, len(sites)), sites), sites)
        gates = zip(AXES, self.gates, self.gate_norms, strict=True)
        context = sum(
            norm(gate(x, sites.submanifold(axis))).sigmoid() for axis, gate, norm in gates
        )
        logits = self.head(torch.cat([context * x, x], 1), sites.submanifold(CUBE)) + self.bias
        return logits.index_select(0, rows).unflatten(0, points.shape[:2])
