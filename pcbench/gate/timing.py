"""Timing the versions in turns, so that whatever disturbs the machine disturbs them alike."""

import math
import os
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass

import numpy as np

from pcbench.gate.processes import Process, started, usable_cores
from pcbench.gate.trees import Tree
from pcbench.runner.environment import STEADY_ALLOCATOR
from pcbench.types import Array

# A turn repeats a quick call, since the first one after the other process finds cold caches.
TURN_MS, MOST_CALLS = 5.0, 25
WARM_UP_S, FEWEST_TURNS = 0.2, 6
THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")
LATENCY = "latency_ms"


@dataclass(frozen=True)
class Timing:
    """One process's milliseconds: its first call, and by key `(turns, calls)` of later ones."""

    cold: float
    calls: dict[str, Array]

    @property
    def values(self) -> dict[str, float]:
        medians = {key: float(np.median(times)) for key, times in self.calls.items()}
        tail = float(np.percentile(self.calls[LATENCY], 95))
        return medians | {f"{LATENCY}.p95": tail, f"{LATENCY}.cold": self.cold}

    def over(self, other: "Timing", key: str) -> float:
        """How many times as long this took. A median compares each turn with its neighbour."""
        if key not in self.calls:
            return self.values[key] / other.values[key]
        return float(np.median(np.median(self.calls[key], 1) / np.median(other.calls[key], 1)))


def time_in_turns(
    trees: Sequence[Tree], run: int, threads: int, trial: int, seconds: float
) -> list[Timing]:
    """Start a fresh process for each version, and time whole rounds over the samples."""
    variables = STEADY_ALLOCATOR | dict.fromkeys(THREAD_VARIABLES, str(threads))
    step = -1 if trial % 2 else 1  # who goes first
    with ExitStack() as stack:
        processes = [stack.enter_context(started(tree, variables)) for tree in trees[::step]]
        for process in processes:
            process.send("load", run=run)
        samples = min(process.receive()["samples"] for process in processes)
        if threads == 1 and hasattr(os, "sched_setaffinity"):  # cores differ in speed and in load
            cores = usable_cores()
            for process in processes:
                os.sched_setaffinity(process.child.pid, [cores[trial % len(cores)]])
        colds = [sum(p.ask("time", sample=0, calls=1)["calls"][0].values()) for p in processes]
        warm = _rounds(processes, samples, 1, WARM_UP_S, fewest=1)
        calls = math.ceil(TURN_MS / max(np.median(own[LATENCY]) for own in warm))
        timed = _rounds(processes, samples, min(calls, MOST_CALLS), seconds, FEWEST_TURNS)
        for process in processes if not trial else ():
            process.check_imports()
    return list(map(Timing, colds, timed))[::step]


def _rounds(
    processes: Sequence[Process], samples: int, calls: int, seconds: float, fewest: int
) -> list[dict[str, Array]]:
    turns: list[list[list[dict[str, float]]]] = []
    deadline = time.monotonic() + seconds
    while len(turns) < fewest or time.monotonic() < deadline:
        for sample in range(samples):
            turns.append([p.ask("time", sample=sample, calls=calls)["calls"] for p in processes])
    return [_by_key(own) for own in zip(*turns, strict=True)]


def _by_key(turns: Sequence[list[dict[str, float]]]) -> dict[str, Array]:
    stages = {
        f"{LATENCY}.{name}": np.array([[call[name] for call in turn] for turn in turns]).clip(1e-6)
        for name in turns[0][0]
    }
    return {LATENCY: np.sum(list(stages.values()), axis=0)} | stages
