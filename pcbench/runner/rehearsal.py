"""A dry run of a user's method on a few samples, so that a broken one fails before it trains."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch import Tensor

from pcbench.data.dataset import Split
from pcbench.data.transforms import rng_for
from pcbench.errors import some
from pcbench.tasks.method import Method
from pcbench.tasks.task import Task
from pcbench.terminal import say
from pcbench.types import Boxes, Sample

# A sample's output may move by this share of its size when its batch mate changes.
ROUNDING = 1e-4
# Drawn from as in training, which passes over samples that cannot be learnt from.
CANDIDATES = 32


def rehearse(task: Task[Any, Any], method: Method, split: Split) -> None:
    """Check shapes, finite values, independence of batch mates and gradients; change nothing."""
    first, second, third = islice(task.draws(split.spread(CANDIDATES), rng_for("rehearse")), 3)
    states = random.getstate(), np.random.get_state()
    with torch.random.fork_rng([task.device] if task.device.type == "cuda" else []):
        with torch.no_grad():
            method.eval()
            alone = _output(task, method, [first])
            if alone is None or _has_own_loss(task, method):
                task.predict_samples(method, [first])
            saved = {name: tensor.clone() for name, tensor in method.state_dict().items()}
            batches = [first, second], [first, second], [first, third]
            _check_independence(*(_output(task, method, own) for own in batches))
        _check_gradients(task, method.train(), [first, second, third])
    method.load_state_dict(saved)
    method.zero_grad()
    random.setstate(states[0])
    np.random.set_state(states[1])


def _has_own_loss(task: Task[Any, Any], method: Method) -> bool:
    """Its raw output may then be anything, and only its prediction has a prescribed shape."""
    return type(method).loss is not task.method_type.loss


def _batch(task: Task[Any, Any], method: Method, samples: Sequence[Sample]) -> tuple[Any, Any]:
    """The first sample comes out the same in every batch."""
    for seed in (random.seed, np.random.seed, torch.manual_seed):
        seed(0)
    return task.batch(method, samples, rng_for("rehearse"))


def _output(task: Task[Any, Any], method: Method, samples: Sequence[Sample]) -> Tensor | None:
    """The first sample's part of what the task's plain loss would be given; a codec has none."""
    inputs, targets = _batch(task, method, samples)
    if targets is None:
        return None
    with _given(inputs):
        output: Any = task.method_type.loss(method, inputs, targets, lambda output, _: output)
        tensors = _tensors(output)
        if not _has_own_loss(task, method):
            if strays := sum(int((~own.isfinite()).sum()) for own in tensors):
                raise ValueError(
                    f"forward must return finite values, but {strays:,} are NaN or infinite"
                )
            task.criterion(output, targets)
    if isinstance(output, list | tuple) and output and isinstance(output[0], Boxes):
        return tensors[0].double()
    return tensors[0][0].double() if tensors and tensors[0].shape[:1] == (len(samples),) else None


def _check_independence(usual: Tensor | None, again: Tensor | None, other: Tensor | None) -> None:
    """A batch's padding, or a method's own randomness, can leave nothing to compare."""
    if usual is None or again is None or other is None or not usual.numel():
        return
    if usual.shape == again.shape == other.shape:
        noise, gap = (float((usual - own).abs().max()) for own in (again, other))
        if gap > 10 * noise + ROUNDING * float(usual.abs().max()):
            raise ValueError(
                "in eval mode a sample's output must not depend on the others in its batch, but "
                f"it moved by {gap:.3g}; look for a mean, a softmax, attention or a reshape over "
                "axis 0, or batch norm without running statistics"
            )


def _check_gradients(task: Task[Any, Any], method: Method, samples: Sequence[Sample]) -> None:
    inputs, targets = _batch(task, method, samples)
    with _given(inputs):
        losses = method.loss(inputs, targets, task.criterion)
        loss = losses if isinstance(losses, Tensor) else next(iter(losses))
    if loss.numel() != 1 or not loss.isfinite():
        raise ValueError(f"the loss must be one finite number, not {loss.detach()}")
    if loss.requires_grad:
        loss.backward()
    named = {
        name.removeprefix("module."): p for name, p in method.named_parameters() if p.requires_grad
    }
    reached = {name: p.grad for name, p in named.items() if p.grad is not None}
    if not reached:
        raise ValueError(
            "the loss must have a gradient, but it reaches no parameter; look for detach(), "
            "no_grad(), argmax() or a detour through NumPy"
        )
    if broken := [name for name, gradient in reached.items() if not gradient.isfinite().all()]:
        raise ValueError(
            f"gradients must be finite, but those of {some(broken)} are not; look for a square "
            "root, a logarithm or a division at zero"
        )
    if unused := sorted(named.keys() - reached.keys()):
        say(f"  the first loss gives no gradient to {some(unused)}")


def _tensors(value: Any) -> list[Tensor]:
    if isinstance(value, list | tuple):
        return [tensor for item in value for tensor in _tensors(item)]
    if isinstance(value, Boxes):
        return _tensors([value.geometry, value.scores])
    return [value] if isinstance(value, Tensor) else []


@contextmanager
def _given(inputs: Any) -> Iterator[None]:
    """Add the input's shapes to a failure, since a wrong axis order is its commonest cause."""
    try:
        yield
    except Exception as error:
        if shapes := [str(tuple(tensor.shape)) for tensor in _tensors(inputs)]:
            error.add_note(f"given {some(shapes)}, channels last, in a dry run")
        raise
