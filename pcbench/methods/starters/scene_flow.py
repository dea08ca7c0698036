"""A flow estimator: each point's motion, from where its neighbours in the next frame lie."""

import torch
from torch import Tensor, nn

from pcbench import ops
from pcbench.nn import mlp


class Starter(nn.Module):
    def __init__(self, width: int = 64, k: int = 16) -> None:
        super().__init__()
        self.k, self.offsets = k, mlp([3, width, width])
        self.head = nn.Sequential(mlp([2 * width, width]), nn.Linear(width, 3))

    def forward(self, source: Tensor, target: Tensor) -> Tensor:
        """`source (B, N, C)` and `target (B, M, C)`, xyz first, to the flow `(B, N, 3)`."""
        here, there = source[..., :3], target[..., :3]
        near = ops.group(there, ops.knn(here, there, self.k)[1]) - here[:, :, None]
        own = ops.max_pool(self.offsets(near))
        return self.head(torch.cat([own, own.mean(1, keepdim=True).expand_as(own)], -1))
