"""A linear map over the last axis, by the fastest route that the device has.

On x86, torch sends `linear` to MKL, but oneDNN is twice as fast on AMD processors. Elsewhere
this is plain `torch.nn.functional.linear`.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from pcbench.kernels.lanes import WIDTH
from pcbench.kernels.products import outer_sum
from pcbench.nn.tuned import is_tuned, padded, rows_of, save_input, saved_input, team

# A smaller product does not repay oneDNN's call, unless merely reading its weights takes long.
_FEWEST_ROWS, _FEWEST_ROWS_WITH_GRADIENT, _LARGE_WEIGHT = 16, 128, 2**19


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`x (..., C) @ weight (D, C).T + bias`."""
    learns = torch.is_grad_enabled()
    fewest = _FEWEST_ROWS_WITH_GRADIENT if learns else _FEWEST_ROWS
    large = x.numel() >= fewest * x.shape[-1] or weight.numel() >= _LARGE_WEIGHT
    if not (large and x.numel() and x.ndim > 1 and is_tuned(x)):
        return F.linear(x, weight, bias)
    if learns:
        return _Linear.apply(x, weight, bias)
    weight = weight if weight.T.is_contiguous() else weight.contiguous()
    # Its fused ReLU would turn NaN into 0, and hide a failure.
    return torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")


def rectified(y: Tensor, slope: float) -> Tensor:
    """The leaky ReLU, in place."""
    return y if slope == 1 else F.leaky_relu_(y, slope) if slope else y.relu_()


def outer(a: Tensor, b: Tensor) -> Tensor:
    """`a (..., C).T @ b (..., D)` over all leading axes."""
    a, b = a.reshape(-1, a.shape[-1]), b.reshape(-1, b.shape[-1])
    if torch.is_grad_enabled() or len(a) < _FEWEST_ROWS_WITH_GRADIENT or not is_tuned(a):
        return a.T @ b
    if b.shape[1] % WIDTH:
        if a.shape[1] % WIDTH == 0:
            return outer(b, a).T.contiguous()
        return outer(a, padded(b))[:, : b.shape[1]].contiguous()
    return torch.from_numpy(outer_sum(rows_of(a), rows_of(b), team()))


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        save_input(ctx, x, weight)
        return linear(x, weight, bias).detach()  # a view could not be changed in place

    @staticmethod
    def backward(ctx: Any, given: Tensor) -> tuple[Tensor | None, ...]:
        (x, weight), wanted, given = saved_input(ctx), ctx.needs_input_grad, given.contiguous()
        of_weight = outer(given, x) if wanted[1] else None
        del x
        of_bias = given.flatten(0, -2).sum(0) if wanted[2] else None
        return linear(given, weight.T) if wanted[0] else None, of_weight, of_bias
