"""Clouds with a label field, or with label files."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from pcbench.data.dataset import stamp
from pcbench.data.folders import channels
from pcbench.data.folders.base import LABELLED_WORDS, VERSION, Folder, Loaded, Presets, rounded
from pcbench.data.folders.layout import CLOUD, LABELS, Files
from pcbench.data.folders.settings import MOST_CLASSES
from pcbench.data.formats.annotated import suffix_for, write_annotated
from pcbench.data.formats.npy import read_array
from pcbench.data.labels import IGNORED, label_key
from pcbench.data.point_ids import read_ids
from pcbench.errors import blaming, require, some
from pcbench.files import cache_dir, cached, key_of
from pcbench.types import Array, Cloud, Sample

# The standard classes of LAS 1.4. 0 means that the point was never classified.
ASPRS = {
    "1": "unclassified",
    "2": "ground",
    "3": "low-vegetation",
    "4": "medium-vegetation",
    "5": "high-vegetation",
    "6": "building",
    "7": "low-noise",
    "9": "water",
    "10": "rail",
    "11": "road",
    "13": "wire-guard",
    "14": "wire-conductor",
    "15": "transmission-tower",
    "16": "wire-connector",
    "17": "bridge-deck",
    "18": "high-noise",
}
# Beyond this many metres from the origin, float32 no longer tells half a millimetre.
FLOAT32_REACH_M = 4096
HIGHEST_ID, NO_PREDICTION = 2**16 - 1, -1
# Stray points below the ground would otherwise lift each scene by another amount.
GROUND_PERCENTILE = 2
FROM_FILES = "label files"
SCAN_SIZES = ("image", "polar")


class Scenes(Folder):
    """A scene's origin is its lowest x and y, on its ground. A scan stays in its sensor's frame."""

    roles = LABELLED_WORDS
    sensed = ("colour", "intensity")

    def load(self, files: Files) -> Loaded:
        from pcbench.kernels.cells import bounds

        cloud, loaded = self.opened(files[CLOUD])
        xyz = loaded.placement.points(cloud.xyz)
        low, high = bounds(xyz)
        ground = np.percentile(xyz[:: 1 + len(xyz) // 100_000, 2], GROUND_PERCENTILE)
        origin = np.append(low[:2], ground) * (not (self.settings.fov or self.protocol.get("fov")))
        xyz -= origin
        near = np.abs([low - origin, high - origin]).max() <= FLOAT32_REACH_M
        fields = self.scaled(cloud, loaded)
        if "colour" in fields:
            fields["colour"] = (255 * fields["colour"]).round().astype(np.uint8)
        seen = Cloud(xyz.astype(np.float32) if near else xyz, fields)
        return replace(loaded, input=seen, placement=replace(loaded.placement, origin=origin))

    def _labels(self, files: Files, loaded: Loaded) -> tuple[str, Array]:
        """Where the labels come from, and those of the kept points."""
        source, count = loaded.source, len(loaded.kept)
        with blaming(files[CLOUD]):
            name = FROM_FILES if LABELS in files else channels.label_field(source, self.settings)
            require(
                name,
                "has no label file and no label field. Name one as `label` in dataset.yaml; its "
                f"fields are: {some(list(source.fields), 30) or 'none'}",
            )
            own = None if LABELS in files else channels.field_of(source, name or "")
        labels = read_ids(files[LABELS]) if own is None else own
        with blaming(files.get(LABELS, files[CLOUD])):
            require(labels.shape == (count,), f"{labels.size:,} labels for {count:,} points")
            fractions = labels.dtype.kind == "f" and (labels % 1 > 0).any()
            require(not fractions, "its labels are not whole numbers")
        return name or "", labels[loaded.kept]

    def target(self, files: Files, loaded: Loaded) -> Array:
        labels = self._labels(files, loaded)[1]
        values = np.unique(labels)
        indices = (self.settings.index(label_key(value)) for value in values.tolist())
        table = np.array([IGNORED if index is None else index for index in indices], np.uint8)
        return table[values.searchsorted(labels)]

    def survey(self, files: Files) -> dict[str, Any]:
        loaded = self.load(files)
        origin, labels = self._labels(files, loaded)
        values, xyz = np.unique(labels), loaded.input.xyz
        require(
            len(values) <= MOST_CLASSES,
            f"{files[CLOUD]}: has {len(values):,} labels in {origin}; are they instances?",
        )
        is_las = origin == "classification" and suffix_for(files[CLOUD]) in (".las", ".laz")
        return loaded.facts | {
            "labels": list(map(label_key, values.tolist())),
            "origin": origin,
            "asprs": is_las,
            "spacing": _spacing(xyz),
            "extent": float(np.ptp(xyz[:: 1 + len(xyz) // 100_000], axis=0).max()),
        }

    def describe(self, presets: Presets) -> dict[str, Any]:
        facts, settings = list(self.facts.values()), self.settings
        asprs = all(own["asprs"] for own in facts)
        if asprs and "0" not in settings.classes:
            settings = replace(settings, ignore=list(dict.fromkeys(["0", *settings.ignore])))
        labels = {label for own in facts for label in own["labels"]}
        with blaming(self.root):
            classes = settings.classes_for(labels, ASPRS if asprs else {})
        self.settings = settings = replace(settings, classes=classes, ranges=self.ranges())
        count = len(settings.names)
        require(
            1 < count < MOST_CLASSES, f"{self.root}: its labels make {count} classes, not 2 to 254"
        )
        for sample, own in self.facts.items():
            with blaming(self.files[sample].get(LABELS, self.files[sample][CLOUD])):
                list(map(settings.index, own["labels"]))
        ignored = sorted(label or "blank" for label in labels if settings.index(label) is None)
        origins = " and ".join(sorted({own["origin"] for own in facts}))
        self.notes.append(f"Labels are from {origins}; ignored: {some(ignored, 20) or 'none'}.")
        numbers = [int(label) for label in labels if label.isdigit()]
        return {
            "presets": {name: self._fitted(preset) for name, preset in presets.items()},
            "scoring": {"ids": self._ids(), "highest": min(max([0, *numbers]), HIGHEST_ID)},
        }

    def _fitted(self, preset: dict[str, Any]) -> dict[str, Any]:
        """The lengths grow for sparse scans, and shrink for objects smaller than a room."""
        spacing, extent = (
            median(f[key] for f in self.training_facts) for key in ("spacing", "extent")
        )
        factor = max(1.5 * spacing / preset["grid"], min(1, extent / 4)) or 1
        lengths = {key: rounded(factor * preset[key]) for key in ("block", "thinning", "grid")}
        scan = {"fov": self.settings.fov} if self.settings.fov else dict.fromkeys(SCAN_SIZES)
        return preset | lengths | scan

    def _ids(self) -> list[list[int]]:
        """Each class's labels where all are plain numbers; else its place."""
        classes = self.settings.classes
        if not all(label.isdigit() and int(label) <= HIGHEST_ID for label in classes):
            return [[place] for place in range(len(self.settings.names))]
        return [[int(k) for k in classes if classes[k] == name] for name in self.settings.names]

    def reader(self, ids: Sequence[str]) -> Callable[[str], Sample]:
        """A scene is parsed once, and then memory-mapped."""

        def store(files: Files, folder: Path) -> None:
            loaded = self.load(files)
            arrays = {"xyz": loaded.input.xyz, "labels": self.target(files, loaded)}
            for name, array in (arrays | loaded.input.fields).items():
                np.save(folder / f"{name}.npy", array)

        @cache
        def stored(name: str) -> Path:
            key = key_of(VERSION, "scene", stamp(self.files[name].values()), repr(self.settings))
            return cached(cache_dir() / "parsed" / key, lambda f: store(self.files[name], f))

        def read(name: str) -> Sample:
            parts = ("xyz", "labels", *self.settings.ranges)
            arrays = {part: read_array(stored(name) / f"{part}.npy") for part in parts}
            xyz, labels = arrays.pop("xyz"), arrays.pop("labels")
            return Sample(name, Cloud(xyz, arrays), labels)

        return read

    def outputs(self, files: Files) -> list[str]:
        return [suffix_for(files[CLOUD])]

    def write(self, paths: Sequence[Path], files: Files, loaded: Loaded, prediction: Array) -> str:
        ids = np.array([own[0] for own in self._ids()], np.int32)
        values = np.full(len(loaded.kept), NO_PREDICTION, np.int32)
        values[loaded.kept] = ids[prediction]
        write_annotated(files[CLOUD], loaded.source, {"prediction": values}, paths[0])
        shares = np.bincount(prediction) / len(prediction)
        return ", ".join(
            f"{self.classes[c]} ({ids[c]}) {shares[c]:.1%}" for c in np.flatnonzero(shares)
        )


def _spacing(xyz: Array) -> float:
    """The usual gap between points, were they evenly spread over their surfaces."""
    from pcbench.kernels.neighbours import knn

    rows = np.linspace(0, len(xyz) - 1, min(len(xyz), 256)).astype(int)
    squared = knn(xyz[None, rows], np.ascontiguousarray(xyz[None]), count := min(len(xyz), 17))[0]
    return float(np.sqrt(np.pi * np.median(squared[0, :, -1]) / max(count - 1, 1)))
