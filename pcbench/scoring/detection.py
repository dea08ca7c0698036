"""Detection's metrics: KITTI's average precision, and one that needs no camera."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from pcbench.data.box_files import read_boxes, write_boxes
from pcbench.data.camera import in_view
from pcbench.data.dataset import Split
from pcbench.data.frames import Truth
from pcbench.data.objects import Objects, read_objects, write_objects
from pcbench.data.scenes import file_digest
from pcbench.errors import blaming, require, some
from pcbench.files import files_by_stem
from pcbench.scoring import intervals
from pcbench.scoring.candidates import VIEWS, Candidates
from pcbench.scoring.evaluator import (
    Evaluator,
    Packed,
    Scores,
    classes_in,
    prediction_files,
    require_predictions,
)
from pcbench.scoring.kitti_ap import DIFFICULTIES, SLOTS, Curve, averages, r40_of_counts
from pcbench.scoring.lidar_ap import all_point_ap
from pcbench.types import Array, Boxes, Sample

# What a result file holds where the detector gives no place, or no angle.
NO_PLACE, NO_ANGLE = -1000, -10
WITHOUT_CAMERA = "without a camera, score with --dataset kitti-lidar"


class AveragePrecision(Evaluator):
    """A match needs an IoU above its class's `overlaps`. Without `camera`, only `lidar_ap*`.

    With `box_files`, predictions are plain box files in their clouds' coordinates, not KITTI's.
    """

    def __init__(
        self,
        classes: Sequence[str],
        overlaps: Sequence[float],
        camera: bool = True,
        box_files: bool = False,
    ) -> None:
        super().__init__([name.lower() for name in classes])
        valid = len(overlaps) == len(classes) and all(0 < value < 1 for value in overlaps)
        require(valid, "scoring.overlaps must give each class an IoU between 0 and 1")
        self._overlaps, self._camera = dict(zip(self.classes, overlaps, strict=True)), camera
        self._frames: dict[str, tuple[Objects, Objects]] = {}
        self._from_files, self._box_files = False, box_files

    def add(self, sample: Sample, prediction: Boxes[Array] | Objects) -> None:
        if sample.id in self._frames:
            raise ValueError("scored twice")
        self._from_files = isinstance(prediction, Objects)
        self._frames[sample.id] = sample.target.objects, self._objects(sample, prediction)

    def scores(self) -> Scores:
        frames = [self._frames[name] for name in sorted(self._frames)]
        among = Candidates(frames, min(self._overlaps.values()), self.classes)
        if self._from_files:
            self._refuse_meaningless(among.found)
        scores = self._official(among) if self._camera else Scores({}, {}, {})
        free = {
            f"lidar_ap_{view}/{name}": value
            for view in ("3d", "bev")
            for name, overlap in self._overlaps.items()
            if (value := all_point_ap(among, name, overlap, view)) is not None
        }
        if solid := [value for key, value in free.items() if key.startswith("lidar_ap_3d/")]:
            scores.metrics.update({"lidar_ap": fmean(solid)} | free)
        require(scores.metrics, f"no frame holds a true {' or '.join(self.classes)}")
        return scores

    def _official(self, among: Candidates) -> Scores:
        metrics, headlines, unscored = {}, [], []
        oriented = not (among.found.columns("alpha") == NO_ANGLE).any()
        for name, overlap in self._overlaps.items():
            views = self._views(among.found, name)
            for view in VIEWS:
                for level, limits in DIFFICULTIES.items():
                    curve = Curve(among, name, overlap, view, limits)
                    slots = {view: curve.precision()} if view in views else {}
                    if "2d" in slots and oriented:
                        slots["aos"] = curve.precision(oriented=True)
                    for kind, precision in slots.items():
                        for positions, value in averages(precision).items():
                            metrics[f"ap{positions}_{kind}/{name}/{level}"] = value
                    if (view, level) == ("3d", "moderate"):
                        headlines.append(curve.by_frame())
            unscored += [name] * ("3d" not in views)
        counts, objects = (np.stack(parts, axis=1) for parts in zip(*headlines, strict=True))
        keys = [f"ap40_3d/{name}/moderate" for name in self.classes]
        values = [metrics.get(key, 0.0) for key in keys]
        bounds = _intervals(["ap", *keys], [fmean(values), *values], counts, objects)
        metrics = {"ap": fmean(values)} | metrics
        return Scores(
            metrics,
            {key: bound for key, bound in bounds.items() if key in metrics},
            {"counts": Packed.of(counts), "objects": Packed.of(objects.astype(np.uint16))},
            self._notes(objects.sum(0), unscored),
        )

    @classmethod
    def jackknife(
        cls, samples: Mapping[str, Packed], metrics: Mapping[str, float], key: str
    ) -> Array | None:
        if "counts" not in samples:
            return None
        sums = (intervals.sums_without(samples[name].array()) for name in ("counts", "objects"))
        each = r40_of_counts(*sums).T
        keys = [f"ap40_3d/{name}/moderate" for name in classes_in(metrics, "ap40_3d/*/moderate")]
        by_class = dict(zip(keys, each, strict=True)) if len(keys) == len(each) else {}
        return each.mean(0) if key == "ap" else by_class.get(key)

    def _views(self, found: Objects, name: str) -> list[str]:
        """The devkit scores a class only in the views that one of its detections describes."""
        if not self._from_files:  # our detectors predict all, even where they find nothing
            return list(VIEWS)
        left, height, width, length, x, y, z = found.take(found.types == name).columns(
            "x1 h w l x y z"
        )
        flat = (x != NO_PLACE) & (z != NO_PLACE) & (width > 0) & (length > 0)
        given = left >= 0, flat, flat & (y != NO_PLACE) & (height > 0)
        return [view for view, rows in zip(VIEWS, given, strict=True) if rows.any()]

    def _notes(self, objects: Array, unscored: list[str]) -> list[str]:
        few = [f"{name} {n}" for name, n in zip(self.classes, objects, strict=True) if n < SLOTS]
        return [f"No 3D box of {', '.join(unscored)} was given; that counts as 0 in ap."] * bool(
            unscored
        ) + [
            f"KITTI's AP cannot reach 100 with under {SLOTS} objects; moderate ones: "
            f"{', '.join(few)}. lidar_ap has no such limit."
        ] * bool(few)

    def check(self, truth: Iterable[Sample]) -> None:
        lowest, any_object = DIFFICULTIES["hard"].pixels, False
        for objects in (sample.target.objects for sample in truth if self._camera):
            heights = objects.pixel_heights[objects.labels(self.classes) >= 0]
            if (heights > lowest).any():
                return
            any_object |= bool(len(heights))
        require(
            not any_object,
            f"KITTI's rule leaves out every true object, since no 2D box is over {lowest:g} "
            f"pixels tall; for labels made {WITHOUT_CAMERA}",
        )

    def _refuse_meaningless(self, everything: Objects) -> None:
        """Result files that the devkit would score as 0 without a word."""
        found = everything.take(everything.labels(self.classes) >= 0)
        require(
            len(found) or not len(everything),
            f"no detection is a {' or '.join(self.classes)}; their types are "
            f"{some(np.unique(everything.types).tolist())}",
        )
        require(
            not (self._camera and len(found)) or np.abs(found.pixel_heights).max() > 1,
            "KITTI's rule leaves out every detection, since none has a 2D box in pixels; "
            f"project the boxes, or, {WITHOUT_CAMERA}",
        )

    def _objects(self, sample: Sample, prediction: Boxes[Array] | Objects) -> Objects:
        """KITTI labels only what its camera sees, so boxes outside the image are dropped."""
        if isinstance(prediction, Objects):
            return prediction
        objects = sample.input.camera.to_objects(prediction, self.classes)
        return objects.take(in_view(objects))

    def export(self, folder: Path, sample: Sample, prediction: Boxes[Array]) -> None:
        if self._box_files:
            own = sample.input.camera.placement.own_boxes(prediction.geometry)
            write_boxes(
                folder / f"{sample.id}.txt", replace(prediction, geometry=own), self.classes
            )
            return
        path = folder / f"{sample.id.rpartition('/')[2]}.txt"
        write_objects(path, self._objects(sample, prediction), scored=True)

    def read_truth(self, folder: Path) -> Split:
        files = _frame_files(folder, ("training/label_2", "label_2"))

        def read(name: str) -> Sample:
            return Sample(name, None, Truth(read_objects(files[name], scored=False)))

        return Split({name: file_digest([path]) for name, path in files.items()}, read)

    def read_predictions(self, folder: Path, truth: Split) -> Iterator[tuple[Sample, Any]]:
        if self._box_files:
            yield from self._read_box_files(folder, truth)
            return
        files = _frame_files(folder, ("data",))
        require_predictions(folder, truth, files, "frames", suffix=".txt")
        for sample in truth:
            yield sample, read_objects(files[sample.id], scored=True)

    def _read_box_files(self, folder: Path, truth: Split) -> Iterator[tuple[Sample, Boxes[Array]]]:
        files = prediction_files(folder, truth, (".txt", ".csv", ".tsv", ".boxes"), "frames")
        for sample in truth:
            own = read_boxes(files[sample.id], scored=True)
            with blaming(files[sample.id]):
                seen = sample.input.camera.placement.boxes(own.geometry)
                boxes = own._replace(geometry=seen).among(self.classes)
            yield sample, boxes


def _frame_files(folder: Path, usual: Sequence[str]) -> dict[str, Path]:
    """The text files in the first of the devkit's `usual` subfolders, else in the folder itself."""
    inner = (folder / name for name in usual)
    return files_by_stem(next(filter(Path.is_dir, inner), folder), [".txt"])


def _intervals(
    keys: list[str], values: list[float], counts: Array, objects: Array
) -> dict[str, list[float]]:
    """The spread of the mean and of each class over resampled frames, laid around its value."""
    if len(counts) < intervals.FEWEST_TO_RESAMPLE:
        return {}
    each = r40_of_counts(*intervals.resampled_sums(counts, objects)).T
    draws = np.vstack([each.mean(0), each])
    bounds = intervals.middle(draws - draws.mean(1, keepdims=True)) + np.array(values)[:, None]
    return dict(zip(keys, bounds.clip(0, 100).round(4).tolist(), strict=True))
