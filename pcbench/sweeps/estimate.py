"""How long a run will take, from a few of its steps and predictions on this machine."""

import time
from collections.abc import Callable
from typing import Any

from pcbench.data.transforms import rng_for
from pcbench.runner.batches import batches
from pcbench.runner.environment import STEADY_ALLOCATOR
from pcbench.runner.job import Job
from pcbench.runner.latency import timed
from pcbench.runner.probe import Subject
from pcbench.runner.process import started
from pcbench.runner.train import ALONE, Descent

# Starting the stages' processes, and the probes.
AROUND_S = 8.0
MOST_STEPS, ENOUGH_S = 12, 1.5


def seconds_of(job: Job) -> float:
    """In a process of its own, which may fail as a stage does."""
    with started(_trial, job, STEADY_ALLOCATOR) as result:
        return result()["seconds"]


def _trial(job: Job, doing: Callable[[str], None]) -> dict[str, Any]:
    doing("timing a few steps")
    parts, subject = job.parts(training=job.trains), Subject(job, most=1)
    task, module = subject.task, job.module(None)
    scorings = len(task.variants(module)) * (1 + len(job.corruptions))
    timed(subject, 0)
    each = sum(timed(subject, 0).values()) / 1000
    seconds = AROUND_S + each * scorings * sum(len(part.scored) for part in parts)
    method, recipe = task.adopt(module).train(), job.config.train
    if recipe and parts[0].train and (optimizers := method.optimizers(recipe)):
        descent = Descent(method, optimizers, task.criterion, recipe, job.compute)
        draws = task.draws(parts[0].train.spread(2 * recipe.batch_size), rng_for("estimate"))
        steps, start = list[float](), time.monotonic()
        for batch in batches(task, method, draws, [recipe.batch_size] * MOST_STEPS, ALONE):
            descent.step(batch, 0, 0.0)
            descent.check()
            steps.append(time.monotonic() - start)
            start += steps[-1]
            if sum(steps[1:]) >= ENOUGH_S:
                break
        typical = sorted(steps[1:])[(len(steps) - 2) // 2]
        seconds += len(parts) * typical * task.protocol.train_samples / recipe.batch_size
    return {"seconds": seconds}
