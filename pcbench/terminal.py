"""Messages and progress, on standard error. Colour and live bars appear only on a terminal."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

LOG_EVERY_S = 20.0
# A stage's process sets these: what to call at each step, and whether another speaks for it.
on_progress: Callable[[], object] = lambda: None  # noqa: E731
quiet = False


def say(message: str) -> None:
    """Print one line of progress."""
    if not quiet:
        print(message, file=sys.stderr, flush=True)


def duration(seconds: float) -> str:
    """A rough duration, in the unit that suits it."""
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.1f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield `advance(steps)`, which moves a bar on a terminal and logs a rare line elsewhere."""
    with _shown(label, total) as show:

        def advance(steps: int) -> None:
            on_progress()
            show(steps)

        yield advance


@contextmanager
def _shown(label: str, total: int) -> Iterator[Callable[[int], None]]:
    if quiet or not sys.stderr.isatty():
        yield _logger(label, total)
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    columns = (
        TextColumn("  {task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.percentage:3.0f}%"),
        TimeRemainingColumn(),
        TextColumn("left"),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=total)
        yield lambda steps: bar.advance(task, steps)


def tracked[T](items: Sequence[T], label: str) -> Iterator[T]:
    """Iterate over `items` under a progress bar."""
    with progress(label, len(items)) as advance:
        for item in items:
            yield item
            advance(1)


def _logger(label: str, total: int) -> Callable[[int], None]:
    start = logged = time.monotonic()
    done = 0

    def advance(steps: int) -> None:
        nonlocal done, logged
        done += steps
        if (now := time.monotonic()) - logged >= LOG_EVERY_S and 0 < done < total:
            logged = now
            left = duration((now - start) * (total - done) / done)
            say(f"  {label}: {done / total:.0%}, {left} left")

    return advance
