"""Choosing centres."""

import torch
from torch import Tensor

from pcbench.kernels import farthest
from pcbench.ops import on_device
from pcbench.ops.inputs import coordinates, finite_array


def farthest_points(xyz: Tensor, count: int) -> Tensor:
    """Return `count` indices of each cloud, each the farthest from those before it.

    Args:
        xyz: `(B, N, 3)`. No point is special: those at the origin count like any other.
        count: Up to N the indices are distinct, even where points coincide. Past N the sequence
            starts again.

    Returns:
        `(B, count)` int64, starting at index 0.
    """
    xyz = coordinates(xyz, "xyz", 3)
    size = xyz.shape[1]
    if count < 1 or size < 1:
        raise ValueError(f"cannot choose {count} of {size} points")
    if xyz.is_cpu:
        array = finite_array(xyz, "xyz")
        rows = farthest.farthest_points(array, min(count, size), torch.get_num_threads())
        chosen = torch.from_numpy(rows)
    else:
        chosen = on_device.farthest_points(xyz, min(count, size))
    return chosen if count <= size else chosen[:, torch.arange(count, device=xyz.device) % size]
