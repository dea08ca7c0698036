"""From a suite to its orders. All that can be refused is refused here, before any runs."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pcbench.catalog.sources import is_yaml, package_folder, placed
from pcbench.catalog.suites import Entry, parse_suite
from pcbench.catalog.tasks import find_task
from pcbench.errors import blaming, require, some
from pcbench.files import read_text
from pcbench.records.finished import Identity, identity
from pcbench.records.record import HardwareFacts
from pcbench.runner.device import choose
from pcbench.runner.job import Job
from pcbench.runner.plan import Request, plan
from pcbench.runner.robustness import expected
from pcbench.runner.settings import parse_overrides
from pcbench.schema import merged
from pcbench.sweeps.orders import Order
from pcbench.terminal import tracked


@dataclass(frozen=True)
class Planned:
    """An order, and its job as this machine sees it."""

    order: Order
    job: Job

    def identities(self, machine: HardwareFacts) -> list[Identity]:
        """Those of its records, if it ran on that machine."""
        return [identity(replace(own, hardware=machine)) for own in expected(self.job)]


def find_suite(name: str | os.PathLike[str]) -> Path:
    """A file, or one of the suites that ship."""
    path = Path(name).expanduser()
    bundled = {file.stem: file for file in package_folder("pcbench._suites").glob("*.yaml")}
    if path.is_file() or is_yaml(str(name)):
        return path
    require(str(name) in bundled, f"{name} is neither a file nor one of {some(sorted(bundled), 9)}")
    return bundled[str(name)]


def planned(
    suite: Path,
    *,
    data: Path | None,
    methods: Sequence[str],
    dataset: str | None,
    overrides: dict[str, object],
    here: bool,
) -> list[Planned]:
    """Each distinct run of the suite, all first seeds first. `here` checks the devices too."""
    folder = suite.resolve().parent
    with blaming(suite):
        entries = list(parse_suite(read_text(suite), folder).runs.values())
    for name in set(methods) - {entry.method for entry in entries}:
        require(False, f"{suite} has no run of {name}")
    entries = [e for e in entries if e.method in (methods or [e.method])]
    entries = [e for e in entries if dataset in (None, e.dataset or find_task(e.task).dataset)]
    require(entries, f"{suite} has no run on {dataset}")
    found: dict[object, Planned] = {}
    for entry in tracked(entries, "planning"):
        with blaming(entry.name):
            for own in _of_entry(entry, folder, data, overrides, here):
                assert own.job.record.hardware
                key = own.order.device, *own.identities(own.job.record.hardware)
                found.setdefault(key, own)
    return sorted(found.values(), key=lambda own: own.job.record.seed or 0)


def _of_entry(
    entry: Entry, folder: Path, data: Path | None, overrides: dict[str, object], here: bool
) -> Iterator[Planned]:
    def path(name: str | None) -> Path | None:
        return (folder / Path(name).expanduser()).resolve() if name else None

    root = path(entry.data_root)
    if data and entry.dataset and not root:  # the folds of a data set share its folder
        names = entry.dataset, entry.dataset.partition("-")[0]
        root = next((data.resolve() / name for name in names if (data / name).is_dir()), None)
    request = Request(
        task=entry.task,
        methods=[placed(entry.method, folder)],
        compute=choose(entry.device, entry.precision, entry.threads, exists=here),
        seeds=range(1 if entry.checkpoint else entry.seeds),
        dataset=entry.dataset and placed(entry.dataset, folder),
        data_root=root,
        subset=entry.subset,
        preset=entry.preset,
        split=entry.split,
        checkpoint=path(entry.checkpoint),
        overrides=merged(parse_overrides(entry.overrides), overrides),
        optional=entry.optional,
    )
    for job in plan(request):
        seed, key = job.record.seed or 0, job.record.run.key
        order = Order(
            name=f"{entry.name}, seed {seed}",
            request=replace(request, seeds=[seed]),
            device=entry.device,
            threads=entry.threads,
            key=key,
        )
        yield Planned(order, job)
