"""From a file's own coordinates to those that a method sees, and back."""

from dataclasses import dataclass, field

import numpy as np

from pcbench.data.augment import Axis
from pcbench.types import Array

# Row vectors to another vertical. Shapes are mirrored to y-up, as ModelNet's releases are.
_TURNS = {"yz": [[1, 0, 0], [0, 0, 1], [0, -1, 0]], "zy": [[1, 0, 0], [0, 0, 1], [0, 1, 0]]}


def upright(given: Axis, wanted: Axis) -> Array:
    """The matrix that takes row vectors from one vertical axis to another."""
    return np.array(_TURNS.get(given + wanted, np.eye(3)), float)


@dataclass(frozen=True, eq=False)
class Placement:
    """The axes are exchanged, the result is scaled, and `origin` is taken off; all in float64."""

    axes: Array
    scale: float
    origin: Array = field(default_factory=lambda: np.zeros(3))

    def vectors(self, own: Array) -> Array:
        return own @ (self.axes * self.scale)

    def points(self, own: Array) -> Array:
        return self.vectors(own) - self.origin

    def own_vectors(self, seen: Array) -> Array:
        return seen @ self.axes.T / self.scale

    def own_points(self, seen: Array) -> Array:
        return self.own_vectors(seen + self.origin)

    def boxes(self, own: Array) -> Array:
        """`(M, 7)`. A box's height and its yaw are along and about the vertical in both."""
        return np.column_stack([self.points(own[:, :3]), own[:, 3:6] * self.scale, own[:, 6]])

    def own_boxes(self, seen: Array) -> Array:
        return np.column_stack(
            [self.own_points(seen[:, :3]), seen[:, 3:6] / self.scale, seen[:, 6]]
        )
