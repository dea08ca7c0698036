"""Ctrl-C and its kin within a stage: it ends at once, unless it has something to save first."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

# The status of a stage that was told to stop. That is no failure, and leaves no record.
STOPPED = 130
# Slurm warns with the last, before a job's time runs out.
SIGNALS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGUSR2") if hasattr(signal, n)]


def stop(*_: object) -> NoReturn:
    """End this process as one that was told to."""
    os._exit(STOPPED)


def stop_on_signals() -> None:
    for number in SIGNALS:
        signal.signal(number, stop)


@contextmanager
def deferred() -> Iterator[Callable[[], bool]]:
    """Within a stage, only note a signal. Yields a call that says whether one came."""
    came: list[int] = []
    numbers = [number for number in SIGNALS if signal.getsignal(number) is stop]
    for number in numbers:
        signal.signal(number, lambda number, _: came.append(number))
    try:
        yield lambda: bool(came)
    finally:
        for number in numbers:
            signal.signal(number, stop)
        if came:
            stop()
