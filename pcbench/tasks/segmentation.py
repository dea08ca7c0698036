"""Semantic segmentation: `points (B, N, C)` to logits `(B, N, K)`, and whole-scene inference."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from statistics import median
from typing import Any, ClassVar, Literal

import numpy as np
import torch
from torch import Tensor, nn

from pcbench.catalog.benchmarks import Benchmark
from pcbench.data.corruptions import Corruption, Damage, Subject
from pcbench.data.dataset import Split
from pcbench.data.labels import CATEGORY, IGNORED, categories_of
from pcbench.data.scenes import file_digest
from pcbench.data.sequences import EARLIER, Scan, earlier_of, pose_files, with_earlier
from pcbench.data.transforms import resampled
from pcbench.errors import require
from pcbench.nn.losses import balanced_cross_entropy, lovasz_softmax
from pcbench.ops.transfer import moved
from pcbench.report.pictures import OBLIQUE, OVERHEAD, Strip, labelled_panels, thinned
from pcbench.tasks import views
from pcbench.tasks.config import Protocol
from pcbench.tasks.draws import Draws
from pcbench.tasks.method import Criterion, Method, Plain
from pcbench.tasks.scene import Scene
from pcbench.tasks.task import VOTE, Lap, Task, checked, point_tensor
from pcbench.types import Array, Cloud, Rng, Sample

# Pieces run together up to this many points, whatever `eval.batch_size` is.
POINTS_A_PASS = 16_384
# Each holds up to three memory maps open, and a process may have only so many files.
KEPT_SCENES = 64
SENSED = ("colour", "intensity")


@dataclass(frozen=True, kw_only=True)
class SceneProtocol(Protocol):
    """The sizes of each view. Lengths are metres. Only spinning LiDAR has the last three."""

    block: float  # a block's width
    block_points: int
    thinning: float  # the grid before blocks and polar grids; 0 keeps every point, as papers do
    grid: float  # the grid before spheres, and the finest scale of the networks that use them
    sphere_points: int
    image: list[int] | None = None  # height and width
    fov: list[float] | None = None  # top and bottom, in degrees
    polar: list[int] | None = None  # radius, azimuth and height cells

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("block", "block_points", "grid", "sphere_points"):
            require(getattr(self, name) > 0, f"protocol.{name} must be positive")
        require(self.thinning >= 0, "protocol.thinning must not be negative")
        image, fov, polar = self.image, self.fov, self.polar
        require(
            image is None or (len(image) == 2 and min(image) > 0 and image[1] % 32 == 0),
            "protocol.image must be [height, width], the width a multiple of 32",
        )
        require(fov is None or (len(fov) == 2 and fov[0] > fov[1]), "protocol.fov is [top, bottom]")
        require(
            polar is None or (len(polar) == 3 and min(polar[:2]) >= 16 and polar[2] > 0),
            "protocol.polar must be [radius, azimuth, height] cells, the first two 16 or more",
        )


class Segmenter(Method):
    """The base of segmentation methods. `view` says how scenes are cut up for it."""

    view: ClassVar[Literal["blocks", "spheres", "points", "image", "polar"]] = "blocks"
    # An input that it finds by its place among the channels.
    placed: ClassVar[tuple[str, Literal["first", "last"]] | None] = None

    def prepare(self, points: Tensor) -> tuple[Any, Any]:
        """A batch of pieces `(B, N, C)` to the input of `network`, and what `finish` must know."""
        return points, None

    def finish(self, output: Any, context: Any) -> Tensor:
        """The output of `network` to a score for each class and point, `(B, N, K)`."""
        return output

    def loss(self, inputs: Tensor, targets: Tensor, criterion: Criterion) -> Tensor:
        prepared, context = self.prepare(inputs)
        return criterion(self.finish(self.network(prepared), context), targets)


class _Plain(Plain, Segmenter):
    pass


class Segmentation(Task[SceneProtocol, Segmenter]):
    """The harness thins and cuts each scene, and gives every original point a label."""

    protocol_type = SceneProtocol
    method_type = Segmenter
    input_channels: ClassVar = {"colour": 3, "intensity": 1, "position": 3, "normals": 3} | {
        CATEGORY: 0,
        EARLIER: 1,
    }
    harness_arguments = (*Task.harness_arguments, "block", "grid", "image", "fov", "polar")
    timed_samples = 3
    size_settings = ("block_points", "sphere_points")

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self._scenes: dict[str, Scene] = {}
        of_shapes = CATEGORY in self.benchmark.fields
        self._categories = list(categories_of(self.benchmark.classes).values()) * of_shapes

    @classmethod
    def usable(cls, inputs: Sequence[str], benchmark: Benchmark) -> list[str]:
        """A card that names both colour and intensity takes whichever the data has.

        Every method is told a shape's category.
        """
        either = set(SENSED) <= set(inputs)
        own = [n for n in inputs if not either or n not in SENSED or n in benchmark.fields]
        return list(dict.fromkeys(own + [CATEGORY] * (CATEGORY in benchmark.fields)))

    def obstacle(self, kind: type[nn.Module]) -> str | None:
        lacking = [n for n in self.config.inputs if n in SENSED and n not in self.benchmark.fields]
        protocol, view = self.protocol, getattr(kind, "view", None)
        sizes = {"image": protocol.image and protocol.fov, "polar": protocol.polar}
        unprojectable = issubclass(kind, Segmenter) and not sizes.get(str(view), True)
        if unprojectable or (EARLIER in self.config.inputs and not protocol.image):
            return "it needs the scans of a spinning LiDAR"
        if issubclass(kind, Segmenter) and kind.placed:
            (name, place), own = kind.placed, [n for n in self.config.inputs if n != CATEGORY]
            if (own[:1] if place == "first" else own[-1:]) != [name]:
                return f"its {place} input must be {name}"
        return f"it needs {lacking[0]}, which the data lacks" if lacking else super().obstacle(kind)

    def arguments(self) -> dict[str, Any]:
        sizes = {name: getattr(self.protocol, name) for name in self.harness_arguments[3:]}
        arguments = super().arguments() | {"num_points": self.protocol.block_points} | sizes
        arguments["in_channels"] += len(self._categories) * (CATEGORY in self.config.inputs)
        return arguments

    def adopt(self, module: nn.Module) -> Segmenter:
        return module if isinstance(module, Segmenter) else _Plain(module)

    def model_call(self, method: Segmenter) -> tuple[nn.Module, str]:
        return method.network, "forward"

    def check(self, split: Split) -> dict[str, str]:
        made = {"position": "computed", "normals": "estimated"}
        for name in set(self.config.inputs) - made.keys():
            require(name in split.fields, f"the data has no {name}")
        if EARLIER in self.config.inputs:
            for sample in split:
                earlier_of(sample.input.file)
        return {n: "supplied" if n in split.fields else made[n] for n in self.config.inputs}

    def supplements(self, scored: Split) -> list[str]:
        if EARLIER not in self.config.inputs:
            return []
        files = {file for sample in scored for file in pose_files(sample.input.file)}
        return [file_digest(sorted(files))]

    def loaded(self, sample: Sample) -> Sample:
        wanted = EARLIER in self.config.inputs
        return replace(sample, input=with_earlier(sample.input)) if wanted else sample

    def input_size(self, inputs: Sequence[Cloud]) -> str:
        return f"{round(median(map(len, inputs))):,} points"

    def draws(self, split: Split, rng: Rng) -> Draws:
        """Scans and shapes come in shuffled epochs; scenes, by their share of the points."""
        if self.protocol.image or self._categories:
            return super().draws(split, rng)
        sizes = np.array([len(split.read(name).input) for name in sorted(split.ids)])
        return Draws(split, rng, sizes / sizes.sum())

    def batch(self, method: Segmenter, samples: Sequence[Sample], rng: Rng) -> tuple[Any, Any]:
        assert self.config.train
        view, points, targets = self._view(method), [], []
        for scene in (self._training_scene(sample, view.grid) for sample in samples):
            assert scene.labels is not None
            piece = view.draw(scene.xyz, scene.centre(rng), rng)
            cloud = scene.cloud(piece)
            unlabelled = 0, len(cloud) - len(piece.rows)  # the points of earlier scans
            labels = np.pad(scene.labels[piece.rows], unlabelled, constant_values=IGNORED)
            cloud.fields["label"] = labels
            cloud = self.config.train.augment(cloud, self.benchmark.up, rng)
            targets.append(torch.from_numpy(cloud.fields.pop("label")).long())
            points.append(point_tensor(cloud))
        # Whole scans differ in size. Repeating a point changes no projection, and it is not scored.
        longest = max(map(len, points))
        points = [p[torch.arange(longest) % len(p)] for p in points]
        padded = nn.utils.rnn.pad_sequence(targets, batch_first=True, padding_value=IGNORED)
        return moved(torch.stack(points), self.device), moved(padded, self.device)

    def criterion(self, output: Tensor, targets: Tensor) -> Tensor:
        recipe, scored = self.config.train, (targets != IGNORED).flatten().nonzero()[:, 0]
        assert recipe
        logits = checked(output, (*targets.shape, len(self.benchmark.classes))).flatten(0, -2)
        logits, targets = logits.index_select(0, scored), targets.flatten()[scored]
        if not len(targets):
            return logits.sum()
        loss = balanced_cross_entropy(logits, targets, recipe.balance, recipe.label_smoothing)
        return loss + recipe.lovasz * lovasz_softmax(logits, targets) if recipe.lovasz else loss

    def predict(
        self, method: Segmenter, inputs: Sequence[Cloud], rngs: Sequence[Rng], lap: Lap
    ) -> list[Array]:
        return [self._segment(method, *pair, lap) for pair in zip(inputs, rngs, strict=True)]

    def _segment(self, method: Segmenter, cloud: Cloud, rng: Rng, lap: Lap) -> Array:
        view, votes = self._view(method), self.protocol.votes
        scene = self._scene(cloud, view.grid)
        labels = self._label(method, scene, view, rng, lap, changed=False)
        if votes > 1:
            tally = np.zeros((len(labels), len(self.benchmark.classes)), np.min_scalar_type(votes))
            others = (self._label(method, scene, view, rng, lap, True) for _ in range(votes - 1))
            for vote in chain([labels], others):
                tally[np.arange(len(vote)), vote] += 1
            labels = tally.argmax(axis=1).astype(np.uint8)
        labels = scene.restored(labels)
        lap("finish")
        return labels

    def _label(
        self, method: Segmenter, scene: Scene, view: views.View, rng: Rng, lap: Lap, changed: bool
    ) -> Array:
        """One pass over the thinned scene, a few pieces at a time."""
        labels = np.full(len(scene.xyz), IGNORED, np.uint8)
        best = np.full(len(labels), np.inf, np.float32)
        pieces = view.cover(scene.xyz, rng)
        for first in pieces:
            batch = [first, *islice(pieces, max(0, POINTS_A_PASS // len(first.rows) - 1))]
            clouds = [scene.cloud(piece) for piece in batch]
            clouds = (
                [VOTE(cloud, self.benchmark.up, rng) for cloud in clouds] if changed else clouds
            )
            classes = self._classes(method, clouds, lap, scene.allowed)
            for piece, found in zip(batch, classes, strict=True):
                better = piece.rank < best[piece.rows]
                rows = piece.rows[better]
                labels[rows], best[rows] = found[: len(better)][better], piece.rank[better]
            lap("finish")
        assert labels.max() != IGNORED, "a view left points out"
        return labels

    def _classes(
        self,
        method: Segmenter,
        pieces: Sequence[Cloud],
        lap: Lap,
        allowed: Sequence[int] | None = None,
    ) -> Array:
        points = moved(torch.stack([point_tensor(cloud) for cloud in pieces]), self.device)
        prepared, context = method.prepare(points)
        lap("prepare")
        output = method.network(prepared)
        lap("model")
        shape = (*points.shape[:2], len(self.benchmark.classes))
        scores = checked(method.finish(output, context), shape)
        if not scores.sum(dtype=torch.float64).isfinite():
            raise ValueError("the network's output holds NaN or infinite values")
        best = (scores[..., allowed] if allowed else scores).max(-1).indices.cpu().numpy()
        return np.take(allowed, best) if allowed else best

    def resized(self, method: Segmenter, given: Cloud, points: int, rng: Rng) -> Cloud:
        """One piece as the network takes it, not a whole scene."""
        view = self._view(method)
        scene = self._scene(given, view.grid)
        piece = view.draw(scene.xyz, int(rng.integers(len(scene.xyz))), rng)
        return resampled(scene.cloud(piece._replace(rows=np.unique(piece.rows))), points, rng)

    def predict_together(
        self, method: Segmenter, inputs: Sequence[Cloud], rngs: Sequence[Rng], lap: Lap
    ) -> None:
        self._classes(method, inputs, lap)
        lap("finish")

    def corrupted(self, sample: Sample, corruption: Corruption) -> Sample:
        """The points that are left are scored, but for the outliers."""
        subject: Subject = (
            "scan" if self.protocol.image else "shape" if self._categories else "scene"
        )
        damage, given = Damage(corruption, sample.id, subject), self.loaded(sample).input
        cloud, rows, stray = damage(given)
        if EARLIER in self.config.inputs:
            earlier = tuple(damage(scan).cloud for scan in given.earlier)
            cloud = Scan(cloud.xyz, cloud.fields, file=given.file, earlier=earlier)
        return Sample(sample.id, cloud, np.where(stray, np.uint8(IGNORED), sample.target[rows]))

    def picture(self, sample: Sample, prediction: Array) -> Strip:
        rows, classes = thinned(len(prediction), 100_000), self.benchmark.classes
        xyz, labels = sample.input.xyz[rows], {"truth": sample.target, "predicted": prediction}
        if self.protocol.image or self._categories:
            shown = np.ones(len(xyz), bool)
        else:  # a ceiling and the upper walls would hide a room
            shown = xyz[:, 2] <= xyz[:, 2].min() + 0.7 * np.ptp(xyz[:, 2])
        own = {title: values[rows][shown] for title, values in labels.items()}
        panels, legend = labelled_panels(xyz[shown], own, classes)
        return Strip(panels, "z", OVERHEAD if self.protocol.image else 2 * OBLIQUE, legend)

    def _view(self, method: Segmenter) -> views.View:
        p = self.protocol
        if self._categories:
            return views.Shares(p.thinning, p.block_points)
        return {
            "blocks": views.Blocks(p.thinning, p.block_points, p.block),
            "spheres": views.Spheres(p.grid, p.sphere_points),
            "points": views.Scattered(0, p.sphere_points),
            "image": views.Whole(0),
            "polar": views.Whole(p.thinning),
        }[method.view]

    def _scene(self, cloud: Cloud, grid: float, labels: Array | None = None) -> Scene:
        return Scene(cloud, grid, self.config.inputs, labels, self._categories)

    def _training_scene(self, sample: Sample, grid: float) -> Scene:
        """The thinned scene. The most recent are remembered, since thinning is the costly part."""
        scene = self._scenes.pop(sample.id, None)
        self._scenes[sample.id] = scene or self._scene(
            self.loaded(sample).input, grid, sample.target
        )
        if len(self._scenes) > KEPT_SCENES:
            del self._scenes[next(iter(self._scenes))]
        return self._scenes[sample.id]
