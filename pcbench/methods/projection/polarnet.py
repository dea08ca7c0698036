"""PolarNet (Zhang et al. 2020): a U-Net of ring convolutions on a polar bird's-eye grid.

The layers follow edwardzhou130/PolarSeg.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pcbench.methods.projection.polar import CellEncoder
from pcbench.nn import Conv, Dense
from pcbench.ops.projection import polar_cells
from pcbench.ops.voxels import cloud_of_each
from pcbench.tasks.segmentation import Segmenter

CELL_WIDTH, DROP_BLOCK = 32, 7


def _double(channels: int, width: int) -> nn.Sequential:
    return nn.Sequential(*(Conv(c, width, ring=True, slope=0.01) for c in (channels, width)))


class PolarNet(Segmenter):
    """Each bird's-eye cell predicts a class for each of its height bins."""

    view = "polar"

    def __init__(
        self,
        num_classes: int = 19,
        in_channels: int = 4,
        polar: Sequence[int] = (480, 360, 32),
        dropout: float = 0.5,
    ) -> None:
        super().__init__()
        self.polar, self.dropout = tuple(polar), dropout
        self.encoder = CellEncoder(in_channels + 5, 512, CELL_WIDTH)
        self.enter = nn.Sequential(nn.BatchNorm2d(CELL_WIDTH), _double(CELL_WIDTH, 64))
        self.down = nn.ModuleList(map(_double, (64, 128, 256, 512), (128, 256, 512, 512)))
        self.up = nn.ModuleList(map(_double, (1024, 512, 256, 128), (256, 128, 64, 64)))
        self.head = Dense(64, polar[2] * num_classes, norm=False, slope=1)

    def forward(self, points: Tensor) -> Tensor:
        radii, azimuths, heights = self.polar
        cells, features = (part.flatten(0, 1) for part in polar_cells(points, self.polar))
        places = (cloud_of_each(points) * radii + cells[:, 0]) * azimuths + cells[:, 1]
        occupied, rows = places.unique(return_inverse=True)
        pooled = self.encoder(features, rows, len(occupied))
        grid = pooled.new_zeros(len(points) * radii * azimuths, CELL_WIDTH).index_copy(
            0, occupied, pooled
        )
        grid = self._unet(grid.view(-1, radii, azimuths, CELL_WIDTH).permute(0, 3, 1, 2))
        columns = self.head(grid.permute(0, 2, 3, 1).flatten(0, 2).index_select(0, occupied))
        bins = columns.reshape(len(occupied) * heights, -1)
        return bins.index_select(0, rows * heights + cells[:, 2]).unflatten(0, points.shape[:2])

    def _unet(self, x: Tensor) -> Tensor:
        skips = [self.enter(x)]
        for level in self.down:
            skips.append(level(F.max_pool2d(skips[-1], 2)))
        x = skips.pop()
        for level, skip in zip(self.up, reversed(skips), strict=True):
            x = F.interpolate(x, skip.shape[2:], mode="bilinear", align_corners=True)
            x = self._drop_blocks(level(torch.cat([skip, x], 1)))
        return x

    def _drop_blocks(self, x: Tensor) -> Tensor:
        """DropBlock: zero whole squares of the grid while training."""
        if not (self.training and self.dropout):
            return x
        seeds = torch.rand_like(x[:, :1]) < self.dropout / DROP_BLOCK**2
        kept = 1 - F.max_pool2d(seeds.to(x.dtype), DROP_BLOCK, 1, DROP_BLOCK // 2)
        return x * (kept / kept.mean().clamp(min=0.01))
