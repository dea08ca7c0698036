"""What a detector is: scans `(N, C)` in the LiDAR's frame to `Boxes` of tensors."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
import torch
from torch import Tensor

from pcbench.ops.transfer import constant
from pcbench.tasks.method import Criterion, Method
from pcbench.tasks.task import Lap
from pcbench.types import Boxes, Sample

KITTI_REGION = (0.0, -40.0, -3.0, 70.4, 40.0, 1.0)
KITTI_POINTS = 16_384
# The centre's height, then the size, of KITTI's usual car, pedestrian and cyclist.
KITTI_PRIORS = ((-1.0, 3.9, 1.6, 1.56), (0.265, 0.8, 0.6, 1.73), (0.265, 1.76, 0.6, 1.73))


class Photo(NamedTuple):
    """A scan's camera image. Places in it are x and y as shares of its width and height."""

    image: Tensor  # (3, H, W), from 0 to 1
    projection: Tensor  # (3, 4), from the scan's frame to places
    boxes: Tensor | None = None  # (M, 6): the lowest and the highest place, the class, the score


class Detector(Method):
    """The base of detection methods. One that takes the image gets `(scans, photos)`."""

    needs_image: ClassVar[bool] = False
    # The lowest and the highest corner of the points that it is given, if it has its own.
    region: Sequence[float] | None = None

    def prepare(self, *inputs: Any) -> Any:
        """The scans, none of them empty, to the input of `infer`."""
        return inputs

    def infer(self, prepared: Any) -> Any:
        """The part that is timed as the model."""
        return self(*prepared)

    def finish(self, output: Any) -> list[Boxes[Tensor]]:
        """The output of `infer` to each scan's boxes."""
        return output

    def loss(self, inputs: Any, targets: list[Boxes[Tensor]], criterion: Criterion) -> Tensor:
        return criterion(self.finish(self.infer(self.prepare(*inputs))), targets)

    def detect(
        self, scans: Iterable[Tensor], *photos: Sequence[Photo], lap: Lap = lambda stage: None
    ) -> list[Boxes[Tensor]]:
        """The three stages. A scan with no point in the region has no boxes."""
        scans = [scan[within(scan, self.region)] if self.region else scan for scan in scans]
        results = [Boxes(s.new_zeros(0, 7), s.new_zeros(0).long(), s.new_zeros(0)) for s in scans]
        filled = [i for i, scan in enumerate(scans) if len(scan)]
        inputs = ([part[i] for i in filled] for part in (scans, *photos))
        prepared = self.prepare(*inputs) if filled else None
        lap("prepare")
        output = self.infer(prepared) if filled else None
        lap("model")
        found = checked_boxes(self.finish(output), len(filled)) if filled else []
        for i, boxes in zip(filled, found, strict=True):
            results[i] = boxes
        return results


class StagedDetector(Detector):
    """A detector that is written as its stages, and that knows each class's usual box."""

    priors: Tensor  # (K, 4): the centre's height, the length, the width and the height

    def __init__(self, classes: int, region: Sequence[float]) -> None:
        super().__init__()
        self.region = region
        self.register_buffer("priors", torch.tensor(KITTI_PRIORS)[torch.arange(classes) % 3])

    def forward(self, scans: Iterable[Tensor], *photos: Sequence[Photo]) -> list[Boxes[Tensor]]:
        if self.needs_image and not photos:
            raise TypeError(f"{type(self).__name__} needs a Photo for each scan")
        return self.detect(scans, *photos)

    def fit(self, samples: Iterable[Sample]) -> None:
        """Take the mean of each class's training boxes."""
        truths = [sample.target.boxes for sample in samples]
        labels = np.concatenate([truth.labels for truth in truths])
        shapes = np.concatenate([truth.geometry[:, 2:6] for truth in truths])
        for label in set(labels[labels >= 0].tolist()):
            self.priors[label] = self.priors.new_tensor(shapes[labels == label].mean(0))


def within(points: Tensor, region: Sequence[float]) -> Tensor:
    """Which rows of `(N, 3+)` lie in a region, whose highest faces are outside."""
    low, high = constant(points, region).view(2, 3)
    return ((points[:, :3] >= low) & (points[:, :3] < high)).all(1)


def checked_boxes(output: object, scans: int) -> list[Boxes[Tensor]]:
    """Return a detector's output if it is as the task prescribes."""
    valid = isinstance(output, list | tuple) and len(output) == scans
    if not (isinstance(output, Sequence) and valid and all(map(_holds_tensors, output))):
        raise ValueError(
            f"forward must return a list of {scans} pcbench.Boxes of tensors, one a scan, not "
            f"{str(output)[:80]}"
        )
    return list(output)


def _holds_tensors(boxes: object) -> bool:
    return isinstance(boxes, Boxes) and all(isinstance(v, Tensor) for v in vars(boxes).values())
