"""A scene-flow sample: its input, a `Pair`, its target, a `Motion`, and a prediction, a `Flow`."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pcbench.errors import require
from pcbench.types import Array, Cloud

# Where the data does not say which points move, one that travels less than this is static.
STATIC_BELOW_M = 0.05


@dataclass(frozen=True, eq=False)
class Pair:
    """Two frames, each in its sensor's own coordinates."""

    source: Cloud
    target: Cloud


@dataclass(frozen=True, eq=False)
class Motion:
    """Each source point's `flow (N, 3)`, the sensor's own motion included. It may hold NaN."""

    flow: Array
    visible: Array  # (N,): whether the point also shows in the second frame
    moving: Array  # (N,)
    kept: Array | None = None  # which of the file's rows these are, if some were cut away

    @classmethod
    def of(cls, arrays: dict[str, Array], kept: Array | None = None) -> Self:
        """From arrays under FlowNet3D's names."""
        flow = vectors(arrays, "gt" if "gt" in arrays else "flow")
        usual = np.ones(len(flow)), np.linalg.norm(flow, axis=1) >= STATIC_BELOW_M
        masks = []
        for name, default in zip(("valid_mask1", "moving1"), usual, strict=True):
            masks.append(arrays.get(name, default).astype(bool).ravel())
            require(len(masks[-1]) == len(flow), f"{name} must have {len(flow):,} values")
        return cls(flow, masks[0], masks[1], kept)


@dataclass(frozen=True, eq=False)
class Flow:
    """Predicted `vectors (M, 3)` for these `rows (M,)` of the source."""

    vectors: Array
    rows: Array


def vectors(arrays: dict[str, Array], name: str) -> Array:
    """The `(N, 3)` array of this name, in float32 as the published evaluators have it."""
    require(name in arrays, f"has no array '{name}'; it holds {', '.join(arrays)}")
    array = arrays[name]
    valid = array.ndim == 2 and array.shape[1] == 3 and array.dtype.kind in "iuf"
    require(valid, f"{name} is {array.dtype} of shape {array.shape}, not numbers of shape (N, 3)")
    return array.astype(np.float32)
