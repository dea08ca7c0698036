"""`pcbench.profile`: latency and memory over input sizes and batch sizes, with no training."""

import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from pcbench.catalog.benchmarks import FULL_PRESET, find_benchmark
from pcbench.errors import require
from pcbench.files import key_of
from pcbench.records import store
from pcbench.records.profiles import PROFILE, growth_exponent
from pcbench.records.record import Record
from pcbench.runner.api import PathName, expanded
from pcbench.runner.device import choose
from pcbench.runner.execute import measured
from pcbench.runner.job import Job, Load
from pcbench.runner.latency import measure_latency
from pcbench.runner.memory import measure_memory
from pcbench.runner.models import Blueprint
from pcbench.runner.plan import Request, plan
from pcbench.runner.settings import parse_overrides
from pcbench.schema import listed
from pcbench.terminal import say

POINTS = (1024, 4096, 16_384)
MOST_POINTS, MOST_IN_BATCH, MOST_SIZES = 1_000_000, 1024, 100


def profile(
    task: str,
    method: str | Sequence[str],
    *,
    points: int | Sequence[int] = POINTS,
    batch: int | Sequence[int] = 1,
    dataset: str | None = None,
    data_root: PathName | None = None,
    subset: bool = False,
    preset: str | None = None,
    checkpoint: PathName | None = None,
    device: str | None = None,
    precision: str | None = None,
    threads: int | None = None,
    overrides: Sequence[str] | Mapping[str, Any] = (),
    results: PathName = "results",
) -> list[Record]:
    """Measure and record each method at each size and batch size, as `pcbench profile` does."""
    sizes, batches = _counts(points, "points", MOST_POINTS), _counts(batch, "batch", MOST_IN_BATCH)
    full = FULL_PRESET in find_benchmark(task, dataset).presets and not checkpoint
    request = Request(
        task=task,
        methods=listed(method),
        compute=choose(device or "auto", precision or "fp32", threads),
        dataset=dataset,
        subset=subset,
        preset=preset or (FULL_PRESET if full else None),
        overrides=parse_overrides(overrides),
        untrained=True,
        **expanded(data_root=data_root, checkpoint=checkpoint),
    )
    with redirect_stdout(sys.stderr):
        jobs = plan(request)
        require(
            not jobs or not jobs[0].corruptions, "a profile scores nothing: drop the corruption"
        )
        require(not jobs or jobs[0].config.probe.repeats, "probe.repeats must be 1 or more")
        series = [[sized(job, Load(n, b)) for n in sizes] for job in jobs for b in batches]
    folder = Path(results).expanduser()
    store.check_writable(folder)
    return [record for own in series for record in _measure(own, folder)]


def _counts(values: int | Sequence[int], name: str, most: int) -> list[int]:
    counts = sorted({values} if isinstance(values, int) else set(values))
    require(1 <= len(counts) <= MOST_SIZES, f"{name} takes from 1 to {MOST_SIZES} sizes")
    require(1 <= counts[0] <= counts[-1] <= most, f"{name} must be from 1 to {most:,}")
    return counts


def sized(job: Job, load: Load) -> Job:
    """The job at one size, with a record that no table of accuracy takes."""
    protocol = replace(job.config.protocol, **dict.fromkeys(job.task().size_settings, load.points))
    own = replace(job, config=replace(job.config, protocol=protocol), load=load)
    arguments = Blueprint(job.card, job.benchmark.task).bind(
        own.task().arguments(), job.config.model
    )
    planned, settings = job.record, asdict(protocol) | {"train_samples": 0}
    record = planned.renewed(
        protocol=replace(
            planned.protocol,
            key=key_of(planned.protocol.key, PROFILE, load.points),
            recipe=PROFILE,
            settings=settings,
            short=False,
            full=False,
        ),
        hardware=own.hardware("unknown"),
        run=replace(planned.run, key=key_of(planned.run.key, PROFILE, load.points)),
        config=planned.config
        | {
            "protocol": settings,
            "train": None,
            PROFILE: asdict(load) | {"series": planned.run.key},
        },
    )
    return replace(own, record=record, arguments=arguments)


def _measure(jobs: Sequence[Job], results: Path) -> list[Record]:
    """One method at one batch size, over the sizes."""
    records = []
    for job in jobs:
        assert job.load
        say(f"{job.record.method}: {job.load.points:,} points, batch {job.load.batch}")
        records.append(measured(job, [measure_latency, _measure_size]))
    exponent = growth_exponent(records)
    records = [replace(record, metrics=_rates(record, exponent)) for record in records]
    for record in records:
        store.save(record, results)
    return records


def _rates(record: Record, exponent: float | None) -> dict[str, float]:
    if record.error or not (record.latency_ms and record.hardware):
        return {}
    throughput = {"throughput": 1000 * record.hardware.batch / record.latency_ms.p50}
    return throughput | ({} if exponent is None else {"growth_exponent": exponent})


def _measure_size(job: Job, doing: Callable[[str], None]) -> dict[str, Any]:
    memory = measure_memory(job, doing)
    params = sum(parameter.numel() for parameter in job.module(None).parameters())
    return memory | {"params": params, "hardware": job.hardware()}
