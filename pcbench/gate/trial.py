"""Checking one run: record both versions, time them, and take more of either while undecided."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pcbench.catalog.suites import Entry
from pcbench.gate import findings
from pcbench.gate.findings import Finding, trains, verdict_of
from pcbench.gate.limits import GATED_COSTS, Rules
from pcbench.gate.processes import Process, SideFailed, usable_cores
from pcbench.gate.timing import LATENCY, Timing, time_in_turns
from pcbench.records import store
from pcbench.records.record import Record
from pcbench.terminal import say

MORE_SEEDS, MOST_SEEDS = 3, 9
FEWEST_PROCESSES, MOST_PROCESSES = 3, 12
# Later processes are timed for longer, up to the second figure.
FIRST_S, LAST_S = 1.0, 3.0


@dataclass
class Trial:
    """`sides` holds the working tree's process, and the commit's if that can be compared."""

    number: int
    entry: Entry
    rules: Rules
    device: str
    sides: list[Process]
    label: str  # what the working tree is compared with
    old: list[Record] = field(default_factory=list)
    new: list[Record] = field(default_factory=list)

    @property
    def _threads(self) -> int:
        assert self.entry.threads
        return self.entry.threads

    def accuracy(self) -> list[Finding]:
        """Judge all but latency."""
        self._record(1)
        varies = any(trains(own[0]) for own in (self.new, self.old) if own)
        if varies:
            self._record(self.entry.seeds)
        while True:
            found = findings.of_records(self.new, self.old, self.rules, self.label)
            more = varies and len(self.sides) > 1 and len(self.new) < MOST_SEEDS
            if not (more and verdict_of(found) == "undecided"):
                return found
            self._record(min(len(self.new) + MORE_SEEDS, MOST_SEEDS))

    def latency(self) -> list[Finding]:
        """Judge it against the commit, and against its budgets."""
        compared = self.rules.tolerances((), GATED_COSTS) if len(self.sides) > 1 else {}
        keys = [*compared, *(budget.key for budget in self.rules.budgets)]
        if not any(key.startswith(LATENCY) for key in keys):
            return []
        say("  timing")
        trees, found = [side.tree for side in self.sides], list[Finding]()
        timings: list[list[Timing]] = []
        while len(timings) < FEWEST_PROCESSES or (
            len(timings) < MOST_PROCESSES and verdict_of(found) == "undecided"
        ):
            done = len(timings)
            seconds = FIRST_S if done < FEWEST_PROCESSES else min(FIRST_S * done / 2, LAST_S)
            timings.append(time_in_turns(trees, self.number, self._threads, done, seconds))
            if len(timings) >= FEWEST_PROCESSES:
                new, *old = zip(*timings, strict=True)
                found = findings.of_timings(new, old[0] if old else (), self.rules, self.label)
        return found

    def _record(self, seeds: int) -> None:
        """Bring each version up to this many seeds; both at once where the cores allow."""
        at_once = self.device == "cpu" and 2 * self._threads <= len(usable_cores())
        for seed in range(len(self.new), seeds):
            say(f"  seed {seed}")
            paths = []
            for group in [self.sides] if at_once else [[side] for side in self.sides]:
                for side in group:
                    side.send("record", run=self.number, seed=seed)
                paths += _received(group)
            for side, path, own in zip(self.sides, paths, (self.new, self.old), strict=False):
                own.append(store.load(path))
                if own[-1].error:
                    raise SideFailed(side.tree, own[-1].error)


def _received(sides: Sequence[Process]) -> list[Path]:
    """Every answer is taken before a failure is raised, so that none is left for the next run."""
    paths, failures = [], []
    for side in sides:
        try:
            paths.append(Path(side.receive()["path"]))
        except SideFailed as failure:
            failures.append(failure)
    if failures:
        raise failures[0]
    return paths
