"""Carrying a job out: train, evaluate, probe, record."""

import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from pcbench.catalog.tasks import find_task
from pcbench.records import store
from pcbench.records.record import Record
from pcbench.runner.environment import STEADY_ALLOCATOR
from pcbench.runner.evaluate import fit_and_score
from pcbench.runner.job import Job
from pcbench.runner.latency import measure_latency
from pcbench.runner.memory import measure_memory
from pcbench.runner.process import Stage, StageFailed, started
from pcbench.terminal import say

MAX_ERROR_LENGTH = 1000
PROBES: Sequence[Stage] = (measure_latency, measure_memory)
# The memory probe keeps the default allocator.
STEADY: Sequence[Stage] = (fit_and_score, measure_latency)


def execute(job: Job, results: Path, probes: Sequence[Stage] = PROBES) -> Record:
    """Carry a job out and store its record, of a failure too."""
    record, applied = job.record, job.applied
    under = f", {applied.corruption} {applied.severity}" if applied else ""
    say(f"{record.method} on {record.dataset} ({record.preset}, seed {record.seed}{under})")
    store.artifacts_folder(results)
    weights = job.weights or _weight_files(job, results)
    job = replace(job, weights=weights, picture=store.picture_of(record, results.absolute()))
    record = measured(job, [fit_and_score, *(probes if job.config.probe.repeats else ())])
    if job.trains:
        kept = [path.relative_to(results.absolute()) for path in job.weights if path.exists()]
        record = replace(record, run=replace(record.run, weights=[p.as_posix() for p in kept]))
    path = store.save(record, results)
    say(f"  {_outcome(record)}\n  record: {path}")
    return record


def measured(job: Job, stages: Sequence[Stage]) -> Record:
    """The job's record, filled in by each stage in a process of its own.

    The probes' processes start together, to share the time of their imports. The clock's comes
    last, when the others have ended.
    """
    record, probes = job.record, [stage for stage in stages if stage is not fit_and_score]
    probes.sort(key=lambda stage: stage is measure_latency)
    try:
        for group in ([fit_and_score] * (fit_and_score in stages), probes):
            if measure_latency in group and not job.load:
                say("  measuring latency and memory")
            with ExitStack() as stack:
                for result in [stack.enter_context(_started(stage, job)) for stage in group]:
                    record = replace(record, **result())
    except StageFailed as failure:
        return replace(record, error=_without_paths(str(failure)))
    return replace(record, status="ok")


def _started(stage: Stage, job: Job) -> AbstractContextManager[Callable[[], dict[str, Any]]]:
    return started(stage, job, STEADY_ALLOCATOR if stage in STEADY else {})


def _weight_files(job: Job, results: Path) -> list[Path]:
    base = store.artifacts_folder(results.absolute()) / store.place_of(job.record)
    names = [f"-{part.name}" if part.name else "" for part in job.parts(training=False)]
    return [base.with_name(f"{base.stem}{name}.safetensors") for name in names]


def _without_paths(message: str) -> str:
    """People commit records, so an absolute path shrinks to its last part."""
    message = message.replace(str(Path.home()), "/home") if Path.home().name else message
    return re.sub(r"(?<![\w.])(?:[A-Za-z]:)?(?:[\\/][^\s\\/'\"]+)+[\\/]", "", message)[
        :MAX_ERROR_LENGTH
    ]


def _outcome(record: Record) -> str:
    if record.error:
        return f"failed: {record.error}"
    headline = find_task(record.task).headline_of(record.metrics)
    speed = f", {record.latency_ms.p50:.3g} ms a sample" if record.latency_ms else ""
    score = f"{headline} {record.metrics[headline]:.4g}" if record.metrics else "no labels to score"
    return score + speed
