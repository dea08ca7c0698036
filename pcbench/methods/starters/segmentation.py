"""A segmenter: each point is labelled from itself, its neighbours and its whole block."""

import torch
from torch import Tensor, nn

from pcbench import ops
from pcbench.nn import mlp


class Starter(nn.Module):
    def __init__(self, num_classes: int, in_channels: int, width: int = 64, k: int = 8) -> None:
        super().__init__()
        self.k = k
        self.points, self.offsets = mlp([in_channels, width, width]), mlp([3, width])
        self.head = nn.Sequential(mlp([3 * width, width]), nn.Linear(width, num_classes))

    def forward(self, points: Tensor) -> Tensor:
        """`points (B, N, C)`, xyz first, to logits `(B, N, K)`."""
        xyz, own = points[..., :3], self.points(points)
        near = ops.group(xyz, ops.knn(xyz, xyz, self.k)[1]) - xyz[:, :, None]
        whole = ops.max_pool(own)[:, None].expand_as(own)
        return self.head(torch.cat([own, ops.max_pool(self.offsets(near)), whole], -1))
