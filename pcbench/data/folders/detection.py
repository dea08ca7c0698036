"""Clouds with box files, scored without a camera."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pcbench.data.box_files import SHOWN_SCORE, box_edges, read_boxes, write_boxes
from pcbench.data.camera import NoCamera
from pcbench.data.folders.base import LABELLED_WORDS, Folder, Loaded, Presets
from pcbench.data.folders.layout import CLOUD, LABELS, Files
from pcbench.data.formats import obj
from pcbench.data.frames import Frame, Truth
from pcbench.errors import blaming, require
from pcbench.types import Array, Boxes, Cloud

# A scan whose middle is farther than this is not in its sensor's frame. It is then centred, with
# its ground as far below the origin as KITTI's.
SENSOR_REACH_M, SENSOR_HEIGHT_M = 50, 1.73
MARGIN, MOST_EMPTY_BOXES = 1.15, 0.5


class Frames(Folder):
    """Every point counts, in every direction."""

    roles = LABELLED_WORDS
    sensed = ("intensity",)

    def load(self, files: Files) -> Loaded:
        cloud, loaded = self.opened(files[CLOUD])
        xyz = loaded.placement.points(cloud.xyz)
        low, middle, high = np.percentile(xyz[:: 1 + len(xyz) // 20_000], [2, 50, 98], axis=0)
        origin = np.append((low + high)[:2] / 2, low[2] + SENSOR_HEIGHT_M)
        placement = replace(
            loaded.placement, origin=origin * (np.abs(middle).max() > SENSOR_REACH_M)
        )
        seen = Cloud((xyz - placement.origin).astype(np.float32), self.scaled(cloud, loaded))
        return replace(loaded, input=Frame(seen, NoCamera.at(placement), {}), placement=placement)

    def target(self, files: Files, loaded: Loaded) -> Truth:
        own = read_boxes(files[LABELS])
        labels = np.array(
            [-1 if (c := self.settings.index(n)) is None else c for n in own.names], int
        )
        boxes = Boxes(loaded.placement.boxes(own.geometry), labels, np.ones(len(labels)))
        boxes = boxes.take(labels >= 0)
        return Truth(loaded.input.camera.to_objects(boxes, self.classes), boxes)

    def survey(self, files: Files) -> dict[str, Any]:
        from pcbench.kernels.boxes import points_in_boxes

        require(LABELS in files, f"{files[CLOUD]}: has no box file; an empty one means no objects")
        loaded, own = self.load(files), read_boxes(files[LABELS])
        geometry = loaded.placement.boxes(own.geometry)
        ends = box_edges(geometry).reshape(-1, 3)
        return loaded.facts | {
            "labels": own.names,
            "empty": int((~points_in_boxes(loaded.input.cloud.xyz, geometry).any(1)).sum()),
            "corners": [ends.min(0).tolist(), ends.max(0).tolist()] if len(ends) else [],
        }

    def describe(self, presets: Presets) -> dict[str, Any]:
        labels = [label for own in self.facts.values() for label in own["labels"]]
        corners = np.array([corner for own in self.training_facts for corner in own["corners"]])
        empty = sum(own["empty"] for own in self.facts.values())
        with blaming(self.root):
            require(len(corners), "no frame to train on has a box")
            require(
                empty <= MOST_EMPTY_BOXES * len(labels),
                f"{empty:,} of {len(labels):,} boxes hold no point; a box needs its centre, then "
                "its size, in its cloud's coordinates and units",
            )
            classes = self.settings.classes_for(labels, {})
        self.settings = settings = replace(self.settings, classes=classes, ranges=self.ranges())
        for sample, own in self.facts.items():
            with blaming(self.files[sample][LABELS]):
                list(map(settings.index, set(own["labels"])))
        self.notes.append(f"A detection needs an IoU above {settings.overlap:g}.")
        overlaps = [settings.overlap] * len(settings.names)
        return {
            "presets": {name: _around(corners, preset) for name, preset in presets.items()},
            "scoring": {"overlaps": overlaps, "camera": False, "box_files": True},
        }

    def outputs(self, files: Files) -> list[str]:
        return [".txt", ".obj"]

    def write(
        self, paths: Sequence[Path], files: Files, loaded: Loaded, prediction: Boxes[Array]
    ) -> str:
        placement, sure = loaded.placement, prediction.take(prediction.scores >= SHOWN_SCORE)
        own = replace(prediction, geometry=placement.own_boxes(prediction.geometry))
        write_boxes(paths[0], own, self.classes)
        obj.write_lines(paths[1], placement.own_points(box_edges(sure.geometry)).reshape(-1, 2, 3))
        return f"{len(prediction):,} boxes, {len(sure):,} of them with a score over {SHOWN_SCORE}"


def _around(corners: Array, preset: dict[str, Any]) -> dict[str, Any]:
    """A square region that holds the training boxes, with as many cells as the preset's."""
    low, high, usual = corners.min(0), corners.max(0), preset["region"][3] - preset["region"][0]
    factor = max(1, math.ceil(8 * MARGIN * (high - low)[:2].max() / usual)) / 8
    half = np.array([factor * usual / 2] * 2 + [round(0.75 * (high - low)[2] + 0.1, 1)])
    middle = ((low + high) / 2).round(1)
    region = np.concatenate([middle - half, middle + half]).round(6).tolist()
    return preset | {"region": region, "coarsening": round(factor * preset["coarsening"], 6)}
