"""Pairs of clouds, each source with its true flow in a file or in fields."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pcbench.data.flows import Flow, Motion, Pair
from pcbench.data.folders import channels
from pcbench.data.folders.base import Folder, Loaded, Presets, rounded
from pcbench.data.folders.layout import Files
from pcbench.data.formats import read_rows
from pcbench.data.formats.annotated import suffix_for, write_annotated
from pcbench.errors import blaming, require
from pcbench.types import Cloud

SOURCE, TARGET, FLOW = "source", "target", "flow"
NEAR_M = 100


class Pairs(Folder):
    """Both frames of a pair that lies far from the origin are moved alike."""

    roles = {SOURCE: SOURCE, "pc1": SOURCE, TARGET: TARGET, "pc2": TARGET, FLOW: FLOW}  # noqa: RUF012
    inputs = SOURCE, TARGET
    sensed = ("colour",)

    def load(self, files: Files) -> Loaded:
        (source, loaded), (target, other) = (self.opened(files[role]) for role in self.inputs)
        middle = loaded.placement.points(source.xyz).mean(0)
        placement = replace(loaded.placement, origin=middle * (np.abs(middle).max() > NEAR_M))
        found = {name: own for name, own in loaded.found.items() if name in other.found}
        loaded = replace(loaded, placement=placement, found=found)
        frames = (
            Cloud(placement.points(cloud.xyz).astype(np.float32), self.scaled(cloud, loaded))
            for cloud in (source, target)
        )
        return replace(loaded, input=Pair(*frames))

    def target(self, files: Files, loaded: Loaded) -> Motion:
        own = read_rows(files[FLOW]) if FLOW in files else loaded.source
        with blaming(files.get(FLOW, files[SOURCE])):
            flow = channels.channel(own, FLOW, self.settings)
            require(
                flow is not None or (FLOW in files and not own.fields),
                "the true flow must be a flow file of three columns, or the fields flow_x, flow_y "
                "and flow_z",
            )
            require(
                len(own) == len(loaded.kept), f"{len(own):,} rows for {len(loaded.kept):,} points"
            )
        vectors = loaded.placement.vectors((own.xyz if flow is None else flow)[loaded.kept])
        return Motion.of({FLOW: vectors}, loaded.kept)

    def survey(self, files: Files) -> dict[str, Any]:
        loaded = self.load(files)
        self.target(files, loaded)
        xyz = loaded.input.source.xyz
        return loaded.facts | {"reach": float(np.percentile(np.abs(xyz - xyz.mean(0)).max(1), 99))}

    def describe(self, presets: Presets) -> dict[str, Any]:
        self.settings = replace(self.settings, ranges=self.ranges())
        extent = rounded(2.2 * max(own["reach"] for own in self.training_facts)) or 1
        fitted = {name: preset | {"extent": extent} for name, preset in presets.items()}
        return {"presets": fitted, "up": self.settings.up}

    def outputs(self, files: Files) -> list[str]:
        return [suffix_for(files[SOURCE])]

    def write(self, paths: Sequence[Path], files: Files, loaded: Loaded, prediction: Flow) -> str:
        """A point that the method did not see moves as the nearest that it did."""
        from pcbench.kernels.neighbours import knn

        xyz = loaded.input.source.xyz
        nearest = knn(xyz[None], xyz[None, prediction.rows], 1)[1][0, :, 0]
        flow = np.full((len(loaded.kept), 3), np.nan, np.float32)
        flow[loaded.kept] = loaded.placement.own_vectors(prediction.vectors)[nearest]
        added = {f"{FLOW}_{axis}": own for axis, own in zip("xyz", flow.T, strict=True)}
        write_annotated(files[SOURCE], loaded.source, added, paths[0])
        return f"a mean motion of {np.linalg.norm(prediction.vectors, axis=1).mean():.3g} m"
