"""Lists in a suite's run, which make a grid of runs."""

import inspect
import math
import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from pcbench.catalog.benchmarks import benchmarks_of
from pcbench.catalog.cards import find_card, runnable
from pcbench.catalog.sources import load_code, placed
from pcbench.catalog.tasks import find_task
from pcbench.errors import require
from pcbench.schema import listed

EVERY_METHOD = "all"
# These take a list as one value; so do the lists of presets and of constructors.
_LISTS = (
    "inputs",
    "eval.metrics",
    "train.augment.scale",
    "protocol.corruption",
    "protocol.severity",
)
# The options that a run's name already shows.
_NAMED = ("task", "dataset", "method")


def expanded(
    run: dict[str, Any], folder: Path, most: int
) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Each run of the grid, with the values that tell it from the others."""
    if isinstance(run.get("method"), str) and "," in run["method"]:
        run = run | {"method": listed(run["method"])}
    axes = {k: v for k, v in run.items() if isinstance(v, list) and k != "budgets"}
    for chosen in _crossed(axes, most):
        for own in _methods(run | chosen):
            settings = {
                key: value
                for key, value in own["overrides"].items()
                if isinstance(value, list) and _is_axis(key, value, own, folder)
            }
            for picked in _crossed(settings, most):
                varied = (
                    chosen | ({"method": own["method"]} if own.get("optional") else {}) | picked
                )
                shown = {k: v for k, v in varied.items() if "name" in run or k not in _NAMED}
                yield own | {"overrides": own["overrides"] | picked}, shown


def _crossed(axes: dict[str, list[Any]], most: int) -> Iterator[dict[str, Any]]:
    for key, values in axes.items():
        require(values, f"{key} is an empty list")
    require(math.prod(map(len, axes.values())) <= most, f"its grid has more than {most:,} runs")
    return (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))


def _methods(run: dict[str, Any]) -> list[dict[str, Any]]:
    if run.get("method") != EVERY_METHOD or not isinstance(run.get("task"), str):
        return [run]
    return [run | {"method": own, "optional": True} for own in runnable(find_task(run["task"]).id)]


def _is_axis(key: str, values: list[Any], run: dict[str, Any], folder: Path) -> bool:
    """A setting that takes a list is varied by a list of lists."""
    if values and all(isinstance(value, list) for value in values):
        return True
    if key in _LISTS or not all(isinstance(run.get(name), str) for name in ("task", "method")):
        return False
    task, (section, _, name) = find_task(run["task"]).id, key.partition(".")
    if section == "protocol":
        presets = (
            p for benchmark in benchmarks_of(task).values() for p in benchmark.presets.values()
        )
        return not any(isinstance(preset.get(name), list) for preset in presets)
    if section != "model":
        return True
    implementation = find_card(placed(run["method"], folder), task).on(task)
    parameter = inspect.signature(load_code(implementation.code)).parameters.get(name)
    usual = implementation.args.get(name, parameter and parameter.default)
    hinted = parameter and re.search(
        "list|tuple|sequence", str(parameter.annotation), re.IGNORECASE
    )
    return not (hinted or isinstance(usual, list | tuple))
