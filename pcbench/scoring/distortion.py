"""MPEG's point-to-point (D1) and point-to-plane (D2) errors, as `pc_error` 0.14.2 gives them."""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np

from pcbench.types import Array

if TYPE_CHECKING:
    from pcbench.kernels.tree import Tree

LEAF_SIZE = 12
KINDS = ("mse", "mse_ab", "mse_ba", "hausdorff_squared")


def distortion(original: Array, decoded: Array, normals: Array | None = None) -> dict[str, float]:
    """Squared errors between finite, non-empty clouds. D2 needs the original's `normals`.

    Each of `d1` and `d2` has `_mse_ab` (from the original), `_mse_ba`, the larger as `_mse`, and
    the worst point's as `_hausdorff_squared`.
    """
    from pcbench.kernels import ties

    with ThreadPoolExecutor(2) as pool:
        (a, rows), (b, _) = pool.map(_indexed, (original, decoded))
        there, back = pool.map(ties.tied_nearest, (a, b), (b, a))
    errors = {"d1": (there.squared, back.squared)}
    if normals is not None:
        given = normals.astype(np.float32)[rows].astype(float)
        carried = ties.carried_normals(given, there, back)
        errors["d2"] = (
            ties.plane_errors(a.points, b.points, carried, there),
            ties.plane_errors(b.points, a.points, given, back),
        )
    values: dict[str, float] = {}
    for name, (ab, ba) in errors.items():
        own = max(ab.mean(), ba.mean()), ab.mean(), ba.mean(), max(ab.max(), ba.max())
        values |= {f"{name}_{kind}": float(v) for kind, v in zip(KINDS, own, strict=True)}
    return values


def psnr(squared_error: float, peak: float) -> float:
    """MPEG's PSNR, which is infinite where there is no error."""
    energy = 3 * float(np.float32(peak)) ** 2
    return 10 * math.log10(energy / squared_error) if squared_error else math.inf


def _indexed(xyz: Array) -> tuple["Tree", Array]:
    """A tree over the distinct points, and their rows in its order."""
    from pcbench.kernels import ties
    from pcbench.kernels.tree import build_tree

    xyz = np.ascontiguousarray(xyz, np.float32)
    rows = ties.first_occurrences(xyz)
    tree = build_tree(xyz if len(rows) == len(xyz) else xyz[rows], LEAF_SIZE)
    return tree, rows[tree.rows]
