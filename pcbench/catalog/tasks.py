"""The six tasks and their metrics: `tasks/<task>.yaml`."""

import re
from collections.abc import Container
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache
from itertools import product
from typing import Any

from pcbench.catalog.sources import package_folder, read_spec
from pcbench.errors import unknown


@dataclass(frozen=True)
class Metric:
    """A metric key. In `key`, `{a,b}` lists alternatives and `*` stands for a class."""

    key: str
    label: str = ""
    unit: str = ""
    digits: int = 1
    lower_is_better: bool = False

    @property
    def patterns(self) -> list[str]:
        """The key with its alternatives written out."""
        pieces = [piece.split(",") for piece in re.split(r"[{}]", self.key)]
        return ["".join(choice) for choice in product(*pieces)]

    def covers(self, key: str) -> bool:
        return any(fnmatchcase(key, pattern) for pattern in self.patterns)


@dataclass(frozen=True)
class TaskSpec:
    """A task: its metrics, its classes' dotted names, and its defaults."""

    id: str
    order: int
    summary: str
    metrics: list[Metric]  # the headline first
    columns: list[str]  # the metrics that a table shows by default, before its `costs`
    dataset: str  # the default benchmark
    code: str
    evaluator: str
    aliases: list[str] = field(default_factory=list)
    families: list[str] = field(default_factory=list)  # if given, every table has these sections
    beside: str = ""  # the data set whose figures are quoted beside runs on sets that have none
    costs: list[str] = field(default_factory=lambda: ["latency_ms", "memory_mb", "params"])
    anchors: list[str] = field(default_factory=list)  # if it has rate curves, the usual references
    gated: list[str] = field(default_factory=list)  # what `check` holds, if not the headline
    inputs: list[str] = field(default_factory=list)  # for a method whose card names none
    recipe: dict[str, Any] = field(default_factory=dict)  # `train.*` under `recipe=unified`

    @property
    def headline(self) -> str:
        return self.metrics[0].key

    def headline_of(self, metrics: Container[str]) -> str:
        """The first metric that a run has. One scored without a camera, say, lacks the usual."""
        return next((m.key for m in self.metrics if m.key in metrics), self.headline)

    def metric(self, key: str) -> Metric | None:
        return next((metric for metric in self.metrics if metric.covers(key)), None)


@cache
def all_tasks() -> dict[str, TaskSpec]:
    """Every task by id."""
    files = package_folder("pcbench._tasks").glob("*.yaml")
    specs = [read_spec(TaskSpec, file, id=file.stem) for file in files]
    return {spec.id: spec for spec in sorted(specs, key=lambda spec: spec.order)}


def find_task(name: str) -> TaskSpec:
    """The task with this id or alias."""
    names = {n: spec for spec in all_tasks().values() for n in (spec.id, *spec.aliases)}
    if name not in names:
        raise unknown("task", name, names)
    return names[name]
