"""SnapNet (Boulch et al. 2018): take snapshots, label their pixels, and vote on the points.

The layers are those of the TensorFlow U-Net and the residual fusion of aboulch/snapnet.
"""

import math
from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pcbench import ops
from pcbench.data.labels import IGNORED
from pcbench.nn import Conv, patches_of
from pcbench.nn.convolution import convolve
from pcbench.nn.linear import linear
from pcbench.nn.norm import normalised
from pcbench.nn.precision import full_precision
from pcbench.ops.rendering import cameras
from pcbench.ops.voxels import max_by_owner
from pcbench.tasks.method import Criterion
from pcbench.tasks.segmentation import Segmenter

VGG16 = (64, 64), (128, 128), (256, 256, 256), (512, 512, 512), (512, 512, 512)
# Each step up: the width of its transposed convolution, and of the two that follow the skip link.
DECODER = (512, 512), (256, 256), (128, 128), (128, 64)
# The composite image's channels: nearness, the two surface features and the height.
COMPOSITE = 4
FEW_PIXELS = 300
# A point this many pixels behind the one that its pixel shows lies on the same surface.
THICKNESS = 1.5


class Snapshots(NamedTuple):
    """V square views of each cloud. Pixels are counted row by row from the top."""

    shown: Tensor  # (B, V, P), the nearest point in each pixel, or -1
    pixels: Tensor  # (B, V, N), each point's pixel
    nearness: Tensor  # (B, V, N), from 0 for the farthest point to 1 for the nearest
    visible: Tensor  # (B, V, N)


def snapshots(xyz: Tensor, axes: Tensor, side: int) -> Snapshots:
    """Orthographic views that `xyz (B, N, 3)` just fills, from `cameras` `([B,] V, 3, 3)`."""
    seen = (xyz.roll(-1, -1)[:, None, :, None] * axes[..., None, :, :]).sum(-1)  # z is up
    low, high = seen.amin(2, keepdim=True), seen.amax(2, keepdim=True)
    spans = (high - low).clamp(min=1e-6)
    scale = (side - 1) / spans[..., :2].amax(-1, keepdim=True)
    right, up, near = ((seen - (low + high) / 2) * scale).unbind(-1)
    rows, columns = ((at + side / 2).long().clamp(0, side - 1) for at in (-up, right))
    pixels = rows * side + columns

    def greatest(values: Tensor) -> Tensor:
        pooled = max_by_owner(values.flatten(0, 1)[..., None], pixels.flatten(0, 1), side**2)
        return pooled.view(*pixels.shape[:2], -1)

    behind = greatest(near).gather(2, pixels) - near
    shown = greatest((behind == 0) * torch.arange(1, xyz.shape[1] + 1, device=xyz.device)) - 1
    return Snapshots(shown, pixels, ((seen - low) / spans)[..., 2], behind <= THICKNESS)


def surface_features(xyz: Tensor, k: int = 16) -> Tensor:
    """`(B, N, 2)`, from 0 to 1: how upright each point's normal is, and how noisy its plane."""
    offsets = patches_of(xyz, k).offsets
    offsets = offsets - offsets.mean(2, keepdim=True)
    spread = _unit_trace(offsets.mT @ offsets)
    # The powers of this matrix tend to the projection onto the direction of least spread.
    normal = torch.eye(3, device=xyz.device) - spread
    for _ in range(7):
        normal = _unit_trace(normal @ normal)
    return torch.stack([normal[..., 2, 2].abs().sqrt(), 3 * (normal * spread).sum((2, 3))], -1)


def _unit_trace(matrices: Tensor) -> Tensor:
    return matrices / matrices.diagonal(dim1=-2, dim2=-1).sum(-1).clamp(min=1e-12)[..., None, None]


class Filter(Conv):
    """A 3×3 layer that runs as one product on few pixels, to spare repacking. It has no bias."""

    def forward(self, x: Tensor) -> Tensor:
        batch, _, height, width = x.shape
        if not x.is_cpu or batch * height * width > FEW_PIXELS:
            return super().forward(x)
        x = F.pad(x.movedim(1, 3), (0, 0, 1, 1, 1, 1))
        taps = [x[:, i : i + height, j : j + width] for i, j in product(range(3), repeat=2)]
        y = linear(torch.cat(taps, -1), self.linear.weight.movedim(1, 3).flatten(1))
        return self.activate(y.movedim(3, 1))


def _convolutions(widths: Sequence[int]) -> nn.Sequential:
    return nn.Sequential(*(Filter(a, b, bias=False) for a, b in pairwise(widths)))


class Up(nn.Module):
    """A transposed convolution that doubles the image, the skip link, and two convolutions."""

    def __init__(self, channels: int, skip: int, raised: int, width: int) -> None:
        super().__init__()
        self.double_size = nn.ConvTranspose2d(channels, raised, 3, 2, 1, 1, bias=False)
        self.double_size.to(memory_format=torch.channels_last)
        self.norm = nn.BatchNorm2d(raised)
        self.layers = _convolutions([raised + skip, width, width])

    def forward(self, x: Tensor, skip: Tensor) -> Tensor:
        x = normalised(self.norm, convolve(self.double_size, x))
        return self.layers(torch.cat([x[..., : skip.shape[2], : skip.shape[3]], skip], 1))


