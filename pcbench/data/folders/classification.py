"""Class folders: `CLASS/**/NAME.*`. A mesh gives points on its surface."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pcbench.data.folders import layout
from pcbench.data.folders.base import VERSION, Folder, Loaded, Presets, content_of
from pcbench.data.folders.layout import CLOUD, Files
from pcbench.data.formats import read_triangles
from pcbench.data.labels import label_key
from pcbench.data.meshes import sample_surface
from pcbench.data.shapes import Shape, cached_shapes
from pcbench.data.transforms import rng_for, unit_sphere
from pcbench.errors import blaming, require
from pcbench.terminal import tracked
from pcbench.types import Cloud, Sample

FEWEST_POINTS, MOST_POINTS = 1024, 4096


class Shapes(Folder):
    """A shape keeps up to 4,096 of its points, in random order; too few are repeated."""

    sensed = ("normals",)

    def load(self, files: Files) -> Loaded:
        cloud, loaded = self.opened(files[CLOUD])
        rng, axes = rng_for(content_of(cloud.xyz)), loaded.placement.axes
        least = self.protocol.get("points", FEWEST_POINTS)
        if len(triangles := read_triangles(files[CLOUD])):
            with blaming(files[CLOUD]):
                cloud = sample_surface(triangles.astype(float), max(least, MOST_POINTS), rng)
        count = max(least, min(len(cloud), MOST_POINTS))
        cloud = cloud.take(np.resize(rng.permutation(len(cloud)), count))
        normals = {name: (own @ axes).astype(np.float32) for name, own in cloud.fields.items()}
        return replace(loaded, input=Cloud(unit_sphere(cloud.xyz @ axes), normals))

    def arranged(self, found: dict[str, Files]) -> dict[str, Files]:
        for sample, files in found.items():
            require(
                len(layout.without_split(sample)) > 1, f"{files[CLOUD]}: is in no class's folder"
            )
        return {
            s: files for s, files in found.items() if self._label(s) not in self.settings.ignore
        }

    def _label(self, sample: str) -> str:
        return label_key(layout.without_split(sample)[0])

    def target(self, files: Files, loaded: Loaded) -> int | None:
        with blaming(files[CLOUD]):
            return self.settings.index(self._label(files[CLOUD].relative_to(self.root).as_posix()))

    def survey(self, files: Files) -> dict[str, Any]:
        loaded = self.load(files)
        return loaded.facts | {"oriented": bool(loaded.input.fields)}

    def strata(self) -> list[dict[str, str]]:
        """Each class is split on its own. A folder within it holds one object's scans."""
        by_class = defaultdict(list)
        for sample in self.files:
            by_class[self._label(sample)].append(sample)
        return list(map(layout.scenes_by_folder, by_class.values()))

    def describe(self, presets: Presets) -> dict[str, Any]:
        names = {self._label(sample): layout.without_split(sample)[0] for sample in self.files}
        self.settings = replace(self.settings, classes=self.settings.classes_for(names, names))
        for label, name in names.items():
            with blaming(self.root / name):
                require(self.settings.index(label) is not None, "is no class; ignore it")
        require(len(self.settings.names) > 1, f"{self.root}: needs a folder for each of 2+ classes")
        return {}

    def supplied(self) -> frozenset[str]:
        return frozenset(["normals"] * all(facts["oriented"] for facts in self.facts.values()))

    def reader(self, ids: Sequence[str]) -> Callable[[str], Sample]:
        def shape(name: str) -> Shape:
            loaded = self.load(files := self.files[name])
            cloud = loaded.input if oriented else Cloud(loaded.input.xyz)
            return Shape(name, cloud, self.target(files, loaded) or 0, files[CLOUD])

        oriented, sources = bool(self.supplied()), [self.files[name][CLOUD] for name in ids]
        context = VERSION, list(ids), repr(self.settings), oriented
        return cached_shapes(map(shape, tracked(ids, "reading shapes")), sources, context).read

    def outputs(self, files: Files) -> list[str]:
        return []

    def write(self, paths: Sequence[Path], files: Files, loaded: Loaded, prediction: int) -> str:
        return self.classes[prediction]
