"""A spinning LiDAR, ray-cast against flat ground and simple upright solids. z is up."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pcbench.data.augment import turn
from pcbench.types import Array

BEAMS, COLUMNS = 64, 512
FOV_DEGREES = (2.8, -24.8)
HEIGHT_M, MAX_RANGE_M = 1.73, 70.0
GROUND, NOTHING = -1, -2


@dataclass(frozen=True)
class Solid:
    """A box, upright cylinder or ellipsoid that fills `size`, turned by `yaw` about its centre."""

    shape: Literal["box", "cylinder", "ellipsoid"]
    centre: Array
    size: Array
    yaw: float = 0.0


def _directions() -> Array:
    pitch = np.radians(np.linspace(*FOV_DEGREES, BEAMS))[:, None]
    yaw = (np.arange(COLUMNS) + 0.5) * 2 * np.pi / COLUMNS
    x, y, z = np.cos(pitch) * np.cos(yaw), np.cos(pitch) * np.sin(yaw), np.sin(pitch)
    return np.stack(np.broadcast_arrays(x, y, z), axis=-1)


RAYS = _directions()


def cast(solids: Sequence[Solid], position: Array, heading: float) -> tuple[Array, Array]:
    """Return each of the RAYS' range, and the index of the solid hit, or GROUND, or NOTHING."""
    with np.errstate(divide="ignore", invalid="ignore"):
        ranges = np.where(RAYS[..., 2] < 0, -position[2] / RAYS[..., 2], np.inf)
        hits = np.full(ranges.shape, GROUND)
        for index, solid in enumerate(solids):
            offset = solid.centre - position
            distance, radius = np.hypot(*offset[:2]), np.hypot(*solid.size[:2]) / 2
            if distance - radius > MAX_RANGE_M:
                continue
            # Only the columns that pass the solid's bounding circle can hit it.
            half = np.arcsin(radius / distance) if distance > radius else np.pi
            span = np.arctan2(offset[1], offset[0]) - heading + np.array([-half, half])
            first, last = np.floor(span * COLUMNS / (2 * np.pi)).astype(int)
            columns = np.arange(first, min(last + 1, first + COLUMNS)) % COLUMNS
            rays = RAYS[:, columns] @ turn(heading - solid.yaw, "z") / (solid.size / 2)
            found = _entry(solid.shape, -offset @ turn(-solid.yaw, "z") / (solid.size / 2), rays)
            nearer = found < ranges[:, columns]
            ranges[:, columns] = np.where(nearer, found, ranges[:, columns])
            hits[:, columns] = np.where(nearer, index, hits[:, columns])
    return ranges, np.where(ranges < MAX_RANGE_M, hits, NOTHING)


def _entry(shape: str, origin: Array, rays: Array) -> Array:
    """How far along each ray it enters the solid that spans -1..1; infinite if it misses."""
    ends = (np.array([-1, 1])[:, None, None, None] - origin) / rays
    enter, leave = ends.min(axis=0).max(axis=-1), ends.max(axis=0).min(axis=-1)
    if shape != "box":
        axes = 2 if shape == "cylinder" else 3
        o, d = origin[:axes], rays[..., :axes]
        a, b = np.square(d).sum(axis=-1), d @ o
        root = np.sqrt(b * b - a * (o @ o - 1))
        enter, leave = np.maximum(enter, (-b - root) / a), np.minimum(leave, (root - b) / a)
    return np.where((enter > 0) & (enter <= leave), enter, np.inf)
