"""A planned run, as it is handed to the processes that carry it out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from torch import nn

from pcbench.catalog.benchmarks import Benchmark
from pcbench.catalog.cards import Card
from pcbench.catalog.data import Data, Part
from pcbench.catalog.sources import load_code
from pcbench.catalog.tasks import find_task
from pcbench.data.corruptions import Corruption
from pcbench.records.record import HardwareFacts, Record
from pcbench.runner import checkpoints
from pcbench.runner.device import Compute
from pcbench.runner.models import Blueprint
from pcbench.tasks.config import Config, Protocol
from pcbench.tasks.task import Task


@dataclass(frozen=True)
class Load:
    """The size of a profile's inputs, and how many run at once."""

    points: int
    batch: int


@dataclass(frozen=True, kw_only=True)
class Job:
    """One method and seed. `record` lacks only the measurements."""

    record: Record
    benchmark: Benchmark
    card: Card
    config: Config[Protocol]
    arguments: dict[str, Any]  # the constructor's
    compute: Compute
    root: Path
    weights: list[Path]  # one file a part: supplied, or to be written by training
    export: Path | None = None
    picture: Path | None = None
    corruptions: Sequence[Corruption] = ()  # each is scored by a job of its own
    applied: Corruption | None = None  # in such a job, whose weights are already trained
    load: Load | None = None
    resumable: bool = False  # whether training saves itself beside `weights`, and trusts them
    turn: int | None = None  # under torchrun, the number by which the ranks' stages meet

    @property
    def trains(self) -> bool:
        return self.config.train is not None and not self.applied

    @property
    def batch(self) -> int:
        """The probes' batch size."""
        return self.load.batch if self.load else 1

    def hardware(self, kernels: str | None = None) -> HardwareFacts:
        """See `Compute.facts`."""
        return self.compute.facts(kernels, self.batch, self.config.eval.compile)

    def task(self) -> Task[Any, Any]:
        task_type = load_code(find_task(self.benchmark.task).code)
        return task_type(self.benchmark, self.config, self.compute.device)

    def parts(self, training: bool) -> list[Part]:
        data = Data(self.benchmark, self.root, self.record.protocol.subset)
        parts = data.parts(self.record.protocol.split, training)
        if not (corruption := self.applied):
            return parts
        corrupted = partial(self.task().corrupted, corruption=corruption)
        return [replace(part, scored=part.scored.mapped(corrupted)) for part in parts]

    def module(self, weights: Path | None, **variant: Any) -> nn.Module:
        """A new module on the device: freshly initialised, or with these weights."""
        checkpoint = checkpoints.load(weights) if weights else None
        blueprint = Blueprint(self.card, self.benchmark.task)
        return blueprint.build(self.arguments | variant, checkpoint).to(self.compute.device)
