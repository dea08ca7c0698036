"""Suites: a user's list of runs, with their tolerances and budgets."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import Any

from pcbench.catalog.grids import expanded
from pcbench.catalog.sources import is_yaml, parse_mapping
from pcbench.catalog.tasks import find_task
from pcbench.errors import blaming, require, some
from pcbench.schema import flattened, typed

MAX_RUNS, MAX_SEEDS = 10_000, 1000
# The sections of a run's configuration, whose keys stand beside its options.
SETTINGS = ("protocol", "model", "inputs", "recipe", "train", "eval", "probe")


@dataclass(frozen=True, kw_only=True)
class Limits:
    """How much worse a key may get, and conditions such as `latency_ms.p95 < 50`."""

    tolerances: dict[str, Any] = field(default_factory=dict)
    budgets: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Entry(Limits):
    """One run. Paths are relative to the suite's folder."""

    task: str
    method: str
    name: str = ""
    dataset: str | None = None
    data_root: str | None = None
    subset: bool = False
    preset: str | None = None
    seeds: int = 3  # where it trains
    checkpoint: str | None = None
    split: str | None = None
    device: str = "auto"
    precision: str = "fp32"
    threads: int | None = None
    overrides: dict[str, Any] = field(default_factory=dict)
    optional: bool = False  # whether to pass it over if its method cannot run on the data

    def __post_init__(self) -> None:
        require(1 <= self.seeds <= MAX_SEEDS, f"seeds must be from 1 to {MAX_SEEDS}")
        require(not re.search(r"\s", self.name), f"the name '{self.name}' must hold no space")


@dataclass(frozen=True)
class Suite:
    """The runs by name. `limits` hold for each run whose task has their keys."""

    runs: dict[str, Entry]
    limits: Limits


def parse_suite(text: str, folder: Path = Path()) -> Suite:
    """Read a suite that lies in `folder`.

    Any option or setting beside `runs` is a default for all of them, and a list makes a grid.
    """
    defaults = _tidied(parse_mapping(text))
    limits = typed(Limits, {k: defaults.pop(k) for k in ("tolerances", "budgets") if k in defaults})
    listed = typed(list[Any], defaults.pop("runs", []), "runs")
    require(listed, "lists no runs; write them as `runs: [{task: TASK, method: ID}]`")
    require(len(listed) <= MAX_RUNS, f"lists more than {MAX_RUNS:,} runs")
    entries = []
    for number, values in enumerate(listed, 1):
        with blaming(f"run {number}"):
            own = _tidied(typed(dict[str, Any], values, "it"))
            settings = {"overrides": defaults["overrides"] | own["overrides"]}
            for run, varied in expanded(defaults | own | settings, folder, MAX_RUNS):
                entries.append(_named(typed(Entry, run), varied))
                require(len(entries) <= MAX_RUNS, f"makes more than {MAX_RUNS:,} runs")
    counts = Counter(entry.name.lower() for entry in entries)
    twins = [name for name, count in counts.items() if count > 1]
    require(not twins, f"several runs are called {some(twins)}; give each a `name`")
    return Suite({entry.name: entry for entry in entries}, limits)


def _tidied(values: dict[str, Any]) -> dict[str, Any]:
    """Gather the settings under `overrides`, by their dotted names, and drop empty options."""
    settings = {k: v for k, v in values.items() if str(k).partition(".")[0] in SETTINGS}
    rest = {str(k): v for k, v in values.items() if k not in settings and v is not None}
    given = typed(dict[str, Any], rest.get("overrides", {}), "overrides")
    if isinstance(rest.get("budgets"), str):
        rest["budgets"] = [rest["budgets"]]
    return rest | {"overrides": dict(flattened(given | settings))}


def _named(entry: Entry, varied: dict[str, Any]) -> Entry:
    """By default a run is called `task/method`, or `task/dataset/method` if it names a data set.

    Its place in a grid follows, as in `/model.k=8`.
    """
    task = find_task(entry.task).id
    parts = (
        PurePath(part).stem if is_yaml(part) else part.rpartition(":")[2]
        for part in filter(None, (task, entry.dataset, entry.method))
    )
    places = (f"/{key}={value}".replace(" ", "") for key, value in varied.items())
    name = (entry.name or "/".join(parts)) + "".join(places)
    return replace(entry, task=task, name=re.sub(r"\s", "_", name))
