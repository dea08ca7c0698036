"""`pcbench.run` and `pcbench.load_model`."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from os import PathLike
from pathlib import Path
from typing import Any

from torch import nn

from pcbench.catalog.cards import find_card
from pcbench.catalog.sources import load_code
from pcbench.catalog.tasks import find_task
from pcbench.errors import require
from pcbench.records import store
from pcbench.records.record import Record
from pcbench.runner import checkpoints
from pcbench.runner.device import choose
from pcbench.runner.execute import follow
from pcbench.runner.models import Blueprint
from pcbench.runner.plan import Request, plan
from pcbench.runner.ranks import Ranks, announce
from pcbench.runner.repeat import plan_again
from pcbench.runner.robustness import carry_out
from pcbench.runner.settings import parse_overrides
from pcbench.schema import listed

PathName = str | PathLike[str]


def run(
    task: str | None = None,
    method: str | Sequence[str] | None = None,
    *,
    dataset: str | None = None,
    data_root: PathName | None = None,
    subset: bool = False,
    preset: str | None = None,
    seed: int | None = None,
    seeds: int | None = None,
    checkpoint: PathName | None = None,
    split: str | None = None,
    export: PathName | None = None,
    device: str | None = None,
    precision: str | None = None,
    threads: int | None = None,
    overrides: Sequence[str] | Mapping[str, Any] = (),
    results: PathName = "results",
    from_record: PathName | None = None,
) -> list[Record]:
    """Train, evaluate, probe and record each method and seed, as `pcbench run` does.

    Bad usage raises `UsageError` before anything is trained. A run that fails is returned as a
    record whose `status` is "failed". `overrides` are `"train.lr=0.01"` strings, or a mapping of
    the same keys to values.
    """
    require(seed is None or seeds is None, "give a seed or a count of seeds, not both")
    given = expanded(data_root=data_root, checkpoint=checkpoint, export=export)
    chosen = range(seeds) if seeds is not None else None if seed is None else [seed]
    with redirect_stdout(sys.stderr):  # planning imports users' code, which may print
        if from_record is not None:
            fixed = task, method, dataset, preset, split, precision, overrides or None
            require(
                all(option is None for option in fixed),
                "--from takes the task, method, protocol and settings from the record",
            )
            jobs = plan_again(Path(from_record), chosen, device, threads, given)
        else:
            require(task, "name a task, as in `pcbench run classification --method pointmlp`")
            require(method, "name a method with --method; `pcbench list methods` shows them")
            request = Request(
                task=task or "",
                methods=listed(method),
                compute=choose(device or "auto", precision or "fp32", threads),
                seeds=[0] if chosen is None else chosen,
                dataset=dataset,
                subset=subset,
                preset=preset,
                split=split,
                overrides=parse_overrides(overrides),
                **given,
            )
            jobs = plan(request)
    folder, processes = Path(results).expanduser(), Ranks.launched().size
    for job in jobs:
        shared = (
            processes == 1 or not job.config.train or job.config.train.batch_size >= 2 * processes
        )
        require(shared, f"{processes} processes need a train.batch_size of {2 * processes} or more")
        apart = not job.export or not folder.resolve().is_relative_to(job.export.resolve())
        require(apart, f"the export folder {export} would hold the results too; name another")
    for target in (folder, *([given["export"].absolute().parent] if export else [])):
        store.check_writable(target)
    if not (group := Ranks.launched()).leads:
        follow(jobs)
        return []
    records = [record for job in jobs for record in carry_out(job, folder)]
    if group.size > 1:
        announce(None)
    return records


def expanded(**paths: PathName | None) -> dict[str, Any]:
    """The paths that were given, with `~` written out."""
    return {name: Path(path).expanduser() for name, path in paths.items() if path is not None}


def load_model(id: str, task: str, checkpoint: PathName | None = None, **args: Any) -> nn.Module:
    """Build a method's module on the CPU, in eval mode.

    A published checkpoint supplies the class and channel counts; one of ours, all its arguments.
    `args` go to the constructor and win over both.
    """
    spec = find_task(task)
    blueprint = Blueprint(find_card(id, spec.id), spec.id)
    loaded = None if checkpoint is None else checkpoints.load(Path(checkpoint).expanduser())
    own = loaded.description.model if loaded and loaded.description else blueprint.run.args
    given = own | (blueprint.implied(loaded) if loaded else {}) | args
    reserved = load_code(spec.code).harness_arguments
    harness = {name: given.pop(name) for name in reserved if name in given}
    return blueprint.build(blueprint.bind(harness, blueprint.checked(given)), loaded).eval()
