"""PointMLP (Ma et al. 2022): `post(max_j pre(affine(f_j)))` at each of four stages (eq. 4 and 5).

The layers follow ma-xu/pointMLP-pytorch, with its standard deviation taken per cloud.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pcbench import ops
from pcbench.nn import Dense, classifier
from pcbench.nn.linear import linear
from pcbench.nn.published import Published, State, counts, numbered
from pcbench.tasks.classification import Classifier


class Residual(nn.Module):
    """`relu(x + mlp(x))`, through a hidden layer `expansion` times as wide."""

    def __init__(self, width: int, expansion: float) -> None:
        super().__init__()
        self.inner = Dense(width, int(width * expansion), bias=False)
        self.outer = Dense(int(width * expansion), width, bias=False)
        self.outer.start_silent()

    def forward(self, x: Tensor) -> Tensor:
        return self.outer(self.inner(x), residual=x)


class Stage(nn.Module):
    """Groups k neighbours around each centre, normalises them, and pools them between MLPs."""

    def __init__(
        self, centres: int, k: int, channels: int, width: int, blocks: int, expansion: float
    ) -> None:
        super().__init__()
        self.centres, self.k = centres, k
        self.alpha = nn.Parameter(torch.ones(channels))
        self.beta = nn.Parameter(torch.zeros(channels))
        self.transfer = Dense(2 * channels, width, bias=False)
        self.pre = nn.Sequential(*(Residual(width, expansion) for _ in range(blocks)))
        self.post = nn.Sequential(*(Residual(width, expansion) for _ in range(blocks)))

    def forward(self, xyz: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        chosen = ops.farthest_points(xyz, min(self.centres, xyz.shape[1]))
        centres, anchors = ops.group(xyz, chosen), ops.group(features, chosen)
        _, members = ops.knn(centres, xyz, self.k)
        spread = _deviation(ops.group_plus(features, members, -anchors))
        # The transfer layer reads [alpha (f_j - f_i) / spread + beta, f_i]. Being linear, it
        # splits into a product for each point j and one for each centre i.
        a, b = self.transfer.linear.weight.chunk(2, dim=1)
        theirs = linear(features * (self.alpha / (spread + 1e-5)), a)
        own = linear(anchors, b, a @ self.beta) - ops.group(theirs, chosen)
        groups = self.transfer.activate(ops.group_plus(theirs, members, own))
        return centres, self.post(ops.max_pool(self.pre(groups)))


def _deviation(differences: Tensor) -> Tensor:
    """Each cloud's unbiased standard deviation, `(B, 1, 1)`. `Tensor.std` is ten times slower."""
    values = differences.flatten(1).float()
    count = values.shape[1]
    # The mean of differences is near zero, so this one-pass form loses no precision.
    variance = (values.square().sum(1) - values.sum(1).square() / count) / max(count - 1, 1)
    return variance.clamp(min=1e-20).sqrt()[:, None, None]


class PointMLP(Classifier):
    """The classifier. Each stage halves the points; `blocks` counts its MLPs on either side."""

    def __init__(
        self,
        num_classes: int = 40,
        in_channels: int = 3,
        num_points: int = 1024,
        widths: Sequence[int] = (64, 128, 256, 512, 1024),
        blocks: Sequence[int] = (2, 2, 2, 2),
        expansion: float = 1.0,
        k: int = 24,
        dropout: float = 0.5,
    ) -> None:
        super().__init__()
        self.embed = Dense(in_channels, widths[0], bias=False)
        sizes = zip(widths[:-1], widths[1:], blocks, strict=True)
        self.stages = nn.ModuleList(
            Stage(max(1, num_points >> depth), k, *size, expansion)
            for depth, size in enumerate(sizes, 1)
        )
        self.head = classifier([widths[-1], 512, 256, num_classes], [dropout, dropout])

    def forward(self, points: Tensor) -> Tensor:
        xyz, features = points[..., :3], self.embed(points)
        for stage in self.stages:
            xyz, features = stage(xyz, features)
        return self.head(ops.max_pool(features))

    @classmethod
    def published_args(cls, state: State) -> dict[str, int]:
        return counts(state, last="classifier.8", first="embedding.net.0")

    def load_published(self, state: State) -> None:
        with Published(state) as weights:
            weights.dense(self.embed, numbered("{}.0", "{}.1", ["embedding.net"]))
            for i, stage in enumerate(self.stages):
                assert isinstance(stage, Stage)
                weights.copy(stage.alpha, f"local_grouper_list.{i}.affine_alpha")
                weights.copy(stage.beta, f"local_grouper_list.{i}.affine_beta")
                layers = [f"pre_blocks_list.{i}.transfer.net"] + [
                    f"{side}_blocks_list.{i}.operation.{block}.{half}"
                    for side in ("pre", "pos")
                    for block in range(len(stage.pre))
                    for half in ("net1", "net2")
                ]
                weights.dense(stage, numbered("{}.0", "{}.1", layers))
            head = [(f"classifier.{i}", f"classifier.{i + 1}") for i in (0, 4, 8)]
            weights.dense(self.head, head)
