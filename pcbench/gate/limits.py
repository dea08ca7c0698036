"""What a run is held to: the defaults, under the suite's tolerances and budgets."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pcbench.catalog.suites import Limits, Suite
from pcbench.catalog.tasks import TaskSpec, find_task
from pcbench.errors import UsageError, blaming, require, unknown
from pcbench.records.statistics import COSTS, SYNONYMS
from pcbench.report import columns
from pcbench.report.columns import Condition


@dataclass(frozen=True)
class Tolerance:
    """How much worse a value may get: in its own unit, or in percent of what it was."""

    amount: float
    relative: bool = False

    def allowed(self, before: float) -> float:
        return self.amount * abs(before) / 100 if self.relative else self.amount

    def __str__(self) -> str:
        return f"{self.amount:g}{'%' * self.relative}"


OF_COSTS = Tolerance(10, relative=True)
GATED_COSTS = ("latency_ms", "memory_mb", "params", "macs")
# One point of accuracy, by the metric's unit. An error or a rate has no points, and may grow by 1%.
BY_UNIT = {"%": Tolerance(1), "fraction": Tolerance(0.01), "dB": Tolerance(0.1)}
OF_ERRORS = Tolerance(1, relative=True)


@dataclass(frozen=True)
class Rules:
    """The suite's own limits for one run. A tolerance of None turns a key's default off."""

    task: TaskSpec
    given: dict[str, Tolerance | None]
    budgets: list[Condition]

    def tolerances(self, present: Collection[str], costs: Sequence[str]) -> dict[str, Tolerance]:
        """For the usual metrics, these costs, and the suite's keys. Patterns take those present."""
        usual = self.task.gated or [self.task.headline_of(present)]
        metrics = [key for pattern in usual for key in columns.matching(pattern, present)]
        units = {key: columns.column_for(self.task, key).unit for key in metrics or usual[:1]}
        found: dict[str, Tolerance | None] = {
            k: BY_UNIT.get(u, OF_ERRORS) for k, u in units.items()
        }
        found |= dict.fromkeys(costs, OF_COSTS)
        for pattern in sorted(self.given, key=lambda pattern: "*" not in pattern):
            keys = columns.matching(pattern, [*present, *costs]) or [pattern]
            found |= dict.fromkeys(keys, self.given[pattern])
        return {key: tolerance for key, tolerance in found.items() if tolerance}


def rules_of(suite: Suite) -> dict[str, Rules]:
    """Each run's rules. A key that no run could have is refused."""
    tasks = {name: find_task(entry.task) for name, entry in suite.runs.items()}
    shared, conditions = _parsed(suite.limits, list(tasks.values()))
    rules = {}
    for name, task in tasks.items():
        with blaming(name):
            own, budgets = _parsed(suite.runs[name], [task])
        fitting = {key: value for key, value in shared.items() if columns.knows(task, key)}
        budgets += [budget for budget in conditions if columns.knows(task, budget.key)]
        rules[name] = Rules(task, fitting | own, budgets)
    return rules


def _parsed(
    limits: Limits, tasks: Sequence[TaskSpec]
) -> tuple[dict[str, Tolerance | None], list[Condition]]:
    given: Mapping[str, Any] = {SYNONYMS.get(k, str(k)): v for k, v in limits.tolerances.items()}
    budgets = columns.parse_conditions(limits.budgets)
    for key in (*given, *(budget.key for budget in budgets)):
        if not any(columns.knows(task, key) for task in tasks):
            raise unknown("key", key, {name for task in tasks for name in columns.keys_of(task)})
    for budget in budgets:
        require(budget.symbol[0] in "<>", f"the budget on {budget.key} needs <, <=, > or >=")
    return {key: _tolerance(key, value) for key, value in given.items()}, budgets


def _tolerance(key: str, value: object) -> Tolerance | None:
    if value is False:
        return None
    match = re.fullmatch(r"(\d*\.?\d+(?:e[-+]?\d+)?) ?(%?)", str(value))
    if not (match and math.isfinite(amount := float(match[1]))):
        raise UsageError(
            f"the tolerance of {key} must be a number, a percentage or off, not {value}"
        )
    is_cost = bool(set(columns.matching(key, COSTS)) & set(COSTS))
    require(
        match[2] or not (is_cost and amount),
        f"write the tolerance of {key} as a percentage, such as 10%; an absolute limit is a budget",
    )
    return Tolerance(amount, relative=bool(match[2]) or is_cost)
