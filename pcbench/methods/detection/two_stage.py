"""What two-stage detectors share: choosing regions, and training and applying their refinement."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Protocol

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pcbench import ops
from pcbench.methods.detection.single_stage import mean_loss
from pcbench.nn.detection.candidates import LEAST_SCORE, Candidates, suppressed
from pcbench.nn.detection.coders import RegionCoder, decode
from pcbench.nn.detection.losses import head
from pcbench.ops.transfer import constant
from pcbench.tasks.detector import KITTI_POINTS, StagedDetector
from pcbench.tasks.method import Criterion
from pcbench.types import Boxes

TRAINING_REGIONS, FEWEST_TRAINING_REGIONS = 128, 8
# From this 3D IoU a region learns its box. Its score rises from 0 to 1 between the next two.
REFINED_FROM, UNSURE = 0.55, (0.25, 0.75)
# The noise on true boxes that join the proposals in training, as residuals.
JITTER = 0.05, 0.05, 0.05, 0.08, 0.08, 0.05, 0.08


class Coder(Protocol):
    def decode(self, output: Tensor, regions: Tensor) -> Tensor: ...

    def loss(self, output: Tensor, regions: Tensor, truth: Tensor) -> Tensor: ...


class RegionHead(nn.Module):
    """Regions' features `(R, C)` to a confidence logit `(R,)` and `RegionCoder`'s outputs."""

    def __init__(self, channels: int, dropout: float = 0) -> None:
        super().__init__()
        self.score, self.box = (
            head([channels, 256, 256, width], dropout=dropout) for width in (1, RegionCoder.width)
        )

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        return self.score(features)[:, 0], self.box(features)


class TwoStage(StagedDetector):
    """A region keeps its first stage's class. Its score is the geometric mean of both stages'."""

    coder: ClassVar[Coder | None] = RegionCoder()  # None if the second stage only rescores
    proposal_overlap: ClassVar[float] = 0.7
    overlap: ClassVar[float] = 0.1  # of the final suppression

    def __init__(self, classes: int, region: Sequence[float], points: int) -> None:
        super().__init__(classes, region)
        self.share = points / KITTI_POINTS
        self.training_regions = max(FEWEST_TRAINING_REGIONS, round(TRAINING_REGIONS * self.share))

    @abstractmethod
    def propose(self, prepared: Any) -> tuple[Sequence[Candidates], Any]:
        """The first stage: each frame's candidates, and what the other two hooks need."""

    @abstractmethod
    def refine(self, context: Any, regions: Sequence[Boxes[Tensor]]) -> tuple[Tensor, Tensor]:
        """The second: for all frames' regions, end to end, a logit and the coder's outputs."""

    def side_loss(self, context: Any, truths: Sequence[Boxes[Tensor]]) -> Tensor | float:
        """The loss of any further head."""
        return 0.0

    def as_regions(self, boxes: Tensor) -> Tensor:
        """True boxes in the form that proposals take."""
        return boxes

    def infer(self, prepared: Any) -> tuple[list[Boxes[Tensor]], Tensor, Tensor]:
        frames, context = self.propose(prepared)
        regions = [suppressed(frame.best(least=0), self.proposal_overlap) for frame in frames]
        return regions, *self.refine(context, regions)

    def finish(self, output: tuple[list[Boxes[Tensor]], Tensor, Tensor]) -> list[Boxes[Tensor]]:
        frames, logits, outputs = output
        sizes, results = list(map(len, frames)), []
        for regions, logit, own in zip(
            frames, logits.split(sizes), outputs.split(sizes), strict=True
        ):
            boxes = (
                self.coder.decode(own.float(), regions.geometry) if self.coder else regions.geometry
            )
            scores = (logit.float().sigmoid() * regions.scores).sqrt()
            found = Boxes(boxes, regions.labels, scores).take(~(scores < LEAST_SCORE))
            results.append(suppressed(found, self.overlap))
        return results

    def loss(self, inputs: Any, targets: list[Boxes[Tensor]], criterion: Criterion) -> Tensor:
        frames, context = self.propose(self.prepare(*inputs))
        with torch.no_grad():
            regions, *matches = zip(*map(self._sampled, frames, targets), strict=True)
        truth, iou = map(torch.cat, matches)
        logits, outputs = self.refine(context, regions)
        wanted = ((iou - UNSURE[0]) / (UNSURE[1] - UNSURE[0])).clamp(0, 1)
        total = mean_loss(frames, targets) + self.side_loss(context, targets)
        total = total + F.binary_cross_entropy_with_logits(logits.float(), wanted)
        if not self.coder:
            return total
        good, boxes = iou >= REFINED_FROM, torch.cat([own.geometry for own in regions])
        errors = self.coder.loss(outputs[good].float(), boxes[good], truth[good])
        return total + errors / good.sum().clamp(min=1)

    def _sampled(
        self, frame: Candidates, truth: Boxes[Tensor]
    ) -> tuple[Boxes[Tensor], Tensor, Tensor]:
        """Regions to train on, each with its true box and their IoU. Up to half are good ones.

        Noisy copies of the truth stand among the proposals, which start out useless.
        """
        count, wanted = self.training_regions, self.as_regions(truth.geometry)
        proposals = suppressed(frame.best(least=0), 0.8, 2 * count)
        noisy = decode(torch.randn_like(wanted) * constant(wanted, JITTER), wanted)
        geometry = torch.cat([proposals.geometry, self.as_regions(noisy)])
        labels = torch.cat([proposals.labels, truth.labels])
        overlaps = ops.box_iou(geometry, wanted) * (labels[:, None] == truth.labels)
        iou, owners = F.pad(overlaps, (0, 1)).max(1)
        order = torch.randperm(len(iou), device=iou.device)
        good, poor = order[iou[order] >= REFINED_FROM], order[iou[order] < REFINED_FROM]
        rows = torch.cat([good[: count // 2], poor, good[count // 2 :]])
        rows = rows[torch.arange(count, device=rows.device) % len(rows)]
        matched = F.pad(truth.geometry, (0, 0, 0, 1))[owners[rows]]
        return Boxes(geometry, labels, iou).take(rows), matched, iou[rows]
