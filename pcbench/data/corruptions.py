"""Damage to test clouds, at five severities. Fields and labels follow their points."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from pcbench.data.transforms import rng_for
from pcbench.files import key_of
from pcbench.types import Array, Cloud

Kind = Literal["rotation", "jitter", "dropout", "outliers", "occlusion"]
Severity = Literal[1, 2, 3, 4, 5]
# A shape is measured by its radius, and the others in metres. A scan has its sensor at the origin.
Subject = Literal["shape", "scene", "scan"]

# What each step of severity adds. Raise VERSION whenever the same cloud would come out otherwise.
VERSION = 1
SHAPE_DEGREES, SCENE_DEGREES = 6.0, 2.0
SHAPE_JITTER, SCENE_JITTER_M = 0.01, 0.02
DROPPED, STRAY, HIDDEN = 0.15, 0.02, 0.1
HOLES = 8


@dataclass(frozen=True)
class Corruption:
    """`protocol.corruption` and `protocol.severity`."""

    corruption: Kind
    severity: Severity

    def key(self, clean: str) -> str:
        """The protocol or run key that a clean one becomes."""
        return key_of(clean, self.corruption, self.severity, VERSION)


class Damaged(NamedTuple):
    """A cloud, the row that each of its points had, and which of them are now outliers."""

    cloud: Cloud
    rows: Array
    stray: Array


class Damage:
    """One sample's corruption. It depends on the id alone, and each severity extends the last."""

    def __init__(
        self, corruption: Corruption, name: str, subject: Subject, upright: bool = False
    ) -> None:
        """An `upright` sample turns about z only; any other, about a random axis."""
        self._kind, self._severity = corruption.corruption, corruption.severity
        self._subject, self._upright = subject, upright
        self._rng = rng_for("corrupt", self._kind, name)

    @cached_property
    def turn(self) -> Array:
        """The matrix that all the sample's row vectors are multiplied by."""
        if self._kind != "rotation":
            return np.eye(3)
        from scipy.spatial.transform import Rotation

        axis = self._rng.normal(size=3) * [not self._upright, not self._upright, 1]
        degrees = self._severity * (SHAPE_DEGREES if self._subject == "shape" else SCENE_DEGREES)
        return Rotation.from_rotvec(degrees * axis / np.linalg.norm(axis), True).as_matrix().T

    def __call__(self, cloud: Cloud) -> Damaged:
        rng, count = self._rng, len(cloud)
        xyz, fields = cloud.xyz.astype(float), dict(cloud.fields)
        rows, stray = np.arange(count), np.zeros(count, bool)
        if not count:
            return Damaged(cloud, rows, stray)
        match self._kind:
            case "rotation":
                pivot = xyz.mean(0) * (self._subject == "scene")
                xyz = (xyz - pivot) @ self.turn + pivot
                if "normals" in fields:
                    fields["normals"] = (fields["normals"] @ self.turn).astype(np.float32)
            case "jitter":
                radius = np.linalg.norm(xyz - xyz.mean(0), axis=1).max()
                step = SHAPE_JITTER * radius if self._subject == "shape" else SCENE_JITTER_M
                xyz += self._severity * step * rng.normal(size=xyz.shape)
            case "outliers":
                chosen = rng.permutation(count)[: round(self._severity * STRAY * count)]
                xyz[chosen] = rng.uniform(xyz.min(0), xyz.max(0), (len(chosen), 3))
                stray[chosen] = True
            case "dropout":
                rows = self._without(rng.random(count), DROPPED)
            case "occlusion":
                rows = self._without(self._from_holes(xyz), HIDDEN)
        return Damaged(Cloud(xyz.astype(np.float32), fields).take(rows), rows, stray[rows])

    def _without(self, priority: Array, share: float) -> Array:
        """The rows that are left, in their order, once the lowest are taken away."""
        lost = int(self._severity * share * len(priority))
        return np.sort(priority.argpartition(lost)[lost:])

    def _from_holes(self, xyz: Array) -> Array:
        """How far each point is from the nearest of a few; in a scan, as the sensor sees them."""
        if self._subject == "scan":
            xyz = xyz / np.linalg.norm(xyz, axis=1, keepdims=True).clip(1e-9)
        gaps = np.full(len(xyz), np.inf)
        for centre in xyz[self._rng.integers(len(xyz), size=HOLES)]:
            np.minimum(gaps, np.square(xyz - centre).sum(1), out=gaps)
        return gaps
