"""Training batches: their sizes, this process's share of each, and making them ahead of a GPU."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import torch

from pcbench.data.transforms import rng_for
from pcbench.runner.ranks import Ranks
from pcbench.tasks.draws import Draws
from pcbench.tasks.method import Method
from pcbench.tasks.task import Task

AHEAD = 2


class Batch(NamedTuple):
    inputs: Any
    targets: Any
    weight: float  # of its loss, so that the ranks' mean is the whole batch's
    seed: int | None  # for this rank's dropout in this step
    position: dict[str, Any]  # of the draws after it


def batch_sizes(budget: int, size: int, processes: int = 1) -> Sequence[int]:
    """Sizes that add up to the budget.

    A last batch that would leave a process one sample joins the one before, for batch norm.
    """
    sizes = [size] * (budget // size)
    if budget % size < 2 * processes and sizes:
        sizes[-1] += budget % size
    elif budget % size:
        sizes.append(budget % size)
    return sizes


def batches(
    task: Task[Any, Any], method: Method, draws: Draws, sizes: Iterable[int], ranks: Ranks
) -> Iterator[Batch]:
    """Every rank draws the same samples, and reads and augments its own of them."""

    def make(size: int) -> Batch:
        rng, seed = draws.rng, None
        own = [draws.next_id() for _ in range(size)][ranks.rank :: ranks.size]
        if ranks.size > 1:
            rng = rng_for(int(rng.integers(2**63)), ranks.rank)
            seed = int(rng.integers(2**63))
        made = task.batch(method, list(map(draws.split.read, own)), rng)
        state = draws.rng.bit_generator.state
        position = {"epoch": draws.epoch, "place": draws.place, "rng": state}
        return Batch(*made, len(own) * ranks.size / size, seed, position)

    if task.device.type != "cuda":  # the CPU has no idle core to work ahead on
        return map(make, sizes)
    return ahead(make, sizes, partial(torch.cuda.set_device, task.device))


def return_to(draws: Draws, position: dict[str, Any]) -> None:
    """Make the draws go on from a batch's position."""
    draws.epoch, draws.place = position["epoch"], position["place"]
    draws.rng.bit_generator.state = position["rng"]


def ahead[T](
    make: Callable[[int], T], sizes: Iterable[int], begin: Callable[[], None]
) -> Iterator[T]:
    """`map(make, sizes)`, on another thread that first calls `begin`, and keeps a little ahead."""
    made: deque[Future[T]] = deque()
    with ThreadPoolExecutor(1, initializer=begin) as thread:
        for size in sizes:
            made.append(thread.submit(make, size))
            if len(made) > AHEAD:
                yield made.popleft().result()
        while made:
            yield made.popleft().result()
