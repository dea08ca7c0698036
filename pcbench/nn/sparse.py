"""Sparse 3D convolution: gather the pairs' inputs, multiply by each weight, scatter the sums.

One layer serves as submanifold, strided and transposed convolution; the `Rules` decide which.
"""

import math
from typing import Any

import torch
from torch import Tensor, nn

from pcbench.kernels import sparse
from pcbench.kernels.lanes import WIDTH
from pcbench.nn.linear import outer
from pcbench.nn.tuned import is_tuned, padded, rows_of, save_input, saved_input
from pcbench.ops.on_device import triton_works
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
        if features.shape != (expected := (rules.sizes[0], self.weight.shape[1])):
            raise ValueError(f"features must have shape {expected}, not {tuple(features.shape)}")
        device = features.device.type
        dtype = (
            torch.get_autocast_dtype(device)
            if torch.is_autocast_enabled(device)
            else self.weight.dtype
        )
        return _Convolve.apply(features.to(dtype), self.weight.to(dtype), rules)


def _convolve(features: Tensor, weight: Tensor, rules: Rules) -> Tensor:
    if is_tuned(features):
        return _fused(features, weight, rules)
    if _by_triton(features):
        from pcbench.ops.gpu import sparse as kernels

        return kernels.convolve(features, weight, rules.table)
    result = features.new_zeros(rules.sizes[1], weight.shape[2])
    for matrix, (inputs, outputs) in zip(weight, rules.by_weight(), strict=True):
        if len(inputs):
            result.index_add_(0, outputs, features.index_select(0, inputs) @ matrix)
    return result


def _weight_gradient(features: Tensor, given: Tensor, rules: Rules) -> Tensor:
    if _by_triton(features) and not torch.is_grad_enabled():
        from pcbench.ops.gpu import sparse as kernels

        return kernels.weight_gradient(features, given, rules.table)
    pairs = ((features.index_select(0, i), given.index_select(0, o)) for i, o in rules.by_weight())
    return torch.stack([outer(*pair) for pair in pairs])


def _by_triton(features: Tensor) -> bool:
    return triton_works(features.device) and features.dtype != torch.float64


def _fused(features: Tensor, weight: Tensor, rules: Rules) -> Tensor:
    """One kernel that copies no row."""
    width = weight.shape[2]
    matrices = padded(weight.detach()).contiguous().numpy()
    result = features.new_zeros(rules.sizes[1], matrices.shape[2])
    pairs = rules.inputs.numpy(), rules.outputs.numpy(), rules.counts
    sparse.convolve(rows_of(features), matrices, pairs, result.numpy(), torch.get_num_threads())
    return result[:, :width].clone() if width % WIDTH else result


class _Convolve(torch.autograd.Function):
    """Keeps only the layer's input for the backward pass, not each offset's gathered copy."""

    @staticmethod
    def forward(ctx: Any, features: Tensor, weight: Tensor, rules: Rules) -> Tensor:
        save_input(ctx, features, weight)
        ctx.rules = rules
        return _convolve(features, weight, rules)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor, None]:
        (features, weight), rules = saved_input(ctx), ctx.rules
        gradient = gradient.contiguous()
        back = gradient, weight.mT, rules.transposed
        of_features = _Convolve.apply(*back) if ctx.needs_input_grad[0] else None
        return of_features, _weight_gradient(features, gradient, rules), None
