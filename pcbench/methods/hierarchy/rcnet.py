"""RCNet (Wu et al. 2019): `pixel = GRU(a beam's points, in order)`, and a 2D CNN over the pixels.

The layers follow pxiangwu/RCNet.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, get_args

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import PackedSequence

from pcbench import ops
from pcbench.methods.ensemble import Ensemble, Voting
from pcbench.methods.pointwise.pointnet import TNet
from pcbench.nn import Conv, Dense, Join, classifier, mlp
from pcbench.nn.norm import normalised
from pcbench.nn.recurrent import last_states
from pcbench.tasks.classification import Classifier
from pcbench.tasks.segmentation import Segmenter

Axis = Literal["x", "y", "z"]
WIDTHS = 64, 128, 256, 512  # of the GRU, and of each pair of convolutions
SEGMENTER_WIDTHS = 128, 128, 256, 512


class BeamEncoder(nn.Module):
    """`(B, N, C)` to an image `(B, width, grid, grid)`, which is zero where a beam is empty.

    The beams tile the square from -1 to 1, and the outermost take in all that lies beyond.
    """

    def __init__(self, channels: int, width: int, grid: int, along: Axis) -> None:
        super().__init__()
        self.grid, self.axis = grid, "xyz".index(along)
        self.gru = nn.GRU(channels, width, 2)

    def pixels(self, points: Tensor) -> Tensor:
        """Each point's beam `(B, N)`, counted through the batch."""
        grid, clouds = self.grid, torch.arange(len(points), device=points.device)[:, None]
        cells = (((points[..., :3] + 1) * (grid / 2)).ceil().long() - 1).clamp(0, grid - 1)
        column, row = (cells[..., (self.axis + i) % 3] for i in (1, 2))
        return (clouds * grid + row) * grid + column

    def read(self, sequences: PackedSequence) -> Tensor:
        """Each sequence's last state."""
        return self.gru(sequences)[1][-1]

    def forward(self, points: Tensor) -> Tensor:
        batch, pixels, rows = len(points), self.pixels(points).flatten(), points.flatten(0, 1)
        lengths = pixels.bincount(minlength=batch * self.grid**2)
        lengths, beams = lengths.sort(descending=True, stable=True)
        sequences = packed(rows, beams.argsort()[pixels], rows[:, self.axis], lengths)
        last = self.read(sequences)
        image = last.new_zeros(len(beams), last.shape[1]).index_copy(0, beams[: len(last)], last)
        return image.view(batch, self.grid, self.grid, -1).permute(0, 3, 1, 2)


class BlockBeamEncoder(BeamEncoder):
    """For blocks, of any height: the beams span each cloud from its lowest point to its highest."""

    def pixels(self, points: Tensor) -> Tensor:
        heights = points[..., 2:3] - points[..., 2:3].amin(1, keepdim=True)
        heights = 2 * heights / heights.amax(1, keepdim=True).clamp(min=1e-6) - 1
        return super().pixels(torch.cat([points[..., :2], heights], -1))

    def read(self, sequences: PackedSequence) -> Tensor:
        return last_states(self.gru, sequences)


def packed(rows: Tensor, owners: Tensor, keys: Tensor, lengths: Tensor) -> PackedSequence:
    """`rows (M, C)` as the sequences that `owners (M,)` name, each in the order of its `keys`.

    The sequences' `lengths` must not rise. Nothing is padded, so the host must learn them.
    """
    by_key = keys.argsort(stable=True)
    owners, by_owner = owners[by_key].sort(stable=True)
    steps = torch.arange(len(rows), device=rows.device) - (lengths.cumsum(0) - lengths)[owners]
    order = by_key[by_owner][steps.argsort(stable=True)]
    return PackedSequence(rows[order], steps.bincount().cpu())


