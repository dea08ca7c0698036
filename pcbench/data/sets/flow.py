"""FlyingThings3D (Mayer et al. 2016) and KITTI (Menze and Geiger 2015), in two preparations."""

from pathlib import Path

import numpy as np

from pcbench.data.flows import Motion, Pair, vectors
from pcbench.data.formats.npy import read_array
from pcbench.data.formats.npz import read_archive
from pcbench.data.scenes import SampleFiles
from pcbench.errors import blaming, require
from pcbench.types import Array, Cloud

DEPTH_M, GROUND_M = 35, -1.4
# The scenes that have no raw LiDAR recording.
UNMAPPED = {0, 1, 4, 5, 6, 82, 87, 156, 165, 166, 167}.union(
    range(99, 105), range(133, 141), range(151, 155), range(170, 199)
)


class FlyingThings(SampleFiles):
    """HPLFlowNet's form: `pc1.npy` and `pc2.npy`, whose rows correspond. x and z are negated."""

    def find(self) -> dict[str, Path]:
        files = (
            file for split in ("train", "val") for file in self.root.glob(f"{split}/*/pc1.npy")
        )
        return {f"{file.parts[-3]}/{file.parts[-2]}": file for file in files}

    def sources(self, path: Path) -> list[Path]:
        return [path, path.with_name("pc2.npy")]

    def read(self, path: Path) -> tuple[Pair, Motion]:
        with blaming(path.parent):
            arrays = {file.name: read_array(file) for file in self.sources(path)}
            first, second = (self._oriented(vectors(arrays, name)) for name in arrays)
            require(len(first) == len(second), f"has {len(first):,} and {len(second):,} rows")
            kept = (first[:, 2] < DEPTH_M) & (second[:, 2] < DEPTH_M) & ~self._ground(first, second)
            kept &= np.isfinite(first + second).all(1)
            require(kept.any(), f"has no point within {DEPTH_M} m")
        first, second = first[kept], second[kept]
        return Pair(Cloud(first), Cloud(second)), Motion.of({"flow": second - first}, kept)

    def _oriented(self, xyz: Array) -> Array:
        return xyz * np.array([-1, 1, -1], np.float32)

    def _ground(self, first: Array, second: Array) -> Array:
        return np.zeros(len(first), bool)


class KittiFlow(FlyingThings):
    """HPLFlowNet's form of KITTI: 142 of its 200 scenes, without the ground."""

    def find(self) -> dict[str, Path]:
        files = self.root.glob(f"{'[0-9]' * 6}/pc1.npy")
        return {file.parent.name: file for file in files if int(file.parent.name) not in UNMAPPED}

    def _oriented(self, xyz: Array) -> Array:
        return xyz

    def _ground(self, first: Array, second: Array) -> Array:
        return (first[:, 1] < GROUND_M) & (second[:, 1] < GROUND_M)


class Occluded(SampleFiles):
    """FlowNet3D's form: an `.npz` a pair, whose frames were sampled apart."""

    def find(self) -> dict[str, Path]:
        return {path.stem: path for path in self.root.glob("[!.]*.npz")}

    def read(self, path: Path) -> tuple[Pair, Motion]:
        with blaming(path):
            arrays, clouds = read_archive(path), []
            for frame in "12":
                xyz = vectors(arrays, f"pos{frame}" if "pos1" in arrays else f"points{frame}")
                require(len(xyz) and np.isfinite(xyz).all(), f"frame {frame} is empty or holds NaN")
                coloured = "color1" in arrays
                fields = {"colour": vectors(arrays, f"color{frame}") / 255} if coloured else {}
                clouds.append(Cloud(xyz, fields))
            motion = Motion.of(arrays)
            require(len(motion.flow) == len(clouds[0]), "its flow does not have a row a point")
        return Pair(*clouds), motion
