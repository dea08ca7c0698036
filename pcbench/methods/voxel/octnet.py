"""OctNet (Riegler et al. 2017): a CNN on a grid of shallow octrees, with one vector a leaf.

A leaf's output is the mean, over its voxels, of what a dense convolution would give there.
The classifier's layers follow the ModelNet example of griegler/octnet.
"""

import math
from functools import cache, cached_property
from itertools import pairwise, product

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pcbench import ops
from pcbench.nn import Dense
from pcbench.nn.linear import linear
from pcbench.nn.sparse_layers import Blocks
from pcbench.nn.volume import pooled
from pcbench.ops.occupancy import cells_of, flat_cells, occupancy
from pcbench.ops.transfer import constant, moved
from pcbench.ops.voxels import pool, without_position
from pcbench.tasks.classification import Classifier
from pcbench.tasks.segmentation import Segmenter
from pcbench.types import Array

LARGEST_LEAF = 8
WIDTHS = (1, 8, 14), (14, 14, 20), (20, 20, 26), (26, 26, 32), (32, 32, 32)
# The segmenter's convolutions at each resolution. One more gives the scores.
DOWN = (8, 16), (16, 32), (32, 64), (64, 128), (128, 128, 128)
UP = (128, 64), (64, 32), (32, 16), (32,)


@cache
def stencil(size: int) -> tuple[Array, Array]:
    """A leaf's corner and the voxels around it `(V, 3)`, and their shares `(27, V)` of each tap."""
    voxels = np.array(list(product(range(-1, size + 1), repeat=3)))
    readers = voxels - np.array(list(product((-1, 0, 1), repeat=3)))[:, None]
    read = ((readers >= 0) & (readers < size)).all(-1)
    own, corner = read[13], ~voxels.any(1)
    shares = read / size**3
    shares[:, corner] = shares[:, own].sum(1, keepdims=True)
    return voxels[corner | ~own], shares[:, corner | ~own].astype(np.float32)


