"""Completion: a `partial (B, N, 3)` view to the whole shape `(B, M, 3)`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from pcbench import ops
from pcbench.data.completions import DIFFICULTIES, cropped
from pcbench.data.corruptions import Corruption, Damage
from pcbench.data.dataset import Split
from pcbench.data.transforms import Sampler, sample_rows
from pcbench.errors import require
from pcbench.ops.transfer import moved
from pcbench.report.pictures import Panel, Strip
from pcbench.tasks.config import Protocol
from pcbench.tasks.method import Method, Plain
from pcbench.tasks.task import Lap, Task, checked, point_tensor, prediction_rng
from pcbench.types import Array, Cloud, Rng, Sample

MOST_POINTS = 1_000_000


@dataclass(frozen=True, kw_only=True)
class ShapeProtocol(Protocol):
    """A view is cut down to `points`, or repeated. It is always scored against the whole shape."""

    points: int
    sampler: Sampler
    output_points: int  # about how many a network returns, and how many it is trained against
    radius: float  # the shapes lie within this of the origin
    grid: int  # the vertices along each side of a volumetric network's grid

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.votes == 1, "completion has no voting: protocol.votes must be 1")
        for name, least in (("points", 4), ("output_points", 64)):
            valid = least <= getattr(self, name) <= MOST_POINTS
            require(valid, f"protocol.{name} must be from {least} to {MOST_POINTS:,}")
        require(self.radius > 0, "protocol.radius must be positive")
        require(
            self.grid in range(16, 257, 16), "protocol.grid must be a multiple of 16, up to 256"
        )


class Completer(Method):
    """The base of completion methods."""


class _Plain(Plain, Completer):
    pass


class Completion(Task[ShapeProtocol, Completer]):
    """Shapes stay in their data set's own frame and scale."""

    protocol_type = ShapeProtocol
    method_type = Completer
    input_channels: ClassVar = {}
    harness_arguments = (*Task.harness_arguments, "output_points", "radius", "grid")

    def arguments(self) -> dict[str, Any]:
        sizes = {name: getattr(self.protocol, name) for name in self.harness_arguments[3:]}
        return super().arguments() | {"num_points": self.protocol.points} | sizes

    def adopt(self, module: nn.Module) -> Completer:
        return module if isinstance(module, Completer) else _Plain(module)

    def check(self, split: Split) -> dict[str, str]:
        return {}

    def input_size(self, inputs: Sequence[Cloud]) -> str:
        return f"{self.protocol.points:,} points"

    def batch(self, method: Completer, samples: Sequence[Sample], rng: Rng) -> tuple[Any, Any]:
        assert self.config.train
        augment, protocol, pairs = self.config.train.augment, self.protocol, []
        for sample in samples:
            view, whole = sample.input, sample.target
            if whole.difficulty:
                direction, shares = rng.normal(size=3), DIFFICULTIES.values()
                viewpoint = direction / np.linalg.norm(direction)
                view = cropped(whole.xyz, viewpoint, rng.uniform(min(shares), max(shares)))
            motion = augment.motion(self.benchmark.up, rng)
            view = augment.move(_sized(view, protocol.points, protocol.sampler, rng), motion, rng)
            truth = _sized(Cloud(whole.xyz), protocol.output_points, "random", rng).xyz
            pairs.append((view, Cloud(truth @ motion[:3, :3].T + motion[:3, 3])))
        views, truths = map(self._stacked, zip(*pairs, strict=True))
        return views, truths

    def criterion(self, output: Tensor, targets: Tensor) -> Tensor:
        """CD-L1."""
        return ops.chamfer(_clouds(output, len(targets)), targets).mean()

    def predict(
        self, method: Completer, inputs: Sequence[Cloud], rngs: Sequence[Rng], lap: Lap
    ) -> list[Array]:
        protocol, pairs = self.protocol, zip(inputs, rngs, strict=True)
        views = self._stacked([_sized(c, protocol.points, protocol.sampler, r) for c, r in pairs])
        lap("prepare")
        output = method(views)
        lap("model")
        clouds = list(_clouds(output, len(views)).cpu().numpy())
        lap("finish")
        return clouds

    def corrupted(self, sample: Sample, corruption: Corruption) -> Sample:
        """The whole shape turns with its view, and is otherwise untouched."""
        protocol, damage = self.protocol, Damage(corruption, sample.id, "shape")
        view = _sized(sample.input, protocol.points, protocol.sampler, prediction_rng(sample))
        whole = replace(sample.target, xyz=sample.target.xyz @ damage.turn)
        return Sample(sample.id, damage(view).cloud, whole)

    def picture(self, sample: Sample, prediction: Array) -> Strip:
        clouds = {"truth": sample.target.xyz, "input": sample.input.xyz, "predicted": prediction}
        return Strip([Panel(*item) for item in clouds.items()], self.benchmark.up)

    def _stacked(self, clouds: Sequence[Cloud]) -> Tensor:
        return moved(torch.stack(list(map(point_tensor, clouds))), self.device)


def _sized(cloud: Cloud, count: int, sampler: Sampler, rng: Rng) -> Cloud:
    return cloud.take(
        np.resize(sample_rows(cloud.xyz, min(count, len(cloud)), sampler, rng), count)
    )


def _clouds(output: object, batch: int) -> Tensor:
    size = output.shape[1] if isinstance(output, Tensor) and output.ndim == 3 else -1
    return checked(output, (batch, size, 3)).float()
