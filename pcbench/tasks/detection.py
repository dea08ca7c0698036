"""3D detection: a list of scans `(N, C)` to a list of `Boxes`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from pcbench import ops
from pcbench.catalog.benchmarks import FOLDER, Benchmark
from pcbench.data.augment import moved_boxes
from pcbench.data.box_files import SHOWN_SCORE
from pcbench.data.corruptions import Corruption, Damage
from pcbench.data.dataset import Split
from pcbench.data.frames import Frame, Truth
from pcbench.data.objects import read_objects
from pcbench.data.scenes import checked_once
from pcbench.data.transforms import resampled
from pcbench.errors import require, some
from pcbench.files import key_of
from pcbench.nn.detection.set_loss import set_loss
from pcbench.ops.transfer import moved
from pcbench.report.pictures import OVERHEAD, Panel, Strip
from pcbench.tasks.config import Protocol, Recipe
from pcbench.tasks.detector import Detector, Photo, StagedDetector, checked_boxes, within
from pcbench.tasks.draws import Draws
from pcbench.tasks.method import Plain
from pcbench.tasks.pasting import Bank
from pcbench.tasks.photos import photo_of, with_inputs
from pcbench.tasks.task import Lap, Task, point_tensor
from pcbench.terminal import tracked
from pcbench.types import Array, Boxes, Cloud, Rng, Sample

# Batch norm cannot learn from a frame with fewer points than this in the region.
FEWEST_TRAINING_POINTS = 32
MOST_BOXES, MOST_POINTS, MOST_PIXELS_ACROSS, MOST_PASTED = 10_000, 1_000_000, 8192, 1000
CAMERA_INPUTS = ("image", "boxes_2d")


@dataclass(frozen=True, kw_only=True)
class FrameProtocol(Protocol):
    """A method sees the points that lie in the region and in the camera's view."""

    region: list[float]  # the lowest corner, then the highest, in metres
    coarsening: float  # grid cells are this many times as wide as the published ones
    points: int  # how many a point-based method samples; counts of centres and regions follow it
    image: list[int]  # the height and width that the camera's image is resized to
    true_boxes_2d: bool = False  # whether methods are told the labelled 2D boxes

    def __post_init__(self) -> None:
        super().__post_init__()
        region, image = self.region, self.image
        require(self.votes == 1, "detection has no voting: protocol.votes must be 1")
        require(
            len(region) == 6 and all(region[i] < region[i + 3] for i in range(3)),
            "protocol.region must be [x0, y0, z0, x1, y1, z1], the lowest corner first",
        )
        require(self.coarsening > 0, "protocol.coarsening must be positive")
        require(
            64 <= self.points <= MOST_POINTS, f"protocol.points must be from 64 to {MOST_POINTS:,}"
        )
        require(
            len(image) == 2 and all(0 < n <= MOST_PIXELS_ACROSS and n % 16 == 0 for n in image),
            f"protocol.image must be [height, width], multiples of 16 up to {MOST_PIXELS_ACROSS}",
        )

    def for_checkpoint(self) -> dict[str, Any]:
        return super().for_checkpoint() | {"true_boxes_2d": False}  # only ever on request


@dataclass(frozen=True, kw_only=True)
class DetectionRecipe(Recipe):
    """Here `augment.mirror` swaps left and right."""

    paste: int = 0  # objects of other frames are drawn until each class has this many

    def __post_init__(self) -> None:
        super().__post_init__()
        require(0 <= self.paste <= MOST_PASTED, f"train.paste must be from 0 to {MOST_PASTED}")
        require(not self.augment.per_axis, "train.augment.per_axis would shear the boxes")


class _Plain(Plain, Detector):
    pass


