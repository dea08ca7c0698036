"""PointNet (Qi et al. 2017): a shared MLP and a global maximum, with or without its T-Nets.

The layers follow yanx27/Pointnet_Pointnet2_pytorch; the vanilla form, vinits5/learning3d.
"""

import torch
from torch import Tensor, nn

from pcbench.nn import MLP, Dense, Join, classifier, mlp
from pcbench.nn.published import Published, State, counts, numbered
from pcbench.tasks.classification import Classifier
from pcbench.tasks.method import Criterion
from pcbench.tasks.segmentation import Segmenter


class TNet(nn.Module):
    """Predicts a `(B, size, size)` alignment from `(B, N, channels)`; at first, the identity."""

    def __init__(self, channels: int, size: int) -> None:
        super().__init__()
        self.size = size
        self.points = mlp([channels, 64, 128, 1024])
        self.hidden = mlp([1024, 512, 256])
        self.entries = Dense(256, size * size, norm=False, slope=1)
        for parameter in self.entries.parameters():
            nn.init.zeros_(parameter)

    def forward(self, x: Tensor) -> Tensor:
        entries = self.entries(self.hidden(self.points.pooled(x)))
        return entries.view(-1, self.size, self.size) + torch.eye(self.size, device=x.device)

    def load(self, weights: Published, prefix: str) -> None:
        names = numbered(f"{prefix}.conv{{}}", f"{prefix}.bn{{}}", (1, 2, 3))
        weights.dense(self, names + [(f"{prefix}.fc{i}", f"{prefix}.bn{i + 3}") for i in (1, 2, 3)])


class Encoder(nn.Module):
    """`(B, N, C)` to aligned point features `(B, N, 64)`, a code `(B, 1024)` and the alignment."""

    def __init__(self, in_channels: int) -> None:
        super().__init__()
        self.align_input = TNet(in_channels, 3)
        self.embed = Dense(in_channels, 64)
        self.align_features = TNet(64, 64)
        self.lift = MLP(Dense(64, 128), Dense(128, 1024, slope=1))

    def forward(self, points: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        xyz = points[..., :3] @ self.align_input(points)
        features = self.embed(torch.cat([xyz, points[..., 3:]], -1))
        alignment = self.align_features(features)
        features = features @ alignment
        return features, self.lift.pooled(features), alignment

    def load(self, weights: Published) -> None:
        self.align_input.load(weights, "feat.stn")
        self.align_features.load(weights, "feat.fstn")
        weights.dense(self.embed, [("feat.conv1", "feat.bn1")])
        weights.dense(self.lift, numbered("feat.conv{}", "feat.bn{}", (2, 3)))


def orthogonality_penalty(alignment: Tensor) -> Tensor:
    """0.001 times the mean of `|A Aᵀ - I|`, which keeps the alignment near a rotation (eq. 2)."""
    identity = torch.eye(alignment.shape[-1], device=alignment.device)
    return 0.001 * torch.linalg.matrix_norm(alignment @ alignment.mT - identity).mean()


class PointNet(Classifier):
    """The classifier with input and feature alignment."""

    def __init__(self, num_classes: int = 40, in_channels: int = 3, dropout: float = 0.4) -> None:
        super().__init__()
        self.encoder = Encoder(in_channels)
        self.head = classifier([1024, 512, 256, num_classes], [0, dropout])

    def forward(self, points: Tensor) -> Tensor:
        return self.head(self.encoder(points)[1])

    def loss(self, inputs: Tensor, targets: Tensor, criterion: Criterion) -> Tensor:
        _, code, alignment = self.encoder(inputs)
        return criterion(self.head(code), targets) + orthogonality_penalty(alignment)

    @classmethod
    def published_args(cls, state: State) -> dict[str, int]:
        return counts(state, last="fc3", first="feat.conv1")

    def load_published(self, state: State) -> None:
        with Published(state) as weights:
            self.encoder.load(weights)
            weights.dense(self.head, numbered("fc{}", "bn{}", (1, 2, 3)))


class PointNetSegmenter(Segmenter):
    """Each point's aligned features, joined to the block's code, pass through a shared MLP."""

    slowed_parameters = ".align_", 20

    def __init__(self, num_classes: int = 13, in_channels: int = 9) -> None:
        super().__init__()
        self.encoder = Encoder(in_channels)
        self.join = Join(1024, 64, 512)
        self.head = classifier([512, 256, 128, num_classes], [0, 0])

    def forward(self, points: Tensor) -> Tensor:
        return self._scores(points)[0]

    def loss(self, inputs: Tensor, targets: Tensor, criterion: Criterion) -> Tensor:
        logits, alignment = self._scores(inputs)
        return criterion(logits, targets) + orthogonality_penalty(alignment)

    def _scores(self, points: Tensor) -> tuple[Tensor, Tensor]:
        features, code, alignment = self.encoder(points)
        return self.head(self.join(code, features)), alignment

    @classmethod
    def published_args(cls, state: State) -> dict[str, int]:
        return counts(state, last="conv4", first="feat.conv1")

    def load_published(self, state: State) -> None:
        with Published(state) as weights:
            self.encoder.load(weights)
            weights.dense(self.join, [("conv1", "bn1")])
            weights.dense(self.head, numbered("conv{}", "bn{}", (2, 3, 4)))


class VanillaPointNet(Classifier):
    """The classifier without T-Nets."""

    def __init__(self, num_classes: int = 40, in_channels: int = 3, dropout: float = 0.3) -> None:
        super().__init__()
        self.points = mlp([in_channels, 64, 64, 64, 128, 1024])
        self.head = classifier([1024, 512, 256, num_classes], [dropout, dropout])

    def forward(self, points: Tensor) -> Tensor:
        return self.head(self.points.pooled(points))

    @classmethod
    def published_args(cls, state: State) -> dict[str, int]:
        return counts(state, last="linear3", first="feature_model.conv1")

    def load_published(self, state: State) -> None:
        with Published(state) as weights:
            names = numbered("feature_model.conv{}", "feature_model.bn{}", range(1, 6))
            weights.dense(self.points, names)
            weights.dense(self.head, numbered("linear{}", "bn{}", (1, 2, 3)))
