"""Sparse convolution: each program gathers its outputs' inputs, so no sum needs an atomic.

`table (offsets, outputs)` holds the input row that each weight joins to each output, or -1.
"""

# mypy: disable-error-code="untyped-decorator"
import torch
import triton
import triton.language as tl
from torch import Tensor

SITES, BLOCK = 64, 32
# The weight's gradient is summed in up to this many parts, to occupy the whole device.
PARTS = 32


@triton.jit
def _rows(numbers: tl.tensor, rows: tl.tensor, columns: tl.tensor, width: tl.tensor) -> tl.tensor:
    """A tile of a matrix, with zeros for negative rows and past its width."""
    inside = (rows >= 0)[:, None] & (columns < width)[None, :]
    return tl.load(numbers + rows.to(tl.int64)[:, None] * width + columns[None, :], inside, 0)


@triton.jit(do_not_specialize=["outputs"])
def convolution_kernel(
    features: tl.tensor,
    weight: tl.tensor,
    table: tl.tensor,
    out: tl.tensor,
    outputs: tl.tensor,
    channels: tl.tensor,
    width: tl.tensor,
    OFFSETS: tl.constexpr,
    PRECISION: tl.constexpr,
    SITES: tl.constexpr,
    BLOCK: tl.constexpr,
) -> None:
    """One tile of `out (outputs, width)`."""
    sites = tl.program_id(0).to(tl.int64) * SITES + tl.arange(0, SITES)
    columns = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)
    total = tl.zeros((SITES, BLOCK), tl.float32)
    for offset in range(OFFSETS):
        rows, start = tl.load(table + sites, sites < outputs, -1), tl.program_id(1) * 0
        joined = tl.max(rows, 0) >= 0
        while joined & (start < channels):
            own = start + tl.arange(0, BLOCK)
            matrix = _rows(
                weight, tl.where(own < channels, offset * channels + own, -1), columns, width
            )
            total += tl.dot(_rows(features, rows, own, channels), matrix, input_precision=PRECISION)
            start += BLOCK
        table += outputs
    inside = (sites < outputs)[:, None] & (columns < width)[None, :]
    tl.store(out + sites[:, None] * width + columns[None, :], total, inside)


@triton.jit(do_not_specialize=["outputs"])
def weight_kernel(
    features: tl.tensor,
    given: tl.tensor,
    table: tl.tensor,
    out: tl.tensor,
    outputs: tl.tensor,
    channels: tl.tensor,
    width: tl.tensor,
    OFFSETS: tl.constexpr,
    PRECISION: tl.constexpr,
    SITES: tl.constexpr,
    BLOCK: tl.constexpr,
) -> None:
    """One tile of `out (parts, offsets, channels, width)`, from the output's gradient `given`."""
    across, offset, part = tl.cdiv(width, BLOCK), tl.program_id(1).to(tl.int64), tl.program_id(2)
    own = tl.program_id(0) // across * BLOCK + tl.arange(0, BLOCK)
    columns = tl.program_id(0) % across * BLOCK + tl.arange(0, BLOCK)
    total, start = tl.zeros((BLOCK, BLOCK), tl.float32), part * SITES
    while start < outputs:
        sites = start + tl.arange(0, SITES)
        rows = tl.load(table + offset * outputs + sites, sites < outputs, -1)
        theirs = _rows(given, tl.where(rows >= 0, sites, -1), columns, width)
        gathered = tl.trans(_rows(features, rows, own, channels))
        total += tl.dot(gathered, theirs, input_precision=PRECISION)
        start += tl.num_programs(2) * SITES
    places = ((part * OFFSETS + offset) * channels + own[:, None]) * width + columns[None, :]
    tl.store(out + places, total, (own < channels)[:, None] & (columns < width)[None, :])


def convolve(features: Tensor, weight: Tensor, table: Tensor) -> Tensor:
    """`(outputs, D)`, from `features (inputs, C)` and `weight (offsets, C, D)`."""
    out = features.new_empty(table.shape[1], weight.shape[2])
    grid = triton.cdiv(len(out), SITES), triton.cdiv(out.shape[1], BLOCK)
    return _launched(convolution_kernel, grid, features, weight, table, out)


def weight_gradient(features: Tensor, given: Tensor, table: Tensor) -> Tensor:
    """`(offsets, C, D)`, from the gradient `given (outputs, D)`."""
    parts, sizes = min(PARTS, triton.cdiv(len(given), SITES)), (features.shape[1], given.shape[1])
    out = features.new_empty(parts, len(table), *sizes, dtype=torch.float32)
    grid = triton.cdiv(sizes[0], BLOCK) * triton.cdiv(sizes[1], BLOCK), len(table), parts
    return _launched(weight_kernel, grid, features, given, table, out).sum(0).to(features.dtype)


def _launched(
    kernel: triton.JITFunction,
    grid: tuple[int, ...],
    features: Tensor,
    other: Tensor,
    table: Tensor,
    out: Tensor,
) -> Tensor:
    if out.numel():
        tensors = features.detach().contiguous(), other.detach().contiguous(), table, out
        sizes = table.shape[1], features.shape[1], other.shape[-1], len(table)
        precision = "tf32" if torch.backends.cuda.matmul.allow_tf32 else "ieee"
        with torch.cuda.device_of(out):
            kernel[grid](*tensors, *sizes, precision, SITES, BLOCK)
    return out
