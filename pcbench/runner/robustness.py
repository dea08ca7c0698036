"""Corrupted runs: the weights of a clean run, scored again on damaged test samples."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from itertools import product
from pathlib import Path
from typing import Any, get_args

from pcbench.data.corruptions import Corruption, Kind, Severity
from pcbench.errors import require
from pcbench.records import store
from pcbench.records.record import Record
from pcbench.runner.execute import PROBES, execute
from pcbench.runner.job import Job
from pcbench.runner.process import Stage
from pcbench.schema import typed

USUAL_SEVERITY = 3


def split_off(overrides: Mapping[str, Any]) -> tuple[list[Corruption], dict[str, Any]]:
    """The corruptions that the overrides ask for, and the rest of the overrides."""
    if not isinstance(overrides.get("protocol"), Mapping):
        return [], dict(overrides)
    protocol = dict(overrides["protocol"])
    kinds, severities = protocol.pop("corruption", None), protocol.pop("severity", None)
    rest = {**overrides, "protocol": protocol}
    if kinds in (None, "none"):
        require(severities is None, "protocol.severity needs protocol.corruption")
        return [], rest
    severities = USUAL_SEVERITY if severities is None else severities
    pairs = product(_chosen(kinds, Kind), _chosen(severities, Severity))
    found = [typed(Corruption, {"corruption": k, "severity": s}, "protocol") for k, s in pairs]
    require(found, "protocol.corruption and protocol.severity must not be empty")
    return list(dict.fromkeys(found)), rest


def _chosen(value: Any, among: Any) -> Sequence[Any]:
    if isinstance(value, str):
        names = {str(option): option for option in get_args(among)}
        return [*names.values()] if value == "all" else [names.get(v, v) for v in value.split(",")]
    return value if isinstance(value, list | tuple) else [value]


def carry_out(
    job: Job, results: Path, probes: Sequence[Stage] | None = None, once: bool = False
) -> list[Record]:
    """A job's records. With corruptions they are one each, after a clean run if there is none.

    By default a clean run takes all probes, and a corrupted one none. For `once`, see `execute`.
    """
    usual = PROBES if probes is None else probes
    if not job.corruptions:
        return [execute(job, results, usual, once)]
    clean = _reusable(job, results) or execute(replace(job, corruptions=()), results, usual)
    if clean.error:
        return [clean]
    jobs = [_corrupted(job, clean, own, results) for own in job.corruptions]
    return [execute(own, results, probes or (), once) for own in jobs]


def expected(job: Job) -> list[Record]:
    """The records that `carry_out` returns, as planned."""
    return [_corrupted(job, job.record, own, Path()).record for own in job.corruptions] or [
        job.record
    ]


def _reusable(job: Job, results: Path) -> Record | None:
    """The newest clean record of this very run and seed whose weights are still there."""
    alike = (
        record
        for record in store.load_beside([job.record], results)
        if (record.status, record.run.key, record.seed)
        == ("ok", job.record.run.key, job.record.seed)
        and all((results / name).is_file() for name in record.run.weights)
        and (job.weights or record.run.weights)
    )
    return max(alike, key=lambda record: record.created, default=None)


def _corrupted(job: Job, clean: Record, corruption: Corruption, results: Path) -> Job:
    planned, settings = job.record, job.record.protocol.settings | asdict(corruption)
    record = planned.renewed(
        protocol=replace(
            planned.protocol,
            key=corruption.key(planned.protocol.key),
            settings=settings,
            full=False,
        ),
        run=replace(planned.run, key=corruption.key(planned.run.key), weights=clean.run.weights),
        config=planned.config | {"protocol": settings},
    )
    weights = job.weights or [results.absolute() / name for name in clean.run.weights]
    return replace(job, record=record, weights=weights, corruptions=(), applied=corruption)
