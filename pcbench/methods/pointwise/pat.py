"""Point Attention Transformers (Yang et al. 2019): attention in groups, and learned sampling.

Group shuffle attention is `GN(x + shuffle([softmax(z z^T / sqrt(c)) elu(z), z = x_g W_g]_g))`,
and Gumbel subset sampling is `gumbel_softmax(W x^T) x`.
"""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pcbench import ops
from pcbench.nn import Dense
from pcbench.nn.linear import linear
from pcbench.nn.patches import Thinning, centres_of, without_self
from pcbench.tasks.classification import Classifier, loss_of_votes
from pcbench.tasks.method import Criterion
from pcbench.tasks.segmentation import Segmenter

WIDTH, GROUPS, NEIGHBOURS = 1024, 8, 32
# The points left after each attention layer: first the farthest, then learned subsets.
FARTHEST, SUBSETS = 384, (128, 64)
# The temperature falls from 1 to this over the budget.
COLDEST = 0.1


class GroupNorm(nn.GroupNorm):
    """Over all of a cloud's rows: `(B, ..., C)`."""

    def forward(self, x: Tensor) -> Tensor:
        image = x.reshape(len(x), -1, 1, x.shape[-1]).permute(0, 3, 1, 2)
        return super().forward(image).permute(0, 2, 3, 1).reshape(x.shape)


def _layers(widths: Sequence[int], dropout: float = 0) -> nn.Sequential:
    layers: list[nn.Module] = []
    for a, b in pairwise(widths):
        layers += Dense(a, b, bias=False, norm=False, slope=1), GroupNorm(GROUPS, b), nn.ELU()
        layers += [nn.Dropout(dropout)] if dropout else []
    return nn.Sequential(*layers)


def _head(num_classes: int, dropout: float) -> nn.Sequential:
    return _layers([WIDTH, 512, 256], dropout).append(Dense(256, num_classes, norm=False, slope=1))


class PositionEmbedding(nn.Module):
    """`mlp(max_j mlp([x_i, x_j - x_i]))` over each point's k nearest others."""

    def __init__(self, channels: int, width: int, k: int) -> None:
        super().__init__()
        self.k = k
        self.edges, self.points = _layers([2 * channels, 64, 128]), _layers([128, width])

    def forward(self, points: Tensor) -> Tensor:
        xyz = points[..., :3]
        others = without_self(ops.knn(xyz, xyz, self.k + 1)[1])
        offsets = ops.group_plus(points, others, -points)
        x = torch.cat([points[:, :, None].expand_as(offsets), offsets], -1)
        *layers, elu = self.edges
        for layer in layers:
            x = layer(x)
        return self.points(elu(ops.max_pool(x)))  # the ELU is monotonic, so it can come last


class GroupShuffleAttention(nn.Module):
    """Each group of channels attends by itself, with one map for its queries, keys and values."""

    def __init__(self, width: int) -> None:
        super().__init__()
        own = width // GROUPS
        self.maps = nn.ModuleList(Dense(own, own, norm=False, slope=1) for _ in range(GROUPS))
        self.norm = GroupNorm(GROUPS, width)

    def forward(self, x: Tensor) -> Tensor:
        groups = zip(self.maps, x.chunk(GROUPS, -1), strict=True)
        z = torch.stack([layer(group.contiguous()) for layer, group in groups], 1)
        shuffled = F.scaled_dot_product_attention(z, z, F.elu(z)).permute(0, 2, 3, 1)
        return self.norm(x + shuffled.flatten(2))


class SubsetSampling(nn.Module):
    """`count` points: noisy soft mixtures in training, and otherwise each score's best point."""

    def __init__(self, width: int, count: int) -> None:
        super().__init__()
        self.score = nn.Linear(width, count, bias=False)

    def forward(self, xyz: Tensor, x: Tensor, temperature: float) -> tuple[Tensor, Tensor]:
        scores = linear(x, self.score.weight).mT
        if self.training:
            shares = F.gumbel_softmax(scores.float(), temperature)
            return shares @ xyz, shares @ x
        chosen = scores.argmax(-1)
        return ops.group(xyz, chosen), ops.group(x, chosen)


class Encoder(nn.Module):
    """`(B, N, C)` to the points and features after each attention layer, and the last subset."""

    def __init__(self, channels: int, thinning: Thinning) -> None:
        super().__init__()
        self.farthest = thinning.centres(FARTHEST)
        self.embed = PositionEmbedding(channels, WIDTH, thinning.members(NEIGHBOURS))
        self.first = GroupShuffleAttention(WIDTH)
        self.layers = nn.ModuleList(GroupShuffleAttention(WIDTH) for _ in SUBSETS)
        self.subsets = nn.ModuleList(SubsetSampling(WIDTH, thinning.centres(n)) for n in SUBSETS)

    def forward(self, points: Tensor, temperature: float = 1) -> list[tuple[Tensor, Tensor]]:
        levels = [(points[..., :3], self.first(self.embed(points)))]
        xyz, chosen = centres_of(points[..., :3], self.farthest)
        x = ops.group(levels[0][1], chosen)
        for layer, subset in zip(self.layers, self.subsets, strict=True):
            levels.append((xyz, layer(x)))
            xyz, x = subset(*levels[-1], temperature)
        return [*levels, (xyz, x)]


class PAT(Classifier):
    """Every point of the last subset is classified; the shape's scores are their mean."""

    def __init__(
        self,
        num_classes: int = 40,
        in_channels: int = 3,
        num_points: int = 1024,
        dropout: float = 0.2,
    ) -> None:
        super().__init__()
        self.encoder = Encoder(in_channels, Thinning(num_points / 1024))
        self.head = _head(num_classes, dropout)

    def forward(self, points: Tensor) -> Tensor:
        return self._of_points(points).mean(1)

    def loss(self, inputs: Tensor, targets: Tensor, criterion: Criterion) -> Tensor:
        return loss_of_votes(self._of_points(inputs), targets, criterion)

    def _of_points(self, points: Tensor) -> Tensor:
        return self.head(self.encoder(points, COLDEST**self.spent)[-1][1])


class PATSegmenter(Segmenter):
    """The embedding and five attention layers, with no sampling."""

    def __init__(
        self,
        num_classes: int = 13,
        in_channels: int = 9,
        num_points: int = 2048,
        dropout: float = 0.2,
    ) -> None:
        super().__init__()
        k = Thinning(num_points / 2048).members(NEIGHBOURS)
        self.embed = PositionEmbedding(in_channels, WIDTH, k)
        self.layers = nn.Sequential(*(GroupShuffleAttention(WIDTH) for _ in range(5)))
        self.head = _head(num_classes, dropout)

    def forward(self, points: Tensor) -> Tensor:
        return self.head(self.layers(self.embed(points)))
