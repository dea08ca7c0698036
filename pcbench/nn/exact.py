"""Layers whose outputs in eval mode are the same, bit for bit, on every machine and device.

A decoder's probabilities must equal the encoder's exactly, but float sums depend on their order.
So inputs and weights are rounded to whole numbers small enough that every partial sum is exact.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from pcbench.nn.precision import full_precision


class Caching(nn.Module):
    """Keeps what it derives from its weights, until they are loaded or its mode is set."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._derived: dict[object, Any] = {}

    def derived[T](self, key: object, make: Callable[[], T]) -> T:
        if key not in self._derived:
            self._derived[key] = make()
        return self._derived[key]

    def train(self, mode: bool = True) -> Self:
        self._derived.clear()
        return super().train(mode)

    def _load_from_state_dict(self, *args: Any, **kwargs: Any) -> None:
        self._derived.clear()
        super()._load_from_state_dict(*args, **kwargs)


class Exact(Caching):
    """A linear map or a convolution, with a bias and an optional ReLU. Channels are axis 1."""

    # The type of the sums, and the bits of an input, of a weight, and of one output's weights
    # added up. Single values stay within TF32's 11 bits.
    dtype, input_bits, weight_bits, total_bits = torch.float32, 9, 10, 15
    output_axis = 0

    def __init__(self, shape: tuple[int, ...], fan_in: float, relu: bool) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(shape) * ((1 + relu) / fan_in) ** 0.5)
        self.bias, self.relu = nn.Parameter(torch.zeros(shape[self.output_axis])), relu

    def multiply(self, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        raise NotImplementedError

    def forward(self, x: Tensor) -> Tensor:
        # Training too stays in float32: in bfloat16, oneDNN gives small grids NaN gradients.
        with full_precision(x):
            y = (
                self.multiply(x.float(), self.weight, self.bias)
                if self.training
                else self._exactly(x)
            )
        return y.relu_() if self.relu else y

    @torch.no_grad()
    def _exactly(self, x: Tensor) -> Tensor:
        weight, weight_step = self.derived(x.device, self._rounded)
        x, others = x.to(self.dtype), tuple(range(1, x.ndim))
        largest = torch.maximum(x.amax(others, keepdim=True), -x.amin(others, keepdim=True))
        step = largest.clamp(min=2.0**-20) * 2.0**-self.input_bits
        # cuDNN may choose a Fourier or Winograd algorithm, which rounds.
        with torch.backends.cudnn.flags(enabled=False):
            y = self.multiply((x / step).round_(), weight, None)
        shape = (-1, *[1] * (y.ndim - 2))
        return y.mul_(step * weight_step.view(shape)).add_(self.bias.view(shape)).float()

    def _rounded(self) -> tuple[Tensor, Tensor]:
        """Whole-number weights, and each output's step."""
        weight = self.weight.movedim(self.output_axis, 0).double()
        sizes = (weight.flatten(1).abs() * 2.0**24).ceil()  # whole, so that their sum is exact
        room = sizes.new_full((len(sizes),), 2.0**self.total_bits - sizes.shape[1])
        step = torch.maximum(sizes.sum(1) / room, sizes.amax(1) * 2.0**-self.weight_bits)
        step = step.clamp(min=2.0**-8) * 2.0**-24
        whole = (weight / step.view(-1, *[1] * (weight.ndim - 1))).round()
        return whole.movedim(0, self.output_axis).to(self.dtype).contiguous(), step.to(self.dtype)


class ExactLinear(Exact):
    """`(N, C)` to `(N, D)`."""

    dtype, input_bits, weight_bits, total_bits = torch.float64, 22, 22, 30

    def __init__(self, channels: int, width: int, relu: bool = True) -> None:
        super().__init__((width, channels), channels, relu)

    def multiply(self, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        return F.linear(x, weight, bias)


class ExactConv(Exact):
    """A padded 3D convolution that divides each side by `stride`."""

    def __init__(
        self, channels: int, width: int, size: int = 3, stride: int = 1, relu: bool = True
    ) -> None:
        super().__init__((width, channels, size, size, size), channels * size**3, relu)
        self.stride = stride

    def multiply(self, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        x = x.contiguous(memory_format=torch.channels_last_3d)
        return F.conv3d(x, weight, bias, self.stride, weight.shape[-1] // 2)


class ExactUp(Exact):
    """A transposed 3D convolution that doubles each side."""

    output_axis = 1

    def __init__(self, channels: int, width: int, size: int = 3, relu: bool = True) -> None:
        super().__init__((channels, width, size, size, size), channels * size**3 / 8, relu)

    def multiply(self, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        x = x.contiguous(memory_format=torch.channels_last_3d)
        return F.conv_transpose3d(x, weight, bias, 2, weight.shape[-1] // 2, 1)


def exact_mlp(*widths: int, last_relu: bool = False) -> nn.Sequential:
    """Linear maps with ReLUs between them."""
    pairs = enumerate(pairwise(widths), 2)
    return nn.Sequential(*(ExactLinear(a, b, last_relu or i < len(widths)) for i, (a, b) in pairs))
