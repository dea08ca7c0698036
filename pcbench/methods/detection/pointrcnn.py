"""PointRCNN (Shi et al. 2019): each foreground point proposes a box, refined in its own frame.

The layers follow sshaoshuai/PointRCNN.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from pcbench import ops
from pcbench.methods.detection.two_stage import RegionHead, TwoStage
from pcbench.methods.pointwise.pointnet2 import Hierarchy, Levels
from pcbench.nn import Ball, Decoder, Dense, mlp
from pcbench.nn.detection.anchor_free import FromPoints
from pcbench.nn.detection.coders import Bins, PointCoder
from pcbench.nn.detection.losses import RARE, head
from pcbench.nn.levels import descend
from pcbench.ops.boxes import enlarged
from pcbench.ops.frames import to_local
from pcbench.ops.regions import members
from pcbench.ops.sampling import resampled
from pcbench.tasks.detector import KITTI_POINTS, KITTI_REGION
from pcbench.types import Boxes

SCENE: Levels = (
    (4096, [Ball(0.1, 16, (16, 16, 32)), Ball(0.5, 32, (32, 32, 64))]),
    (1024, [Ball(0.5, 16, (64, 64, 128)), Ball(1.0, 32, (64, 96, 128))]),
    (256, [Ball(1.0, 16, (128, 196, 256)), Ball(2.0, 32, (128, 196, 256))]),
    (64, [Ball(2.0, 16, (256, 256, 512)), Ball(4.0, 32, (256, 384, 512))]),
)
PROPAGATIONS = (512, 512), (512, 512), (256, 256), (128, 128)
REGION: Levels = (128, [Ball(0.2, 16, (128, 128, 128))]), (32, [Ball(0.4, 16, (128, 128, 256))])
REGION_POINTS, CONTEXT_M, DEPTH_M = 512, 1.0, 70.0
CODER = PointCoder(across=Bins(12, -2.75, 0.5))


class _Points(NamedTuple):
    xyz: Tensor  # (B, N, 3)
    features: Tensor  # (B, N, 128)
    scores: Tensor  # (B, N, 1)


class PointRCNN(TwoStage):
    """The second stage reads the first's features without changing them."""

    proposal_overlap = 0.8

    def __init__(
        self,
        num_classes: int = 3,
        in_channels: int = 4,
        num_points: int = KITTI_POINTS,
        region: Sequence[float] = KITTI_REGION,
    ) -> None:
        super().__init__(num_classes, region, num_points)
        self.num_points, self.region_points = num_points, max(8, round(REGION_POINTS * self.share))
        self.levels = Hierarchy(SCENE, in_channels - 3, self.share)
        self.propagations = Decoder([in_channels - 3, *self.levels.widths], PROPAGATIONS)
        self.classes, self.boxes = (
            head([128, 128, num_classes], RARE),
            head([128, 128, CODER.width]),
        )
        self.local, self.merge = mlp([5, 128, 128]), Dense(256, 128)
        self.region_levels = Hierarchy(REGION, 128, self.share)
        self.whole, self.head = mlp([3 + 256, 256, 256, 512]), RegionHead(512)

    def prepare(self, scans: Sequence[Tensor]) -> Tensor:
        return resampled(scans, self.num_points)

    def propose(self, prepared: Tensor) -> tuple[list[FromPoints], _Points]:
        xyz, given = prepared[..., :3], prepared[..., 3:]
        x = self.propagations(descend(self.levels, xyz, given))
        logits = self.classes(x)
        frames = zip(logits, self.boxes(x), xyz, strict=True)
        points = _Points(xyz, x.detach(), logits.detach().amax(-1, keepdim=True).sigmoid())
        return [FromPoints(*frame, self.priors, CODER) for frame in frames], points

    def refine(self, context: _Points, regions: Sequence[Boxes[Tensor]]) -> tuple[Tensor, Tensor]:
        pooled = []
        for xyz, features, scores, boxes in zip(*context, regions, strict=True):
            inside = ops.points_in_boxes(xyz, enlarged(boxes.geometry, CONTEXT_M))
            rows = members(inside, self.region_points)
            depth = xyz[rows].norm(dim=-1, keepdim=True) / DEPTH_M - 0.5
            parts = (
                to_local(xyz[rows], boxes.geometry[:, None]),
                scores[rows],
                depth,
                features[rows],
            )
            pooled.append(torch.cat(parts, -1) * inside.any(1)[:, None, None])
        local, features = torch.cat(pooled).split([5, 128], -1)
        xyz, x = local[..., :3], self.merge(torch.cat([self.local(local), features], -1))
        for level in self.region_levels:
            xyz, x = level(xyz, x)
        return self.head(self.whole.pooled(torch.cat([xyz, x], -1)))
