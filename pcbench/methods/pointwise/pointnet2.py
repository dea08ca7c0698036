"""PointNet++ (Qi et al. 2017): stacked set abstractions, single-scale or multi-scale.

The layers follow yanx27/Pointnet_Pointnet2_pytorch.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pcbench.nn import Ball, Decoder, SetAbstraction, classifier, mlp
from pcbench.nn.levels import descend
from pcbench.nn.published import Published, State, counts, numbered
from pcbench.tasks.classification import Classifier
from pcbench.tasks.segmentation import Segmenter

# Each level: its centres at the published input size, and its balls.
Levels = Sequence[tuple[int, Sequence[Ball]]]

SINGLE_SCALE: Levels = (
    (512, [Ball(0.2, 32, (64, 64, 128))]),
    (128, [Ball(0.4, 64, (128, 128, 256))]),
)
MULTI_SCALE: Levels = (
    (
        512,
        [Ball(0.1, 16, (32, 32, 64)), Ball(0.2, 32, (64, 64, 128)), Ball(0.4, 128, (64, 96, 128))],
    ),
    (
        128,
        [
            Ball(0.2, 32, (64, 64, 128)),
            Ball(0.4, 64, (128, 128, 256)),
            Ball(0.8, 128, (128, 128, 256)),
        ],
    ),
)
SCENE_SINGLE_SCALE: Levels = (
    (1024, [Ball(0.1, 32, (32, 32, 64))]),
    (256, [Ball(0.2, 32, (64, 64, 128))]),
    (64, [Ball(0.4, 32, (128, 128, 256))]),
    (16, [Ball(0.8, 32, (256, 256, 512))]),
)
SCENE_DECODER = (256, 256), (256, 256), (256, 128), (128, 128, 128)
SCENE_MULTI_SCALE: Levels = (
    (1024, [Ball(0.05, 16, (16, 16, 32)), Ball(0.1, 32, (32, 32, 64))]),
    (256, [Ball(0.1, 16, (64, 64, 128)), Ball(0.2, 32, (64, 96, 128))]),
    (64, [Ball(0.2, 16, (128, 196, 256)), Ball(0.4, 32, (128, 196, 256))]),
    (16, [Ball(0.4, 16, (256, 256, 512)), Ball(0.8, 32, (256, 384, 512))]),
)


class Hierarchy(nn.ModuleList):
    """The set abstractions of `levels`, for an input with `share` times the published points.

    Radii are multiplied by `extent`, the input's width relative to the published one.
    """

    def __init__(self, levels: Levels, channels: int, share: float, extent: float = 1) -> None:
        super().__init__()
        self.widths = []
        for centres, balls in levels:
            scaled = [ball.thinned(share, extent) for ball in balls]
            level = SetAbstraction(max(1, round(centres * share)), channels, scaled)
            self.append(level)
            channels = level.width
            self.widths.append(channels)

    def load(self, weights: Published) -> None:
        for number, level in enumerate(self, 1):
            assert isinstance(level, SetAbstraction)
            if len(level.scales) == 1:
                weights.dense(level, _mlp_names(f"sa{number}"))
                continue
            for i, scale in enumerate(level.scales):
                patterns = f"sa{number}.conv_blocks.{i}.{{}}", f"sa{number}.bn_blocks.{i}.{{}}"
                weights.dense(scale, numbered(*patterns, range(3)))
                # The published multi-scale layers read xyz after the features; ours, before.
                weight = scale.get_parameter("first.linear.weight").detach()
                weight.copy_(weight.roll(3, dims=1))


def _first_layer(state: State) -> str:
    return "sa1.mlp_convs.0" if "sa1.mlp_convs.0.weight" in state else "sa1.conv_blocks.0.0"


def _mlp_names(prefix: str, layers: int = 3) -> list[tuple[str, str]]:
    return numbered(f"{prefix}.mlp_convs.{{}}", f"{prefix}.mlp_bns.{{}}", range(layers))


class PointNet2(Classifier):
    """The classifier: two set abstractions, then one over the whole cloud."""

    def __init__(
        self,
        num_classes: int = 40,
        in_channels: int = 3,
        num_points: int = 1024,
        multi_scale: bool = False,
        dropout: Sequence[float] = (0.4, 0.4),
    ) -> None:
        super().__init__()
        levels = MULTI_SCALE if multi_scale else SINGLE_SCALE
        self.levels = Hierarchy(levels, in_channels - 3, num_points / 1024)
        self.whole = mlp([3 + self.levels.widths[-1], 256, 512, 1024])
        self.head = classifier([1024, 512, 256, num_classes], dropout)

    def forward(self, points: Tensor) -> Tensor:
        xyz, features = points[..., :3], points[..., 3:]
        for level in self.levels:
            xyz, features = level(xyz, features)
        return self.head(self.whole.pooled(torch.cat([xyz, features], -1)))

    @classmethod
    def published_args(cls, state: State) -> dict[str, int]:
        return counts(state, last="fc3", first=_first_layer(state))

    def load_published(self, state: State) -> None:
        with Published(state) as weights:
            self.levels.load(weights)
            weights.dense(self.whole, _mlp_names("sa3"))
            weights.dense(self.head, numbered("fc{}", "bn{}", (1, 2, 3)))


class PointNet2Segmenter(Segmenter):
    """Four set abstractions, and four feature propagations back to the points."""

    def __init__(
        self,
        num_classes: int = 13,
        in_channels: int = 9,
        num_points: int = 4096,
        block: float = 1.0,
        multi_scale: bool = False,
        dropout: float = 0.5,
    ) -> None:
        super().__init__()
        levels = SCENE_MULTI_SCALE if multi_scale else SCENE_SINGLE_SCALE
        self.levels = Hierarchy(levels, in_channels, num_points / 4096, block)
        self.propagations = Decoder([0, *self.levels.widths], SCENE_DECODER)
        self.head = classifier([128, 128, num_classes], [dropout])

    def forward(self, points: Tensor) -> Tensor:
        (xyz, _), *levels = descend(self.levels, points[..., :3], points)
        return self.head(self.propagations([(xyz, points[..., :0]), *levels]))

    @classmethod
    def published_args(cls, state: State) -> dict[str, int]:
        return counts(state, last="conv2", first=_first_layer(state), extra=3)

    def load_published(self, state: State) -> None:
        with Published(state) as weights:
            self.levels.load(weights)
            names = [pair for i in (4, 3, 2) for pair in _mlp_names(f"fp{i}", 2)]
            weights.dense(self.propagations, names + _mlp_names("fp1"))
            weights.dense(self.head, numbered("conv{}", "bn{}", (1, 2)))
