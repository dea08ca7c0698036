"""One run's result. `record.schema.json` beside this file describes each field."""

import secrets
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Literal, Self

from pcbench.files import key_of
from pcbench.scoring.evaluator import Packed

FORMAT = 1


def _new_id() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(4)}"


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


@dataclass(frozen=True, kw_only=True)
class ProtocolFacts:
    """What was scored, and how. Accuracies are comparable where `key` is equal."""

    key: str
    data: str
    split: str
    samples: int
    official_samples: int | None
    subset: bool
    generated: bool
    short: bool
    full: bool
    recipe: str
    metric_version: int
    settings: dict[str, Any]
    folder: dict[str, Any] = field(default_factory=dict)
    held_out: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class HardwareFacts:
    """Where it ran. Speeds are comparable where `key` is equal too."""

    key: str
    device: str
    name: str
    threads: int
    precision: str
    batch: int
    kernels: str
    compile: str = "none"


@dataclass(frozen=True, kw_only=True)
class RunFacts:
    """What ran. Records with an equal `key` differ in their seed alone."""

    key: str
    name: str
    family: str
    fidelity: str
    version: str
    source: str
    benchmark: str
    inputs: dict[str, str] = field(default_factory=dict)
    changes: dict[str, Any] = field(default_factory=dict)
    checkpoint: str | None = None
    weights: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Latency:
    """Milliseconds from one raw sample to its final prediction."""

    p50: float
    p95: float
    cold: float
    stages: dict[str, float]
    raw: list[float]
    input: str
    allocator: dict[str, str]


@dataclass(frozen=True, kw_only=True)
class Record:
    """A benchmark, a method, a preset and a seed, with all that was measured."""

    format: int = FORMAT
    id: str = field(default_factory=_new_id)
    created: str = field(default_factory=_now)
    status: Literal["ok", "failed"]
    error: str | None = None
    task: str
    dataset: str
    method: str
    preset: str | None
    seed: int | None
    protocol: ProtocolFacts
    hardware: HardwareFacts | None
    run: RunFacts
    metrics: dict[str, float] = field(default_factory=dict)
    intervals: dict[str, list[float]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    latency_ms: Latency | None = None
    memory_mb: dict[str, float] = field(default_factory=dict)
    params: int | None = None
    macs: int | None = None
    seconds: dict[str, float] = field(default_factory=dict)
    environment: dict[str, str]
    config: dict[str, Any] = field(default_factory=dict)
    samples: dict[str, Packed] = field(default_factory=dict)
    confusion: Packed | None = None

    def renewed(self, **changes: Any) -> Self:
        """Another record, with an id of its own, that differs in these fields."""
        return replace(self, id=_new_id(), created=_now(), **changes)

    def to_dict(self) -> dict[str, Any]:
        """The record as its file holds it."""
        return asdict(self)


def hardware_facts(
    device: str,
    name: str,
    threads: int,
    precision: str,
    kernels: str,
    batch: int = 1,
    compile: str = "none",
) -> HardwareFacts:
    """Describe a device at the batch size that latency is measured with."""
    key = key_of(device, name, threads, precision, batch, kernels, *[compile] * (compile != "none"))
    return HardwareFacts(
        key=key,
        device=device,
        name=name,
        threads=threads,
        precision=precision,
        batch=batch,
        kernels=kernels,
        compile=compile,
    )
