"""AVOD-FPN (Ku et al. 2018): bird's-eye and camera crops, fused for proposals and again for boxes.

The layers follow kujason/avod.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from pcbench.methods.detection.two_stage import TwoStage
from pcbench.nn import mlp
from pcbench.nn.detection.anchors import Anchored, lay_anchors
from pcbench.nn.detection.losses import RARE, head, regression
from pcbench.nn.detection.maps import MapConv, VGGPyramid
from pcbench.ops.boxes import aligned, corners, wrapped
from pcbench.ops.grid import Grid, birds_eye, dense
from pcbench.ops.regions import crop_map, outlines
from pcbench.ops.transfer import constant
from pcbench.tasks.detector import KITTI_POINTS, KITTI_REGION, Photo
from pcbench.types import Boxes

CELL_M, SLICES, ANCHORS_EVERY_M = 0.1, 5, 0.5
SLICED_M = -1.93, 0.57  # from 0.2 m below KITTI's road to 2.3 m above
ANCHOR_CROP, REGION_CROP = 3, 7


class CornerCoder:
    """Offsets of the footprint's four corners, the bottom and the top; and a heading vector."""

    width = 12

    def decode(self, output: Tensor, regions: Tensor) -> Tensor:
        """The rectangle nearest the corners, facing the side that the vector points to."""
        moved = self._described(regions) + output[:, :10]
        square, (bottom, top) = moved[:, :8].view(-1, 2, 2, 2), moved[:, 8:].T
        along, across = square.diff(dim=1).mean((1, 2)), square.diff(dim=2).mean((1, 2))
        yaw = (along[:, 1] - across[:, 0]).atan2(along[:, 0] + across[:, 1])
        sizes = along.norm(dim=1), across.norm(dim=1), (top - bottom).abs()
        boxes = torch.stack([*square.mean((1, 2)).T, (bottom + top) / 2, *sizes, yaw], 1)
        return _quartered(boxes, (output[:, 11].atan2(output[:, 10]) - yaw) / (math.pi / 2))

    def loss(self, output: Tensor, regions: Tensor, truth: Tensor) -> Tensor:
        """Each corner answers for the nearest true one."""
        nearest = _quartered(truth, -wrapped(truth[:, 6]) / (math.pi / 2))
        offsets, yaw = self._described(nearest) - self._described(regions), truth[:, 6:]
        return regression(output - torch.cat([offsets, yaw.cos(), yaw.sin()], 1))

    @staticmethod
    def _described(boxes: Tensor) -> Tensor:
        points = corners(boxes)
        return torch.cat([points[:, ::2, :2].flatten(1), points[:, :2, 2]], 1)


def _quartered(boxes: Tensor, quarters: Tensor) -> Tensor:
    """The same boxes, with the front moved round by the nearest whole number of quarter turns."""
    turns = quarters.round()[:, None]
    footprint = torch.where(turns % 2 == 1, boxes[:, [4, 3]], boxes[:, 3:5])
    return torch.cat(
        [boxes[:, :3], footprint, boxes[:, 5:6], boxes[:, 6:] + turns * math.pi / 2], 1
    )


class _Upright(Anchored):
    """Proposals are aligned with the axes."""

    def loss(self, truth: Boxes[Tensor]) -> Tensor:
        return super().loss(Boxes(aligned(truth.geometry), truth.labels, truth.scores))


class _Views(NamedTuple):
    maps: Tensor
    images: Tensor
    projections: Tensor