class Detection(Task[FrameProtocol, Detector]):
    """The harness crops each scan, and pastes and moves objects in training."""

    protocol_type = FrameProtocol
    recipe_type = DetectionRecipe
    method_type = Detector
    input_channels: ClassVar = {"intensity": 1, "image": 0, "boxes_2d": 0}
    harness_arguments = (*Task.harness_arguments, "region", "coarsening")

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self._bank, self._takes_image = Bank(), "image" in self.config.inputs

    @classmethod
    def usable(cls, inputs: Sequence[str], benchmark: Benchmark) -> list[str]:
        """A folder's intensity is taken where its files have one."""
        lacking = benchmark.id == FOLDER and "intensity" not in benchmark.fields
        return [name for name in inputs if not (lacking and name == "intensity")]

    def obstacle(self, kind: type[nn.Module]) -> str | None:
        needs_image = issubclass(kind, Detector) and kind.needs_image
        if self.benchmark.id == FOLDER and set(CAMERA_INPUTS) & set(self.config.inputs):
            return "it needs a camera, and a folder has none"
        if (needs_image or "boxes_2d" in self.config.inputs) and not self._takes_image:
            return "its inputs must include image"
        if self._takes_image and issubclass(kind, StagedDetector) and not needs_image:
            return "it takes no image"
        return super().obstacle(kind)

    def arguments(self) -> dict[str, Any]:
        p = self.protocol
        sizes = {"num_points": p.points, "region": p.region, "coarsening": p.coarsening}
        return super().arguments() | sizes

    def adopt(self, module: nn.Module) -> Detector:
        return module if isinstance(module, Detector) else _Plain(module)

    def model_call(self, method: Detector) -> tuple[nn.Module, str]:
        return method, "infer"

    def check(self, split: Split) -> dict[str, str]:
        if self._takes_image:
            self._files(split, "image")
        return dict.fromkeys(self.config.inputs, "supplied")

    def supplements(self, scored: Split) -> list[str]:
        labelled = scored.unlabelled.isdisjoint(scored.ids)
        require(labelled or not self.protocol.true_boxes_2d, "this split has no true 2D boxes")
        return [self._files(scored, name) for name in CAMERA_INPUTS if name in self.config.inputs]

    def _files(self, split: Split, name: str) -> str:
        """A hash of one kind of the split's camera files, all of which must be there."""
        files = {sample.id: sample.input.files[name] for sample in split}
        missing = [str(file) for file in files.values() if not file.is_file()]
        require(not missing, f"the input {name} needs these files: {some(missing, 2)}")
        digests, _ = checked_once(
            name,
            {frame: [file] for frame, file in files.items()},
            lambda frame: name == "image" or len(read_objects(files[frame], scored=True)),
        )
        return key_of(digests)

    def input_size(self, inputs: Sequence[Frame]) -> str:
        return f"{round(median(len(frame.cloud) for frame in inputs)):,} points"

    def loaded(self, sample: Sample) -> Sample:
        frame = with_inputs(sample.input, self.config.inputs)
        if self.protocol.true_boxes_2d:
            frame = replace(frame, boxes_2d=sample.target.objects)
        return replace(sample, input=frame)

    def draws(self, split: Split, rng: Rng) -> Draws:
        """A first pass fills the bank, and leaves out frames with next to no points."""
        usable, self._bank = [], Bank()
        for sample in map(split.read, tracked(sorted(split.ids), "collecting objects")):
            points, boxes = self._visible(sample.input), sample.target.boxes
            if within(points, self.protocol.region).sum() >= FEWEST_TRAINING_POINTS:
                usable.append(sample.id)
            if self._pasted:
                near = within(torch.from_numpy(boxes.centre), self.protocol.region).numpy()
                self._bank.collect(points.numpy(), boxes.take(near))
        require(usable, "no training frame has points in protocol.region and the camera's view")
        return super().draws(split.only(usable), rng)

    @property
    def _pasted(self) -> int:
        """A pasted object would be missing from the image."""
        assert isinstance(self.config.train, DetectionRecipe)
        return 0 if self._takes_image else self.config.train.paste

    def batch(self, method: Detector, samples: Sequence[Sample], rng: Rng) -> tuple[Any, Any]:
        region = method.region or self.protocol.region
        scans, truths, photos = zip(*(self._example(s, region, rng) for s in samples), strict=True)
        return (list(scans), *[list(photos)] * self._takes_image), list(truths)

    def _example(
        self, sample: Sample, region: Sequence[float], rng: Rng
    ) -> tuple[Tensor, Boxes[Tensor], Photo | None]:
        """A shuffled, augmented scan, and the boxes that hold any of its points."""
        assert self.config.train
        augment, boxes = self.config.train.augment, sample.target.boxes
        rows, boxes = self._bank.paste(
            self._visible(sample.input).numpy(), boxes, self._pasted, rng
        )
        rows = rows[rng.permutation(len(rows))]
        cloud = Cloud(rows[:, :3], {"others": rows[:, 3:]})
        # Where the change moves the scan out of the region, the scan is used as it is.
        for motion in (augment.motion("z", rng, mirrored=1), np.eye(4)):
            points = point_tensor(augment.move(cloud, motion, rng))
            points = points[within(points, region)]
            if len(points) >= FEWEST_TRAINING_POINTS:
                break
        geometry = points.new_tensor(moved_boxes(boxes.geometry, motion))
        labels = torch.from_numpy(boxes.labels)
        kept = (labels >= 0) & within(geometry, region)
        kept &= ops.points_in_boxes(points[:, :3], geometry).any(1)
        truth = Boxes(geometry, labels, torch.ones_like(geometry[:, 0])).take(kept)
        truth = Boxes(*(moved(part, self.device) for part in vars(truth).values()))
        points = moved(points, self.device)
        if not self._takes_image:
            return points, truth, None
        outlined = sample.target.objects.take(kept.numpy())
        frame = replace(with_inputs(sample.input, ["image"]), boxes_2d=outlined)
        return points, truth, self._photo(frame, np.linalg.inv(motion))

    def criterion(self, output: Any, targets: list[Boxes[Tensor]]) -> Tensor:
        pairs = zip(checked_boxes(output, len(targets)), targets, strict=True)
        return torch.stack([set_loss(*pair) for pair in pairs]).mean()

    def predict(
        self, method: Detector, inputs: Sequence[Frame], rngs: Sequence[Rng], lap: Lap
    ) -> list[Boxes[Array]]:
        return [self._detect(method, [frame], lap)[0] for frame in inputs]

    def predict_together(
        self, method: Detector, inputs: Sequence[Frame], rngs: Sequence[Rng], lap: Lap
    ) -> None:
        self._detect(method, inputs, lap)

    def _detect(self, method: Detector, frames: Sequence[Frame], lap: Lap) -> list[Boxes[Array]]:
        scans = [moved(self._seen(frame), self.device) for frame in frames]
        photos = [list(map(self._photo, frames))] if self._takes_image else []
        found = list(map(self._on_host, method.detect(scans, *photos, lap=lap)))
        lap("finish")
        return found

    def _on_host(self, found: Boxes[Tensor]) -> Boxes[Array]:
        geometry, labels, scores = (v.double().cpu().numpy() for v in vars(found).values())
        for wrong, problem in (
            (len(found) > MOST_BOXES, f"over {MOST_BOXES:,} boxes for one scan"),
            (not np.isfinite([*geometry.T, scores]).all(), "NaN or infinite values"),
            ((geometry[:, 3:6] < 0).any(), "a negative size"),
            (not np.isin(labels, range(len(self.benchmark.classes))).all(), "an unknown class"),
        ):
            if wrong:
                raise ValueError(f"the detector's output holds {problem}")
        return Boxes(geometry, labels.astype(np.int64), scores)

    def resized(self, method: Detector, given: Frame, points: int, rng: Rng) -> Frame:
        """The points are those in the region and the camera's view."""
        inside = within(torch.tensor(given.cloud.xyz), self.protocol.region).numpy()
        seen = given.cloud.take(np.flatnonzero(inside & given.camera.sees(given.cloud.xyz)))
        return replace(given, cloud=resampled(seen if len(seen) else given.cloud, points, rng))

    def corrupted(self, sample: Sample, corruption: Corruption) -> Sample:
        """The sensor turns about the vertical under a camera that stays, so labels hold."""
        frame, damage = sample.input, Damage(corruption, sample.id, "scan", upright=True)
        undo = np.eye(4)
        undo[:3, :3] = damage.turn
        camera, objects = (
            replace(frame.camera, pose=frame.camera.pose @ undo),
            sample.target.objects,
        )
        damaged = replace(frame, cloud=damage(frame.cloud).cloud, camera=camera)
        truth = Truth(objects, camera.to_boxes(objects, self.benchmark.classes))
        return Sample(sample.id, damaged, truth)

    def picture(self, sample: Sample, prediction: Boxes[Array]) -> Strip:
        xyz, truth = self._seen(sample.input)[:, :3].numpy(), sample.target.boxes
        sure = prediction.take(prediction.scores >= SHOWN_SCORE)
        boxes = {
            "truth": truth.take(truth.labels >= 0),
            f"predicted, score over {SHOWN_SCORE}": sure,
        }
        panels = [Panel(title, xyz, boxes=own) for title, own in boxes.items()]
        return Strip(panels, "z", OVERHEAD, dict(enumerate(self.benchmark.classes)))

    def _seen(self, frame: Frame) -> Tensor:
        points = self._visible(frame)
        return points[within(points, self.protocol.region)]

    def _visible(self, frame: Frame) -> Tensor:
        """The points `(N, C)` in the camera's view: only there are objects labelled."""
        cloud = frame.cloud
        cloud = Cloud(cloud.xyz, {n: v for n, v in cloud.fields.items() if n in self.config.inputs})
        return point_tensor(cloud.take(np.flatnonzero(frame.camera.sees(cloud.xyz))))

    def _photo(self, frame: Frame, undo: Array | None = None) -> Photo:
        return photo_of(frame, self.benchmark.classes, self.protocol.image, self.device, undo)
