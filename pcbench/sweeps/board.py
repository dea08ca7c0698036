"""A sweep's progress on standard error: a live table on a terminal, else a line a run."""

import re
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from pcbench.report.markup import one_line
from pcbench.runner.execute import outcome_of
from pcbench.runner.job import Job
from pcbench.runner.process import relayed
from pcbench.sweeps.orders import Order, Outcome
from pcbench.terminal import duration, say

RECENT = 12


@contextmanager
def board(orders: Sequence[Order], skipped: int) -> Iterator[Callable[[Outcome], None]]:
    """Yield a call that takes each outcome."""
    counts, rows, start = Counter[str](), list[tuple[str, str]](), time.monotonic()

    def tally() -> str:
        ended = f"{counts['done']:,} done, {counts['failed']:,} failed"
        left = f"{len(orders) - counts.total():,} to go, {skipped:,} finished before"
        return f"{ended}, {left}; {duration(time.monotonic() - start)} so far"

    def add(outcome: Outcome) -> None:
        counts["failed" if outcome.failure else "done"] += 1
        result = (
            f"failed: {outcome.failure}" if outcome.failure else outcome_of(outcome.records[-1])
        )
        rows.append((outcome.order.name, result))
        if not live:
            say(f"[{counts.total()}/{len(orders)}] {outcome.order.name}: {result}")

    if not (live := sys.stderr.isatty()):
        say(tally())
        yield add
        return
    from rich.console import Console, Group
    from rich.live import Live
    from rich.text import Text

    from pcbench.report.console import plain_table

    under_way: dict[str, str] = {}

    def listen(job: Job, line: str | None) -> None:
        name = f"{job.record.dataset}/{job.record.method}, seed {job.record.seed}"
        if line is None:
            under_way.pop(name, None)
        elif not line:
            under_way.setdefault(name, "running")
        elif re.fullmatch(r"  \w+: \d+%, .* left", line):
            under_way[name] = line.strip()
        else:
            say(line)

    def drawn() -> Group:
        table = plain_table("Run", "Result")
        for row in [*rows[-RECENT:], *list(under_way.items())]:
            table.add_row(
                *(Text(one_line(cell), overflow="ellipsis", no_wrap=True) for cell in row)
            )
        return Group(table, Text(tally()))

    with (
        relayed(listen),
        Live(get_renderable=drawn, console=Console(stderr=True), refresh_per_second=1),
    ):
        yield add
