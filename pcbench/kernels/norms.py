"""Batch norm with its leaky ReLU on channel-last float32, in as few passes as can be.

The numbers are read as one run of vectors, so their count is a multiple of `WIDTH`. Each channel's
constants are repeated to a *period* of whole vectors, which suits any count of channels.
"""

from typing import Any

import numpy as np

from pcbench.kernels.jit import kernel
from pcbench.kernels.lanes import WIDTH, multiply_add, put, take, where, zeros
from pcbench.kernels.team import Team, in_parts, parts_for
from pcbench.types import Array

# A period has at least so many numbers, so that no sum waits for the one before.
SHORTEST = 8 * WIDTH
# Sums move from float32 to float64 after so many periods.
PERIODS_A_SUM = 64
NOTHING = np.empty((0, 0), np.float32)


@kernel
def moments(y: Array, team: Team) -> Array:
    """Each channel's mean and variance over `y (R, C)`, as `(2, C)`."""
    rows, channels = y.shape
    out, step = np.zeros((2, channels), np.float32), rows // 32 | 1
    for row in range(0, rows, step):  # sums about this guess at the mean do not cancel
        for c in range(channels):
            out[0, c] += y[row, c] / np.float32(-(-rows // step))
    table, periods, parts = _laid_out(out, y, team)
    totals = np.zeros((parts, 2 * table.shape[1]))
    _moments(team, parts, periods, (y, table, totals))
    sums = _by_channel(totals, channels)
    for c in range(channels):
        offset = sums[0, c] / rows
        variance = sums[1, c] / rows - offset * offset
        out[0, c], out[1, c] = out[0, c] + offset, 0 if variance < 0 else variance
    return out


@kernel
def table_of(mean: Array, variance: Array, weight: Array, bias: Array, eps: float) -> Array:
    """`(4, C)`: the norm's scale and shift, the mean, and 1 / the deviation."""
    table = np.empty((4, len(mean)), np.float32)
    for c in range(len(mean)):
        inverse = 1 / np.sqrt(variance[c] + eps)
        table[0, c], table[2, c], table[3, c] = weight[c] * inverse, mean[c], inverse
        table[1, c] = bias[c] - np.float64(mean[c]) * table[0, c]
    return table


@kernel
def track(means: Array, variances: Array, batch: Array, count: int, share: float) -> None:
    """Move running statistics towards the `moments` of a batch of `count` rows."""
    for c in range(len(means)):
        means[c] += share * (batch[0, c] - means[c])
        variances[c] += share * (batch[1, c] * count / (count - 1) - variances[c])


@kernel
def activate(y: Array, table: Array, slope: float, residual: Array, out: Array, team: Team) -> None:
    """`out = leaky_relu(y * scale + shift + residual)`. `out` may be `y`; see `NOTHING`."""
    repeated, periods, parts = _laid_out(table, y, team)
    _activate(team, parts, periods, (y, residual, slope, out, repeated))


@kernel
def gradients(given: Array, y: Array, table: Array, slope: float, out: Array, team: Team) -> Array:
    """Write the gradient of `y` to `out`, and return those of the norm's weight and bias."""
    (rows, channels), (repeated, periods, parts) = y.shape, _laid_out(table, y, team)
    totals = np.zeros((parts, 2 * repeated.shape[1]))
    _gradient_sums(team, parts, periods, (given, y, slope, repeated, totals))
    sums, terms = _by_channel(totals, channels), np.empty((2, channels), np.float32)
    of_norm = np.empty((2, channels), np.float32)
    for c in range(channels):
        of_norm[0, c], of_norm[1, c] = sums[1, c] * table[3, c], sums[0, c]
        terms[0, c] = -table[0, c] * table[3, c] * of_norm[0, c] / rows
        terms[1, c] = -table[0, c] * of_norm[1, c] / rows
    _gradient(team, parts, periods, (given, y, slope, out, repeated, _laid_out(terms, y, team)[0]))
    return of_norm


@kernel
def _laid_out(table: Array, y: Array, team: Team) -> tuple[Array, int, int]:
    """The table repeated to a period, and the counts of the periods in `y` and of parts."""
    channels = period = y.shape[1]
    while period % WIDTH or period < SHORTEST:
        period += channels
    repeated = np.empty((len(table), period), np.float32)
    for row in range(len(table)):
        for start in range(0, period, channels):
            for c in range(channels):
                repeated[row, start + c] = table[row, c]
    periods = -(-y.size // period)
    return repeated, periods, parts_for(team, periods, period)


@kernel
def _by_channel(totals: Array, channels: int) -> Array:
    sums, period = np.zeros((2, channels)), totals.shape[1] // 2
    for own in totals:
        for start in range(0, 2 * period, channels):
            for c in range(channels):
                sums[start // period, c] += own[start + c]
    return sums


@in_parts
@kernel
def _moments(y: Array, table: Array, totals: Array, part: int, start: int, stop: int) -> None:
    period, zero = table.shape[1], zeros(WIDTH)
    sums = np.zeros(2 * period, np.float32)
    for number in range(start, stop):
        for c in range(0, min(period, y.size - number * period), WIDTH):
            own = take(y, number * period + c, zero) - take(table, c, zero)
            _add(sums, c, period, own, own)
        if number % PERIODS_A_SUM == 0 or number == stop - 1:
            _move(sums, totals, part)


@in_parts
@kernel
def _activate(
    y: Array, residual: Array, slope: float, out: Array, table: Array, _: int, start: int, stop: int
) -> None:
    period, zero = table.shape[1], zeros(WIDTH)
    for base in range(start * period, stop * period, period):
        for c in range(0, min(period, y.size - base), WIDTH):
            z = _affine(take(y, base + c, zero), table, c)
            if len(residual):
                z = z + take(residual, base + c, zero)
            put(out, base + c, where(z < zero, multiply_add(z, slope, zero), z))


@in_parts
@kernel
def _gradient_sums(
    given: Array,
    y: Array,
    slope: float,
    table: Array,
    totals: Array,
    part: int,
    start: int,
    stop: int,
) -> None:
    period = table.shape[1]
    sums = np.zeros(2 * period, np.float32)
    for number in range(start, stop):
        for c in range(0, min(period, y.size - number * period), WIDTH):
            passed, centred = _passed(given, y, slope, table, number * period + c, c)
            _add(sums, c, period, passed, centred)
        if number % PERIODS_A_SUM == 0 or number == stop - 1:
            _move(sums, totals, part)


@in_parts
@kernel
def _gradient(
    given: Array,
    y: Array,
    slope: float,
    out: Array,
    table: Array,
    terms: Array,
    _: int,
    start: int,
    stop: int,
) -> None:
    period, zero = table.shape[1], zeros(WIDTH)
    for base in range(start * period, stop * period, period):
        for c in range(0, min(period, y.size - base), WIDTH):
            passed, centred = _passed(given, y, slope, table, base + c, c)
            of_batch = _affine(centred, terms, c)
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
def _move(sums: Array, totals: Array, part: int) -> None:
    for c in range(len(sums)):
        totals[part, c] += sums[c]
        sums[c] = 0
