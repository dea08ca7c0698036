"""Running calls at once: on torch's OpenMP threads where it can, else on a pool of our own.

Those threads spin for milliseconds after each torch operation, so that a pool beside them finds
no free core.
"""

import ctypes
import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import Any

MOST_THREADS = 1024
_Body = ctypes.CFUNCTYPE(None, ctypes.c_void_p)
# A forked process inherits no threads, and OpenMP would wait for them for ever.
_FIRST_PROCESS = os.getpid()


def together[T](calls: Sequence[Callable[[], T]], threads: int) -> list[T]:
    """The calls' results, in order. `threads` is the caller's whole allowance."""
    if len(calls) == 1:
        return [calls[0]()]
    # A smaller team would make OpenMP end its other threads, and start them again later.
    if len(calls) == team(threads)[1]:
        return _on_team(calls)
    jobs = [_pool(os.getpid()).submit(call) for call in calls[1:]]
    try:
        own = calls[0]()
    finally:
        wait(jobs)
    return [own, *(job.result() for job in jobs)]


def team(threads: int) -> tuple[int, int]:
    """For `kernels.team`. Without OpenMP it is one thread."""
    usable = os.getpid() == _FIRST_PROCESS and "torch" in sys.modules and _openmp()
    return (_entry(), threads) if usable else (0, 1)


@cache
def _entry() -> int:
    return ctypes.cast(_openmp().GOMP_parallel, ctypes.c_void_p).value or 0


def _on_team[T](calls: Sequence[Callable[[], T]]) -> list[T]:
    left, results = enumerate(calls), {}
    errors: list[BaseException] = []

    def body(_: object) -> None:
        try:
            for number, call in left:  # the team may be smaller than was asked for
                results[number] = call()
        except BaseException as error:  # ctypes would only print it
            errors.append(error)

    _openmp().GOMP_parallel(_Body(body), None, len(calls), 0)
    if errors or len(results) < len(calls):  # only Ctrl-C can land outside the `try`
        raise errors[0] if errors else KeyboardInterrupt
    return [results[number] for number in range(len(calls))]


@cache
def _openmp() -> Any:
    """GNU's runtime, if torch has loaded it, as it does on Linux."""
    try:
        return ctypes.CDLL("libgomp.so.1", os.RTLD_NOLOAD) if sys.platform == "linux" else None
    except OSError:
        return None


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """It starts threads as they are needed. A forked process gets its own."""
    return ThreadPoolExecutor(MOST_THREADS)
