"""Sparse 3D convolution: gather the pairs' inputs, multiply by each weight, scatter the sums.

One layer serves as submanifold, strided and transposed convolution; the `Rules` decide which.
"""

import math
from typing import Any

import torch
from torch import Tensor, nn

from pcbench.ops.voxels import Rules, Triple


class SparseConv(nn.Module):
    """Features `(sites, C)` to `(sites', D)`. The weight is `(kernel volume, C, D)`, z fastest."""

    def __init__(self, channels: int, width: int, kernel: Triple = (3, 3, 3)) -> None:
        super().__init__()
        self.kernel = kernel
        bound = (channels * math.prod(kernel)) ** -0.5  # as for torch's dense layers
        self.weight = nn.Parameter(
            torch.empty(math.prod(kernel), channels, width).uniform_(-bound, bound)
        )

    def forward(self, features: Tensor, rules: Rules) -> Tensor:
        device = features.device.type
        dtype = (
            torch.get_autocast_dtype(device)
            if torch.is_autocast_enabled(device)
            else self.weight.dtype
        )
        return _Convolve.apply(features.to(dtype), self.weight.to(dtype), rules)


def _convolve(features: Tensor, weight: Tensor, rules: Rules) -> Tensor:
    result = features.new_zeros(rules.sizes[1], weight.shape[2])
    pairs = zip(
        weight, rules.inputs.split(rules.counts), rules.outputs.split(rules.counts), strict=True
    )
    for matrix, inputs, outputs in pairs:
        if len(inputs):
            result.index_add_(0, outputs, features.index_select(0, inputs) @ matrix)
    return result


class _Convolve(torch.autograd.Function):
    """Keeps only the layer's input for the backward pass, not each offset's gathered copy."""

    @staticmethod
    def forward(ctx: Any, features: Tensor, weight: Tensor, rules: Rules) -> Tensor:
        ctx.save_for_backward(features, weight)
        ctx.rules = rules
        return _convolve(features, weight, rules)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor, None]:
        (features, weight), rules = ctx.saved_tensors, ctx.rules
        gradient, of_weight = gradient.contiguous(), torch.empty_like(weight)
        pairs = zip(
            of_weight,
            rules.inputs.split(rules.counts),
            rules.outputs.split(rules.counts),
            strict=True,
        )
        for matrix, inputs, outputs in pairs:
            torch.mm(
                features.index_select(0, inputs).T, gradient.index_select(0, outputs), out=matrix
            )
        needed = ctx.needs_input_grad[0]
        return (
            _convolve(gradient, weight.mT, rules.transposed()) if needed else None,
            of_weight,
            None,
        )
