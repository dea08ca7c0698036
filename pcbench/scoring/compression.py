"""Rate and distortion at each of a codec's rate points."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean, median
from typing import Any

import numpy as np

from pcbench.data.completions import read_points
from pcbench.data.dataset import Split
from pcbench.data.formats import CLOUD_SUFFIXES, ply
from pcbench.data.originals import Original, read_original
from pcbench.data.scenes import file_digest
from pcbench.errors import require
from pcbench.files import files_by_stem
from pcbench.scoring import curves
from pcbench.scoring.distortion import KINDS, distortion, psnr
from pcbench.scoring.evaluator import Evaluator, Packed, Scores, prediction_files
from pcbench.scoring.intervals import means_without, sums_without
from pcbench.types import Array, Cloud, Sample

# The squared error behind each PSNR.
RATIOS = {
    f"{d}_{ratio}": f"{d}_{error}"
    for d in ("d1", "d2")
    for ratio, error in (("psnr", "mse"), ("hausdorff_psnr", "hausdorff_squared"))
}
KEPT = ("bytes", "points", "d1_mse", "d2_mse")


@dataclass(frozen=True, eq=False)
class Coded:
    """A decoded cloud and, where they are known, its stream and its times."""

    xyz: Array
    stream: bytes | None = None
    times: dict[str, float] = field(default_factory=dict)
    claims_lossless: bool = False
    note: str = ""


class RateDistortion(Evaluator):
    """Each key comes as `key/POINT` for every rate point, and bare for the one of most bits."""

    def __init__(self, classes: Sequence[str], peak: float) -> None:
        super().__init__(classes)
        require(0 < peak < 1e30, f"the peak must be a positive number, not {peak}")
        self.peak = peak
        self._points: dict[str, dict[str, dict[str, float]]] = defaultdict(dict)
        self._curves: dict[str, tuple[Array, Array]] = {}
        self._notes = {f"PSNR has the peak {peak:g}."}

    def add(self, sample: Sample, prediction: Any) -> None:
        if not isinstance(original := sample.target, Original):
            self._curves[sample.id] = original, prediction
            return
        xyz = prediction.xyz
        if not (len(xyz) and np.abs(xyz).max() < 1e18):
            raise ValueError("the decoded cloud is empty, or holds NaN, infinite or huge values")
        if same := _same_points(original.xyz, xyz):
            measures = ("d1", "d2") if original.has_normals else ("d1",)
            values = {f"{measure}_{kind}": 0.0 for measure in measures for kind in KINDS}
        elif prediction.claims_lossless:
            raise ValueError("the codec claims to be lossless, but decodes to other points")
        else:
            values = distortion(original.xyz, xyz, original.normals())
        values |= {"lossless": same, "points": len(original.xyz)} | prediction.times
        if prediction.stream is not None:
            values["bytes"] = len(prediction.stream)
        self._points[self.variant][sample.id] = values
        self._notes |= {prediction.note, original.note} - {""}

    def scores(self) -> Scores:
        if self._curves:
            return curves.compared(self._curves)
        rows = {name: [own[i] for i in sorted(own)] for name, own in self._points.items()}
        points = {name: self._summary(own) for name, own in rows.items()}
        metrics = dict(max(points.values(), key=lambda point: point.get("bpp", 0)))
        metrics["peak"] = self.peak
        if exact := [p["bpp"] for p in points.values() if p["lossless"] and "bpp" in p]:
            metrics["lossless_bpp"] = min(exact)
        samples = {}
        for name, point in points.items():
            suffix = f"/{name}" * bool(name)
            metrics |= {key + suffix: value for key, value in point.items()}
            for key in (key for key in KEPT if all(key in row for row in rows[name])):
                samples[key + suffix] = Packed.of(np.array([row[key] for row in rows[name]]))
        return Scores(metrics, {}, samples, sorted(self._notes))

    def _summary(self, rows: list[dict[str, float]]) -> dict[str, float]:
        """Bits over points, as MPEG sums a sequence; and the means of the clouds' own errors."""
        columns = {
            key: [row[key] for row in rows] for key in rows[0] if all(key in r for r in rows)
        }
        points = sum(columns.pop("points"))
        values = {"lossless": float(all(columns.pop("lossless")))}
        if "bytes" in columns:
            values["bpp"] = 8 * sum(columns.pop("bytes")) / points
        for ratio, error in RATIOS.items():
            ratios = [psnr(value, self.peak) for value in columns.get(error, ())]
            if finite := list(filter(math.isfinite, ratios)):
                values[ratio] = fmean(finite)
            if len(finite) < len(ratios) and not values["lossless"]:
                self._notes.add("A cloud with no error has no PSNR, and is left out of its mean.")
        if "d2_mse" not in columns:
            self._notes.add("There is no D2, which needs normals in every original.")
        middle = {key: median if key.endswith("_ms") else fmean for key in columns}
        return values | {key: middle[key](column) for key, column in columns.items()}

    @classmethod
    def jackknife(
        cls, samples: Mapping[str, Packed], metrics: Mapping[str, float], key: str
    ) -> Array | None:
        kind, _, point = key.partition("/")
        own = {name: samples[f"{name}/{point}"] for name in KEPT if f"{name}/{point}" in samples}
        if kind == "bpp" and "bytes" in own:
            return 8 * sums_without(own["bytes"].array()) / sums_without(own["points"].array())
        if RATIOS.get(kind) not in own:
            return None
        errors = own[RATIOS[kind]].array()
        return means_without(np.array([psnr(error, metrics["peak"]) for error in errors]))

    def export(self, folder: Path, sample: Sample, prediction: Coded) -> None:
        path = folder / self.variant / f"{sample.id}.ply"
        ply.write(path, Cloud(prediction.xyz.astype(np.float32)))
        path.with_suffix(".bin").write_bytes(prediction.stream or b"")

    def read_truth(self, folder: Path) -> Split:
        """Clouds as they are, in any unit; or an anchor's curves."""
        files = files_by_stem(folder, CLOUD_SUFFIXES)
        read = curves.read_curve if all(map(curves.is_curve, files.values())) else read_original
        digests = {name: file_digest([path]) for name, path in files.items()}
        return Split(digests, lambda name: Sample(name, None, read(files[name])))

    def read_predictions(self, folder: Path, truth: Split) -> Iterator[tuple[Sample, Any]]:
        """Decoded clouds, each beside its stream `NAME.bin`; or a folder of them a rate point."""
        for self.variant, inner in _rate_folders(folder, truth).items():
            if inner.is_file() and len(truth) == 1:
                files = {truth.ids[0]: inner}
            else:
                files = prediction_files(inner, truth, CLOUD_SUFFIXES, "clouds")
            streams = {name: path.with_suffix(".bin") for name, path in files.items()}
            absent = [streams[name] for name in truth.ids if not streams[name].is_file()]
            require(len(absent) in (0, len(truth)), f"{absent[:1] and absent[0]}: no such stream")
            for sample in truth:
                if isinstance(sample.target, Original):
                    stream = None if absent else streams[sample.id].read_bytes()
                    yield sample, Coded(read_points(files[sample.id]), stream)
                else:
                    yield sample, curves.read_curve(files[sample.id])


def _rate_folders(folder: Path, truth: Split) -> dict[str, Path]:
    """The inner folders that each hold the first cloud, unless `folder` holds it itself."""
    names, first = files_by_stem(folder, CLOUD_SUFFIXES), truth.ids[0]
    forms = first, first.rpartition("/")[2]
    inner = {name.partition("/")[0] for name in names if name.partition("/")[2] in forms}
    if any(form in names for form in forms) or not inner:
        return {"": folder}
    return {name: folder / name for name in sorted(inner)}


def _same_points(a: Array, b: Array) -> bool:
    """Whether two clouds hold the same points equally often, in any order."""
    if len(a) != len(b):
        return False
    return np.array_equal(a[np.lexsort(a.T)], b[np.lexsort(b.T)])
