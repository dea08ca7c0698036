"""How kernels are compiled and spread over threads."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from itertools import pairwise
from typing import Any, TypeVar, cast

from numba import njit

F = TypeVar("F", bound=Callable[..., Any])

# Fewer elementary steps than this (about 0.2 ms) do not repay waking a thread.
STEPS_PER_THREAD = 1_600_000
MOST_THREADS = 1024


def kernel(function: F) -> F:
    """Compile on first use, cache on disk and release the GIL.

    No fastmath: distances round exactly as the naive formula does, so ties fall alike everywhere.
    """
    try:
        return cast(F, njit(cache=True, nogil=True, error_model="numpy")(function))
    except RuntimeError:  # neither the install nor the user's cache folder can be written
        return cast(F, njit(nogil=True, error_model="numpy")(function))


def spread(work: Callable[[int, int], None], rows: int, steps_per_row: int, threads: int) -> None:
    """Call `work(start, stop)` over `range(rows)`, on as many threads as the job repays."""
    count = min(threads, rows, rows * steps_per_row // STEPS_PER_THREAD)
    if count <= 1:
        work(0, rows)
        return
    own, *others = pairwise(rows * i // count for i in range(count + 1))
    jobs = [_pool(os.getpid()).submit(work, *span) for span in others]
    try:
        work(*own)
    finally:
        wait(jobs)
    for job in jobs:
        job.result()


def each(work: Callable[[int], None], count: int, steps_each: int, threads: int) -> None:
    """The same for work that takes one index at a time."""

    def span(start: int, stop: int) -> None:
        for index in range(start, stop):
            work(index)

    spread(span, count, steps_each, threads)


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """It starts threads as they are needed. A forked process inherits none, and gets its own."""
    return ThreadPoolExecutor(MOST_THREADS)
