"""Feature propagation (Qi et al. 2017, eq. 2): interpolate, join the skip link, apply an MLP."""

from collections.abc import Sequence

from torch import Tensor, nn

from pcbench import ops
from pcbench.nn.dense import Dense, mlp


class FeaturePropagation(nn.Module):
    """Coarse `(xyz, features)` to features for the fine points; the skip may have no channels."""

    def __init__(self, widths: Sequence[int]) -> None:
        super().__init__()
        self.layers = mlp(widths)

    def forward(self, fine: tuple[Tensor, Tensor], coarse: tuple[Tensor, Tensor]) -> Tensor:
        (xyz, skip), (others, features), (first, *rest) = fine, coarse, self.layers
        assert isinstance(first, Dense)
        # Blending is linear, so the first layer can multiply the fewer coarse points.
        of_skip, of_coarse = first.split([skip.shape[-1], features.shape[-1]])
        x = first.activate(ops.interpolate(xyz, others, of_coarse(features)) + of_skip(skip))
        for layer in rest:
            x = layer(x)
        return x
