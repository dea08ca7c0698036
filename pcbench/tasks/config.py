"""The typed settings of a run, which `KEY=VALUE` overrides."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from pcbench.data.augment import Augmentation
from pcbench.errors import require

MAX_VOTES, MAX_TRAIN_SAMPLES = 1000, 100_000_000


@dataclass(frozen=True, kw_only=True)
class Protocol:
    """`protocol.*`, from the benchmark's preset. Each task adds its input sizes."""

    train_samples: int  # how many samples training draws in all; 0 with a checkpoint
    votes: int = 1

    def __post_init__(self) -> None:
        require(1 <= self.votes <= MAX_VOTES, f"protocol.votes must be from 1 to {MAX_VOTES}")
        require(
            self.train_samples <= MAX_TRAIN_SAMPLES,
            f"protocol.train_samples is over the limit of {MAX_TRAIN_SAMPLES:,}",
        )

    def for_checkpoint(self) -> dict[str, Any]:
        """The settings that later runs of the trained weights start from."""
        return asdict(self)


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """`train.*`. Schedules run over shares of the budget, so they fit every preset."""

    optimizer: Literal["adamw", "adam", "sgd"]
    lr: float
    batch_size: int
    momentum: float = 0.9
    weight_decay: float = 0.0
    schedule: Literal["cosine", "step"] = "cosine"
    warmup: float = 0.0
    final_lr: float = 0.0  # as a share of `lr`
    steps: int = 10  # the number of plateaus in the `step` schedule
    label_smoothing: float = 0.0
    balance: float = 0.0  # per-point losses weigh a class by its share to minus this power
    lovasz: float = 0.0  # the weight of the Lovász loss in per-point losses
    clip_norm: float | None = None
    augment: Augmentation = field(default_factory=Augmentation)

    def __post_init__(self) -> None:
        require(self.lr > 0, "train.lr must be positive")
        require(self.batch_size >= 1, "train.batch_size must be 1 or more")
        for name in ("weight_decay", "balance", "lovasz"):
            require(getattr(self, name) >= 0, f"train.{name} must not be negative")
        require(self.steps >= 2, "train.steps must be 2 or more")
        require(self.clip_norm is None or self.clip_norm > 0, "train.clip_norm must be positive")
        for name in ("momentum", "warmup", "label_smoothing"):
            require(0 <= getattr(self, name) < 1, f"train.{name} must be at least 0 and below 1")
        lowest = self.final_lr > 0 or (self.final_lr == 0 and self.schedule == "cosine")
        require(lowest and self.final_lr <= 1, "train.final_lr must be above 0 and at most 1")


@dataclass(frozen=True)
class Evaluation:
    """`eval.*`. It changes no prediction."""

    batch_size: int = 8
    metrics: list[str] = field(default_factory=list)  # costly ones, on request
    compile: Literal["none", "inductor", "graphs"] = "none"  # torch.compile; with CUDA graphs too

    def __post_init__(self) -> None:
        require(self.batch_size >= 1, "eval.batch_size must be 1 or more")


@dataclass(frozen=True)
class Probe:
    """`probe.*`: up to `repeats` timed calls within about `seconds`. 0 repeats skips the probes."""

    repeats: int = 100
    seconds: float = 3.0
    patience: float = 10_800.0  # seconds without progress, after which any stage counts as hung

    def __post_init__(self) -> None:
        require(self.repeats >= 0, "probe.repeats must not be negative")
        require(self.seconds > 0, "probe.seconds must be positive")
        require(self.patience > 0, "probe.patience must be positive")


@dataclass(frozen=True, kw_only=True)
class Config[P: Protocol]:
    """All the settings of a run. `train` is None where the weights are supplied."""

    protocol: P
    model: dict[str, Any]
    inputs: list[str]
    recipe: Literal["unified", "authors", "checkpoint"]
    train: Recipe | None
    eval: Evaluation = field(default_factory=Evaluation)
    probe: Probe = field(default_factory=Probe)
