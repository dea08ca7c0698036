"""Prices under which an assignment problem is nearly solved (Bertsekas's auction, 1988).

Adding a price to a column changes no optimal matching, but an exact solver then finds most rows'
columns at its first step.
"""

import numpy as np

from pcbench.kernels.jit import kernel
from pcbench.kernels.lanes import WIDTH, load, store, where
from pcbench.types import Array

# The least raise of a price in each round, as shares of the greatest cost.
RAISES = (3e-2, 6e-3, 1.2e-3, 2.5e-4, 5e-5)
MOST_BIDS_A_ROW = 200


def prices_for(costs: Array) -> Array:
    """A price `(N,)` for each column of `costs (N, N)`, which are finite and not negative."""
    size, greatest = len(costs), float(costs.max())
    padded = np.full((size, -(-size // WIDTH) * WIDTH), np.inf, np.float32)
    np.divide(costs, greatest or 1, out=padded[:, :size], casting="unsafe")
    prices = np.zeros(padded.shape[1], np.float32)
    for least in RAISES * (size > 1):
        _auction(padded.reshape(size, -1, WIDTH), prices.reshape(-1, WIDTH), least)
    return prices[:size].astype(float) * greatest


@kernel
def _auction(costs: Array, prices: Array, least: float) -> None:
    """A row without a column takes its cheapest, and raises that to the price of its next best."""
    size, waiting = len(costs), len(costs)
    owners, queue = np.full(size, -1), np.arange(size)
    found, blocks = np.empty((2, WIDTH), np.float32), np.empty((1, WIDTH), np.int32)
    for _ in range(MOST_BIDS_A_ROW * size):
        if not waiting:
            return
        row = queue[waiting - 1]
        store(found, 0, np.inf)
        store(blocks, 0, 0)
        own, best, second, place = costs[row], load(found, 0), load(found, 0), load(blocks, 0)
        for block in range(len(prices)):
            total = load(own, block) + load(prices, block)
            better = total < best
            other = where(better, best, total)
            second = where(other < second, other, second)
            best, place = where(better, total, best), where(better, block, place)
        store(found, 0, best)
        store(found, 1, second)
        store(blocks, 0, place)
        lane, lowest, runner_up = 0, found[0, 0], found[1, 0]
        for i in range(1, WIDTH):
            runner_up = min(runner_up, found[1, i], max(lowest, found[0, i]))
            lane, lowest = (i if found[0, i] < lowest else lane), min(lowest, found[0, i])
        column = blocks[0, lane] * WIDTH + lane
        prices[blocks[0, lane], lane] += runner_up - lowest + least
        queue[waiting - 1], owners[column] = owners[column], row
        waiting -= queue[waiting - 1] < 0
