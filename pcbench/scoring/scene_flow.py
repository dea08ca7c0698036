"""Scene flow's metrics, as HPLFlowNet and FLOT compute them: in float32, and averaged by scene."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from pcbench.data.dataset import Split
from pcbench.data.flows import Flow, Motion, vectors
from pcbench.data.formats import read_rows
from pcbench.data.formats.npz import read_archive
from pcbench.data.scenes import file_digest
from pcbench.errors import blaming, require
from pcbench.files import files_by_stem
from pcbench.scoring import intervals
from pcbench.scoring.evaluator import Evaluator, Packed, Scores, prediction_files
from pcbench.types import Array, Sample

KEYS = "epe3d", "acc3ds", "acc3dr", "outliers", "epe3d_static", "epe3d_moving", "epe3d_all"
SUFFIXES = ".npy", ".npz", ".txt", ".csv"


class EndPointError(Evaluator):
    """Occluded points count only in `epe3d_all`. A scene with no point for a key has no value."""

    def __init__(self, classes: Sequence[str]) -> None:
        super().__init__(classes)
        self._scenes: dict[str, list[float]] = {}
        self._unknown = self._occluded = self._chosen = 0

    def add(self, sample: Sample, prediction: Flow) -> None:
        motion, rows = sample.target, prediction.rows
        if sample.id in self._scenes:
            raise ValueError("scored twice")
        if not (len(rows) and np.isfinite(prediction.vectors).all()):
            raise ValueError("the predicted flow is empty, or holds NaN or infinite values")
        known = np.isfinite(motion.flow[rows]).all(1)
        truth, visible, moving = (
            v[rows[known]] for v in (motion.flow, motion.visible, motion.moving)
        )
        error = np.linalg.norm(prediction.vectors[known].astype(np.float32) - truth, axis=1)
        relative = error / (np.linalg.norm(truth, axis=1) + 1e-4)
        strict, relaxed = ((error < limit) | (relative < limit) for limit in (0.05, 0.1))
        outlier = (error > 0.3) | (relative > 0.1)
        parts = [values[visible] for values in (error, strict, relaxed, outlier)]
        parts += error[visible & ~moving], error[visible & moving], error
        self._scenes[sample.id] = [p.mean(dtype=float) if len(p) else np.nan for p in parts]
        self._unknown += int((~known).sum())
        self._occluded += int((~visible).sum())

    def scores(self) -> Scores:
        table = np.array([self._scenes[name] for name in sorted(self._scenes)])
        columns = {k: v for k, v in zip(KEYS, table.T, strict=True) if not np.isnan(v).all()}
        require("epe3d" in columns, "no scene has a visible point with a known flow")
        if not self._occluded:
            del columns["epe3d_all"]
        counts = {
            "Scenes with no visible point, and so no score": int(np.isnan(table[:, 0]).sum()),
            "Points left out since their true flow is not finite": self._unknown,
            "Scenes scored only on the rows that their files name": self._chosen,
        }
        return Scores(
            {key: float(np.nanmean(values)) for key, values in columns.items()},
            intervals.of_means(columns),
            {key: Packed.of(values.astype(np.float32)) for key, values in columns.items()},
            [f"{text}: {count:,}." for text, count in counts.items() if count],
        )

    @classmethod
    def jackknife(
        cls, samples: Mapping[str, Packed], metrics: Mapping[str, float], key: str
    ) -> Array | None:
        return intervals.means_without(samples[key].array())

    def export(self, folder: Path, sample: Sample, prediction: Flow) -> None:
        path, kept = folder / f"{sample.id}.npz", sample.target.kept
        path.parent.mkdir(parents=True, exist_ok=True)
        rows = prediction.rows if kept is None else np.flatnonzero(kept)[prediction.rows]
        np.savez(path, flow=prediction.vectors, rows=rows)

    def read_truth(self, folder: Path) -> Split:
        files = files_by_stem(folder, SUFFIXES)

        def read(name: str) -> Sample:
            arrays = _arrays(files[name])
            with blaming(files[name]):
                return Sample(name, None, Motion.of(arrays))

        return Split({name: file_digest([path]) for name, path in files.items()}, read)

    def read_predictions(self, folder: Path, truth: Split) -> Iterator[tuple[Sample, Flow]]:
        files = prediction_files(folder, truth, SUFFIXES, "scenes")
        for sample in truth:
            arrays = _arrays(files[sample.id])
            with blaming(files[sample.id]):
                flow = _aligned(vectors(arrays, "flow"), arrays.get("rows"), sample.target)
            self._chosen += len(flow.rows) < len(sample.target.flow)
            yield sample, flow


def _arrays(path: Path) -> dict[str, Array]:
    """An archive's arrays, or a table's columns as the flow."""
    if path.suffix.lower() == ".npz":
        with blaming(path):
            return read_archive(path)
    table = read_rows(path)
    require(not table.fields, f"{path}: has more columns than a flow's three")
    return {"flow": table.xyz}


def _aligned(flow: Array, rows: Array | None, motion: Motion) -> Flow:
    """A flow has a row for each of the file's points, for each kept one, or for each of `rows`."""
    count = len(motion.flow)
    kept = np.ones(count, bool) if motion.kept is None else motion.kept
    if rows is None:
        require(len(flow) in (count, len(kept)), f"has {len(flow):,} rows for {len(kept):,} points")
        return Flow(flow if len(flow) == count else flow[kept], np.arange(count))
    valid = rows.dtype.kind in "iu" and rows.shape == (len(flow),)
    valid = valid and len(np.intersect1d(rows, np.flatnonzero(kept))) == len(rows)
    require(valid, "rows must name a different scored point for each row of flow")
    return Flow(flow, kept.cumsum()[rows] - 1)
