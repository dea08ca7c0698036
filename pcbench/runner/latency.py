"""The timing probe: the scored path at batch 1, in a process of its own."""

import os
import time
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
import torch

from pcbench.records.record import Latency
from pcbench.runner.job import Job
from pcbench.runner.probe import Subject

# glibc otherwise returns freed tensors to the system in some processes and not in others, and
# the page faults that follow can double a latency.
STEADY_ALLOCATOR = {
    "MALLOC_TRIM_THRESHOLD_": "4000000000",
    "MALLOC_MMAP_THRESHOLD_": "1073741824",
}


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


def measure_latency(job: Job, doing: Callable[[str], None]) -> dict[str, Any]:
    """Return the record's `latency_ms`."""
    doing("timing with batch size 1")
    probe = job.config.probe
    subject = Subject(job, probe.repeats)
    count = len(subject.samples)

    def call(index: int) -> dict[str, float]:
        watch = Stopwatch(job.compute.device)
        subject.predict(index, watch.lap)
        return watch.stages()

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
