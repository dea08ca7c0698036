"""Any clouds, rounded to one grid."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pcbench.data.folders.base import CLOUD_WORDS, Folder, Loaded, Presets
from pcbench.data.folders.layout import CLOUD, Files
from pcbench.data.formats import ply
from pcbench.data.originals import Original, normals_in
from pcbench.data.placement import Placement
from pcbench.types import Array, Cloud

# A grid spans at most this many cells, and at least that many unless the points lie on a coarser.
MOST_CELLS, FEWEST_CELLS = 2**21 - 1, 512
DECIMAL_GRIDS = (1, 0.1, 0.01, 0.001)
# The codecs of dense surfaces are not run on a wider grid than this, since it is nearly empty.
DENSE_BITS = 12


class Clouds(Folder):
    """A cloud's lowest corner becomes the grid's origin."""

    roles = CLOUD_WORDS
    loose_targets = True

    def load(self, files: Files) -> Loaded:
        cloud, loaded = self.opened(files[CLOUD])
        grid = self.settings.grid or self._grid([_geometry(cloud.xyz)])
        placement = Placement(np.eye(3), 1 / grid, cloud.xyz.min(0).astype(float) / grid)
        cells = placement.points(cloud.xyz).round().astype(np.int64)
        return replace(loaded, input=Cloud(cells), placement=placement)

    def target(self, files: Files, loaded: Loaded) -> Original:
        normals = normals_in(loaded.source.take(loaded.kept))
        usable = normals is not None and np.isfinite(normals).all()
        return Original(loaded.input.xyz.astype(float), normals if usable else None, not usable)

    def survey(self, files: Files) -> dict[str, Any]:
        cloud, loaded = self.opened(files[CLOUD])
        return loaded.facts | _geometry(cloud.xyz)

    def _grid(self, facts: Sequence[dict[str, Any]]) -> float:
        """The decimal grid that all points lie on, or else a millimetre; within the limits."""
        extent, own = max(f["extent"] for f in facts), min(f["grid"] for f in facts)
        grid = own or 0.001 / self.settings.metres
        while not own and 0 < extent < FEWEST_CELLS * grid:
            grid /= 10
        while extent > MOST_CELLS * grid:
            grid *= 10
        return float(f"{grid:.6g}")

    def describe(self, presets: Presets) -> dict[str, Any]:
        facts = list(self.facts.values())
        grid = self.settings.grid or self._grid(facts)
        bits = max(1, round(max(own["extent"] for own in facts) / grid).bit_length())
        self.settings = replace(self.settings, grid=grid)
        self.notes.append(f"Points are first rounded to a {bits}-bit grid of {grid:g} units.")
        sparse = {"lidar": True, "scales": [1 / 256, 1 / 64, 1 / 32, 1 / 8, 1 / 4, 1]}
        fitted = {name: own | sparse if bits > DENSE_BITS else own for name, own in presets.items()}
        return {"presets": fitted, "scoring": {"peak": 2**bits - 1}, "up": self.settings.up}

    def outputs(self, files: Files) -> list[str]:
        return [".bin", ".json", ".ply"]

    def write(self, paths: Sequence[Path], files: Files, loaded: Loaded, prediction: Any) -> str:
        """The stream, the grid that its whole numbers stand on, and the decoded cloud."""
        placement = loaded.placement
        origin = placement.own_points(np.zeros(3)).tolist()
        paths[0].write_bytes(prediction.stream)
        paths[1].write_text(json.dumps({"origin": origin, "grid": 1 / placement.scale}))
        ply.write(paths[2], Cloud(placement.own_points(prediction.xyz)))
        bits = 8 * len(prediction.stream) / len(loaded.input)
        return f"{bits:.3f} bits a point on a grid of {1 / placement.scale:g}"


def _geometry(xyz: Array) -> dict[str, Any]:
    """The cloud's extent, and the coarsest decimal grid that it lies on, or 0."""
    local = xyz.astype(float) - xyz.min(0)
    fitting = (g for g in DECIMAL_GRIDS if np.abs(local / g - (local / g).round()).max() < 0.01)
    return {"extent": float(local.max()), "grid": next(fitting, 0)}
