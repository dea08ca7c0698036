"""Frustum PointNets v1 (Qi et al. 2018): mask the points behind a 2D box, re-centre, regress.

The layers follow charlesq34/frustum-pointnets.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pcbench import ops
from pcbench.methods.detection.outliner import Outliner
from pcbench.nn import Join, classifier, mlp
from pcbench.nn.detection.candidates import suppressed
from pcbench.nn.detection.coders import PointCoder, anchors_at
from pcbench.nn.detection.losses import head, regression
from pcbench.ops.frames import to_local, turned
from pcbench.ops.regions import members, projected
from pcbench.tasks.detector import KITTI_POINTS, KITTI_REGION, Photo, StagedDetector
from pcbench.tasks.method import Criterion
from pcbench.types import Boxes

FRUSTUM_POINTS, TRAINING_FRUSTUMS, JITTER, OVERLAP = 1024, 16, 0.1, 0.1
CODER = PointCoder()


class Frustums(NamedTuple):
    """`points (F, N, C)`, turned back by the `azimuths` of the 2D boxes in `rows` of the given."""

    points: Tensor
    azimuths: Tensor
    rows: Tensor


class Estimate(NamedTuple):
    mask: Tensor  # logits (F, N)
    anchors: Tensor  # (F, 7): the class's usual box, where the T-Net puts the centre
    output: Tensor  # the coder's


def cut(scan: Tensor, projection: Tensor, rectangles: Tensor, count: int) -> Frustums:
    """The frustums that hold any point, each turned so that x runs down its middle."""
    places = projected(scan[:, :3], projection)
    inside = ((places >= rectangles[:, None, :2]) & (places <= rectangles[:, None, 2:4])).all(-1)
    rows = inside.any(1).nonzero()[:, 0]
    middles = F.pad((rectangles[rows, :2] + rectangles[rows, 2:4]) / 2, (0, 1), value=1)
    rays = torch.linalg.solve(projection[:, :3], middles.T)
    azimuths, points = rays[1].atan2(rays[0]), scan[members(inside[rows], count)]
    xyz = turned(points[..., :3], -azimuths[:, None])
    return Frustums(torch.cat([xyz, points[..., 3:]], -1), azimuths, rows)


def _turned_boxes(boxes: Tensor, angles: Tensor) -> Tensor:
    return torch.column_stack([turned(boxes[:, :3], angles), boxes[:, 3:6], boxes[:, 6] + angles])


class Regressor(nn.Module):
    """A PointNet on `xyz (F, N, 3)`, whose head is also told the class."""

    def __init__(self, classes: int, points: Sequence[int], widths: Sequence[int]) -> None:
        super().__init__()
        self.points, self.head = mlp([3, *points]), head([points[-1] + classes, *widths])

    def forward(self, xyz: Tensor, one_hot: Tensor) -> Tensor:
        return self.head(torch.cat([self.points.pooled(xyz), one_hot], 1)).float()


class FrustumPointNet(StagedDetector):
    """It starts from a photo's boxes where it has any, else from those of its own 2D detector."""

    needs_image = True

    def __init__(
        self,
        num_classes: int = 3,
        in_channels: int = 4,
        num_points: int = KITTI_POINTS,
        region: Sequence[float] = KITTI_REGION,
        dropout: float = 0.5,
    ) -> None:
        super().__init__(num_classes, region)
        self.count = max(8, round(FRUSTUM_POINTS * num_points / KITTI_POINTS))
        self.outliner = Outliner(num_classes)
        self.local, self.whole = mlp([in_channels, 64, 64, 64]), mlp([64, 128, 1024])
        self.join = Join(1024 + num_classes, 64, 512)
        self.mask = classifier([512, 256, 128, 128, 1], [0, 0, dropout])
        self.centre = Regressor(num_classes, (128, 128, 256), (256, 128, 3))
        self.box = Regressor(num_classes, (128, 128, 256, 512), (512, 256, CODER.width))

    def infer(self, prepared: tuple[Sequence[Tensor], Sequence[Photo]]) -> list[Boxes[Tensor]]:
        results = []
        for scan, photo in zip(*prepared, strict=True):
            given = self.outliner([photo])[0] if photo.boxes is None else photo.boxes
            points, azimuths, rows = cut(scan, photo.projection, given, self.count)
            labels, scores = given[rows, 4].long(), given[rows, 5]
            boxes = scan.new_zeros(0, 7)
            if len(rows):
                mask, anchors, output = self._estimate(points, labels)
                boxes = _turned_boxes(CODER.decode(output, anchors), azimuths)
                scores = scores * mask.sigmoid().amax(1)
            results.append(Boxes(boxes, labels, scores))
        return results

    def finish(self, output: list[Boxes[Tensor]]) -> list[Boxes[Tensor]]:
        return [suppressed(boxes, OVERLAP) for boxes in output]

    def loss(self, inputs: Any, targets: list[Boxes[Tensor]], criterion: Criterion) -> Tensor:
        """The 3D stages learn from noisy copies of the true 2D boxes."""
        total = self.outliner.loss(inputs[1])
        examples = [self._examples(*f) for f in zip(*inputs, targets, strict=True) if len(f[2])]
        if sum(len(labels) for *_, labels in examples) < 2:
            return total
        points, truth, labels = map(torch.cat, zip(*examples, strict=True))
        mask, anchors, output = self._estimate(points, labels)
        inside = (to_local(points[..., :3], truth[:, None]).abs() <= truth[:, None, 3:6] / 2).all(
            -1
        )
        errors = regression(anchors[:, :3] - truth[:, :3]) + CODER.loss(
            output, anchors.detach(), truth
        )
        return (
            total + F.binary_cross_entropy_with_logits(mask, inside.float()) + errors / len(truth)
        )

    def _examples(self, scan: Tensor, photo: Photo, truth: Boxes[Tensor]) -> tuple[Tensor, ...]:
        assert photo.boxes is not None
        steps = torch.arange(TRAINING_FRUSTUMS, device=scan.device)
        chosen = torch.randperm(len(truth), device=scan.device)[steps % len(truth)]
        rectangles = photo.boxes[chosen, :4]
        sizes = (rectangles[:, 2:] - rectangles[:, :2]).repeat(1, 2)
        noisy = rectangles + sizes * torch.empty_like(sizes).uniform_(-JITTER, JITTER)
        points, azimuths, rows = cut(scan, photo.projection, noisy, self.count)
        own = truth.take(chosen[rows])
        return points, _turned_boxes(own.geometry, -azimuths), own.labels

    def _estimate(self, points: Tensor, labels: Tensor) -> Estimate:
        one_hot, local = F.one_hot(labels, len(self.priors)).float(), self.local(points)
        code = torch.cat([self.whole.pooled(local), one_hot], 1)
        mask = self.mask(self.join(code, local))[..., 0].float()
        # Where no point is likely enough, the likelier ones stand in.
        chosen = mask >= (mask.amax(1, keepdim=True) - 1).clamp(max=0)
        xyz = ops.group(points[..., :3], members(chosen, self.count // 2))
        mean = xyz.mean(1)
        centre = mean + self.centre(xyz - mean[:, None], one_hot)
        output = self.box(xyz - centre.detach()[:, None], one_hot)
        return Estimate(mask, anchors_at(centre, self.priors[labels, 1:]), output)