class UNet(nn.Module):
    """Images `(B, C, H, W)` to their last features and their class scores, at that size."""

    def __init__(self, channels: int, num_classes: int) -> None:
        super().__init__()
        self.encoder, self.decoder = nn.ModuleList(), nn.ModuleList()
        for widths in VGG16:
            self.encoder.append(_convolutions([channels, *widths]))
            channels = widths[-1]
        for skip, (raised, width) in zip(VGG16[-2::-1], DECODER, strict=True):
            self.decoder.append(Up(channels, skip[-1], raised, width))
            channels = width
        self.scores = Conv(channels, num_classes, norm=False, slope=1)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        skips: list[Tensor] = []
        for stage in self.encoder:
            skips.append(stage(F.max_pool2d(skips[-1], 2, ceil_mode=True) if skips else x))
        x = skips.pop()
        for up in self.decoder:
            x = up(x, skips.pop())
        return x, self.scores(x)


class Fusion(nn.Module):
    """A U-Net for the composite channels, one for the rest, and a correction to their sum."""

    def __init__(self, channels: int, num_classes: int) -> None:
        super().__init__()
        self.composite, self.colour = UNet(COMPOSITE, num_classes), UNet(channels, num_classes)
        last = Conv(64, num_classes, norm=False, slope=1)
        nn.init.zeros_(last.linear.weight)
        self.correct = _convolutions([2 * DECODER[-1][-1], 64, 64]).append(last)

    def forward(self, images: Tensor) -> Tensor:
        parts = images[:, :COMPOSITE], images[:, COMPOSITE:]
        composite, colour = (part.contiguous(memory_format=torch.channels_last) for part in parts)
        (first, of_first), (second, of_second) = self.composite(composite), self.colour(colour)
        return of_first + of_second + self.correct(torch.cat([first, second], 1))


class SnapNet(Segmenter):
    """A ring of `count` cameras looks down on each block, and another looks up.

    Unless `side` is given, the images have about one pixel for every two points.
    """

    axes: Tensor

    def __init__(
        self,
        num_classes: int = 8,
        in_channels: int = 6,
        num_points: int = 4096,
        side: int | None = None,
        count: int = 3,
    ) -> None:
        super().__init__()
        self.side = side or 8 * max(2, round(math.sqrt(num_points / 2) / 8))
        self.fusion = Fusion(in_channels - 2, num_classes)
        self.register_buffer("axes", cameras(count, (30, -30)), persistent=False)

    @property
    def network(self) -> nn.Module:
        return self.fusion

    def prepare(
        self, points: Tensor, axes: Tensor | None = None
    ) -> tuple[Tensor, tuple[Tensor, Snapshots]]:
        """Images `(B * V, C, H, W)` of nearness, surface features, height, colour and ones."""
        xyz = points[..., :3]
        with full_precision(points):
            views = snapshots(xyz, self.axes if axes is None else axes, self.side)
            own = F.pad(torch.cat([surface_features(xyz), points[..., 2:]], -1), (0, 1), value=1)
        shown = views.shown.clamp(min=0)
        images = torch.cat([views.nearness.gather(2, shown)[..., None], ops.group(own, shown)], -1)
        images = images * (views.shown >= 0)[..., None]
        return images.view(-1, self.side, self.side, images.shape[-1]).movedim(3, 1), (xyz, views)

    def finish(self, output: Tensor, context: tuple[Tensor, Snapshots]) -> Tensor:
        """A point that no camera sees takes the scores of the nearest that one does."""
        xyz, views = context
        hidden = ~views.visible.any(1)[..., None]
        nearest = ops.knn(xyz, xyz + 1e6 * hidden, 1)[1][..., 0]
        return ops.group(votes(output, views), nearest)

    def forward(self, points: Tensor) -> Tensor:
        images, context = self.prepare(points)
        return self.finish(self.fusion(images), context)

    def loss(self, inputs: Tensor, targets: Tensor, criterion: Criterion) -> Tensor:
        """Of the points that one random camera sees of each block."""
        drawn = torch.randint(len(self.axes), (len(inputs), 1), device=inputs.device)
        images, (_, views) = self.prepare(inputs, self.axes[drawn])
        targets = targets.masked_fill(~views.visible[:, 0], IGNORED)
        return criterion(votes(self.fusion(images), views), targets)


def votes(scores: Tensor, views: Snapshots) -> Tensor:
    """The pixels' `(B * V, K, H, W)` to each point's mean `(B, N, K)` over the views it is in."""
    own = ops.group(scores.movedim(1, 3).flatten(1, 2), views.pixels.flatten(0, 1))
    visible = views.visible[..., None]
    return (own.unflatten(0, visible.shape[:2]) * visible).sum(1) / visible.sum(1).clamp(min=1)
