"""Farthest points: one program a cloud."""

# mypy: disable-error-code="untyped-decorator"
import torch
import triton
import triton.language as tl
from torch import Tensor

# The most points that are updated at once.
BLOCK = 4096


@triton.jit(do_not_specialize=["size", "count"])
def sampling_kernel(
    xyz: tl.tensor,
    nearest: tl.tensor,
    out: tl.tensor,
    size: tl.tensor,
    count: tl.tensor,
    BLOCK: tl.constexpr,
) -> None:
    """Fill one row of `out (B, count)` from `xyz (B, 3, N)`; `nearest (B, N)` starts infinite."""
    cloud = tl.program_id(0).to(tl.int64)
    xyz += cloud * 3 * size
    nearest += cloud * size
    centre, step = size * 0, size * 0
    while step < count:
        tl.store(out + cloud * count + step, centre)
        x, y = tl.load(xyz + centre), tl.load(xyz + size + centre)
        z = tl.load(xyz + 2 * size + centre)
        best, best_row, start = tl.full((), -2, nearest.dtype.element_ty), size * 0, size * 0
        while start < size:
            rows = start + tl.arange(0, BLOCK)
            valid = rows < size
            dx = tl.load(xyz + rows, valid, 0) - x
            dy = tl.load(xyz + size + rows, valid, 0) - y
            dz = tl.load(xyz + 2 * size + rows, valid, 0) - z
            gap = tl.minimum(tl.load(nearest + rows, valid, -2), dx * dx + dy * dy + dz * dz)
            gap = tl.where(rows == centre, -1, gap)
            tl.store(nearest + rows, gap, valid)
            value, position = tl.max(gap, 0, return_indices=True)
            best_row = tl.where(value > best, start + position, best_row)
            best = tl.maximum(best, value)
            start += BLOCK
        tl.debug_barrier()
        centre = best_row
        step += 1


def farthest_points(xyz: Tensor, count: int) -> Tensor:
    """`(B, N, 3)` to `(B, count)`, for `count <= N`."""
    batch, size, _ = xyz.shape
    out = torch.empty(batch, count, dtype=torch.int64, device=xyz.device)
    arguments = xyz.mT.contiguous(), xyz.new_full((batch, size), torch.inf), out, size, count
    block = min(max(triton.next_power_of_2(size), 256), BLOCK)
    with torch.cuda.device_of(out):
        sampling_kernel[(batch,)](*arguments, block, num_warps=8, enable_fp_fusion=False)
    return out
