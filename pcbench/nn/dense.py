"""The shared MLP: the same linear map, batch norm and activation applied to every point."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

import torch
from torch import Tensor, nn

from pcbench import ops
from pcbench.nn import pooling
from pcbench.nn.linear import linear, rectified
from pcbench.nn.norm import Norm, normalised


class Layer(nn.Module):
    """A `linear` map, an optional `norm`, and a leaky ReLU: `slope` 0 is ReLU, and 1 none."""

    linear: nn.Module
    norm: Norm | None
    slope: float

    def start_silent(self) -> None:
        """Start the output at zero, so that a residual block starts as the identity.

        Deep networks then learn within a short budget (Goyal et al. 2017, section 5.1).
        """
        assert self.norm
        nn.init.zeros_(self.norm.weight)

    def activate(self, y: Tensor, residual: Tensor | None = None) -> Tensor:
        """All that follows the linear map; `residual` is added before the ReLU. Reuses `y`."""
        if self.norm:
            return normalised(self.norm, y, self.slope, residual, reuse=True)
        return rectified(y if residual is None else y.add_(residual), self.slope)


class Dense(Layer):
    """Linear map, batch norm over all leading axes, leaky ReLU: `(..., C)` to `(..., D)`."""

    linear: nn.Linear

    def __init__(
        self,
        channels: int,
        width: int,
        *,
        bias: bool = True,
        norm: bool = True,
        slope: float = 0,
        eps: float = 1e-5,
    ) -> None:
        super().__init__()
        self.linear = nn.Linear(channels, width, bias=bias)
        self.norm = nn.BatchNorm1d(width, eps) if norm else None
        self.slope = slope

    def forward(self, x: Tensor, residual: Tensor | None = None) -> Tensor:
        """Apply the layer; `residual` is added just before the activation."""
        return self.activate(linear(x, self.linear.weight, self.linear.bias), residual)

    def pooled(self, groups: Tensor) -> Tensor:
        """`max_pool(self(groups))`, often at a fraction of the time and the memory."""
        if self.slope < 0 or not pooling.pays(groups, self.linear.out_features, self.norm):
            return ops.max_pool(self(groups))
        extremes = pooling.pooled(groups, self.linear.weight, self.linear.bias, self.norm)
        return rectified(extremes, self.slope)

    def at_edges(self, offsets: Tensor, features: Tensor, members: Tensor) -> Tensor:
        """The layer on `[offsets, features at members]`, with one product a point for those."""
        if not features.shape[-1]:
            return self(offsets)
        of_offsets, of_features = self.split([offsets.shape[-1], features.shape[-1]])
        return self.activate(ops.group_plus(of_features(features), members, of_offsets(offsets)))

    @property
    def frozen(self) -> bool:
        """Whether the norm is a fixed affine map and no gradient is wanted."""
        return not (torch.is_grad_enabled() or (self.norm and self.norm.training))

    def split(self, sizes: Sequence[int]) -> list[Callable[[Tensor], Tensor]]:
        """The linear map of a joined input, as a map for each part; the first adds the bias.

        A part that many rows share can then be multiplied once, before it is copied to them.
        """
        weights = self.linear.weight.split(list(sizes), dim=1)
        biases = [self.linear.bias, *[None] * (len(sizes) - 1)]
        return [partial(linear, weight=w, bias=b) for w, b in zip(weights, biases, strict=True)]


def plain(channels: int, width: int, norm: bool = False) -> Dense:
    """A linear map with neither bias nor activation."""
    return Dense(channels, width, bias=False, norm=norm, slope=1)


class Join(nn.Module):
    """A Dense layer on `[code, x]`, where the points `x (B, N, C)` share `code (B, D)`.

    The code's weights start at zero. It is far wider than a point's own features, and would
    drown them for longer than a short budget lasts.
    """

    def __init__(
        self,
        code: int,
        channels: int,
        width: int,
        *,
        bias: bool = True,
        norm: bool = True,
        slope: float = 0,
    ) -> None:
        super().__init__()
        self.sizes, self.layer = (
            (code, channels),
            Dense(code + channels, width, bias=bias, norm=norm, slope=slope),
        )
        nn.init.zeros_(self.layer.linear.weight[:, :code])
        nn.init.kaiming_uniform_(self.layer.linear.weight[:, code:])

    def forward(self, code: Tensor, x: Tensor) -> Tensor:
        of_code, of_points = self.layer.split(self.sizes)
        own, shared = of_points(x), of_code(code)[:, None]
        return self.layer.activate(own.add_(shared) if len(own) == len(code) else own + shared)


class MLP(nn.Sequential):
    """Layers in a row, of which the last is `Dense`."""

    def pooled(self, groups: Tensor) -> Tensor:
        """`max_pool(self(groups))`; see `Dense.pooled`."""
        if not self:
            return ops.max_pool(groups)
        *layers, last = self
        assert isinstance(last, Dense)
        for layer in layers:
            groups = layer(groups)
        return last.pooled(groups)


def mlp(widths: Sequence[int], *, bias: bool = True, norm: bool = True, slope: float = 0) -> MLP:
    """Dense layers from `widths[0]` channels through each later width."""
    return MLP(*(Dense(a, b, bias=bias, norm=norm, slope=slope) for a, b in pairwise(widths)))


def classifier(
    widths: Sequence[int], dropout: Sequence[float], *, first_bias: bool = True, slope: float = 0
) -> nn.Sequential:
    """Dense layers, each followed by its dropout, then a plain linear map to `widths[-1]`."""
    layers: list[nn.Module] = []
    for (a, b), rate in zip(pairwise(widths[:-1]), dropout, strict=True):
        layers += Dense(a, b, bias=first_bias or bool(layers), slope=slope), nn.Dropout(rate)
    return nn.Sequential(*layers, Dense(widths[-2], widths[-1], norm=False, slope=1))
