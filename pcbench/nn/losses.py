"""Losses over per-point logits `(M, K)` and their classes `(M,)`."""

import torch
from torch import Tensor
from torch.nn import functional as F


def balanced_cross_entropy(
    logits: Tensor, targets: Tensor, power: float, smoothing: float
) -> Tensor:
    """Cross-entropy with each class weighted by its share of the batch, to the minus `power`."""
    losses = F.cross_entropy(logits, targets, reduction="none", label_smoothing=smoothing)
    shares = targets.bincount(minlength=logits.shape[1]) / len(targets)
    weights = (shares + 1e-3).pow(-power)[targets]
    return (losses * weights).sum() / weights.sum()


def lovasz_softmax(logits: Tensor, targets: Tensor) -> Tensor:
    """The convex surrogate of 1 - IoU, over the classes present (Berman et al. 2018, eq. 9-12)."""
    present = targets.unique()
    inside = (targets == present[:, None]).float()
    errors, order = (inside - logits.float().softmax(1).T[present]).abs().sort(descending=True)
    inside = inside.gather(1, order)
    total = inside.sum(1, keepdim=True)
    loss = 1 - (total - inside.cumsum(1)) / (total + (1 - inside).cumsum(1))
    return (errors * loss.diff(prepend=torch.zeros_like(total))).sum(1).mean()
