"""Scene flow: `source (B, N, C)` and `target (B, M, C)` to the source's motion `(B, N, 3)`."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from pcbench.catalog.benchmarks import Benchmark
from pcbench.data.corruptions import Corruption, Damage
from pcbench.data.dataset import Split
from pcbench.data.flows import Flow, Motion, Pair
from pcbench.data.transforms import resampled
from pcbench.errors import require
from pcbench.ops.transfer import moved
from pcbench.report.pictures import Panel, Strip, flow_colours
from pcbench.tasks.config import Protocol
from pcbench.tasks.method import Criterion, Method, Plain
from pcbench.tasks.task import Lap, Task, checked, point_tensor, prediction_rng
from pcbench.types import Array, Cloud, Rng, Sample

MOST_POINTS = 1_000_000


@dataclass(frozen=True, kw_only=True)
class PairProtocol(Protocol):
    """Each frame is cut down to `points`, and the source's are the ones that are scored."""

    points: int
    extent: float  # the width of a bird's-eye grid, in metres
    cells: int  # its cells across

    def __post_init__(self) -> None:
        super().__post_init__()
        require(0 < self.points <= MOST_POINTS, f"protocol.points must be 1 to {MOST_POINTS:,}")
        require(self.extent > 0, "protocol.extent must be positive")
        require(self.cells > 0 and self.cells % 16 == 0, "protocol.cells must be a multiple of 16")


class FlowEstimator(Method):
    """The base of scene-flow methods. Its targets are the flow, and which points to learn from."""

    def loss(
        self, inputs: tuple[Tensor, Tensor], targets: tuple[Tensor, Tensor], criterion: Criterion
    ) -> Tensor:
        return criterion(self(*inputs), targets)


class _Plain(Plain, FlowEstimator):
    pass


