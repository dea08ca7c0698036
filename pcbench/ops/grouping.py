"""Gathering points into groups, and pooling the groups."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from pcbench.kernels import scatter
from pcbench.kernels.threads import team


def group(values: Tensor, indices: Tensor) -> Tensor:
    """Gather `values (B, N, C)` at `indices (B, ...)`, each in `0..N-1`, into `(B, ..., C)`."""
    batch, size, channels = values.shape
    if len(indices) != batch:
        raise ValueError(f"values is a batch of {batch}, but indices a batch of {len(indices)}")
    if _learns_on_cpu(values) and indices.numel():
        return _Group.apply(values, indices)
    rows = indices.reshape(batch, -1)
    if batch > 1:
        # After the offsets, a stray index would silently read the next cloud.
        checked = rows.is_cpu and rows.numel() and not torch.compiler.is_compiling()
        if checked and not 0 <= rows.min() <= rows.max() < size:
            raise IndexError(f"indices must lie in 0..{size - 1}")
        rows = rows + torch.arange(0, batch * size, size, device=rows.device)[:, None]
    flat = values.reshape(batch * size, channels).index_select(0, rows.reshape(-1))
    return flat.view(*indices.shape, channels)


def group_plus(values: Tensor, indices: Tensor, own: Tensor) -> Tensor:
    """`group(values, indices)` as `(B, G, K, C)`, plus `own`: `(B, G, C)` or of that full shape."""
    groups, own = group(values, indices), own[:, :, None] if own.ndim == 3 else own
    # Elsewhere it is a view, which autograd would copy if it changed.
    in_place = _learns_on_cpu(values) or not torch.is_grad_enabled()
    return groups.add_(own) if in_place and groups.dtype == own.dtype else groups + own


def max_pool(groups: Tensor) -> Tensor:
    """The maximum over each group's members: `(..., K, C)` to `(..., C)`."""
    if _learns_on_cpu(groups):
        return _MaxPool.apply(groups)
    # `max` gives the whole gradient to one winner, and holds only its place.
    return groups.max(-2).values if groups.requires_grad else groups.amax(-2)


def winners_of(groups: Tensor) -> tuple[Tensor, Tensor]:
    """As `groups.max(-2)`, which is several times slower on a CPU than channel-last pooling."""
    *lead, members, channels = groups.shape
    image = groups.reshape(-1, members, 1, channels).permute(0, 3, 1, 2)
    values, winners = F.max_pool2d(image, (members, 1), return_indices=True)
    return values.reshape(*lead, channels), winners.reshape(*lead, channels)


def _learns_on_cpu(x: Tensor) -> bool:
    learns = x.requires_grad and torch.is_grad_enabled() and not torch.compiler.is_compiling()
    return learns and x.is_cpu and x.numel() > 0


class _Group(torch.autograd.Function):
    """torch's own backward pass adds one number at a time."""

    @staticmethod
    def forward(ctx: Any, values: Tensor, indices: Tensor) -> Tensor:
        ctx.shape = values.shape
        ctx.save_for_backward(indices)
        return group(values, indices).detach()  # a view could not be changed in place

    @staticmethod
    def backward(ctx: Any, given: Tensor) -> tuple[Tensor, None]:
        rows = ctx.saved_tensors[0].reshape(len(given), -1).long().contiguous()
        given, sums = given.reshape(*rows.shape, -1).contiguous(), given.new_zeros(ctx.shape)
        if torch.is_grad_enabled() or given.dtype != torch.float32:
            return sums.scatter_add(1, rows[..., None].expand_as(given), given), None
        scatter.add_rows(
            given.detach().numpy(), rows.numpy(), sums.numpy(), team(torch.get_num_threads())
        )
        return sums, None


class _MaxPool(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, groups: Tensor) -> Tensor:
        values, winners = winners_of(groups)
        ctx.shape = groups.shape
        ctx.save_for_backward(winners.int())
        return values.detach()

    @staticmethod
    def backward(ctx: Any, given: Tensor) -> Tensor:
        winners = ctx.saved_tensors[0].long().unsqueeze(-2)
        return given.new_zeros(ctx.shape).scatter_(-2, winners, given.unsqueeze(-2))
