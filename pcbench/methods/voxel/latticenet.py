"""LatticeNet (Rosu et al. 2020): a residual U-Net on permutohedral lattices, and DeformSlice.

The layers are those of the ScanNet network of AIS-Bonn/lattice_net.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pcbench import ops
from pcbench.nn import BatchNorm, Dense, SparseConv, mlp, plain
from pcbench.nn.sparse_layers import Blocks, Unit
from pcbench.ops.permutohedral import AXIAL, Lattice
from pcbench.ops.voxels import Rules, pool
from pcbench.tasks.segmentation import Segmenter

KERNEL = len(AXIAL), 1, 1
SLOPE = 0.2


def pointwise(channels: int, width: int) -> nn.Sequential:
    """Batch norm, ReLU and a linear map."""
    return nn.Sequential(BatchNorm(channels, slope=0), plain(channels, width))


class Distribute(nn.Module):
    """A PointNet on each vertex's points: their maxima, and the winners' barycentric weights."""

    def __init__(self, channels: int, widths: Sequence[int] = (16, 32, 64)) -> None:
        super().__init__()
        self.layers, self.width = mlp([channels, *widths], slope=SLOPE), 2 * widths[-1]

    def forward(self, xyz: Tensor, features: Tensor, lattice: Lattice) -> Tensor:
        """From `xyz (B * N, 3)` and `features (B * N, C)` to `(vertices, width)`."""
        rows, count = lattice.rows.flatten(), len(lattice)
        xyz, features = xyz.repeat_interleave(4, 0), features.repeat_interleave(4, 0)
        x = self.layers(torch.cat([xyz - pool(xyz, rows, count, "mean")[rows], features], 1))
        wins = x == pool(x.detach(), rows, count, "amax").index_select(0, rows)
        entries = torch.arange(len(x), device=x.device, dtype=torch.int32)[:, None]
        winners = pool(wins * entries, rows, count, "amax").long()
        return torch.cat([x.gather(0, winners), lattice.weights.take(winners)], 1)


class Residual(nn.Module):
    """Two pre-activated convolutions beside a shortcut. It starts as the identity."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.second = Unit(width, width, KERNEL), Unit(width, width, KERNEL)
        nn.init.zeros_(self.second.convolve.weight)

    def forward(self, x: Tensor, rules: Rules) -> Tensor:
        return x + self.second(self.first(x, rules), rules)


class Bottleneck(nn.Module):
    """One convolution at a quarter of the width, beside a shortcut. It starts as the identity."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.narrow, self.widen = pointwise(width, width // 4), pointwise(width // 4, width)
        self.middle = Unit(width // 4, width // 4, KERNEL)
        nn.init.zeros_(self.widen.get_parameter("1.linear.weight"))

    def forward(self, x: Tensor, rules: Rules) -> Tensor:
        return x + self.widen(self.middle(self.narrow(x), rules))


class UNet(nn.Module):
    """One level, with all coarser ones inside it. Each has `depths` blocks on the way down."""

    width: int

    def __init__(self, width: int, depths: Sequence[int]) -> None:
        super().__init__()
        depth, *coarser = depths
        self.enter = Blocks((Residual if coarser else Bottleneck)(width) for _ in range(depth))
        self.inner, self.width = UNet(2 * width, coarser) if coarser else None, width
        if self.inner:
            self.width += self.inner.width // 2
            self.down = SparseConv(width, 2 * width, KERNEL)
            self.up = Unit(self.inner.width, self.inner.width // 2, KERNEL)
            self.leave = Blocks(Residual(self.width) for _ in range(2))

    def forward(self, x: Tensor, rules: Rules, lattices: Sequence[Lattice]) -> Tensor:
        x = self.enter(x, rules)
        if self.inner is None:
            return x
        fine, coarse = lattices[:2]
        between = coarse.rules(AXIAL, fine)
        below = F.leaky_relu(self.down(x, between), SLOPE)
        below = self.inner(below, coarse.rules(AXIAL), lattices[1:])
        return self.leave(torch.cat([self.up(below, between.transposed), x], 1), rules)


class DeformSlice(nn.Module):
    """The vertices' `(vertices, C)` to logits `(B * N, K)`, by weights with learned offsets."""

    def __init__(self, channels: int, num_classes: int, code: int = 8) -> None:
        super().__init__()
        half = channels // 2
        self.encode = nn.Sequential(
            *map(pointwise, (channels, channels, half), (channels, half, code))
        )
        self.gain = nn.Parameter(torch.ones(code + 1))
        self.shift = nn.Parameter(torch.zeros(code + 1))
        self.offset = Dense(code + 1, 1, norm=False, slope=1)
        self.scores, self.bias = (
            plain(channels, num_classes),
            nn.Parameter(torch.zeros(num_classes)),
        )
        for parameter in self.offset.parameters():
            nn.init.zeros_(parameter)

    def forward(self, x: Tensor, lattice: Lattice) -> Tensor:
        rows, weights = lattice.rows[None], lattice.weights[..., None]
        codes = F.pad(ops.group(self.encode(x)[None], rows)[0], (0, 1), value=1) * weights
        offsets = self.offset(codes - (self.gain * ops.max_pool(codes) + self.shift)[:, None])
        # Slicing is linear, so the vertices can be classified before it.
        return (ops.group(self.scores(x)[None], rows)[0] * (weights + offsets)).sum(1) + self.bias


class LatticeNet(Segmenter):
    """The finest lattice's spacing is `coarsening` times `grid`, and each level doubles it."""

    view = "spheres"

    def __init__(
        self,
        num_classes: int = 20,
        in_channels: int = 6,
        grid: float = 0.04,
        coarsening: float = 2.0,
        width: int = 32,
        depths: Sequence[int] = (6, 6, 8, 8),
    ) -> None:
        super().__init__()
        self.spacings = [grid * coarsening * 2**level for level in range(len(depths))]
        self.distribute = Distribute(in_channels + 1)
        self.embed = SparseConv(self.distribute.width, width, KERNEL)
        self.unet = UNet(width, depths)
        self.norm = BatchNorm(self.unet.width)
        self.head = DeformSlice(self.unet.width, num_classes)

    def forward(self, points: Tensor) -> Tensor:
        lattices = [Lattice(points[..., :3], spacing) for spacing in self.spacings]
        flat, finest, rules = points.flatten(0, 1), lattices[0], lattices[0].rules(AXIAL)
        x = self.distribute(flat[:, :3] / self.spacings[0], flat[:, 2:], finest)
        x = self.unet(F.leaky_relu(self.embed(x, rules), SLOPE), rules, lattices)
        return self.head(self.norm(x), finest).unflatten(0, points.shape[:2])
