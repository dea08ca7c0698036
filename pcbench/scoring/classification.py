"""Overall and mean class accuracy, from integer counts over the whole split."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from pcbench.data.dataset import Split
from pcbench.errors import require
from pcbench.files import as_text
from pcbench.scoring import intervals
from pcbench.scoring.evaluator import Evaluator, Packed, Scores, classes_in, require_predictions
from pcbench.scoring.label_files import read_labels
from pcbench.types import Array, Sample

EXPORT_NAME = "predictions.csv"


class Accuracy(Evaluator):
    """`oa`, `macc` and `acc/<class>`, in percent. `macc` skips classes absent from the truth."""

    def __init__(self, classes: Sequence[str]) -> None:
        super().__init__(classes)
        self._pairs: dict[str, tuple[int, int]] = {}

    def add(self, sample: Sample, prediction: int) -> None:
        if not 0 <= prediction < len(self.classes):
            raise ValueError(f"predicted class {prediction} of {len(self.classes)}")
        if sample.id in self._pairs:
            raise ValueError("scored twice")
        self._pairs[sample.id] = sample.target, prediction

    def scores(self) -> Scores:
        pairs = np.array([self._pairs[name] for name in sorted(self._pairs)], np.int64)
        truth, predicted = pairs.T
        present, trials = np.unique(truth, return_counts=True)
        hits = np.bincount(truth[truth == predicted], minlength=len(self.classes))[present]
        recall, bounds = hits / trials, intervals.wilson(hits, trials)
        results = {
            "oa": (hits.sum() / trials.sum(), intervals.wilson(hits.sum(), trials.sum())),
            "macc": (recall.mean(), intervals.of_mean(recall, bounds)),
        } | {f"acc/{self.classes[c]}": (recall[i], bounds[i]) for i, c in enumerate(present)}
        compact = pairs.astype(np.min_scalar_type(len(self.classes)))
        averaged = f"mAcc averages the {len(present)} of {len(self.classes)} classes present."
        return Scores(
            metrics={key: float(100 * value) for key, (value, _) in results.items()},
            intervals={key: (100 * bound).round(4).tolist() for key, (_, bound) in results.items()},
            samples={"truth": Packed.of(compact[:, 0]), "predicted": Packed.of(compact[:, 1])},
            notes=[averaged] if len(present) < len(self.classes) else [],
        )

    @classmethod
    def jackknife(
        cls, samples: Mapping[str, Packed], metrics: Mapping[str, float], key: str
    ) -> Array | None:
        truth = samples["truth"].array()
        hits = 100.0 * (truth == samples["predicted"].array())
        if key.startswith("acc/"):
            own = np.unique(truth)[classes_in(metrics, "acc/*").index(key.removeprefix("acc/"))]
            hits[truth != own] = np.nan
        return intervals.means_without(hits, truth if key == "macc" else None)

    def export(self, folder: Path, sample: Sample, prediction: int) -> None:
        with (folder / EXPORT_NAME).open("a", newline="", encoding="utf-8") as file:
            header = [] if file.tell() else [("id", "label")]
            csv.writer(file).writerows([*header, (as_text(sample.id), self.classes[prediction])])

    def read_truth(self, folder: Path) -> Split:
        labels = read_labels(folder, self.classes).by_id
        digests = {name: str(label) for name, label in labels.items()}
        return Split(digests, lambda name: Sample(name, None, labels[name]))

    def read_predictions(self, folder: Path, truth: Split) -> Iterator[tuple[Sample, int]]:
        labels, lists = read_labels(folder, self.classes)
        if len(lists) == 1 and labels.keys().isdisjoint(truth.ids):  # a list in the truth's order
            require(
                len(labels) == len(truth),
                f"{folder}: {len(labels):,} predictions for {len(truth):,} samples",
            )
            labels = dict(zip(truth.ids, labels.values(), strict=True))
        else:
            for ids in lists:
                require(
                    (ids[0] in truth.digests) == (ids[-1] in truth.digests),
                    f"{folder}: '{ids[0][:-3]}' holds {len(ids):,} labels, more than its truth",
                )
        require_predictions(folder, truth, labels, "samples")
        return ((sample, labels[sample.id]) for sample in truth)