class Octrees:
    """The leaves of an occupancy volume. Any octant that holds something is split.

    `rows (B, S, S, S)` gives each voxel's leaf. `corners` gives, by size and in the order of the
    rows, each leaf's cloud and lowest voxel `(M, 4)`.
    """

    def __init__(self, full: Tensor, largest: int = LARGEST_LEAF) -> None:
        self.pyramid, self.largest, self.corners, self.count = [full], largest, {}, 0
        while len(self.pyramid) < largest.bit_length():
            self.pyramid.append(pooled(self.pyramid[-1], F.max_pool2d, 2, 2, 0))
        rows = torch.full_like(self.pyramid[-1][..., 0], -1, dtype=torch.long)
        for depth, held in reversed(list(enumerate(self.pyramid))):
            places = ((rows < 0) & (held[..., 0] == 0) if depth else rows < 0).nonzero()
            rows[places.unbind(1)] = self.count + torch.arange(len(places), device=rows.device)
            self.corners[2**depth] = places * constant(places, [1, *[2**depth] * 3])
            self.count += len(places)
            if depth:
                wide = rows[:, :, None, :, None, :, None].repeat(1, 1, 2, 1, 2, 1, 2)
                rows = wide.view(len(rows), *[2 * rows.shape[1]] * 3)
        self.rows = rows

    @cached_property
    def around(self) -> dict[int, Tensor]:
        """By size, the rows `(M, V)` under each leaf's stencil; `count` beyond the volume."""
        rows = F.pad(self.rows, (1, 1) * 3, value=self.count)
        return {
            size: _read(rows, corners, stencil(size)[0] + 1)
            for size, corners in self.corners.items()
            if len(corners)
        }

    def from_volume(self, volume: Tensor) -> Tensor:
        """The features `(count, C)` of a volume that is constant in each leaf."""
        return volume[torch.cat(list(self.corners.values())).unbind(1)]

    def to_volume(self, x: Tensor) -> Tensor:
        return ops.group(x[None], self.rows[None])[0]

    def halved(self, x: Tensor) -> tuple["Octrees", Tensor]:
        """Max pooling: eight octrees become one, and only leaves of a single voxel merge."""
        full = pooled(self.pyramid[0], F.max_pool2d, 2, 2, 0)
        trees = Octrees(full, max(1, self.largest // 2))
        corners = torch.cat(list(trees.corners.values())) * constant(self.rows, [1, 2, 2, 2])
        rows = _read(self.rows, corners, np.array(list(product((0, 1), repeat=3))))
        return trees, ops.max_pool(ops.group(x[None], rows[None]))[0]

    def unpooled(self, coarse: "Octrees", x: Tensor) -> Tensor:
        """Each leaf copies the features `x` of the leaf of `coarse` that it was pooled into."""
        corners = torch.cat(list(self.corners.values())) // constant(self.rows, [1, 2, 2, 2])
        return ops.group(x[None], coarse.rows[corners.unbind(1)][None])[0]

    def taps_at(self, x: Tensor, leaves: Tensor) -> Tensor:
        """The 27 voxels' features `(..., 27 * C)` around `leaves (...)`, each a single voxel."""
        rows = self.around[1][leaves - (self.count - len(self.corners[1]))]
        return ops.group(F.pad(x, (0, 0, 0, 1))[None], rows[None])[0].flatten(-2)


def _read(rows: Tensor, corners: Tensor, offsets: Array) -> Tensor:
    """`rows` at each of the `offsets (V, 3)` from each of the `corners (M, 4)`."""
    steps = rows.shape[1] ** np.arange(3, -1, -1)
    starts = (corners * constant(rows, steps.tolist())).sum(1, keepdim=True)
    return rows.take(starts + moved(torch.from_numpy(offsets @ steps[1:]), rows.device))


class OctreeConv(nn.Module):
    """Convolution of size 3, and ReLU. Each tap's inputs are averaged before they are weighed."""

    def __init__(self, channels: int, width: int, norm: bool = False) -> None:
        super().__init__()
        self.dense = Dense(27 * channels, width, norm=norm)

    def forward(self, x: Tensor, trees: Octrees) -> Tensor:
        x, outputs, filters = F.pad(x, (0, 0, 0, 1))[None], [], self.dense.linear
        for size, rows in trees.around.items():
            taps = ops.group(x, rows[None])[0]
            if size > 1:
                shares = moved(torch.from_numpy(stencil(size)[1]), x.device).to(x.dtype)
                taps = shares.expand(len(taps), -1, -1).bmm(taps)
            outputs.append(linear(taps.flatten(1), filters.weight, filters.bias))
        return self.dense.activate(torch.cat(outputs))


class Encoder(nn.Module):
    """Five blocks of two convolutions, of which the last `pools` end in pooling.

    It returns the octrees and features of each resolution, the finest first.
    """

    def __init__(self, pools: int) -> None:
        super().__init__()
        self.pools = pools
        self.layers = nn.ModuleList(OctreeConv(*pair) for own in WIDTHS for pair in pairwise(own))

    def forward(self, full: Tensor) -> list[tuple[Octrees, Tensor]]:
        trees, levels = Octrees(full), []
        x = trees.from_volume(full)
        for number, layer in enumerate(self.layers):
            x = layer(x, trees)
            if number % 2 and number // 2 >= len(WIDTHS) - self.pools:
                levels.append((trees, x))
                trees, x = trees.halved(x)
        return [*levels, (trees, x)]


class OctNet(Classifier):
    """It pools down to 8³ where the grid divides so, and at least twice, as on a 32³ grid."""

    def __init__(self, num_classes: int = 40, grid: int = 32) -> None:
        super().__init__()
        pools = max(n for n in range(2, 6) if n == 2 or (grid >> n >= 8 and grid % 2**n == 0))
        self.grid, self.encoder = grid, Encoder(pools)
        self.head = nn.Sequential(
            nn.Dropout(0.5),
            Dense(32 * (grid >> pools) ** 3, 512, norm=False),
            Dense(512, num_classes, norm=False, slope=1),
        )
        for layer in self.modules():
            if isinstance(layer, nn.Linear):
                nn.init.kaiming_normal_(layer.weight)
                nn.init.zeros_(layer.bias)

    def forward(self, points: Tensor) -> Tensor:
        trees, x = self.encoder(occupancy(points, self.grid))[-1]
        return self.head(trees.to_volume(x).flatten(1))


def convolutions(widths: list[int], norm: bool) -> Blocks:
    """From `widths[0]` channels through each later width."""
    return Blocks(OctreeConv(a, b, norm) for a, b in pairwise(widths))


class OctNetSegmenter(Segmenter):
    """A U-Net on the octrees. Each point takes the scores of its voxel.

    The volume is 64 voxels wide for 4,096 points. They are `grid` wide, or as wide as it takes to
    hold the cloud.
    """

    def __init__(
        self,
        num_classes: int = 13,
        in_channels: int = 9,
        num_points: int = 4096,
        grid: float = 0.04,
        norm: bool = False,
    ) -> None:
        super().__init__()
        self.grid, self.side = grid, 16 * math.ceil(min(num_points, 256**2) ** 0.5 / 16)
        *skips, width = (widths[-1] for widths in DOWN)
        inputs = zip([in_channels - 1, *skips], DOWN, strict=True)
        self.down = nn.ModuleList(
            convolutions([channels, *widths], norm) for channels, widths in inputs
        )
        self.up = nn.ModuleList()
        for skip, widths in zip(reversed(skips), UP, strict=True):
            self.up.append(convolutions([skip + width, *widths], norm))
            width = widths[-1]
        self.head = Dense(27 * width, num_classes, norm=False, slope=1)
        for layer in self.modules():
            if isinstance(layer, OctreeConv):
                nn.init.kaiming_normal_(layer.dense.linear.weight)

    def voxelised(self, points: Tensor) -> tuple[Octrees, Tensor, Tensor]:
        """The octrees, each leaf's occupancy, height and other channels, and each point's leaf."""
        xyz = points[..., :3] - points[..., :3].amin(1, keepdim=True)
        xyz = 2 * xyz / xyz.amax((1, 2), keepdim=True).clamp(min=self.side * self.grid) - 1
        trees = Octrees(occupancy(xyz, self.side))
        leaves = trees.rows.flatten(1).gather(1, flat_cells(cells_of(xyz, self.side), self.side))
        return trees, pool(without_position(points), leaves.flatten(), trees.count, "mean"), leaves

    def forward(self, points: Tensor) -> Tensor:
        trees, x, leaves = self.voxelised(points)
        *blocks, bottom = self.down
        skips = []
        for block in blocks:
            skips.append((trees, x := block(x, trees)))
            trees, x = trees.halved(x)
        x = bottom(x, trees)
        for block, (fine, skip) in zip(self.up, reversed(skips), strict=True):
            trees, x = fine, block(torch.cat([skip, fine.unpooled(trees, x)], 1), fine)
        return self.head(trees.taps_at(x, leaves))
