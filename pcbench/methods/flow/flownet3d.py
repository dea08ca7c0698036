"""FlowNet3D (Liu et al. 2019): a flow embedding between two set convolutions, then upconvolutions.

The layers follow hyangwinter/flownet3d_pytorch.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pcbench import ops
from pcbench.nn import Ball, Dense, GroupPooling, SetAbstraction, classifier, mlp
from pcbench.nn.published import Published, State, numbered, shape_of
from pcbench.tasks.scene_flow import FlowEstimator

Level = tuple[Tensor, Tensor]  # xyz and features

PUBLISHED_POINTS, UPCONV_NEIGHBOURS = 2048, 8
LEVELS = (
    (1024, Ball(0.5, 16, (32, 32, 64))),
    (256, Ball(1.0, 16, (64, 64, 128))),
    (64, Ball(2.0, 8, (128, 128, 256))),
    (16, Ball(4.0, 8, (256, 256, 512))),
)


class FlowEmbedding(nn.Module):
    """`max_j mlp([y_j - x_i, g_j, f_i])` over the nearest points of the second frame (eq. 2)."""

    def __init__(self, channels: int, neighbours: int) -> None:
        super().__init__()
        self.neighbours = neighbours
        self.first, self.rest = (
            Dense(3 + channels + 128, 128, bias=False),
            mlp([128] * 3, bias=False),
        )

    def forward(self, source: Level, target: Level) -> Tensor:
        return self.pooled(source, target, ops.knn(source[0], target[0], self.neighbours)[1])

    def pooled(self, source: Level, target: Level, members: Tensor) -> Tensor:
        """The embedding over given `members (B, N, K)` of the target."""
        (xyz, own), (others, theirs) = source, target
        of_offsets, of_theirs, of_own = self.first.split([3, theirs.shape[-1], own.shape[-1]])
        x = of_offsets(ops.group(others, members) - xyz[:, :, None])
        x = ops.group_plus(of_theirs(theirs), members, x.add_(of_own(own)[:, :, None]))
        return self.rest.pooled(self.first.activate(x))


class SetUpConv(nn.Module):
    """A set convolution from coarse points onto finer ones, then an MLP with the skip link."""

    def __init__(self, channels: int, pooled: Sequence[int], joined: Sequence[int]) -> None:
        super().__init__()
        self.pooling = GroupPooling(channels, pooled, bias=False) if pooled else None
        self.join = mlp(joined, bias=False)

    def forward(self, fine: Level, coarse: Level) -> Tensor:
        (xyz, skip), (others, features) = fine, coarse
        members = ops.knn(xyz, others, UPCONV_NEIGHBOURS)[1]
        if self.pooling:
            x = self.pooling(xyz, others, features, members)
        else:
            offsets = ops.group(others, members) - xyz[:, :, None]
            x = ops.max_pool(torch.cat([ops.group(features, members), offsets], -1))
        return self.join(torch.cat([x, skip], -1))


class FlowNet3D(FlowEstimator):
    """Below the published input size the centres thin out; above it they stay, as published."""

    def __init__(self, in_channels: int = 6, num_points: int = PUBLISHED_POINTS) -> None:
        super().__init__()
        self.share = share = min(num_points / PUBLISHED_POINTS, 1)
        self.levels = nn.ModuleList(
            SetAbstraction(max(1, round(centres * share)), channels, [ball.thinned(share)], False)
            for channels, (centres, ball) in zip(
                (in_channels - 3, 64, 128, 256), LEVELS, strict=True
            )
        )
        self.embedding = FlowEmbedding(128, max(2, round(64 * share)))
        self.ups = nn.ModuleList(
            [
                SetUpConv(512, [], [3 + 512 + 256, 256, 256]),
                SetUpConv(256, [128, 128, 256], [256 + 256, 256]),
                SetUpConv(256, [128, 128, 256], [256 + 64, 256]),
            ]
        )
        self.last = mlp([256 + in_channels - 3, 256, 256])
        self.head = classifier([256, 128, 3], [0], first_bias=False)

    def forward(self, source: Tensor, target: Tensor) -> Tensor:
        first, second, third, fourth = self.levels
        xyz, given = source[..., :3], source[..., 3:]
        fine = first(xyz, given)
        middle = second(*fine)
        motion = self.embedding(middle, second(*first(target[..., :3], target[..., 3:])))
        coarse = third(middle[0], motion)
        level = fourth(*coarse)
        skips = coarse, (middle[0], torch.cat([middle[1], motion], -1)), fine
        for up, skip in zip(self.ups, skips, strict=True):
            level = skip[0], up(skip, level)
        return self.head(
            self.last(torch.cat([ops.interpolate(xyz, level[0], level[1], power=1), given], -1))
        )

    @classmethod
    def published_args(cls, state: State) -> dict[str, int]:
        return {"in_channels": shape_of(state, "sa1.mlp_convs.0.weight")[1]}

    def load_published(self, state: State) -> None:
        def names(layer: str, count: int) -> list[tuple[str, str]]:
            return numbered(f"{layer}.mlp_convs.{{}}", f"{layer}.mlp_bns.{{}}", range(count))

        with Published(state) as weights:
            weights.dense(self.levels, [pair for i in "1234" for pair in names(f"sa{i}", 3)])
            weights.dense(self.embedding, names("fe_layer", 3))
            for i, (up, counts) in enumerate(
                zip(self.ups, ((0, 2), (3, 1), (3, 1)), strict=True), 1
            ):
                layers = [
                    f"su{i}.mlp{p}_convs.{j}" for p, n in enumerate(counts, 1) for j in range(n)
                ]
                weights.dense(up, numbered("{}.0", "{}.1", layers))
                if counts[0]:  # the published layer reads the offsets last; ours, first
                    weight = up.get_parameter("pooling.first.linear.weight").detach()
                    weight.copy_(weight.roll(3, dims=1))
            weights.dense(self.last, names("fp", 2))
            weights.dense(self.head, numbered("conv{}", "bn{}", (1, 2)))
