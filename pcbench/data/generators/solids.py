"""Simple solids as triangles `(T, 3, 3)`, y-up."""

from collections.abc import Sequence

import numpy as np

from pcbench.types import Array

SEGMENTS = 16

_CORNERS = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)])
_QUADS = np.array(
    [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
)
_CUBE = _CORNERS[np.concatenate([_QUADS[:, [0, 1, 2]], _QUADS[:, [0, 2, 3]]])] - [0.5, 0, 0.5]


def box(size: Sequence[float], at: Sequence[float] = (0, 0, 0)) -> Array:
    """A box whose bottom face is centred on `at`."""
    return _CUBE * size + at


def lathe(profile: Sequence[tuple[float, float]], at: Sequence[float] = (0, 0, 0)) -> Array:
    """The surface swept by turning (radius, height) pairs about the vertical through `at`."""
    radii, heights = np.array(profile).T[:, :, None]
    angles = np.linspace(0, 2 * np.pi, SEGMENTS + 1)
    rings = np.stack(
        np.broadcast_arrays(radii * np.cos(angles), heights, radii * np.sin(angles)), 2
    )
    a, b, c, d = rings[:-1, :-1], rings[1:, :-1], rings[1:, 1:], rings[:-1, 1:]
    return np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3) + at


def rod(radius: float, height: float, at: Sequence[float] = (0, 0, 0)) -> Array:
    """A closed upright cylinder that stands on `at`."""
    return lathe([(0, 0), (radius, 0), (radius, height), (0, height)], at)
