"""Momen(e)t (Joseph-Rivlin et al. 2019): PointNet on `(x, y, z, x², y², z², xy, yz, zx)`.

The layers after the alignment follow the classic model of morjr/Momenet.
"""

import torch
from torch import Tensor, nn

from pcbench.methods.pointwise.pointnet import TNet
from pcbench.nn import Join, classifier, mlp
from pcbench.tasks.classification import Classifier
from pcbench.tasks.segmentation import Segmenter


def with_monomials(xyz: Tensor) -> Tensor:
    """`(..., 3)` to `(..., 9)`: the coordinates, their squares and their three mixed products."""
    return torch.cat([xyz, xyz * xyz, xyz * xyz.roll(-1, -1)], -1)


class MomentEncoder(nn.Module):
    """`(B, N, C)` to point features `(B, N, 64)` and a code `(B, 1024)`."""

    def __init__(self, in_channels: int, align: bool) -> None:
        super().__init__()
        self.align = TNet(in_channels, 3) if align else None
        self.embed = mlp([in_channels + 6, 64, 64])
        self.lift = mlp([64, 64, 128, 1024])

    def forward(self, points: Tensor) -> tuple[Tensor, Tensor]:
        xyz = points[..., :3] @ self.align(points) if self.align else points[..., :3]
        features = self.embed(torch.cat([with_monomials(xyz), points[..., 3:]], -1))
        return features, self.lift.pooled(features)


class MomentNet(Classifier):
    """The classifier. Without `align` it has no T-Net, as the authors' classic model has none."""

    def __init__(
        self, num_classes: int = 40, in_channels: int = 3, align: bool = True, dropout: float = 0.3
    ) -> None:
        super().__init__()
        self.encoder = MomentEncoder(in_channels, align)
        self.head = classifier([1024, 512, 256, num_classes], [0, dropout])

    def forward(self, points: Tensor) -> Tensor:
        return self.head(self.encoder(points)[1])


class MomentNetSegmenter(Segmenter):
    """Each point's features, joined to the cloud's code, pass through PointNet's shared MLP."""

    slowed_parameters = ".align.", 20

    def __init__(self, num_classes: int = 50, in_channels: int = 3, align: bool = True) -> None:
        super().__init__()
        self.encoder = MomentEncoder(in_channels, align)
        self.join = Join(1024, 64, 512)
        self.head = classifier([512, 256, 128, num_classes], [0, 0])

    def forward(self, points: Tensor) -> Tensor:
        features, code = self.encoder(points)
        return self.head(self.join(code, features))
