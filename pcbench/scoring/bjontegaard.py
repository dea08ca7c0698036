"""Bjøntegaard's mean differences between two curves of `(bpp, PSNR)` rows."""

from functools import lru_cache
from typing import Any, Literal

import numpy as np

from pcbench.types import Array

Interpolation = Literal["pchip", "cubic"]
FEWEST_POINTS = 4
LEAST_OVERLAP = 1 / 3  # of the narrower curve's range
NO_RESULT = f"{FEWEST_POINTS} lossy points that rise, and a third of their range in common"


def bd_rate(anchor: Array, test: Array, interpolation: Interpolation = "pchip") -> float | None:
    """How many percent more bits `test` takes at the same quality, if the curves can tell."""
    curves = [(psnr, np.log(bpp)) for bpp, psnr in map(_sorted, (anchor, test))]
    gap = _mean_gap(curves, interpolation)
    return None if gap is None else 100 * float(np.expm1(gap))


def bd_psnr(anchor: Array, test: Array, interpolation: Interpolation = "pchip") -> float | None:
    """How many dB better `test` is at the same rate, if the curves can tell."""
    curves = [(np.log(bpp), psnr) for bpp, psnr in map(_sorted, (anchor, test))]
    return _mean_gap(curves, interpolation)


DELTAS = {"bd_rate": bd_rate, "bd_psnr": bd_psnr}


def _sorted(curve: Array) -> Array:
    """The lossy points, by rate, as two rows."""
    lossy = np.reshape(curve, (-1, 2))
    lossy = lossy[np.isfinite(lossy[:, 1])]
    return lossy[lossy[:, 0].argsort()].T


def _mean_gap(curves: list[tuple[Array, Array]], interpolation: Interpolation) -> float | None:
    if any(len(x) < FEWEST_POINTS or (np.diff([x, y]) <= 0).any() for x, y in curves):
        return None
    low, high = max(x[0] for x, _ in curves), min(x[-1] for x, _ in curves)
    if high - low < LEAST_OVERLAP * min(np.ptp(x) for x, _ in curves):
        return None
    integrals = [_integral(tuple(x), tuple(y), interpolation) for x, y in curves]
    anchor, test = (integral(high) - integral(low) for integral in integrals)
    return float((test - anchor) / (high - low))


@lru_cache(maxsize=16)  # an anchor meets every codec
def _integral(x: tuple[float, ...], y: tuple[float, ...], interpolation: Interpolation) -> Any:
    if interpolation == "cubic":
        return np.polynomial.Polynomial.fit(x, y, 3).integ()
    from scipy.interpolate import PchipInterpolator

    return PchipInterpolator(x, y).antiderivative()