class BeamBackbone(nn.Module):
    """`(B, N, C)` to the beams' image, and to that of each stage at half the size before it."""

    def __init__(self, beams: BeamEncoder, widths: Sequence[int]) -> None:
        super().__init__()
        self.beams, self.norm = beams, nn.BatchNorm2d(widths[0])
        self.stages = nn.ModuleList(
            nn.Sequential(Conv(a, b, bias=False), Conv(b, b, bias=False))
            for a, b in pairwise(widths)
        )

    def forward(self, points: Tensor) -> list[Tensor]:
        images = [normalised(self.norm, self.beams(points), slope=1)]
        for stage in self.stages:
            images.append(F.max_pool2d(stage(images[-1]), 2))
        return images


class RCNet(Classifier):
    """The classifier, with `grid` beams a side."""

    def __init__(
        self,
        num_classes: int = 40,
        in_channels: int = 3,
        grid: int = 32,
        dropout: float = 0.5,
        along: Axis = "z",
    ) -> None:
        super().__init__()
        self.backbone = BeamBackbone(BeamEncoder(in_channels, WIDTHS[0], grid, along), WIDTHS)
        self.dropout = nn.Dropout(dropout)
        self.head = classifier(
            [WIDTHS[-1] * (grid // 8) ** 2, 1024, 256, num_classes], [dropout, 0]
        )

    def forward(self, points: Tensor) -> Tensor:
        return self.head(self.dropout(self.backbone(points)[-1].flatten(1)))


class RCNetEnsemble(Ensemble):
    """RCNet-E: one RCNet for each axis."""

    def __init__(
        self, num_classes: int = 40, in_channels: int = 3, grid: int = 32, dropout: float = 0.5
    ) -> None:
        super().__init__(
            RCNet(num_classes, in_channels, grid, dropout, along) for along in get_args(Axis)
        )


class RCNetSegmenter(Segmenter):
    """Each point's aligned features join its beam's and the whole image's, in a shared MLP.

    There are 32 beams a side from 2,048 points up, and a multiple of 8 below.
    """

    slowed_parameters = "align.", 20

    def __init__(
        self,
        num_classes: int = 13,
        in_channels: int = 9,
        num_points: int = 2048,
        block: float = 2.0,
        along: Axis = "z",
    ) -> None:
        super().__init__()
        self.radius, side = block / 2, max(1, int(4 * min(1, num_points / 2048) ** 0.5))
        beams = BlockBeamEncoder(in_channels, SEGMENTER_WIDTHS[0], 8 * side, along)
        self.backbone = BeamBackbone(beams, SEGMENTER_WIDTHS)
        self.whole = Dense(SEGMENTER_WIDTHS[-1] * side**2, 1024)
        self.embed, self.align = mlp([in_channels, 64, 64]), TNet(64, 64)
        self.join = Join(1024, 64 + SEGMENTER_WIDTHS[0], 512)
        self.head = classifier([512, 256, 128, 128, num_classes], [0, 0, 0])

    def forward(self, points: Tensor) -> Tensor:
        points = torch.cat([points[..., :3] / self.radius, points[..., 3:]], -1)
        image, *_, last = self.backbone(points)
        beams = image.permute(0, 2, 3, 1).flatten(0, 2)
        beams = ops.group(beams[None], self.backbone.beams.pixels(points)[None])[0]
        own = self.embed(points)
        features = torch.cat([own @ self.align(own), beams], -1)
        return self.head(self.join(self.whole(last.flatten(1)), features))


class RCNetEnsembleSegmenter(Voting, Segmenter):
    """RCNet-E: one segmenter for each axis."""

    slowed_parameters = RCNetSegmenter.slowed_parameters

    def __init__(
        self,
        num_classes: int = 13,
        in_channels: int = 9,
        num_points: int = 2048,
        block: float = 2.0,
    ) -> None:
        super().__init__(
            RCNetSegmenter(num_classes, in_channels, num_points, block, along)
            for along in get_args(Axis)
        )
