"""Batch norm with its leaky ReLU on channel-last float32, in as few passes as can be.

The numbers are read as one run of vectors, so their count is a multiple of `WIDTH`. Each channel's
constants are repeated to a *period* of whole vectors, which suits any count of channels.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np

from pcbench.kernels.jit import gathered, kernel
from pcbench.kernels.lanes import WIDTH, multiply_add, put, take, where, zeros
from pcbench.types import Array

T = TypeVar("T")

# A period has at least so many numbers, so that no sum waits for the one before.
SHORTEST = 8 * WIDTH
# Sums move from float32 to float64 after so many periods.
PERIODS_A_SUM = 64
NOTHING = np.empty(0, np.float32)


def moments(y: Array, threads: int) -> tuple[Array, Array]:
    """Each channel's mean and variance over `y (R, C)`, in float64."""
    guess = y[:: len(y) // 32 | 1].mean(0)  # sums about it do not cancel
    first, second = _summed(partial(_moments, y.reshape(-1)), y, guess[None], threads) / len(y)
    return guess + first, np.maximum(second - first**2, 0)


def activate(
    y: Array, affine: Array, slope: float, residual: Array | None, out: Array, threads: int
) -> None:
    """`out = leaky_relu(y * affine[0] + affine[1] + residual)`. `out` may be `y`."""
    added = NOTHING if residual is None else residual.reshape(-1)
    work = partial(_activate, y.reshape(-1), added, float(slope), out.reshape(-1))
    _over(work, y, affine, threads)


def gradients(
    given: Array, y: Array, table: Array, slope: float, out: Array, threads: int
) -> tuple[Array, Array]:
    """Write the gradient of `y` to `out`, and return those of the norm's weight and bias.

    `table` holds the scale and shift that were applied, the batch's mean, and 1 / its deviation.
    """
    arrays = given.reshape(-1), y.reshape(-1), float(slope)
    of_bias, about_mean = _summed(partial(_gradient_sums, *arrays), y, table, threads)
    scale, inverse = table[0], table[3]
    terms = -scale / len(y) * np.stack([about_mean * inverse**2, of_bias])
    _over(partial(_gradient, *arrays, out.reshape(-1)), y, np.vstack([table[:3], terms]), threads)
    return (about_mean * inverse).astype(np.float32), of_bias.astype(np.float32)


def _over(work: Callable[[Array, int, int], T], y: Array, table: Array, threads: int) -> list[T]:
    """Call `work(table, start, stop)` on runs of whole periods of the numbers."""
    period = math.lcm(y.shape[1], SHORTEST if y.shape[1] < SHORTEST else WIDTH)
    repeated = np.empty((len(table), period // y.shape[1], y.shape[1]), np.float32)
    repeated[:] = table[:, None]

    def run(start: int, stop: int) -> T:
        return work(repeated.reshape(-1, period), start * period, min(stop * period, y.size))

    return gathered(run, -(-y.size // period), 6 * period, threads)


def _summed(work: Callable[..., Array], y: Array, table: Array, threads: int) -> Array:
    return sum(_over(work, y, table, threads)).reshape(2, -1, y.shape[1]).sum(1)  # type: ignore[union-attr]


@kernel
def _moments(y: Array, table: Array, start: int, stop: int) -> Array:
    period, zero = table.shape[1], zeros(WIDTH)
    totals, sums = np.zeros(2 * period), np.zeros(2 * period, np.float32)
    for count, base in enumerate(range(start, stop, period)):
        for c in range(0, min(period, stop - base), WIDTH):
            own = take(y, base + c, zero) - take(table, c, zero)
            _add(sums, c, period, own, own)
        if count % PERIODS_A_SUM == 0 or base + period >= stop:
            _move(sums, totals)
    return totals


@kernel
def _activate(
    y: Array, residual: Array, slope: float, out: Array, table: Array, start: int, stop: int
) -> None:
    period, zero = table.shape[1], zeros(WIDTH)
    for base in range(start, stop, period):
        for c in range(0, min(period, stop - base), WIDTH):
            z = _affine(take(y, base + c, zero), table, c)
            if len(residual):
                z = z + take(residual, base + c, zero)
            put(out, base + c, where(z < zero, multiply_add(z, slope, zero), z))


@kernel
def _gradient_sums(
    given: Array, y: Array, slope: float, table: Array, start: int, stop: int
) -> Array:
    period = table.shape[1]
    totals, sums = np.zeros(2 * period), np.zeros(2 * period, np.float32)
    for count, base in enumerate(range(start, stop, period)):
        for c in range(0, min(period, stop - base), WIDTH):
            passed, centred = _passed(given, y, slope, table, base + c, c)
            _add(sums, c, period, passed, centred)
        if count % PERIODS_A_SUM == 0 or base + period >= stop:
            _move(sums, totals)
    return totals


@kernel
def _gradient(
    given: Array, y: Array, slope: float, out: Array, table: Array, start: int, stop: int
) -> None:
    period, zero = table.shape[1], zeros(WIDTH)
    for base in range(start, stop, period):
        for c in range(0, min(period, stop - base), WIDTH):
            passed, centred = _passed(given, y, slope, table, base + c, c)
            of_batch = _affine(centred, table, 3 * period + c)
            put(out, base + c, multiply_add(passed, take(table, c, zero), of_batch))


@kernel
def _affine(y: Any, table: Array, c: int) -> Any:
    return multiply_add(y, take(table, c, y), take(table, table.shape[1] + c, y))


@kernel
def _passed(given: Array, y: Array, slope: float, table: Array, at: int, c: int) -> Any:
    """The gradient that passes the activation, and `y` about its mean."""
    zero = zeros(WIDTH)
    own, gradient = take(y, at, zero), take(given, at, zero)
    passed = where(_affine(own, table, c) > zero, gradient, gradient * slope)
    return passed, own - take(table, 2 * table.shape[1] + c, zero)


@kernel
def _add(sums: Array, c: int, period: int, a: Any, b: Any) -> None:
    """Add `a` to the first sums, and `a * b` to the second."""
    put(sums, c, take(sums, c, a) + a)
    put(sums, period + c, multiply_add(a, b, take(sums, period + c, a)))


@kernel
def _move(sums: Array, totals: Array) -> None:
    for c in range(len(sums)):
        totals[c] += sums[c]
        sums[c] = 0
