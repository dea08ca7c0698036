"""The values that pass between data sets, tasks and evaluators."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Rng = np.random.Generator


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points `xyz (N, 3)`, and named per-point `fields`, each `(N,)` or `(N, C)`."""

    xyz: Array
    fields: dict[str, Array] = field(default_factory=dict)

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
class Sample:
    """What a method sees (`input`) and what it must predict (`target`; None if unlabelled)."""

    id: str
    input: Any
    target: Any
