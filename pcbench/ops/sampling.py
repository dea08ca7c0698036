"""Choosing centres."""

from collections.abc import Sequence

import torch
from torch import Tensor

from pcbench.kernels import farthest
from pcbench.ops import on_device
from pcbench.ops.inputs import coordinates, finite_array
from pcbench.ops.opaque import opaque
from pcbench.ops.transfer import moved


def farthest_points(xyz: Tensor, count: int) -> Tensor:
    """Return `count` indices of each cloud, each the farthest from those before it.

    Args:
        xyz: `(B, N, 3)`. No point is special: those at the origin count like any other.
        count: Up to N the indices are distinct, even where points coincide. Past N the sequence
            starts again.

    Returns:
        `(B, count)` int64, starting at index 0.
    """
    return _farthest(coordinates(xyz, "xyz", 3), count, True)


def farthest_features(features: Tensor, count: int) -> Tensor:
    """As `farthest_points`, for `features (B, N, C)` of any width."""
    return _farthest(coordinates(features, "features"), count, False)


def resampled(clouds: Sequence[Tensor], count: int) -> Tensor:
    """`(B, count, C)`: each cloud in a scrambled order that its size fixes, cut or repeated."""
    orders = (torch.randperm(len(c), generator=torch.Generator().manual_seed(0)) for c in clouds)
    steps = torch.arange(count)
    pairs = zip(clouds, orders, strict=True)
    return torch.stack([c[moved(order[steps % len(c)], c.device)] for c, order in pairs])


@opaque(lambda xyz, count, spatial: xyz.new_empty(len(xyz), count, dtype=torch.int64))
def _farthest(xyz: Tensor, count: int, spatial: bool) -> Tensor:
    size = xyz.shape[1]
    if count < 1 or size < 1:
        raise ValueError(f"cannot choose {count} of {size} points")
    if xyz.is_cpu:
        on_cpu = farthest.farthest_points if spatial else farthest.farthest_rows
        array = finite_array(xyz, "xyz")
        rows = on_cpu(array, min(count, size), torch.get_num_threads())
        chosen = torch.from_numpy(rows)
    else:
        chosen = on_device.farthest_points(xyz, min(count, size))
    return chosen if count <= size else chosen[:, torch.arange(count, device=xyz.device) % size]
