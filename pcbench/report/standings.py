"""How a table's rows stand to each other: ranks, ties with the best, and the Pareto front."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from pcbench.records.differences import estimate, margin_between
from pcbench.report.columns import Column
from pcbench.report.rows import Row

LATENCY = "latency_ms"
LEVEL = 0.95
ROUNDING = 1e-9


def ranks(rows: Sequence[Row], column: Column) -> dict[Row, int]:
    """Each row's place, from 1. Time and memory are ranked on like hardware only."""
    places: dict[Row, int] = {}
    for group in _comparable(rows, column, column.needs_same_hardware):
        ordered = sorted(group.values())
        places |= {row: 1 + bisect_left(ordered, own - ROUNDING) for row, own in group.items()}
    return places


def leaders(rows: Sequence[Row], column: Column) -> set[Row]:
    """The rows that beat some other, and that none beats."""
    groups = _comparable(rows, column, column.needs_same_hardware)
    bounds = [(group, min(group.values()), max(group.values())) for group in groups]
    return {
        row
        for group, best, worst in bounds
        for row, own in group.items()
        if own - best <= ROUNDING < worst - own
    }


def ties(rows: Sequence[Row], column: Column) -> dict[Row, bool]:
    """Whether each row's gap to the best is within its paired 95% margin, where that is known."""
    seeds = {row: [record for record in row.records if not record.error] for row in rows}
    estimates = {
        row: estimate(records, column.key)
        for row, records in seeds.items()
        if records and all(column.key in record.metrics for record in records)
    }
    if len(estimates) < 2:
        return {}
    leader = min(estimates, key=lambda row: _badness(row, column))
    best, tied = estimates[leader], {}
    for row, own in estimates.items():
        if row is not leader and (margin := margin_between(best, own, LEVEL)) is not None:
            tied[row] = abs(best.mean - own.mean) <= margin + ROUNDING
    return tied


def pareto(rows: Sequence[Row], accuracy: Column) -> dict[Row, bool]:
    """Whether no row of its machine is as quick and as accurate, and better in either."""
    timed = [row for row in rows if LATENCY in row.values]
    front: dict[Row, bool] = {}
    for group in _comparable(timed, accuracy, by_hardware=True):
        points = {row: (row.values[LATENCY].mean, own) for row, own in group.items()}
        best = math.inf
        for (_, own), equal in groupby(sorted(points, key=points.__getitem__), points.__getitem__):
            front |= dict.fromkeys(equal, own < best - ROUNDING)
            best = min(best, own)
    return front


def _badness(row: Row, column: Column) -> float:
    return row.values[column.key].mean * (1 if column.lower_is_better else -1)


def _comparable(rows: Sequence[Row], column: Column, by_hardware: bool) -> list[dict[Row, float]]:
    groups: dict[object, dict[Row, float]] = defaultdict(dict)
    for row in rows:
        if column.key in row.values:
            groups[by_hardware and row.hardware_key][row] = _badness(row, column)
    return list(groups.values())
