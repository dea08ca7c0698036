"""Convolutional backbones for bird's-eye maps and camera images, `(B, C, H, W)`."""

from collections.abc import Sequence
from itertools import accumulate
from operator import mul
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pcbench.nn.convolution import Convolution, convolve
from pcbench.nn.dense import Layer

EPS = 1e-3


class MapConv(Layer):
    """Convolution, batch norm and ReLU. It divides both sides by `stride`; if `up`, multiplies."""

    linear: Convolution

    def __init__(
        self,
        channels: int,
        width: int,
        kernel: int = 3,
        stride: int = 1,
        *,
        up: bool = False,
        slope: float = 0,
    ) -> None:
        super().__init__()
        padding = (kernel - stride + 1) // 2 if up else kernel // 2
        spare = 2 * padding + stride - kernel
        self.linear = (
            nn.ConvTranspose2d(channels, width, kernel, stride, padding, spare, bias=False)
            if up
            else nn.Conv2d(channels, width, kernel, stride, padding, bias=False)
        ).to(memory_format=torch.channels_last)
        self.norm, self.slope = nn.BatchNorm2d(width, EPS), slope

    def forward(self, x: Tensor, residual: Tensor | None = None) -> Tensor:
        return self.activate(convolve(self.linear, x), residual)


def convolutions(channels: int, width: int, depth: int, stride: int = 1) -> nn.Sequential:
    """`depth` 3×3 layers, of which the first has the stride."""
    rest = (MapConv(width, width) for _ in range(depth - 1))
    return nn.Sequential(MapConv(channels, width, stride=stride), *rest)


class Stage(NamedTuple):
    width: int
    depth: int
    stride: int


class Pyramid(nn.Module):
    """VoxelNet's backbone: each stage's map is raised to the first's size, and all are joined."""

    def __init__(self, channels: int, stages: Sequence[Stage], raised: int) -> None:
        super().__init__()
        inputs = [channels, *(stage.width for stage in stages[:-1])]
        factors = accumulate((stage.stride for stage in stages[1:]), mul, initial=1)
        self.stages = nn.ModuleList(
            convolutions(c, *stage) for c, stage in zip(inputs, stages, strict=True)
        )
        self.raises = nn.ModuleList(
            MapConv(stage.width, raised, factor, factor, up=True)
            for stage, factor in zip(stages, factors, strict=True)
        )
        self.width = raised * len(stages)

    def forward(self, x: Tensor) -> Tensor:
        maps = []
        for stage, lift in zip(self.stages, self.raises, strict=True):
            x = stage(x)
            maps.append(lift(x))
        return torch.cat(maps, 1)


class VGGPyramid(nn.Module):
    """AVOD's extractor: half-width VGG-16 to conv4, decoded to 32 channels at the input's size."""

    width = 32

    def __init__(self, channels: int) -> None:
        super().__init__()
        stages = (channels, 32, 2), (32, 64, 2), (64, 128, 3), (128, 256, 3)
        self.stages = nn.ModuleList(convolutions(*stage) for stage in stages)
        decoder = (256, 128, 64), (64, 64, 32), (32, 32, 32)
        self.raises = nn.ModuleList(MapConv(a, skip, 3, 2, up=True) for a, skip, _ in decoder)
        self.fusions = nn.ModuleList(MapConv(2 * skip, width) for _, skip, width in decoder)

    def forward(self, x: Tensor) -> Tensor:
        skips: list[Tensor] = []
        for stage in self.stages:
            skips.append(stage(F.max_pool2d(skips[-1], 2) if skips else x))
        x = skips.pop()
        for lift, fusion in zip(self.raises, self.fusions, strict=True):
            x = fusion(torch.cat([skips.pop(), lift(x)], 1))
        return x
