"""A classifier: each point is described on its own, and the strongest responses decide."""

from torch import Tensor, nn

from pcbench import ops
from pcbench.nn import classifier, mlp


class Starter(nn.Module):
    def __init__(self, num_classes: int, in_channels: int, width: int = 256) -> None:
        super().__init__()
        self.points = mlp([in_channels, 64, width])
        self.head = classifier([width, 128, num_classes], dropout=[0.3])

    def forward(self, points: Tensor) -> Tensor:
        """`points (B, N, C)`, xyz first, to logits `(B, K)`."""
        return self.head(ops.max_pool(self.points(points)))
