"""Completion's metrics. Each is a mean over categories of their samples' mean."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from pcbench.data.completions import Whole, category_of, read_partial, read_points
from pcbench.data.dataset import Split
from pcbench.data.formats import CLOUD_SUFFIXES
from pcbench.data.scenes import file_digest
from pcbench.files import files_by_stem
from pcbench.kernels.distances import best_matching, nearest_distances
from pcbench.scoring import intervals
from pcbench.scoring.evaluator import Evaluator, Packed, Scores, prediction_files
from pcbench.types import Array, Sample

SCALE, FSCORE_WITHIN = 1000, 0.01


class Chamfer(Evaluator):
    """No point of a prediction or a complete shape is dropped, and nothing is normalised.

    `suffix` is that of the exported files.
    """

    optional = ("emd",)

    def __init__(self, classes: Sequence[str], suffix: str = ".npy") -> None:
        super().__init__(classes)
        self._suffix = suffix
        self._samples: dict[str, tuple[str, str, dict[str, float]]] = {}

    def add(self, sample: Sample, prediction: Array) -> None:
        if sample.id in self._samples:
            raise ValueError("scored twice")
        _check(prediction)
        if isinstance(whole := sample.target, Whole):
            values = _distances(prediction, whole.xyz)
            if "emd" in self.wanted:
                own, true = best_matching(prediction, whole.xyz)
                gaps = np.linalg.norm(prediction[own].astype(float) - whole.xyz[true], axis=1)
                values["emd"] = SCALE * float(gaps.mean())
            self._samples[sample.id] = whole.category, whole.difficulty, values
        else:  # a scan with no complete shape, and a list of others to compare with
            least = min(_distances(prediction, shape)["cd_l2"] for shape in whole) / SCALE
            fidelity = float(np.square(nearest_distances(sample.input.xyz, prediction)).mean())
            self._samples[sample.id] = "", "", {"mmd": least, "fidelity": fidelity}

    def scores(self) -> Scores:
        *labels, rows = zip(*(self._samples[name] for name in sorted(self._samples)), strict=True)
        categories, levels = map(np.array, labels)
        columns = {key: np.array([row[key] for row in rows]) for key in rows[0]}
        parts = {"": np.ones(len(rows), bool)}
        parts |= {f"/{n}": own == n for own in (levels, categories) for n in np.unique(own) if n}
        metrics = {
            key + part: _category_mean(values[chosen], categories[chosen])
            for part, chosen in parts.items()
            for key, values in columns.items()
        }
        samples = {key: Packed.of(values.astype(np.float32)) for key, values in columns.items()}
        samples["category"] = Packed.of(np.unique(categories, return_inverse=True)[1].astype("u2"))
        notes = ["A copy of the input has a fidelity of 0, so it ranks nothing."] * (
            "mmd" in metrics
        )
        return Scores(
            metrics, _intervals(columns, categories, sorted(self._samples)), samples, notes
        )

    @classmethod
    def jackknife(
        cls, samples: Mapping[str, Packed], metrics: Mapping[str, float], key: str
    ) -> Array | None:
        if key not in samples:
            return None
        return intervals.means_without(samples[key].array(), samples["category"].array())

    def export(self, folder: Path, sample: Sample, prediction: Array) -> None:
        _check(prediction)
        if placement := getattr(sample.target, "placement", None):
            prediction = placement.own_points(prediction)
        path = folder / f"{sample.id}{self._suffix}"
        path.parent.mkdir(parents=True, exist_ok=True)
        if self._suffix == ".h5":
            import h5py

            with h5py.File(path, "w") as file:
                file["data"] = prediction
        else:
            np.save(path, prediction)

    def read_truth(self, folder: Path) -> Split:
        """Complete shapes; or, for scans without any, the folders `partial` and `reference`."""
        inner = next(filter(Path.is_dir, (folder / name for name in ("complete", "gt"))), None)
        scans = inner is None and (folder / "partial").is_dir()
        files = files_by_stem(folder / "partial" if scans else inner or folder, CLOUD_SUFFIXES)
        others = list(files_by_stem(folder / "reference", CLOUD_SUFFIXES).values()) if scans else []
        references, common = list(map(read_points, others)), file_digest(others) * scans

        def read(name: str) -> Sample:
            if scans:
                return Sample(name, read_partial(files[name]), references)
            return Sample(name, None, Whole(read_points(files[name]), category_of(name)))

        return Split({name: file_digest([path]) + common for name, path in files.items()}, read)

    def read_predictions(self, folder: Path, truth: Split) -> Iterator[tuple[Sample, Array]]:
        files = prediction_files(folder, truth, CLOUD_SUFFIXES, "shapes")
        for sample in truth:
            xyz, placement = (
                read_points(files[sample.id]),
                getattr(sample.target, "placement", None),
            )
            yield sample, placement.points(xyz) if placement else xyz


def _check(prediction: Array) -> None:
    if not (len(prediction) and np.isfinite(prediction).all()):
        raise ValueError("the completed cloud is empty, or holds NaN or infinite values")


def _distances(prediction: Array, truth: Array) -> dict[str, float]:
    a, b = nearest_distances(prediction, truth), nearest_distances(truth, prediction)
    precision, recall = (float((gaps < FSCORE_WITHIN).mean()) for gaps in (a, b))
    return {
        "cd_l1": SCALE * float(a.mean() + b.mean()) / 2,
        "cd_l2": SCALE * float(np.square(a).mean() + np.square(b).mean()),
        "fscore": 2 * precision * recall / (precision + recall or 1),
    }


def _category_mean(values: Array, categories: Array) -> float:
    groups = np.unique(categories, return_inverse=True)[1]
    return float((np.bincount(groups, values) / np.bincount(groups)).mean())


def _intervals(
    columns: dict[str, Array], categories: Array, ids: list[str]
) -> dict[str, list[float]]:
    """Shapes are resampled, not views: those of one shape share all but their id's last part."""
    shapes = [
        name.rpartition("/")[0] if re.search(r"/(\w+-)?\d\d?$", name) else name for name in ids
    ]
    _, first, groups = np.unique(shapes, return_index=True, return_inverse=True)
    means = {key: np.bincount(groups, v) / np.bincount(groups) for key, v in columns.items()}
    if np.unique(categories[first], return_counts=True)[1].min() < 2:  # no spread to see
        return {}
    return intervals.of_means(means, categories[first])
