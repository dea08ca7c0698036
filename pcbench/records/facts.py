"""The parts of a record that runs and scored predictions share."""

import platform
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import pcbench
from pcbench.catalog.benchmarks import FULL_PRESET, Benchmark
from pcbench.catalog.data import Part
from pcbench.files import key_of
from pcbench.records.record import ProtocolFacts


def protocol_facts(
    benchmark: Benchmark,
    parts: Sequence[Part],
    *,
    split: str,
    subset: bool,
    recipe: str,
    settings: dict[str, Any],
    standard: bool,
    held_out: Sequence[str] = (),
) -> ProtocolFacts:
    """Describe a protocol. `standard` says whether `settings` are those of the full preset."""
    data = key_of(
        [(part.train and part.train.fingerprint, part.scored.fingerprint) for part in parts]
    )
    metric_version = benchmark.evaluator().version
    identity: list[object] = [benchmark.task, benchmark.id, benchmark.classes, benchmark.scoring]
    identity += [benchmark.folder] if benchmark.folder else []
    full_budget = benchmark.presets.get(FULL_PRESET, {}).get("train_samples", 0)
    generated = benchmark.generator is not None
    return ProtocolFacts(
        key=key_of(identity, data, split, recipe, metric_version, settings),
        data=data,
        split=split,
        samples=sum(len(part.scored) for part in parts),
        official_samples=benchmark.official_samples(split),
        subset=subset,
        generated=generated,
        short=0 < settings.get("train_samples", 0) < full_budget,
        full=standard and split == benchmark.split and not (subset or generated),
        recipe=recipe,
        metric_version=metric_version,
        settings=settings,
        folder=benchmark.folder,
        held_out=list(held_out),
    )


def environment(*packages: str) -> dict[str, str]:
    """The versions that could move a number. It names no user, host or path."""
    return {
        "pcbench": pcbench.__version__,
        "python": platform.python_version(),
        "system": f"{platform.system()} {platform.machine()}",
    } | {name: version(name) for name in ("numpy", *packages)}
