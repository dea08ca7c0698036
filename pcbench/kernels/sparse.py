"""Sparse convolution on the CPU: pairing sorted site keys, and the gathered products."""

from functools import partial

import numpy as np

from pcbench.kernels.jit import kernel, spread
from pcbench.kernels.lanes import WIDTH
from pcbench.kernels.products import product
from pcbench.types import Array

AXIS_BITS = 16
# The rows of so many pairs stay in the cache while each panel of a weight passes over them.
PAIRS_AT_ONCE = 384


@kernel
def shifted_pairs(keys: Array, shifts: Array) -> tuple[Array, Array, Array]:
    """For each shift in turn, the input and output rows whose keys differ by it; and counts.

    The shifts rise, and are symmetric about 0, so the later half mirrors the earlier.
    """
    size, half = len(keys), len(shifts) // 2
    # Untouched pages of these take no memory.
    inputs, outputs = (
        np.empty(len(shifts) * size + 1, np.int64),
        np.empty(len(shifts) * size + 1, np.int64),
    )
    starts, total = np.zeros(len(shifts) + 1, np.int64), np.uint64(0)
    for step in range(len(shifts)):
        if step <= half:
            i = o = np.uint64(0)
            while i < size and o < size:  # a merge, without a branch
                wanted, own = keys[o] + shifts[step], keys[i]
                inputs[total], outputs[total] = i, o
                total += np.uint64(own == wanted)
                i, o = i + np.uint64(own <= wanted), o + np.uint64(own >= wanted)
        else:
            for pair in range(starts[len(shifts) - 1 - step], starts[len(shifts) - step]):
                inputs[total], outputs[total] = outputs[pair], inputs[pair]
                total += np.uint64(1)
        starts[step + 1] = total
    return inputs[: starts[-1]].copy(), outputs[: starts[-1]].copy(), starts[1:] - starts[:-1]


@kernel
def strided_targets(keys: Array, reached: Array, offsets: Array) -> tuple[Array, Array, Array]:
    """For each offset in turn, the rows that reach a coarse site and that site's key; and counts.

    `reached[axis, offset, coordinate]` is the coarse coordinate, or -1.
    """
    room, mask = len(offsets) * len(keys) + 1, 2**AXIS_BITS - 1
    inputs, targets = np.empty(room, np.int64), np.empty(room, np.int64)
    counts, total = np.empty(len(offsets), np.int64), np.uint64(0)
    for step in range(len(offsets)):
        xs, ys, zs = (
            reached[0, offsets[step, 0]],
            reached[1, offsets[step, 1]],
            reached[2, offsets[step, 2]],
        )
        before = total
        for row, key in enumerate(keys):
            x, y = (
                xs[np.uint64(key >> 2 * AXIS_BITS & mask)],
                ys[np.uint64(key >> AXIS_BITS & mask)],
            )
            z, cloud = zs[np.uint64(key & mask)], key >> 3 * AXIS_BITS
            inputs[total] = row
            targets[total] = ((cloud << AXIS_BITS | x) << AXIS_BITS | y) << AXIS_BITS | z
            total += np.uint64((x | y | z) >= 0)
        counts[step] = total - before
    return inputs[: np.int64(total)].copy(), targets[: np.int64(total)].copy(), counts


def convolve(
    features: Array,
    weight: Array,
    rules: tuple[Array, Array, list[int]],
    result: Array,
    threads: int,
) -> None:
    """Add `features[input] @ weight[offset]` to `result[output]` for every pair, in float32.

    `weight` is `(offsets, C, D)`, with D a multiple of `WIDTH`. Each offset's outputs rise.
    Threads own ranges of outputs, so the sums do not depend on their number.
    """
    inputs, outputs, counts = rules
    pairs = inputs, outputs, np.concatenate([[0], np.cumsum(counts)])
    steps = 1 + len(inputs) * weight[0].size // WIDTH // max(len(result), 1)
    spread(partial(_convolve, features, weight, pairs, result), len(result), steps, threads)


@kernel
def _convolve(
    features: Array, weight: Array, pairs: tuple[Array, ...], result: Array, first: int, stop: int
) -> None:
    (inputs, outputs, starts), (channels, width) = pairs, weight.shape[1:]
    for step in range(len(weight)):
        own = outputs[starts[step] : starts[step + 1]]
        begin = starts[step] + np.searchsorted(own, first)
        end = starts[step] + np.searchsorted(own, stop)
        for pair in range(begin, end, PAIRS_AT_ONCE):
            part = slice(pair, min(end, pair + PAIRS_AT_ONCE))
            product(
                (features.reshape(-1), inputs[part] * channels, 1),
                (weight[step].reshape(-1), width, channels, width),
                (result.reshape(-1), outputs[part] * width),
                True,
            )
