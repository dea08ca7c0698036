"""The values that pass between data sets, tasks and evaluators."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Rng = np.random.Generator


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points `xyz (N, 3)`, and named per-point `fields`, each `(N,)` or `(N, C)`.

    `dropped` counts the rows of its file that were left out for NaN or infinite coordinates.
    """

    xyz: Array
    fields: dict[str, Array] = field(default_factory=dict)
    dropped: int = 0

    def __post_init__(self) -> None:
        if self.xyz.ndim != 2 or self.xyz.shape[1] != 3:
            raise ValueError(f"xyz must have shape (N, 3), not {self.xyz.shape}")
        for name, values in self.fields.items():
            if len(values) != len(self.xyz):
                raise ValueError(f"field '{name}' has {len(values)} rows for {len(self)} points")

    def __len__(self) -> int:
        return len(self.xyz)

    def take(self, rows: Array | slice) -> Self:
        """Return the chosen points, with their fields."""
        return type(self)(self.xyz[rows], {name: v[rows] for name, v in self.fields.items()})


@dataclass(frozen=True, eq=False)
class Boxes[A: Any]:
    """Upright boxes, as arrays or as tensors, in the LiDAR's frame: x ahead, y left and z up.

    A row of `geometry (M, 7)` holds the centre, then the length, width and height in metres, then
    the yaw: the radians from x towards y at which the length lies. `labels (M,)` are class
    indices; true boxes have `scores (M,)` of 1.
    """

    geometry: A
    labels: A
    scores: A

    def __post_init__(self) -> None:
        shapes = [tuple(part.shape) for part in (self.geometry, self.labels, self.scores)]
        if len(shapes[1]) != 1 or shapes != [(*shapes[1], 7), shapes[1], shapes[1]]:
            raise ValueError(f"boxes need the shapes (M, 7), (M,) and (M,), not {shapes}")

    def __len__(self) -> int:
        return len(self.geometry)

    @property
    def centre(self) -> A:
        return self.geometry[:, :3]

    @property
    def size(self) -> A:
        return self.geometry[:, 3:6]

    @property
    def yaw(self) -> A:
        return self.geometry[:, 6]

    def take(self, rows: A | slice) -> Self:
        """Return the chosen boxes."""
        return type(self)(self.geometry[rows], self.labels[rows], self.scores[rows])


@dataclass(frozen=True, eq=False)
class Sample:
    """What a method sees (`input`) and what it must predict (`target`; None if unlabelled)."""

    id: str
    input: Any
    target: Any
