"""The floor: always the commonest class of the training split."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor

from pcbench.tasks.classification import Classifier
from pcbench.tasks.method import Method
from pcbench.tasks.segmentation import Segmenter
from pcbench.types import Sample


class _Counting(Method):
    counts: Tensor

    def __init__(self, num_classes: int = 40) -> None:
        super().__init__()
        self.register_buffer("counts", torch.zeros(num_classes, dtype=torch.int64))

    def fit(self, samples: Iterable[Sample]) -> None:
        classes = len(self.counts)
        for sample in samples:
            found = np.bincount(np.ravel(sample.target), minlength=classes)[:classes]
            self.counts += torch.from_numpy(found).to(self.counts.device)

    def _scores(self, *shape: int) -> Tensor:
        return (self.counts == self.counts.max()).float().expand(*shape, -1)


class Majority(_Counting, Classifier):
    """For every shape."""

    def forward(self, points: Tensor) -> Tensor:
        return self._scores(len(points))


class MajoritySegmenter(_Counting, Segmenter):
    """For every point."""

    view = "points"

    def forward(self, points: Tensor) -> Tensor:
        return self._scores(*points.shape[:2])
