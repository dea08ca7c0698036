"""How kernels are compiled and spread over threads."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any, cast

from numba import njit

from pcbench.kernels.threads import together

# Fewer elementary steps than this (about 0.2 ms) do not repay waking a thread.
STEPS_PER_THREAD = 1_600_000


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile on first use, cache on disk and release the GIL.

    No fastmath: distances round exactly as the naive formula does, so ties fall alike everywhere.
    """
    try:
        return cast(F, njit(cache=True, nogil=True, error_model="numpy")(function))
    except RuntimeError:  # neither the install nor the user's cache folder can be written
        return cast(F, njit(nogil=True, error_model="numpy")(function))


def spans(rows: int, steps_per_row: int, threads: int) -> list[tuple[int, int]]:
    """`range(rows)` in even parts, one for each thread that the job repays."""
    count = max(1, min(threads, rows, rows * steps_per_row // STEPS_PER_THREAD))
    return list(pairwise(rows * i // count for i in range(count + 1)))


def spread(work: Callable[[int, int], None], rows: int, steps_per_row: int, threads: int) -> None:
    """Call `work(start, stop)` over `range(rows)`, on as many threads as the job repays."""
    together([partial(work, *span) for span in spans(rows, steps_per_row, threads)], threads)


def each(work: Callable[[int], None], count: int, steps_each: int, threads: int) -> None:
    """The same for work that takes one index at a time."""

    def span(start: int, stop: int) -> None:
        for index in range(start, stop):
            work(index)

    spread(span, count, steps_each, threads)
