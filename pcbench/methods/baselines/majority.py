"""The floor: always the commonest class of the training split."""

from collections.abc import Iterable

import torch
from torch import Tensor

from pcbench.tasks.classification import Classifier
from pcbench.types import Sample


class Majority(Classifier):
    """Scores each class by its count in the training split, whatever the input."""

    counts: Tensor

    def __init__(self, num_classes: int = 40) -> None:
        super().__init__()
        self.register_buffer("counts", torch.zeros(num_classes, dtype=torch.int64))

    def fit(self, samples: Iterable[Sample]) -> None:
        for sample in samples:
            self.counts[sample.target] += 1

    def forward(self, points: Tensor) -> Tensor:
        return (self.counts == self.counts.max()).float().expand(len(points), -1)