class AVOD(TwoStage):
    """Crops are fused by their mean, before the fully connected layers."""

    needs_image = True
    coder = CornerCoder()
    proposal_overlap, overlap = 0.8, 0.01

    def __init__(
        self,
        num_classes: int = 3,
        num_points: int = KITTI_POINTS,
        region: Sequence[float] = KITTI_REGION,
        coarsening: float = 1.0,
    ) -> None:
        sliced = *region[:2], SLICED_M[0], *region[3:5], SLICED_M[1]
        grid = Grid.over(sliced, CELL_M * coarsening, SLICES)
        super().__init__(num_classes, grid.region, num_points)
        self.grid = grid
        self.of_map, self.of_image = VGGPyramid(SLICES + 1), VGGPyramid(3)
        self.narrow_map, self.narrow_image = (MapConv(VGGPyramid.width, 1, 1) for _ in range(2))
        self.objectness = head([ANCHOR_CROP**2, 256, 256, num_classes], RARE)
        self.offsets = head([ANCHOR_CROP**2, 256, 256, 6])
        self.shared = mlp([REGION_CROP**2 * VGGPyramid.width, 2048, 2048, 2048], bias=False)
        self.head = head([2048, 1 + CornerCoder.width])

    def prepare(self, scans: Sequence[Tensor], photos: Sequence[Photo]) -> _Views:
        """The greatest height in each slice, and the density of each column."""
        voxels, bottom, thickness = self.grid.voxelise(scans), self.grid.low[2], self.grid.cell[2]
        heights = (voxels.pooled(voxels.points[:, 2:3], "amax") - bottom) / thickness
        cells = heights - voxels.sites.coordinates[:, 3:], voxels.rows.bincount()[:, None]
        heights, counts = dense(torch.cat(cells, 1), voxels.sites, len(scans)).unbind(-1)
        density = (counts.sum(-1, keepdim=True).log1p() / math.log(16)).clamp(max=1)
        images = torch.stack([photo.image for photo in photos]) - 0.5
        return _Views(
            birds_eye(torch.cat([heights, density], -1)),
            images.contiguous(memory_format=torch.channels_last),
            torch.stack([photo.projection for photo in photos]),
        )

    def propose(self, prepared: _Views) -> tuple[list[Anchored], _Views]:
        maps, images = self.of_map(prepared.maps), self.of_image(prepared.images)
        narrow = self.narrow_map(maps), self.narrow_image(images), prepared.projections
        frames: list[Anchored] = []
        for density, *views in zip(prepared.maps[:, -1], *narrow, strict=True):
            anchors, classes = self._filled_anchors(density)
            x = self._fused(anchors, _Views(*views), ANCHOR_CROP)
            residuals = F.pad(self.offsets(x), (0, 1))
            frames.append(_Upright(self.objectness(x), residuals, None, anchors, classes))
        return frames, _Views(maps, images, prepared.projections)

    def refine(self, context: _Views, regions: Sequence[Boxes[Tensor]]) -> tuple[Tensor, Tensor]:
        frames = zip(regions, *context, strict=True)
        crops = [self._fused(own.geometry, _Views(*views), REGION_CROP) for own, *views in frames]
        output = self.head(self.shared(torch.cat(crops)))
        return output[:, 0], output[:, 1:]

    def as_regions(self, boxes: Tensor) -> Tensor:
        return aligned(boxes)

    def _fused(self, boxes: Tensor, frame: _Views, size: int) -> Tensor:
        on_map = crop_map(frame.maps, self._rectangles(boxes), size)
        on_image = crop_map(frame.images, outlines(boxes, frame.projections), size)
        return ((on_map + on_image) / 2).flatten(1)

    def _rectangles(self, boxes: Tensor) -> Tensor:
        ends = (self.grid.relative(boxes[:, :2] + side * boxes[:, 3:5]) for side in (-0.5, 0.5))
        return torch.cat(list(ends), 1)

    def _filled_anchors(self, density: Tensor) -> tuple[Tensor, Tensor]:
        """The anchors over any point, found in an integral image."""
        x0, y0, _, x1, y1, _ = self.grid.region
        axes = [
            (low + ANCHORS_EVERY_M / 2, high, ANCHORS_EVERY_M) for low, high in ((x0, x1), (y0, y1))
        ]
        places = torch.cartesian_prod(*(torch.arange(*a, device=density.device) for a in axes))
        anchors, classes = lay_anchors(places, self.priors)
        anchors, size = aligned(anchors), constant(anchors, self.grid.shape[:2] * 2)
        cells = (self._rectangles(anchors) * size + constant(size, [0, 0, 1, 1])).clamp(min=0)
        left, top, right, bottom = cells.minimum(size).long().T
        sums = F.pad((density > 0).cumsum(0).cumsum(1), (1, 0, 1, 0))
        filled = sums[bottom, right] + sums[top, left] > sums[top, right] + sums[bottom, left]
        return anchors[filled], classes[filled]
