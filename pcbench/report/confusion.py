"""Confusion matrices, from what records keep."""

from dataclasses import dataclass

import numpy as np

from pcbench.records.record import Record
from pcbench.scoring.evaluator import classes_in
from pcbench.types import Array

MOST_CLASSES = 100


@dataclass(frozen=True)
class Confusion:
    """`counts[i, j]` are of the class `true[i]`, and were called `predicted[j]`."""

    true: list[str]
    predicted: list[str]
    counts: Array

    def cells(self) -> list[tuple[int, int, int, float]]:
        """The row, column, count and percent of its row, for each cell that is not empty."""
        shares = 100 * self.counts / self.counts.sum(1, keepdims=True).clip(1)
        rows, columns = np.nonzero(self.counts)
        parts = rows, columns, self.counts[rows, columns], shares[rows, columns]
        return list(zip(*(part.tolist() for part in parts), strict=True))


def confusion_of(record: Record) -> Confusion | None:
    """None where the task has no classes, or too many to read."""
    if record.confusion:
        names = classes_in(record.metrics, "iou/*")
        found = Confusion(names, names, record.confusion.array())
    elif record.samples.keys() >= {"truth", "predicted"}:
        truth, said = (record.samples[key].array() for key in ("truth", "predicted"))
        present, names = np.unique(truth), classes_in(record.metrics, "acc/*")
        # Only the classes that the truth holds have their names in the record.
        columns = np.where(np.isin(said, present), present.searchsorted(said), len(present))
        counts = np.zeros((len(present), max(columns.max() + 1, len(present))), int)
        np.add.at(counts, (present.searchsorted(truth), columns), 1)
        found = Confusion(names, [*names, "any other"][: counts.shape[1]], counts)
    else:
        return None
    return found if len(found.true) <= MOST_CLASSES else None
