"""The gradients of gathering and of pooling, which add rows to scattered places."""

import numpy as np

from pcbench.kernels.jit import kernel
from pcbench.kernels.lanes import WIDTH, multiply_add, put, take, zeros
from pcbench.kernels.products import added_up
from pcbench.kernels.team import Team, in_parts, parts_for
from pcbench.types import Array


@kernel
def add_rows(given: Array, rows: Array, out: Array, team: Team) -> None:
    """`out[b, rows[b, i]] += given[b, i]`, in float32 and in order. `rows` must be in range."""
    _add_rows(team, parts_for(team, len(given), 4 * given[0].size), len(given), (given, rows, out))


@in_parts
@kernel
def _add_rows(given: Array, rows: Array, out: Array, part: int, start: int, stop: int) -> None:
    channels, zero = given.shape[2], zeros(WIDTH)
    whole = channels - channels % WIDTH
    for cloud in range(start, stop):
        own, sums = given[cloud], out[cloud]
        for i, row in enumerate(rows[cloud]):
            for c in range(0, whole, WIDTH):
                at = row * channels + c
                put(sums, at, take(sums, at, zero) + take(own, i * channels + c, zero))
            for c in range(whole, channels):
                sums[row, c] += own[i, c]


@kernel
def through_winners(
    given: Array, winners: Array, x: Array, weight: Array, of_x: Array, team: Team
) -> Array:
    """The gradients of `max(x @ weight.T)` over each group's members.

    `given` and `winners` are `(G, D)`, and `x` `(G, K, C)` with C a multiple of `WIDTH`. The
    gradient of `x` is added to `of_x`, and that of `weight (D, C)` is returned.
    """
    parts = parts_for(team, len(x), 2 * weight.size)
    totals = np.zeros((parts, *weight.shape), np.float32)
    _through_winners(team, parts, len(x), ((given, winners, x, weight), of_x, totals))
    return added_up(totals)


@in_parts
@kernel
def _through_winners(
    inputs: tuple[Array, ...], of_x: Array, totals: Array, part: int, start: int, stop: int
) -> None:
    (given, winners, x, weight), of_weight = inputs, totals[part]
    (_, members, channels), zero = x.shape, zeros(WIDTH)
    for group in range(start, stop):
        for d in range(len(weight)):
            share, row = given[group, d], (group * members + winners[group, d]) * channels
            for c in range(0, channels, WIDTH):
                own, at = row + c, d * channels + c
                put(of_x, own, multiply_add(take(weight, at, zero), share, take(of_x, own, zero)))
                put(
                    of_weight,
                    at,
                    multiply_add(take(x, own, zero), share, take(of_weight, at, zero)),
                )
