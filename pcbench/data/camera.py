"""A calibrated camera, and the only conversion between its frame and our boxes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from pcbench.data.objects import Objects
from pcbench.data.placement import Placement
from pcbench.types import Array, Boxes

# Depths are kept above this, so that what lies behind the camera lands outside the image.
NEAREST_M = 0.1
DECIMALS = 4
_CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))


@dataclass(frozen=True, eq=False)
class Camera:
    """Its frame has x right, y down and z ahead. An object's x, y, z is its bottom's centre."""

    pose: Array  # (4, 4), from the LiDAR's frame to the camera's
    intrinsics: Array  # (3, 4), from the camera's frame to pixels
    size: tuple[int, int]  # the image's width and height

    @property
    def projection(self) -> Array:
        """`(3, 4)`, from the LiDAR's frame to pixels."""
        return self.intrinsics @ self.pose

    def sees(self, xyz: Array) -> Array:
        """Which LiDAR points fall inside the image."""
        u, v, depth = self.projection[:, :3] @ xyz.T + self.projection[:, 3:]
        return (u >= 0) & (v >= 0) & (u < self.size[0] * depth) & (v < self.size[1] * depth)

    def to_boxes(self, objects: Objects, classes: Sequence[str]) -> Boxes[Array]:
        """Every object as a box in the LiDAR's frame; one of another class is labelled -1."""
        centres = _applied(np.linalg.inv(self.pose), objects.columns("x y z").T)
        length, width, height, ry = objects.columns("l w h ry")
        centres[:, 2] += height / 2
        geometry = np.column_stack([centres, length, width, height, wrapped(self._azimuth - ry)])
        return Boxes(geometry, objects.labels(classes), objects.scores)

    def to_objects(self, boxes: Boxes[Array], classes: Sequence[str]) -> Objects:
        """Every box as an object, to a tenth of a millimetre. Its occlusion is unknown: -1."""
        geometry = boxes.geometry.astype(np.float64)
        bottoms = geometry[:, :3] - geometry[:, 5:6] * [0, 0, 0.5]
        place, ry = _applied(self.pose, bottoms), wrapped(self._azimuth - geometry[:, 6])
        whole = self._outline(place, geometry[:, 3:6], ry)
        shown = whole.clip(0, np.tile(self.size, 2) - 1)
        truncation = 1 - _area(shown) / _area(whole).clip(1e-9)
        alpha = wrapped(ry - np.arctan2(place[:, 0], place[:, 2]))
        columns = truncation, np.full(len(ry), -1), alpha, shown, geometry[:, 5:2:-1], place, ry
        table = np.column_stack([np.column_stack(columns).round(DECIMALS), boxes.scores])
        return Objects(np.array([name.lower() for name in classes])[boxes.labels], table)

    @property
    def _azimuth(self) -> float:
        """The yaw of the camera's x axis, from which ry is measured the other way round."""
        return float(np.arctan2(self.pose[0, 1], self.pose[0, 0]))

    def _outline(self, place: Array, sizes: Array, ry: Array) -> Array:
        """The rectangles `(M, 4)` around the projected corners."""
        u, v, up = np.moveaxis(_CORNERS * sizes[:, None], -1, 0)
        cos, sin = np.cos(ry)[:, None], np.sin(ry)[:, None]
        offsets = np.stack([u * cos + v * sin, up - sizes[:, 2:] / 2, v * cos - u * sin], -1)
        corners = place[:, None] + offsets
        behind = (corners[..., 2] < NEAREST_M).all(1)
        corners[..., 2] = corners[..., 2].clip(NEAREST_M)
        pixels = _applied(self.intrinsics, corners)
        pixels = pixels[..., :2] / pixels[..., 2:]
        return np.where(behind[:, None], -1, np.column_stack([pixels.min(1), pixels.max(1)]))


@dataclass(frozen=True, eq=False)
class NoCamera(Camera):
    """Stands in where a scan has none: it sees everything, and looks along x."""

    placement: Placement  # from the file's coordinates to the scan's

    @classmethod
    def at(cls, placement: Placement) -> Self:
        pose = np.array([[0, -1, 0, 0], [0, 0, -1, 0], [1, 0, 0, 0], [0, 0, 0, 1]], float)
        return cls(pose, np.eye(3, 4), (2, 2), placement)

    def sees(self, xyz: Array) -> Array:
        return np.ones(len(xyz), bool)

    def _outline(self, place: Array, sizes: Array, ry: Array) -> Array:
        return np.tile([0.0, 0.0, 1.0, 1.0], (len(place), 1))


def in_view(objects: Objects) -> Array:
    """Which of the objects from `to_objects` show in the image at all."""
    return _area(objects.image_boxes) > 0


def wrapped(angles: Array) -> Array:
    """The same angles, from -pi up to pi."""
    return (angles + np.pi) % (2 * np.pi) - np.pi


def _applied(matrix: Array, xyz: Array) -> Array:
    return xyz @ matrix[:3, :3].T + matrix[:3, 3]


def _area(boxes: Array) -> Array:
    return (boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])
