"""How kernels are compiled and spread over threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, TypeVar, cast

from numba import njit

F = TypeVar("F", bound=Callable[..., Any])

# Fewer elementary steps than this (about a millisecond) do not repay starting a thread.
STEPS_PER_THREAD = 8_000_000


def kernel(function: F) -> F:
    """Compile on first use, cache on disk and release the GIL.

    No fastmath: distances round exactly as the naive formula does, so ties fall alike everywhere.
    """
    return cast(F, njit(cache=True, nogil=True, error_model="numpy")(function))


def spread(work: Callable[[int, int], None], rows: int, steps_per_row: int, threads: int) -> None:
    """Call `work(start, stop)` over `range(rows)`, on as many threads as the job repays."""
    count = min(threads, rows, rows * steps_per_row // STEPS_PER_THREAD)
    if count <= 1:
        work(0, rows)
        return
    own, *others = pairwise(rows * i // count for i in range(count + 1))
    with ThreadPoolExecutor(count - 1) as pool:
        jobs = [pool.submit(work, *span) for span in others]
        work(*own)
        for job in jobs:
            job.result()
