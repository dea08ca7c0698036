"""Differentiable distances between clouds `a (B, N, 3)` and `b (B, M, 3)`. Each gives `(B,)`."""

import numpy as np
import torch
from torch import Tensor

from pcbench.kernels.distances import best_matching
from pcbench.ops.grouping import group
from pcbench.ops.inputs import coordinates, finite_array
from pcbench.ops.neighbours import mutual_nearest


def chamfer(a: Tensor, b: Tensor, squared: bool = False) -> Tensor:
    """Return the Chamfer distance, unscaled. Memory grows with N + M.

    Args:
        squared: False gives CD-L1: half the sum of each side's mean distance to the other. True
            gives CD-L2: the sum of their mean squared distances, not halved.
    """
    in_b, in_a = mutual_nearest(a, b)
    offsets = a - group(b, in_b), b - group(a, in_a)
    means = [(d.square().sum(-1) if squared else d.norm(dim=-1) / 2).mean(1) for d in offsets]
    return means[0] + means[1]


def emd(a: Tensor, b: Tensor) -> Tensor:
    """Return the earth mover's distance: the least mean distance of a one-to-one matching.

    It is exact, and is solved on the CPU. One of N and M must divide the other.
    """
    clouds = (finite_array(coordinates(x, name, 3).cpu(), name) for x, name in ((a, "a"), (b, "b")))
    rows = np.array([best_matching(*pair) for pair in zip(*clouds, strict=True)])
    first, second = torch.from_numpy(rows).to(a.device).unbind(1)
    return (group(a, first) - group(b, second)).norm(dim=-1).mean(1)


def approximate_emd(a: Tensor, b: Tensor) -> Tensor:
    """Return PCN's soft matching (Yuan et al. 2018), a loss that lies well above the true `emd`.

    It stays on the device, and holds `(B, N, M)` matrices.
    """
    distances = torch.cdist(a, b, compute_mode="donot_use_mm_for_euclid_dist")
    with torch.no_grad():
        size, plan = max(a.shape[1], b.shape[1]), torch.zeros_like(distances)
        left = torch.full_like(distances[:, :, :1], size / a.shape[1])
        right = torch.full_like(distances[:, :1], size / b.shape[1])
        for sharpness in (*(4.0**power for power in range(7, -2, -1)), 0):
            affinity = (-sharpness * distances.square()).exp() * right
            offers = affinity * left / (affinity.sum(2, keepdim=True) + 1e-9)
            offered = offers.sum(1, keepdim=True)
            moved = offers * (right / (offered + 1e-9)).clamp(max=1)
            left, right = (left - moved.sum(2, keepdim=True)).relu(), (right - offered).relu()
            plan += moved
    return (plan * distances).sum((1, 2)) / size
