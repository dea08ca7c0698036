"""Training: the recipe, within the preset's budget. The last weights are the result."""

import math
import time
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch import Tensor

from pcbench.data.dataset import Split
from pcbench.runner.device import Compute
from pcbench.runner.rehearsal import rehearse
from pcbench.tasks.config import Recipe
from pcbench.tasks.method import Method
from pcbench.tasks.task import Task
from pcbench.terminal import duration, progress, say
from pcbench.types import Rng

ESTIMATE_AFTER_STEPS, ESTIMATE_BY_S = 7, 10.0


def train(
    task: Task[Any, Any],
    method: Method,
    split: Split,
    compute: Compute,
    rng: Rng,
    rehearsed: bool = False,
) -> None:
    """Fit the method, then draw `protocol.train_samples` samples in batches and descend."""
    recipe, budget = task.config.train, task.protocol.train_samples
    assert recipe
    method.train()
    method.fit(split.only(sorted(split.ids)))
    optimizers = method.optimizers(recipe)
    if not optimizers:
        return
    if rehearsed:
        rehearse(task, method, split)
    peaks = [(group, group["lr"]) for optimizer in optimizers for group in optimizer.param_groups]
    sizes, draws = batch_sizes(budget, recipe.batch_size), task.draws(split, rng)
    estimate = _Estimate(len(sizes), f"training on {budget:,} samples")
    with progress("training", len(sizes)) as advance:
        for step, size in enumerate(sizes):
            for group, peak in peaks:
                group["lr"] = peak * schedule(recipe, (step + 0.5) / len(sizes))
            inputs, targets = task.batch(method, list(islice(draws, size)), rng)
            with compute.autocast():
                losses = method.loss(inputs, targets, task.criterion)
            pending = iter([losses] if isinstance(losses, Tensor) else losses)
            for optimizer in optimizers:
                with compute.autocast():
                    loss = next(pending)
                _descend(optimizer, loss, recipe, step)
            estimate.step()
            advance(1)


def batch_sizes(budget: int, size: int) -> Sequence[int]:
    """Sizes that add up to the budget. A last batch of one joins the one before, for batch norm."""
    sizes = [size] * (budget // size)
    if budget % size == 1 and sizes:
        sizes[-1] += 1
    elif budget % size:
        sizes.append(budget % size)
    return sizes


def schedule(recipe: Recipe, done: float) -> float:
    """The share of the peak learning rate, once the share `done` of the budget is spent."""
    if done < recipe.warmup:
        return done / recipe.warmup
    done = (done - recipe.warmup) / (1 - recipe.warmup)
    if recipe.schedule == "step":
        return recipe.final_lr ** (math.floor(done * recipe.steps) / (recipe.steps - 1))
    return recipe.final_lr + (1 - recipe.final_lr) * (1 + math.cos(math.pi * done)) / 2


def _descend(optimizer: torch.optim.Optimizer, loss: Tensor, recipe: Recipe, step: int) -> None:
    if not math.isfinite(loss.item()):
        raise ValueError(f"the loss is {loss.item()} at step {step + 1}; lower train.lr")
    optimizer.zero_grad()
    loss.backward()
    if recipe.clip_norm:
        parameters = [p for group in optimizer.param_groups for p in group["params"]]
        torch.nn.utils.clip_grad_norm_(parameters, recipe.clip_norm)
    optimizer.step()


class _Estimate:
    """Says once how long training will take, from the latest steps: the first ones are slow."""

    def __init__(self, steps: int, label: str) -> None:
        self._steps, self._label = steps, label
        self._ends: list[float] | None = []

    def step(self) -> None:
        if (ends := self._ends) is None:
            return
        ends.append(time.monotonic())
        spent = ends[-1] - ends[0]
        if (len(ends) >= ESTIMATE_AFTER_STEPS and spent >= 1) or spent >= ESTIMATE_BY_S:
            typical = float(np.median(np.diff(ends[(len(ends) - 1) // 2 :])))
            say(f"  {self._label} takes about {duration(typical * self._steps)}")
            self._ends = None
