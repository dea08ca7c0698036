"""The first stage of a job: fit each part, predict every sample once, and score them together."""

import math
import random
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch

from pcbench.catalog.data import Part
from pcbench.data.transforms import rng_for
from pcbench.errors import some
from pcbench.files import staged
from pcbench.report.pictures import Strip, draw
from pcbench.runner import checkpoints
from pcbench.runner.compiling import for_inference
from pcbench.runner.job import Job
from pcbench.runner.train import train
from pcbench.scoring.evaluator import Evaluator, Scores
from pcbench.tasks.method import Method
from pcbench.tasks.task import Task
from pcbench.terminal import progress, say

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
        export = stack.enter_context(staged(job.export)) if job.export else None
        for part, weights in zip(job.parts(training=bool(recipe)), job.weights, strict=True):
            start = time.monotonic()
            if recipe:
                doing(f"training with train.batch_size={recipe.batch_size}")
                _fit(job, task, part, weights)
                seconds["train"] += round(time.monotonic() - start)
            # Scoring the saved file makes sure that it is what gives these numbers.
            doing(f"evaluating with eval.batch_size={job.config.eval.batch_size}")
            start, module = time.monotonic(), job.module(weights)
            variants = task.variants(module)
            for number, (evaluator.variant, arguments) in enumerate(variants.items()):
                own = job.module(weights, **arguments) if arguments else module
                shown = _predict(job, task, for_inference(task, own), part, evaluator, export)
                if not strips and number == (len(variants) - 1) // 2:
                    strips = shown
            seconds["evaluate"] += round(time.monotonic() - start)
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


def _fit(job: Job, task: Task[Any, Any], part: Part, weights: Path) -> None:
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
        train(task, method, part.train, job.compute, rng, rehearsed=record.run.fidelity == "user")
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
    checkpoints.save(module, description, weights)
    say(f"  checkpoint: {weights}")


def _predict(
    job: Job,
    task: Task[Any, Any],
    method: Method,
    part: Part,
    evaluator: Evaluator,
    export: Path | None,
) -> list[Strip]:
    """Score every sample, and return the pictures of a few."""
    ids, size = part.scored.ids, job.config.eval.batch_size
    pictured, strips = part.scored.spread(PICTURES).digests, []
    if export:
        export.mkdir(exist_ok=True)
    torch.manual_seed(0)
    with torch.inference_mode(), job.compute.autocast(), progress("scoring", len(ids)) as advance:
        if task.times_scoring:
            with _naming(ids[:1]):
                task.predict_samples(method, [part.scored.read(ids[0])])
        for start in range(0, len(ids), size):
            samples = list(part.scored.only(ids[start : start + size]))
            with _naming([sample.id for sample in samples]):
                predictions = task.predict_samples(method, samples)
            for sample, prediction in zip(samples, predictions, strict=True):
                with _naming([sample.id]):
                    if sample.target is not None:
                        evaluator.add(sample, prediction)
                        strips += (
                            [task.picture(sample, prediction)] if sample.id in pictured else []
                        )
                    if export:
                        evaluator.export(export, sample, prediction)
            advance(len(samples))
    return strips


@contextmanager
def _naming(ids: list[str]) -> Iterator[None]:
    """Add the samples to a failure, which keeps its type and its place in the method's code."""
    try:
        yield
    except Exception as error:
        error.add_note(f"on {'one of ' * (len(ids) > 1)}{some(ids, 8)}")
        raise
