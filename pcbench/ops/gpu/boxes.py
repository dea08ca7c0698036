"""Rotated IoU in float64, by the clamped outline of `boxes_on_device`; and greedy suppression."""

# mypy: disable-error-code="untyped-decorator"
import torch
import triton
import triton.language as tl
from torch import Tensor

TILE, BLOCK = 16, 1024
# The most overlaps that suppression holds at once.
PAIRS = 2**24


@triton.jit
def _crossings(start: tl.tensor, step: tl.tensor, half: tl.tensor) -> tuple[tl.tensor, tl.tensor]:
    """The shares of an edge, in order, at which it crosses the lines at ±half."""
    step = tl.where(step == 0, 1.0, step)  # any cuts will do for an edge that crosses neither
    first = tl.minimum(tl.maximum((half - start) / step, 0.0), 1.0)
    second = tl.minimum(tl.maximum((-half - start) / step, 0.0), 1.0)
    return tl.minimum(first, second), tl.maximum(first, second)


@triton.jit
def _clamped(value: tl.tensor, half: tl.tensor) -> tl.tensor:
    return tl.minimum(tl.maximum(value, -half), half)


@triton.jit
def _under_edge(
    x: tl.tensor, y: tl.tensor, dx: tl.tensor, dy: tl.tensor, long: tl.tensor, wide: tl.tensor
) -> tl.tensor:
    """The signed area under an edge that is pressed into the box `±long, ±wide`.

    Only the stretch between the box's ends covers any x, and its y bends at most twice.
    """
    enter, leave = _crossings(x, dx, long)
    first, second = _crossings(y, dy, wide)
    first = tl.minimum(tl.maximum(first, enter), leave)
    second = tl.minimum(tl.maximum(second, enter), leave)
    y0, y1 = _clamped(y + enter * dy, wide), _clamped(y + first * dy, wide)
    y2, y3 = _clamped(y + second * dy, wide), _clamped(y + leave * dy, wide)
    twice = (
        (first - enter) * (y0 + y1) + (second - first) * (y1 + y2) + (leave - second) * (y2 + y3)
    )
    return -dx * twice / 2


@triton.jit
def _box(table: tl.tensor, rows: tl.tensor, count: tl.tensor) -> tuple[tl.tensor, ...]:
    at = table + 8 * tl.minimum(rows, count - 1)
    centre = tl.load(at), tl.load(at + 1), tl.load(at + 2)
    return (
        centre,
        (tl.load(at + 3), tl.load(at + 4), tl.load(at + 5)),
        (tl.load(at + 6), tl.load(at + 7)),
    )


@triton.jit(do_not_specialize=["first", "second"])
def iou_kernel(
    a: tl.tensor,
    b: tl.tensor,
    out: tl.tensor,
    first: tl.tensor,
    second: tl.tensor,
    SOLID: tl.constexpr,
    TILE: tl.constexpr,
) -> None:
    """One tile of `out (first, second)`. A box is its centre, half sizes, cosine and sine."""
    across, tile = tl.cdiv(second, TILE), tl.program_id(0).to(tl.int64)
    rows = (tile // across * TILE + tl.arange(0, TILE))[:, None]
    columns = (tile % across * TILE + tl.arange(0, TILE))[None, :]
    here, half, turn = _box(a, rows, first)
    there, other, heading = _box(b, columns, second)
    east, north = there[0] - here[0], there[1] - here[1]
    x, y = east * turn[0] + north * turn[1], north * turn[0] - east * turn[1]
    cos = heading[0] * turn[0] + heading[1] * turn[1]
    sin = heading[1] * turn[0] - heading[0] * turn[1]
    # Half of b's length and of its width, in a's frame.
    lx, ly, wx, wy = other[0] * cos, other[0] * sin, -other[1] * sin, other[1] * cos
    shared = _under_edge(x + lx + wx, y + ly + wy, -2 * lx, -2 * ly, half[0], half[1])
    shared += _under_edge(x - lx + wx, y - ly + wy, -2 * wx, -2 * wy, half[0], half[1])
    shared += _under_edge(x - lx - wx, y - ly - wy, 2 * lx, 2 * ly, half[0], half[1])
    shared += _under_edge(x + lx - wx, y + ly - wy, 2 * wx, 2 * wy, half[0], half[1])
    own, theirs = 4 * half[0] * half[1], 4 * other[0] * other[1]
    shared = tl.where(shared > 1e-12 * own, shared, 0.0)  # rounding is no overlap
    if SOLID:
        reach = half[2] + other[2] - tl.abs(there[2] - here[2])
        shared *= tl.maximum(tl.minimum(reach, 2 * tl.minimum(half[2], other[2])), 0.0)
        own, theirs = 2 * own * half[2], 2 * theirs * other[2]
    union = own + theirs - shared
    iou = tl.where((own > 0) & (theirs > 0), shared / tl.where(union > 0, union, 1.0), 0.0)
    tl.store(
        out + rows * second + columns, tl.minimum(iou, 1.0), (rows < first) & (columns < second)
    )


@triton.jit(do_not_specialize=["rows", "size"])
def sweep_kernel(
    overlaps: tl.tensor, kept: tl.tensor, rows: tl.tensor, size: tl.tensor, BLOCK: tl.constexpr
) -> None:
    """In turn, each of `rows` boxes, if still kept, drops the later ones that it overlaps."""
    row = rows * 0
    while row < rows:
        if tl.load(kept + row, volatile=True) != 0:
            start = row + 1
            while start < size:
                columns = start + tl.arange(0, BLOCK)
                hit = tl.load(overlaps + row * size + columns, columns < size, 0)
                tl.store(kept + columns, tl.zeros((BLOCK,), tl.int8), hit != 0)
                start += BLOCK
        tl.debug_barrier()
        row += 1


def box_iou(a: Tensor, b: Tensor, solid: bool) -> Tensor:
    """See `pcbench.ops.box_iou`."""
    return _iou(_table(a), _table(b), solid, a.dtype)


def nms(boxes: Tensor, threshold: float) -> Tensor:
    """The rows that greedy suppression keeps, of boxes that are sorted best first."""
    table, kept = _table(boxes), boxes.new_ones(len(boxes), dtype=torch.int8)
    step = max(1, PAIRS // max(1, len(boxes)))
    for start in range(0, len(boxes), step):
        overlaps = _iou(table[start : start + step], table[start:], False, table.dtype) > threshold
        with torch.cuda.device_of(kept):
            sweep_kernel[(1,)](overlaps.view(torch.int8), kept[start:], *overlaps.shape, BLOCK)
    return kept.nonzero()[:, 0]


def _table(boxes: Tensor) -> Tensor:
    centres, sizes, yaws = boxes.double().split(3, dim=1)
    return torch.cat([centres, sizes.abs() / 2, yaws.cos(), yaws.sin()], 1).contiguous()


def _iou(a: Tensor, b: Tensor, solid: bool, dtype: torch.dtype) -> Tensor:
    out = a.new_empty(len(a), len(b), dtype=dtype)
    if tiles := triton.cdiv(len(a), TILE) * triton.cdiv(len(b), TILE):
        with torch.cuda.device_of(out):
            iou_kernel[(tiles,)](a, b, out, len(a), len(b), solid, TILE, enable_fp_fusion=False)
    return out