class SceneFlow(Task[PairProtocol, FlowEstimator]):
    """The harness draws the two frames apart, so that their rows never give the flow away."""

    protocol_type = PairProtocol
    method_type = FlowEstimator
    input_channels: ClassVar = {"colour": 3}
    harness_arguments = (*Task.harness_arguments, "extent", "cells", "up")

    @classmethod
    def usable(cls, inputs: Sequence[str], benchmark: Benchmark) -> list[str]:
        """Colour is taken where the data has it."""
        return [name for name in inputs if name != "colour" or name in benchmark.fields]

    def arguments(self) -> dict[str, Any]:
        p = self.protocol
        sizes = {"num_points": p.points, "extent": p.extent, "cells": p.cells}
        return super().arguments() | sizes | {"up": self.benchmark.up}

    def adopt(self, module: nn.Module) -> FlowEstimator:
        return module if isinstance(module, FlowEstimator) else _Plain(module)

    def check(self, split: Split) -> dict[str, str]:
        for name in self.config.inputs:
            require(name in next(iter(split)).input.source.fields, f"the data has no {name}")
        return dict.fromkeys(self.config.inputs, "supplied")

    def input_size(self, inputs: Sequence[Pair]) -> str:
        sizes = (min(len(pair.source), self.protocol.points) for pair in inputs)
        return f"2 × {round(median(sizes)):,} points"

    def batch(self, method: FlowEstimator, samples: Sequence[Sample], rng: Rng) -> tuple[Any, Any]:
        parts = zip(*(self._example(sample, rng) for sample in samples), strict=True)
        source, target, flow, scored = (moved(torch.stack(part), self.device) for part in parts)
        return (source, target), (flow, scored)

    def _example(self, sample: Sample, rng: Rng) -> tuple[Tensor, ...]:
        assert self.config.train
        pair, truth, augment = sample.input, sample.target, self.config.train.augment
        rows, others = (np.resize(own, self.protocol.points) for own in self._drawn(pair, rng))
        source, target = self._centred(pair, rows, others)
        source.fields["row"], motion = rows, augment.motion(self.benchmark.up, rng)
        source, target = (augment.move(cloud, motion, rng) for cloud in (source, target))
        rows = source.fields.pop("row")
        scored = truth.visible[rows] & np.isfinite(truth.flow[rows]).all(1)
        flow = np.where(scored[:, None], truth.flow[rows], 0) @ motion[:3, :3].T
        targets = torch.from_numpy(flow).float(), torch.from_numpy(scored)
        return point_tensor(source), point_tensor(target), *targets

    def criterion(self, output: Tensor, targets: tuple[Tensor, Tensor]) -> Tensor:
        """The mean end-point error."""
        flow, scored = targets
        return mean_over((checked(output, flow.shape).float() - flow).norm(dim=-1), scored)

    def predict(
        self, method: FlowEstimator, inputs: Sequence[Pair], rngs: Sequence[Rng], lap: Lap
    ) -> list[Flow]:
        return [self._estimate(method, *own, lap) for own in zip(inputs, rngs, strict=True)]

    def _estimate(self, method: FlowEstimator, pair: Pair, rng: Rng, lap: Lap) -> Flow:
        """Further votes see the same points in another order, and are averaged."""
        rows, others = self._drawn(pair, rng)
        total, order = np.zeros((len(rows), 3), np.float32), np.arange(len(rows))
        for vote in range(self.protocol.votes):
            if vote:
                order, others = rng.permutation(order), rng.permutation(others)
            total[order] += self._flows(method, [self._centred(pair, rows[order], others)], lap)[0]
        return Flow(total / self.protocol.votes, rows)

    def _flows(self, method: FlowEstimator, frames: Sequence[list[Cloud]], lap: Lap) -> Array:
        stacks = (torch.stack([*map(point_tensor, own)]) for own in zip(*frames, strict=True))
        source, target = (moved(stack, self.device) for stack in stacks)
        lap("prepare")
        output = method(source, target)
        lap("model")
        flows = checked(output, (*source.shape[:2], 3)).float().cpu().numpy()
        lap("finish")
        return flows

    def resized(self, method: FlowEstimator, given: Pair, points: int, rng: Rng) -> Pair:
        return Pair(resampled(given.source, points, rng), resampled(given.target, points, rng))

    def predict_together(
        self, method: FlowEstimator, inputs: Sequence[Pair], rngs: Sequence[Rng], lap: Lap
    ) -> None:
        pairs = zip(inputs, rngs, strict=True)
        self._flows(method, [self._centred(p, *self._drawn(p, rng)) for p, rng in pairs], lap)

    def corrupted(self, sample: Sample, corruption: Corruption) -> Sample:
        """Both frames and the flow turn alike. An outlier has no true flow."""
        pair, truth, damage = sample.input, sample.target, Damage(corruption, sample.id, "scan")
        drawn, others = self._drawn(pair, prediction_rng(sample))
        source, target = damage(pair.source.take(drawn)), damage(pair.target.take(others))
        rows = drawn[source.rows]
        flow = np.where(source.stray[:, None], np.nan, truth.flow[rows] @ damage.turn)
        motion = Motion(flow.astype(np.float32), truth.visible[rows], truth.moving[rows])
        return Sample(sample.id, Pair(source.cloud, target.cloud), motion)

    def picture(self, sample: Sample, prediction: Flow) -> Strip:
        xyz, truth = sample.input.source.xyz[prediction.rows], sample.target.flow[prediction.rows]
        reach = float(np.percentile(np.abs(np.nan_to_num(truth)), 98))
        flows = {
            f"true flow (colour: xyz up to {reach:.2g} m)": truth,
            "predicted": prediction.vectors,
        }
        panels = [Panel(title, xyz, flow_colours(flow, reach)) for title, flow in flows.items()]
        return Strip(panels, self.benchmark.up)

    def _drawn(self, pair: Pair, rng: Rng) -> list[Array]:
        sizes = len(pair.source), len(pair.target)
        return [rng.choice(size, min(size, self.protocol.points), replace=False) for size in sizes]

    def _centred(self, pair: Pair, rows: Array, others: Array) -> list[Cloud]:
        """Both frames' drawn points with their inputs, about the mean of the source's."""
        clouds = pair.source.take(rows), pair.target.take(others)
        middle, names = clouds[0].xyz.mean(0, dtype=float), self.config.inputs
        return [Cloud(c.xyz - middle, {name: c.fields[name] for name in names}) for c in clouds]


def mean_over(values: Tensor, scored: Tensor) -> Tensor:
    """The mean of the scored values, or 0 if there are none."""
    return (values * scored).sum() / scored.sum().clamp(min=1)
