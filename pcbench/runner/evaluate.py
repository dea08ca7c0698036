"""The first stage of a job: fit each part, predict every sample once, and score them together."""

import math
import random
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch

from pcbench.catalog.data import Part
from pcbench.data.dataset import Split
from pcbench.data.transforms import rng_for
from pcbench.errors import UsageError, blaming, some
from pcbench.files import staged
from pcbench.report.pictures import Strip, draw
from pcbench.runner import checkpoints
from pcbench.runner.compiling import for_inference
from pcbench.runner.job import Job
from pcbench.runner.ranks import Ranks, joined
from pcbench.runner.train import train
from pcbench.scoring.evaluator import Evaluator, Scores
from pcbench.tasks.method import Method
from pcbench.tasks.task import Task
from pcbench.terminal import progress, say
from pcbench.types import Sample

PICTURES = 3


def fit_and_score(job: Job, doing: Callable[[str], None]) -> dict[str, Any]:
    """Return the record's fields that come from training and evaluation."""
    task, evaluator, recipe = (
        job.task(),
        job.benchmark.evaluator(job.config.eval.metrics),
        job.config.train if job.trains else None,
    )
    seconds: Counter[str] = Counter()
    strips: list[Strip] = []
    with ExitStack() as stack:
        ranks = stack.enter_context(joined(job.turn, job.compute.device))
        export = stack.enter_context(staged(job.export)) if job.export and ranks.leads else None
        for part, weights in zip(job.parts(training=bool(recipe)), job.weights, strict=True):
            if recipe:
                doing(f"training with train.batch_size={recipe.batch_size}")
                seconds["train"] += round(_fitted(job, task, part, weights, ranks))
            # Scoring the saved file makes sure that it is what gives these numbers.
            doing(f"evaluating with eval.batch_size={job.config.eval.batch_size}")
            start, module = time.monotonic(), job.module(weights)
            variants = task.variants(module)
            for number, (evaluator.variant, arguments) in enumerate(variants.items()):
                own = job.module(weights, **arguments) if arguments else module
                shown = _predict(
                    job, task, for_inference(task, own), part, evaluator, export, ranks
                )
                if not strips and number == (len(variants) - 1) // 2:
                    strips = shown
            seconds["evaluate"] += round(time.monotonic() - start)
    if not ranks.leads:
        return {}
    scores = evaluator.scores() if part.labelled else Scores({}, {}, {})
    if not all(map(math.isfinite, scores.metrics.values())):
        raise ValueError("a metric is not finite")
    if job.picture and strips:
        draw(strips, job.picture)
    return vars(scores) | {
        "notes": job.record.notes + scores.notes,
        "params": sum(parameter.numel() for parameter in module.parameters()),
        "seconds": dict(seconds),
        "hardware": job.hardware(),
    }


def _fitted(job: Job, task: Task[Any, Any], part: Part, weights: Path, ranks: Ranks) -> float:
    """Leave trained weights in their file. Returns the seconds that all attempts spent on them."""
    seconds = _seconds_in(weights) if job.resumable and weights.exists() else None
    ranks.wait()
    if seconds is None:
        seconds = _fit(job, task, part, weights, ranks)
    ranks.wait()
    return seconds


def _seconds_in(weights: Path) -> float | None:
    """They lie beside the weights, whose own bytes are the same in every run."""
    try:
        checkpoints.load(weights)
        with blaming(note := weights.with_suffix(".seconds")):
            return float(note.read_text())
    except UsageError as error:
        say(f"  {error}; it is trained again")
        return None


def _fit(job: Job, task: Task[Any, Any], part: Part, weights: Path, ranks: Ranks) -> float:
    start = time.monotonic()
    record = job.record
    assert record.seed is not None and record.preset
    for seed in (random.seed, np.random.seed, torch.manual_seed):
        seed(record.seed)
    if job.compute.device.type == "cpu":  # else indexing accumulates gradients in any order
        torch.use_deterministic_algorithms(True, warn_only=True)
        torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
    module = job.module(None)
    if part.train:
        method, rng = task.adopt(module), rng_for(record.seed, part.name)
        rehearsed = record.run.fidelity == "user"
        snapshot = weights.with_suffix(".snapshot") if job.resumable else None
        start -= train(
            task,
            method,
            part.train,
            job.compute,
            rng,
            rehearsed=rehearsed,
            snapshot=snapshot,
            ranks=ranks,
        )
    seconds = time.monotonic() - start
    if not ranks.leads:
        return seconds
    description = checkpoints.Description(
        task=record.task,
        dataset=record.dataset,
        method=record.method,
        preset=record.preset,
        classes=job.benchmark.classes,
        arguments=task.arguments(),
        model=job.config.model,
        inputs=job.config.inputs,
        protocol=job.config.protocol.for_checkpoint(),
        trained_on=dict(part.train.digests) if part.train else {},
        up=job.benchmark.up,
        data=job.benchmark.folder,
    )
    with staged(weights.with_suffix(".seconds")) as scratch:
        scratch.write_text(str(seconds))
    checkpoints.save(module, description, weights)
    return seconds


def _predict(
    job: Job,
    task: Task[Any, Any],
    method: Method,
    part: Part,
    evaluator: Evaluator,
    export: Path | None,
    ranks: Ranks,
) -> list[Strip]:
    """Score every sample, and return the pictures of a few."""
    pictured, strips = part.scored.spread(PICTURES).digests, []
    if export:
        export.mkdir(exist_ok=True)
    torch.manual_seed(0)
    with torch.inference_mode(), job.compute.autocast():
        for sample, prediction in _predictions(task, method, part.scored, ranks):
            with _naming([sample.id]):
                if sample.target is not None:
                    evaluator.add(sample, prediction)
                    strips += [task.picture(sample, prediction)] if sample.id in pictured else []
                if export:
                    evaluator.export(export, sample, prediction)
    return strips


def _predictions(
    task: Task[Any, Any], method: Method, split: Split, ranks: Ranks
) -> Iterator[tuple[Sample, Any]]:
    """For the leader, each sample once. Ranks take turns at the batches of a single process."""
    ids, size = split.ids, task.config.eval.batch_size
    if task.times_scoring:  # alone, and after a call to warm up
        if not ranks.leads:
            return
        ranks = Ranks()
        with _naming(ids[:1]):
            task.predict_samples(method, [split.read(ids[0])])
    with progress("scoring", len(ids)) as advance:
        for start in range(0, len(ids), size * ranks.size):
            names = ids[start : start + size * ranks.size]
            own = list(split.only(names[size * ranks.rank :][:size]))
            with _naming([sample.id for sample in own]):
                found = ranks.gathered(task.predict_samples(method, own) if own else [])
            if ranks.leads:
                samples = chain(own, split.only(names[size:]))
                yield from zip(samples, chain(*found), strict=True)
            advance(len(names))


@contextmanager
def _naming(ids: list[str]) -> Iterator[None]:
    """Add the samples to a failure, which keeps its type and its place in the method's code."""
    try:
        yield
    except Exception as error:
        error.add_note(f"on {'one of ' * (len(ids) > 1)}{some(ids, 8)}")
        raise
