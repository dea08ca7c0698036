"""`pcbench.sweep`."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import Any

from pcbench.errors import require, unknown
from pcbench.records import store
from pcbench.records.finished import finished
from pcbench.records.record import Record
from pcbench.runner.process import StageFailed
from pcbench.runner.ranks import Ranks
from pcbench.runner.settings import parse_overrides
from pcbench.schema import listed
from pcbench.sweeps.board import board
from pcbench.sweeps.estimate import seconds_of
from pcbench.sweeps.executor import Executor
from pcbench.sweeps.local import Local
from pcbench.sweeps.on_ray import OnRay
from pcbench.sweeps.on_slurm import OnSlurm
from pcbench.sweeps.planning import Planned, find_suite, planned
from pcbench.terminal import tracked

PACKAGES = {"local": "pcbench", "ray": "ray", "slurm": "submitit"}


@dataclass
class Sweep:
    """What a sweep found and did."""

    records: list[Record] = field(default_factory=list)  # of all its runs, earlier ones too
    failures: dict[str, str] = field(default_factory=dict)  # by run, with a record or without
    plan: dict[str, float | None] = field(default_factory=dict)  # a dry run's seconds, by run
    finished: list[str] = field(default_factory=list)  # the runs that were skipped


def sweep(
    suite: str | PathLike[str] = "pcbench.yaml",
    *,
    executor: str = "local",
    address: str | None = None,
    slurm: Sequence[str] | Mapping[str, Any] = (),
    data: str | PathLike[str] | None = None,
    method: str | Sequence[str] | None = None,
    dataset: str | None = None,
    overrides: Sequence[str] | Mapping[str, Any] = (),
    dry_run: bool = False,
    results: str | PathLike[str] = "results",
) -> Sweep:
    """Make each run of a suite that the results lack, as `pcbench sweep` does."""
    if executor not in PACKAGES:
        raise unknown("executor", executor, PACKAGES)
    require(find_spec(PACKAGES[executor]), f"this executor needs pcbench's extra `{executor}`")
    require(not address or executor == "ray", "--address needs --executor ray")
    require(not slurm or executor == "slurm", "--slurm needs --executor slurm")
    require(Ranks.launched().size == 1, "torchrun is for `pcbench run`; a sweep spreads itself")
    folder, root = Path(results).expanduser().absolute(), Path(data).expanduser() if data else None
    require(not root or root.is_dir(), f"{root} is not a folder that exists")
    if not dry_run:
        store.check_writable(folder)
    with redirect_stdout(sys.stderr):  # planning imports users' code, which may print
        runs = planned(
            find_suite(suite),
            data=root,
            methods=listed(method),
            dataset=dataset,
            overrides=parse_overrides(overrides),
            here=dry_run or not (address or executor == "slurm"),
        )
        with _opened("local" if dry_run else executor, folder, address, slurm) as place:
            done, left = _divided(runs, place)
            return _estimated(done, left) if dry_run else _carried_out(done, left, place)


def _opened(name: str, results: Path, address: str | None, options: Any) -> Executor:
    if name == "slurm":
        return OnSlurm(results, parse_overrides(options))
    return OnRay(results, address) if name == "ray" else Local(results)


def _divided(runs: Sequence[Planned], place: Executor) -> tuple[Sweep, list[Planned]]:
    """What has been finished on a machine like one of these, and what is left."""
    known = finished(store.load_beside([own.job.record for own in runs], place.results))
    done, left = Sweep(), []
    for own in runs:
        choices = map(own.identities, place.machines(own.order))
        if wanted := next((c for c in choices if all(key in known for key in c)), None):
            done.records += [known[key] for key in wanted]
            done.finished.append(own.order.name)
        else:
            left.append(own)
    return done, left


def _estimated(done: Sweep, left: Sequence[Planned]) -> Sweep:
    seconds: dict[str, float | None] = {}
    for own in tracked(list({own.order.key: own for own in left}.values()), "timing"):
        try:
            seconds[own.order.key] = seconds_of(own.job)
        except StageFailed as failure:
            seconds[own.order.key], done.failures[own.order.name] = None, str(failure)
    done.plan = {own.order.name: seconds[own.order.key] for own in left}
    return done


def _carried_out(done: Sweep, left: Sequence[Planned], place: Executor) -> Sweep:
    orders = [own.order for own in left]
    with board(orders, len(done.finished)) as show:
        for outcome in place.completed(orders):
            show(outcome)
            done.records += outcome.records
            done.failures |= {outcome.order.name: outcome.failure} if outcome.failure else {}
    return done
