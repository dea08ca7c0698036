"""The timing probe: the scored path at batch 1, in a process of its own."""

import os
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import torch

from pcbench.records.record import Latency
from pcbench.runner.environment import STEADY_ALLOCATOR
from pcbench.runner.job import Job
from pcbench.runner.probe import Subject


class Stopwatch:
    """Times the stages of one call: with CUDA events on a GPU, else with the clock."""

    def __init__(self, device: torch.device) -> None:
        self._cuda = device.type == "cuda"
        self._marks: list[tuple[str, Any]] = []
        self._wait()
        self.lap("")

    def lap(self, stage: str) -> None:
        """End a stretch of `stage`."""
        if self._cuda:
            event = torch.cuda.Event(enable_timing=True)
            event.record()
        self._marks.append((stage, event if self._cuda else time.perf_counter()))

    def stages(self) -> dict[str, float]:
        """Wait for the device, and return each stage's milliseconds."""
        self._wait()
        totals: Counter[str] = Counter()
        for (_, start), (stage, end) in pairwise(self._marks):
            totals[stage] += start.elapsed_time(end) if self._cuda else 1000 * (end - start)
        return dict(totals)

    def _wait(self) -> None:
        if self._cuda:
            torch.cuda.synchronize()


def timed(subject: Subject, index: int) -> dict[str, float]:
    """The milliseconds of each stage in one prediction."""
    watch = Stopwatch(subject.task.device)
    subject.predict(index, watch.lap)
    return watch.stages()


def measure_latency(job: Job, doing: Callable[[str], None]) -> dict[str, Any]:
    """Return the record's `latency_ms`."""
    doing(f"timing with batch size {job.batch}")
    probe = job.config.probe
    subject = Subject(job, probe.repeats)
    count, call = len(subject.samples), partial(timed, subject)
    cold = sum(call(0).values())
    deadline = time.monotonic() + probe.seconds / 3
    for index in range(max(count, probe.repeats // 4)):
        call(index % count)
        if time.monotonic() > deadline:
            break
    # Whole rounds, so that every method is timed on the same mix of samples.
    calls: list[dict[str, float]] = []
    deadline = time.monotonic() + probe.seconds
    while not calls or (len(calls) + count <= probe.repeats and time.monotonic() < deadline):
        calls += map(call, range(count))
    raw = [sum(stages.values()) for stages in calls]
    latency = Latency(
        p50=_rounded(np.median(raw)),
        p95=_rounded(np.percentile(raw, 95)),
        cold=_rounded(cold),
        stages={name: _rounded(np.median([c[name] for c in calls])) for name in calls[0]},
        raw=[_rounded(value) for value in raw],
        input=subject.task.input_size([sample.input for sample in subject.samples]),
        allocator={name: os.environ[name] for name in STEADY_ALLOCATOR},
    )
    return {"latency_ms": latency}


def _rounded(milliseconds: Any) -> float:
    return round(float(milliseconds), 4)
