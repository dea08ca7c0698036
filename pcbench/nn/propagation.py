"""Feature propagation (Qi et al. 2017, eq. 2): interpolate, join the skip link, apply an MLP."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pcbench import ops
from pcbench.nn.dense import mlp


class FeaturePropagation(nn.Module):
    """Coarse `(xyz, features)` to features for the fine points; the skip may have no channels."""

    def __init__(self, widths: Sequence[int]) -> None:
        super().__init__()
        self.layers = mlp(widths)

    def forward(self, fine: tuple[Tensor, Tensor], coarse: tuple[Tensor, Tensor]) -> Tensor:
        xyz, skip = fine
        return self.layers(torch.cat([skip, ops.interpolate(xyz, *coarse)], -1))
