"""PCT (Guo et al. 2021): a neighbour embedding, then four layers of global offset-attention.

`y = x + LBR(x - attention(x))`, where LBR is a linear map, batch norm and ReLU. The layers follow
Strawberry-Eat-Mango/PCT_Pytorch.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pcbench import ops
from pcbench.nn import Dense, Join, classifier, mlp
from pcbench.nn.levels import descend
from pcbench.nn.patches import Thinning, patches_of
from pcbench.nn.published import Published, State, counts, numbered
from pcbench.tasks.classification import Classifier
from pcbench.tasks.segmentation import Segmenter

WIDTH, LAYERS, SLOPE = 256, 4, 0.2


class NeighbourEmbedding(nn.Module):
    """`max_j mlp([f_j - f_i, f_i])` at sampled centres i, or at all. It doubles the channels."""

    def __init__(self, centres: int | None, k: int, channels: int) -> None:
        super().__init__()
        self.centres, self.k = centres, k
        self.first, self.second = (Dense(2 * channels, 2 * channels, bias=False) for _ in range(2))

    def forward(self, xyz: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        patches = patches_of(xyz, self.k, self.centres)
        of_differences, of_centres = self.first.split([features.shape[-1]] * 2)
        theirs = of_differences(features)
        own = of_centres(patches.at_centres(features)) - patches.at_centres(theirs)
        groups = self.first.activate(ops.group_plus(theirs, patches.members, own))
        return patches.centres, self.second.pooled(groups)


class OffsetAttention(nn.Module):
    """Each point shares itself out by a softmax; what a point receives is scaled to sum to 1."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.key = Dense(width, width // 4, bias=False, norm=False, slope=1)  # the query too
        self.value = Dense(width, width, norm=False, slope=1)
        self.after = Dense(width, width)

    def forward(self, x: Tensor) -> Tensor:
        keys = self.key(x)
        shares = (keys @ keys.mT).softmax(-1)
        attended = (shares.mT @ self.value(x)) / (1e-9 + shares.sum(1)[..., None])
        return x + self.after(x - attended)


class Encoder(nn.Module):
    """`(B, N, C)` to three levels' points and features; the last joins all attention layers'."""

    def __init__(
        self, channels: int, thinning: Thinning, centres: Sequence[int | None] = (512, 256)
    ) -> None:
        super().__init__()
        self.embed = mlp([channels, 64, 64], bias=False)
        self.down = nn.ModuleList(
            NeighbourEmbedding(count and thinning.centres(count), thinning.members(32), width)
            for count, width in zip(centres, (64, 128), strict=True)
        )
        self.before = mlp([WIDTH] * 3, bias=False)
        self.layers = nn.ModuleList(OffsetAttention(WIDTH) for _ in range(LAYERS))

    def forward(self, points: Tensor) -> list[tuple[Tensor, Tensor]]:
        levels = descend(self.down, points[..., :3], self.embed(points))
        xyz, embedded = levels.pop()
        x, outputs = self.before(embedded), []
        for layer in self.layers:
            outputs.append(x := layer(x))
        return [*levels, (xyz, torch.cat([*outputs, embedded], -1))]


class PCT(Classifier):
    """The classifier."""

    def __init__(
        self,
        num_classes: int = 40,
        in_channels: int = 3,
        num_points: int = 1024,
        dropout: float = 0.5,
    ) -> None:
        super().__init__()
        self.encoder = Encoder(in_channels, Thinning(num_points / 1024))
        self.fuse = Dense((LAYERS + 1) * WIDTH, 1024, bias=False, slope=SLOPE)
        widths = [1024, 512, 256, num_classes]
        self.head = classifier(widths, [dropout, dropout], first_bias=False, slope=SLOPE)

    def forward(self, points: Tensor) -> Tensor:
        return self.head(self.fuse.pooled(self.encoder(points)[-1][1]))

    @classmethod
    def published_args(cls, state: State) -> dict[str, int]:
        return counts(state, last="linear3", first="conv1")

    def load_published(self, state: State) -> None:
        names = []
        for at in ("", "gather_local_0.", "gather_local_1.", "pt_last."):
            names += numbered(at + "conv{}", at + "bn{}", (1, 2))
        for at in (f"pt_last.sa{i + 1}." for i in range(LAYERS)):
            names += numbered(at + "{}_conv", at + "after_norm", ("k", "v", "trans"))
        names += [("conv_fuse.0", "conv_fuse.1")]
        with Published(state, unused=r".*\.q_conv\.weight") as weights:  # each is its key's
            weights.dense(self, names + [(f"linear{i}", f"bn{i + 5}") for i in (1, 2, 3)])


class PCTSegmenter(Segmenter):
    """The encoder without sampling. Each point is joined to the piece's maximum and mean."""

    def __init__(
        self,
        num_classes: int = 13,
        in_channels: int = 9,
        num_points: int = 4096,
        dropout: float = 0.5,
    ) -> None:
        super().__init__()
        self.encoder = Encoder(in_channels, Thinning(num_points / 4096), centres=(None, None))
        self.fuse = Dense((LAYERS + 1) * WIDTH, 1024, bias=False, slope=SLOPE)
        self.join, self.dropout = Join(2 * 1024, 1024, 512), nn.Dropout(dropout)
        self.head = classifier([512, 256, num_classes], [0])

    def forward(self, points: Tensor) -> Tensor:
        x = self.fuse(self.encoder(points)[-1][1])
        code = torch.cat([ops.max_pool(x), x.mean(1)], -1)
        return self.head(self.dropout(self.join(code, x)))
