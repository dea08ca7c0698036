"""Carrying a job out: train, evaluate, probe, record."""

import math
import re
import shutil
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from pcbench.catalog.tasks import find_task
from pcbench.data.corruptions import Corruption
from pcbench.files import staged
from pcbench.records import store
from pcbench.records.finished import finished, identity
from pcbench.records.record import Record
from pcbench.runner import ranks, unfinished
from pcbench.runner.environment import STEADY_ALLOCATOR
from pcbench.runner.evaluate import fit_and_score
from pcbench.runner.job import Job
from pcbench.runner.latency import measure_latency
from pcbench.runner.memory import measure_memory
from pcbench.runner.process import Stage, StageFailed, started
from pcbench.runner.ranks import Ranks
from pcbench.terminal import say

MAX_ERROR_LENGTH = 1000
PROBES: Sequence[Stage] = (measure_latency, measure_memory)
# The memory probe keeps the default allocator.
STEADY: Sequence[Stage] = (fit_and_score, measure_latency)


def execute(
    job: Job, results: Path, probes: Sequence[Stage] = PROBES, once: bool = False
) -> Record:
    """Carry a job out and store its record, of a failure too. It goes on from any earlier attempt.

    With `once`, a run that the results hold already is returned instead.
    """
    record, applied = job.record, job.applied
    with unfinished.claimed(job, results) as folder:
        if once and (done := finished(store.load_beside([record], results)).get(identity(record))):
            unfinished.discard(folder)
            return done
        under = f", {applied.corruption} {applied.severity}" if applied else ""
        say(f"{record.method} on {record.dataset} ({record.preset}, seed {record.seed}{under})")
        store.check_writable(results)
        job = replace(job, picture=store.picture_of(record, results.absolute()))
        if job.trains:
            files = [folder / f"weights{suffix}" for suffix in _suffixes(job)]
            job = replace(job, weights=files, resumable=True)
        record = measured(
            _announced(job), [fit_and_score, *(probes if job.config.probe.repeats else ())]
        )
        if job.trains:
            record = replace(record, run=replace(record.run, weights=_kept(job, record, results)))
        path = store.save(record, results)
        if not record.error:
            unfinished.discard(folder)
    say(f"  {outcome_of(record)}\n  record: {path}")
    return record


def follow(jobs: Sequence[Job]) -> None:
    """Under torchrun, all that a rank other than the leader does."""
    planned = {(job.record.run.source, job.record.seed): job for job in jobs}
    for turn, told in ranks.announcements():
        job = replace(
            planned[told["source"], told["seed"]],
            weights=list(map(Path, told["weights"])),
            resumable=told["resumable"],
            applied=told["applied"] and Corruption(**told["applied"]),
            turn=turn,
        )
        patient = replace(job.config.probe, patience=math.inf)  # the leader may work alone for long
        job = replace(job, config=replace(job.config, probe=patient))
        if error := measured(job, [fit_and_score]).error:
            say(f"rank {Ranks.launched().rank}: {error}")


def _announced(job: Job) -> Job:
    if Ranks.launched().size == 1:
        return job
    told = {
        "source": job.record.run.source,
        "seed": job.record.seed,
        "weights": list(map(str, job.weights)),
        "resumable": job.resumable,
        "applied": job.applied and asdict(job.applied),
    }
    environment = job.record.environment | {"processes": str(Ranks.launched().size)}
    return replace(
        job, turn=ranks.announce(told), record=replace(job.record, environment=environment)
    )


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


def _suffixes(job: Job) -> list[str]:
    return [f"{'-' * bool(part.name)}{part.name}.safetensors" for part in job.parts(training=False)]


def _kept(job: Job, record: Record, results: Path) -> list[str]:
    """Put the trained weights beside the record. A failed run's stay for its next attempt too."""
    base, kept = store.place_of(record).with_suffix("").as_posix(), []
    for file in filter(Path.exists, job.weights):
        kept.append(f"{store.ARTIFACTS}/{base}{file.name.removeprefix('weights')}")
        with staged(results / kept[-1]) as scratch:
            (shutil.copyfile if record.error else shutil.move)(file, scratch)
        say(f"  checkpoint: {results.absolute() / kept[-1]}")
    return kept


def _without_paths(message: str) -> str:
    """People commit records, so an absolute path shrinks to its last part."""
    message = message.replace(str(Path.home()), "/home") if Path.home().name else message
    return re.sub(r"(?<![\w.])(?:[A-Za-z]:)?(?:[\\/][^\s\\/'\"]+)+[\\/]", "", message)[
        :MAX_ERROR_LENGTH
    ]


def outcome_of(record: Record) -> str:
    """A few words on how a run ended."""
    if record.error:
        return f"failed: {record.error}"
    headline = find_task(record.task).headline_of(record.metrics)
    speed = f", {record.latency_ms.p50:.3g} ms a sample" if record.latency_ms else ""
    score = f"{headline} {record.metrics[headline]:.4g}" if record.metrics else "no labels to score"
    return score + speed
