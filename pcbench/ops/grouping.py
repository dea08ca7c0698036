"""Gathering points into groups, and pooling the groups."""

import torch
from torch import Tensor
from torch.nn import functional as F


def group(values: Tensor, indices: Tensor) -> Tensor:
    """Gather `values (B, N, C)` at `indices (B, ...)`, each in `0..N-1`, into `(B, ..., C)`."""
    batch, size, channels = values.shape
    if len(indices) != batch:
        raise ValueError(f"values is a batch of {batch}, but indices a batch of {len(indices)}")
    rows = indices.reshape(batch, -1)
    if batch > 1:
        # After the offsets, a stray index would silently read the next cloud.
        if rows.is_cpu and rows.numel() and not 0 <= rows.min() <= rows.max() < size:
            raise IndexError(f"indices must lie in 0..{size - 1}")
        rows = rows + torch.arange(0, batch * size, size, device=rows.device)[:, None]
    flat = values.reshape(batch * size, channels).index_select(0, rows.reshape(-1))
    return flat.view(*indices.shape, channels)


def max_pool(groups: Tensor) -> Tensor:
    """The maximum over each group's members: `(..., K, C)` to `(..., C)`."""
    if not groups.requires_grad:
        return groups.amax(-2)
    # Channel-last pooling finds the winners several times faster than `max` does, and gathering
    # them has the faster backward pass.
    *lead, members, channels = groups.shape
    image = groups.detach().reshape(-1, members, 1, channels).permute(0, 3, 1, 2)
    _, winners = F.max_pool2d(image, (members, 1), return_indices=True)
    return groups.gather(-2, winners.reshape(*lead, 1, channels)).squeeze(-2)
