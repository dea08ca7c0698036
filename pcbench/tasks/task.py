"""What the runner needs from a task. It asks nothing else, so it never knows which it has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from pcbench.catalog.benchmarks import Benchmark
from pcbench.data.augment import Augmentation
from pcbench.data.corruptions import Corruption
from pcbench.data.dataset import Split
from pcbench.data.transforms import resampled, rng_for
from pcbench.report.pictures import Strip
from pcbench.tasks.config import Config, Protocol, Recipe
from pcbench.tasks.draws import Draws
from pcbench.tasks.method import Method
from pcbench.types import Cloud, Rng, Sample

# Called with a stage's name ("prepare", "model", "finish") as each stretch of that stage ends.
Lap = Callable[[str], None]

# Every vote after the first sees its input rescaled, as RS-CNN's and PointMLP's voting does.
VOTE = Augmentation(scale=[0.85, 1.15], per_axis=True)


class Task[P: Protocol, M: Method](ABC):
    """A task, set up for one benchmark, configuration and device."""

    protocol_type: ClassVar[type[Protocol]]
    recipe_type: ClassVar[type[Recipe]] = Recipe
    method_type: ClassVar[type[Method]]
    # The inputs beyond xyz that a card may declare, with their channel counts.
    input_channels: ClassVar[dict[str, int]]
    # The constructor arguments that `arguments` supplies, which no user may set.
    harness_arguments: ClassVar[tuple[str, ...]] = ("num_classes", "in_channels", "num_points")
    # How many samples of the scored split a latency is measured over.
    timed_samples: ClassVar[int] = 8
    # Whether predictions carry their own times, so that scoring needs a call to warm up.
    times_scoring: ClassVar[bool] = False
    # The protocol's settings that follow a profile's number of points.
    size_settings: ClassVar[tuple[str, ...]] = ("points",)
    corruptible: ClassVar[bool] = True
    compilable: ClassVar[bool] = True

    def __init__(self, benchmark: Benchmark, config: Config[P], device: torch.device) -> None:
        self.benchmark, self.config, self.device = benchmark, config, device
        self.protocol = config.protocol

    @classmethod
    def usable(cls, inputs: Sequence[str], benchmark: Benchmark) -> list[str]:
        """Those of a card's inputs that it takes on this benchmark."""
        return list(inputs)

    def obstacle(self, kind: type[nn.Module]) -> str | None:
        """Why a method of this class cannot run here, if it cannot."""
        return kind.missing() if issubclass(kind, Method) else None

    def arguments(self) -> dict[str, Any]:
        """What the harness passes to constructors that name it."""
        channels = 3 + sum(self.input_channels[name] for name in self.config.inputs)
        return {"num_classes": len(self.benchmark.classes), "in_channels": channels}

    def variants(self, module: nn.Module) -> dict[str, dict[str, Any]]:
        """By name, the further arguments of each instance that one set of weights is scored as."""
        return {"": {}}

    @abstractmethod
    def adopt(self, module: nn.Module) -> M:
        """Give a plain module the task's hooks."""

    def model_call(self, method: M) -> tuple[nn.Module, str]:
        """The module and its function that are timed as the model."""
        return method, "forward"

    @abstractmethod
    def check(self, split: Split) -> dict[str, str]:
        """Refuse data that the protocol cannot use; say where each declared input comes from."""

    def supplements(self, scored: Split) -> list[str]:
        """Hashes of the files that this method reads beyond those in the split's fingerprint."""
        return []

    def loaded(self, sample: Sample) -> Sample:
        """The sample with all that the method is given, so that predicting reads no more files."""
        return sample

    @abstractmethod
    def input_size(self, inputs: Sequence[Any]) -> str:
        """The size of these raw inputs as the method meets them, for a latency's caption."""

    @abstractmethod
    def batch(self, method: M, samples: Sequence[Sample], rng: Rng) -> tuple[Any, Any]:
        """One augmented training batch on the device: network inputs and targets."""

    @abstractmethod
    def criterion(self, output: Any, targets: Any) -> Tensor:
        """The default loss."""

    @abstractmethod
    def predict(self, method: M, inputs: Sequence[Any], rngs: Sequence[Rng], lap: Lap) -> list[Any]:
        """Raw inputs to final predictions: the one path that is both scored and timed."""

    @abstractmethod
    def picture(self, sample: Sample, prediction: Any) -> Strip:
        """The prediction beside the truth."""

    def corrupted(self, sample: Sample, corruption: Corruption) -> Sample:
        """The sample with the points that the method would see damaged, and its target to fit."""
        raise NotImplementedError

    def resized(self, method: M, given: Any, points: int, rng: Rng) -> Any:
        """For a profile, an input of this many points."""
        return resampled(given, points, rng)

    def predict_together(
        self, method: M, inputs: Sequence[Any], rngs: Sequence[Rng], lap: Lap
    ) -> None:
        """For a profile, predict resized inputs as one batch."""
        self.predict(method, inputs, rngs, lap)

    def draws(self, split: Split, rng: Rng) -> Draws:
        """The training samples: by default, one shuffled epoch after another."""
        return Draws(split, rng)

    def predict_samples(
        self, method: M, samples: Sequence[Sample], lap: Lap = lambda stage: None
    ) -> list[Any]:
        """Predict from the inputs alone, each with randomness that depends only on its id."""
        rngs = list(map(prediction_rng, samples))
        return self.predict(method, [self.loaded(s).input for s in samples], rngs, lap)


def prediction_rng(sample: Sample) -> Rng:
    """The randomness with which a sample is predicted."""
    return rng_for("predict", sample.id)


def point_tensor(cloud: Cloud) -> Tensor:
    """`(N, C)` float32: xyz, then each field."""
    return torch.from_numpy(np.column_stack([cloud.xyz, *cloud.fields.values()])).float()


def checked(output: object, shape: tuple[int, ...]) -> Tensor:
    """Return a network's output if it is a tensor of the shape that its task prescribes."""
    if not isinstance(output, Tensor) or output.shape != shape:
        found = tuple(output.shape) if isinstance(output, Tensor) else type(output).__name__
        raise ValueError(f"forward must return a tensor of shape {shape}, not {found}")
    return output
