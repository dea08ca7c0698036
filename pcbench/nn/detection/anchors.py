"""SECOND's anchor head (Yan et al. 2018): scores, residuals and a direction for each anchor."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pcbench.nn.dense import Dense
from pcbench.nn.detection import coders
from pcbench.nn.detection.candidates import Candidates
from pcbench.nn.detection.losses import RARE, focal, regression
from pcbench.nn.detection.targets import match_anchors
from pcbench.ops.transfer import constant
from pcbench.types import Boxes

# As published. The two directions part where few objects point.
YAWS, DIRECTIONS_FROM = (0, 1.57), 0.78539
BOX_WEIGHT, DIRECTION_WEIGHT = 2.0, 0.2


def lay_anchors(places: Tensor, priors: Tensor) -> tuple[Tensor, Tensor]:
    """Anchors `(P * K * 2, 7)` and their classes, by place `(..., 2)`, then class, then yaw."""
    anchors = priors.new_empty(places.numel() // 2, len(priors), len(YAWS), 7)
    anchors[..., :2], anchors[..., 2:6] = places.view(-1, 1, 1, 2), priors[:, None]
    anchors[..., 6] = constant(priors, YAWS)
    labels = torch.arange(len(priors), device=priors.device)[:, None].expand(anchors.shape[:3])
    return anchors.view(-1, 7), labels.flatten()


@dataclass
class Anchored(Candidates):
    """A frame's outputs, a row an anchor. Without `directions` the yaw is left as regressed."""

    residuals: Tensor
    directions: Tensor | None
    anchors: Tensor
    classes: Tensor

    def decode(self, rows: Tensor | slice, labels: Tensor | None = None) -> Tensor:
        boxes = coders.decode(self.residuals[rows].float(), self.anchors[rows])
        if self.directions is not None:
            half = (boxes[:, 6] - DIRECTIONS_FROM) % math.pi + DIRECTIONS_FROM
            boxes[:, 6] = half + math.pi * self.directions[rows].argmax(1)
        return boxes

    def loss(self, truth: Boxes[Tensor]) -> Tensor:
        """The yaw's error enters by its sine, so that a reversed box costs only its direction."""
        targets = match_anchors(self.anchors, self.classes, truth)
        rows = targets.rows
        errors = self.residuals[rows].float() - coders.encode(targets.boxes, self.anchors[rows])
        total = focal(self.logits, targets.labels)
        total = total + BOX_WEIGHT * (regression(errors[:, :6]) + regression(errors[:, 6].sin()))
        if self.directions is not None:
            reverse = (targets.boxes[:, 6] - DIRECTIONS_FROM) % (2 * math.pi) >= math.pi
            wrong = F.cross_entropy(self.directions[rows].float(), reverse.long(), reduction="sum")
            total = total + DIRECTION_WEIGHT * wrong
        return total / targets.positives


class AnchorHead(nn.Module):
    """A map `(B, C, H, W)` to each frame's outputs, for two anchors a class at every pixel."""

    def __init__(self, channels: int, classes: int) -> None:
        super().__init__()
        self.widths = classes, 7, 2
        self.sizes = [len(YAWS) * classes * width for width in self.widths]
        self.layer = Dense(channels, sum(self.sizes), norm=False, slope=1)
        nn.init.normal_(self.layer.linear.weight[self.sizes[0] :], std=0.001)
        nn.init.zeros_(self.layer.linear.bias)
        nn.init.constant_(self.layer.linear.bias[: self.sizes[0]], RARE)

    def forward(self, image: Tensor, pixels: Tensor, priors: Tensor) -> list[Anchored]:
        outputs = self.layer(image.permute(0, 2, 3, 1)).split(self.sizes, -1)
        logits, residuals, directions = (
            part.reshape(len(image), -1, width)
            for part, width in zip(outputs, self.widths, strict=True)
        )
        anchors = lay_anchors(pixels, priors)
        return [Anchored(*own, *anchors) for own in zip(logits, residuals, directions, strict=True)]
