"""3DSSD (Yang et al. 2020): fusion sampling, candidates shifted to centres, no upsampling.

The layers follow dvlab-research/3DSSD.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pcbench import ops
from pcbench.methods.detection.single_stage import SingleStage
from pcbench.nn import Ball, BallPooling, Dense
from pcbench.nn.detection.anchor_free import FromPoints
from pcbench.nn.detection.coders import PointCoder
from pcbench.nn.detection.losses import RARE, head, regression
from pcbench.nn.detection.targets import match_points
from pcbench.ops.boxes import enlarged
from pcbench.ops.frames import to_local
from pcbench.ops.sampling import farthest_features, resampled
from pcbench.ops.transfer import constant
from pcbench.tasks.detector import KITTI_POINTS, KITTI_REGION
from pcbench.types import Boxes

# Each layer's balls, and the width that joins them.
LAYERS = (
    ([Ball(0.2, 32, (16, 16, 32)), Ball(0.4, 32, (16, 16, 32)), Ball(0.8, 64, (32, 32, 64))], 64),
    (
        [Ball(0.4, 32, (64, 64, 128)), Ball(0.8, 32, (64, 64, 128)), Ball(1.6, 64, (64, 96, 128))],
        128,
    ),
    ([Ball(1.6 * i, 32, (128, 64 + 64 * i, 256)) for i in (1, 2, 3)], 256),
    ([Ball(4.8, 16, (256, 256, 512)), Ball(6.4, 32, (256, 512, 1024))], 512),
)
MOST_SHIFT_M, SEED_MARGIN_M = (3.0, 3.0, 2.0), 0.2
CODER = PointCoder()


class Abstraction(nn.Module):
    """Multi-scale pooling around given centres, and a layer that joins the scales."""

    def __init__(self, channels: int, balls: Sequence[Ball], width: int) -> None:
        super().__init__()
        self.pooling = BallPooling(channels, balls)
        self.join = Dense(self.pooling.width, width)

    def forward(self, centres: Tensor, xyz: Tensor, features: Tensor) -> Tensor:
        return self.join(self.pooling.around(centres, xyz, features))


def fusion_sample(xyz: Tensor, features: Tensor, count: int, apart: bool) -> Tensor:
    """`count` points far apart in place and features, then `count` far apart in place alone.

    If `apart`, each kind is drawn from the half that the layer before drew in the same way.
    """
    half = xyz.shape[1] // 2
    first, second = (slice(half), slice(half, None)) if apart else (slice(None), slice(None))
    joint = torch.cat([xyz, features], -1)[:, first]
    by_place = ops.group(xyz[:, second], ops.farthest_points(xyz[:, second], count))
    return torch.cat([ops.group(xyz[:, first], farthest_features(joint, count)), by_place], 1)


def centreness(xyz: Tensor, boxes: Tensor) -> Tensor:
    """1 at a box's centre, falling to 0 on its faces (eq. 2)."""
    reach = (2 * to_local(xyz, boxes).abs() / boxes[:, 3:6]).clamp(max=1)
    return ((1 - reach) / (1 + reach)).prod(-1).pow(1 / 3)


@dataclass
class Shifted(FromPoints):
    """Candidates, with the `seeds` that they were moved from by `shifts`."""

    seeds: Tensor
    shifts: Tensor

    def loss(self, truth: Boxes[Tensor]) -> Tensor:
        labels, rows, boxes = targets = match_points([self.xyz], [truth], margin=0)
        wanted = torch.zeros_like(self.logits, dtype=torch.float32)
        wanted[rows, labels[rows]] = centreness(self.xyz[rows], boxes)
        scoring = F.binary_cross_entropy_with_logits(self.logits.float(), wanted, reduction="sum")
        wider = Boxes(enlarged(truth.geometry, SEED_MARGIN_M), truth.labels, truth.scores)
        moving = match_points([self.seeds], [wider], margin=0)
        errors = (self.seeds + self.shifts)[moving.rows] - moving.boxes[:, :3]
        shifting = regression(errors) / moving.positives
        return scoring / targets.positives + self.box_loss(targets) + shifting


class SSD3D(SingleStage):
    """The fusion layers must still cover every object, so their centres thin out more slowly."""

    overlap = 0.1

    def __init__(
        self,
        num_classes: int = 3,
        in_channels: int = 4,
        num_points: int = KITTI_POINTS,
        region: Sequence[float] = KITTI_REGION,
    ) -> None:
        super().__init__(num_classes, region)
        share, self.num_points = num_points / KITTI_POINTS, num_points
        self.counts = round(4096 * share), round(512 * share**0.5), round(256 * share**0.5)
        self.layers = nn.ModuleList(
            Abstraction(channels, [ball.thinned(share) for ball in balls], width)
            for channels, (balls, width) in zip(
                (in_channels - 3, 64, 128, 256), LAYERS, strict=True
            )
        )
        self.shift, self.shared = head([256, 128, 3]), Dense(512, 128)
        self.classes, self.boxes = (
            head([128, 128, num_classes], RARE),
            head([128, 128, CODER.width]),
        )

    def prepare(self, scans: Sequence[Tensor]) -> Tensor:
        return resampled(scans, self.num_points)

    def infer(self, prepared: Tensor) -> list[Shifted]:
        xyz, x = prepared[..., :3], prepared[..., 3:]
        for i, count in enumerate(self.counts):
            if i:
                centres = fusion_sample(xyz, x, count, apart=i == 2)
            else:
                centres = ops.group(xyz, ops.farthest_points(xyz, count))
            xyz, x = centres, self.layers[i](centres, xyz, x)
        seeds, most = xyz[:, :count], constant(xyz, MOST_SHIFT_M)
        shifts = self.shift(x[:, :count]).float()
        candidates = seeds + shifts.detach().clamp(-most, most)
        x = self.shared(self.layers[-1](candidates, xyz, x))
        frames = zip(self.classes(x), self.boxes(x), candidates, seeds, shifts, strict=True)
        return [
            Shifted(a, b, at, self.priors, CODER, seed, shift) for a, b, at, seed, shift in frames
        ]
