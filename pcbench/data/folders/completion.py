"""Partial clouds, each with its complete shape."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pcbench.data.completions import Whole
from pcbench.data.folders import layout
from pcbench.data.folders.base import Folder, Loaded, Presets, content_of, rounded
from pcbench.data.folders.layout import Files
from pcbench.data.formats import ply
from pcbench.errors import require
from pcbench.types import Array, Cloud

PARTIAL, COMPLETE = "partial", "complete"
RADIUS = 0.5
# Shapes that reach between these from the origin are in a canonical frame, and stay in it.
CANONICAL = 0.25, 1.01


class Views(Folder):
    """Other shapes are centred on their partial view, and all scaled alike."""

    roles = {PARTIAL: PARTIAL, COMPLETE: COMPLETE, "gt": COMPLETE}  # noqa: RUF012
    inputs = (PARTIAL,)

    def arranged(self, found: dict[str, Files]) -> dict[str, Files]:
        """The views in `partial/NAME/` share `complete/NAME.*`."""
        samples, self._shapes = {}, {}
        for name, files in found.items():
            require(
                layout.CLOUD not in files,
                f"{files.get(layout.CLOUD)}: is in no partial or complete folder",
            )
            if PARTIAL in files:
                shape = name if COMPLETE in files else name.rpartition("/")[0]
                require(
                    COMPLETE in found.get(shape, {}), f"{files[PARTIAL]}: has no complete shape"
                )
                samples[name], self._shapes[name] = (
                    files | {COMPLETE: found[shape][COMPLETE]},
                    shape,
                )
        require(samples, f"{self.root}: holds no partial cloud")
        return samples

    def strata(self) -> list[dict[str, str]]:
        return [{name: self._shapes[name] for name in self.files}]

    def _view(self, files: Files) -> tuple[Array, Loaded]:
        """The partial cloud's points, in its file's coordinates."""
        cloud, loaded = self.opened(files[PARTIAL])
        rows = cloud.xyz.any(1)  # rows of zeros are padding
        require(rows.any(), f"{files[PARTIAL]}: holds only padding")
        return cloud.xyz[rows], loaded

    def load(self, files: Files) -> Loaded:
        view, loaded = self._view(files)
        xyz, placement = loaded.placement.points(view), loaded.placement
        middle, scale = (xyz.min(0) + xyz.max(0)) / 2, self.settings.scale
        if scale is None and self.protocol:  # weights that bring none take the view's own
            reach, radius = np.abs(xyz).max(), self.protocol["radius"]
            canonical = CANONICAL[0] * radius <= reach <= CANONICAL[1] * radius
            scale = (
                0 if canonical else 0.9 * radius / (np.linalg.norm(xyz - middle, axis=1).max() or 1)
            )
        if scale:
            placement = replace(placement, scale=placement.scale * scale, origin=middle * scale)
        seen = Cloud(placement.points(view).astype(np.float32))
        return replace(loaded, input=seen, placement=placement)

    def target(self, files: Files, loaded: Loaded) -> Whole:
        xyz = loaded.placement.points(self.opened(files[COMPLETE])[0].xyz)
        parts = layout.without_split(
            files[COMPLETE].relative_to(self.root).with_suffix("").as_posix()
        )
        folders = [part for part in parts if part.lower() not in self.roles][:-1]
        return Whole(xyz, "".join(folders[:1]), placement=loaded.placement)

    def survey(self, files: Files) -> dict[str, Any]:
        (view, loaded), (whole, other) = self._view(files), self.opened(files[COMPLETE])
        seen, xyz = (loaded.placement.points(own) for own in (view, whole.xyz))
        facts = loaded.facts
        return facts | {
            "content": [*facts["content"], content_of(whole.xyz)],
            "dropped": loaded.dropped + other.dropped,
            "from_origin": float(np.abs(xyz).max()),
            "from_view": float(np.abs(xyz - (seen.min(0) + seen.max(0)) / 2).max()),
        }

    def describe(self, presets: Presets) -> dict[str, Any]:
        reach, from_view = (
            max(f[key] for f in self.training_facts) for key in ("from_origin", "from_view")
        )
        scale = self.settings.scale
        if scale is None:
            scale = (
                0 if CANONICAL[0] <= reach <= CANONICAL[1] else rounded(RADIUS / (from_view or 1))
            )
        self.settings = replace(self.settings, scale=scale)
        self.notes += [f"Distances are in metres times {scale:g}."] * bool(scale)
        radius = RADIUS if scale else max(RADIUS, rounded(reach))
        fitted = {name: preset | {"radius": radius} for name, preset in presets.items()}
        return {"presets": fitted, "up": self.settings.up}

    def outputs(self, files: Files) -> list[str]:
        return [".ply"]

    def write(self, paths: Sequence[Path], files: Files, loaded: Loaded, prediction: Array) -> str:
        ply.write(paths[0], Cloud(loaded.placement.own_points(prediction)))
        return f"{len(prediction):,} points"
