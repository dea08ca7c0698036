"""Float32 matrix products whose rows may lie anywhere, which no library offers at full speed.

Matrices are flat arrays with offsets. Nothing is bounds-checked: callers check the shapes.
"""

from typing import Any

import numpy as np
from numba.core.codegen import get_host_cpu_features

from pcbench.kernels.jit import kernel
from pcbench.kernels.lanes import WIDTH, multiply_add, put, take, zeros
from pcbench.kernels.team import Team, in_parts, parts_for
from pcbench.types import Array

# Six rows of this many columns are summed in registers, and a panel of DEPTH rows fits in L1.
ROWS, DEPTH = 6, 128
WIDEST = 4 * WIDTH if "+avx512f" in get_host_cpu_features() else WIDTH
HALF = max(WIDEST // 2, WIDTH)

Left = tuple[Array, Array, int]  # numbers, each row's start, and the step along a row
Right = tuple[Array, int, int, int]  # numbers, the step between rows, the rows, and the columns
Out = tuple[Array, Array]  # numbers, and each row's start


@kernel
def product(left: Left, right: Right, out: Out, add: bool) -> None:
    """Write `left @ right` to `out`, or add it. The columns are a multiple of `WIDTH`."""
    numbers, stride, depth, columns = right
    room = np.empty(DEPTH * WIDEST + WIDTH, np.float32)
    panel = room[np.int64(-room.ctypes.data % 64) // 4 :]  # on a cache line
    for start in range(0, depth, DEPTH):
        column, adds = 0, add or start > 0
        while column < columns:
            rest = columns - column
            width = WIDEST if rest >= WIDEST else HALF if rest >= HALF else WIDTH
            block = start, min(DEPTH, depth - start), column, width
            for k in range(block[1]):
                for c in range(0, width, WIDTH):
                    place = (start + k) * stride + column + c
                    put(panel, k * width + c, take(numbers, place, zeros(WIDTH)))
            if width == WIDEST:
                _by_panel(left, panel, block, out, adds, zeros(WIDEST))
            elif width == HALF:
                _by_panel(left, panel, block, out, adds, zeros(HALF))
            else:
                _by_panel(left, panel, block, out, adds, zeros(WIDTH))
            column += width


@kernel
def _by_panel(
    left: Left, panel: Array, block: tuple[int, ...], out: Out, add: bool, zero: Any
) -> None:
    (a, rows, step), (start, depth, column, width), (sums, places) = left, block, out
    last = len(rows) - 1
    for row in range(0, len(rows), ROWS):
        r0, r1, r2 = rows[row], rows[min(row + 1, last)], rows[min(row + 2, last)]
        r3, r4, r5 = rows[min(row + 3, last)], rows[min(row + 4, last)], rows[min(row + 5, last)]
        s0 = s1 = s2 = s3 = s4 = s5 = zero
        for k in range(depth):
            b, at = take(panel, k * width, zero), (start + k) * step
            s0 = multiply_add(b, a[np.uint64(r0 + at)], s0)
            s1 = multiply_add(b, a[np.uint64(r1 + at)], s1)
            s2 = multiply_add(b, a[np.uint64(r2 + at)], s2)
            s3 = multiply_add(b, a[np.uint64(r3 + at)], s3)
            s4 = multiply_add(b, a[np.uint64(r4 + at)], s4)
            s5 = multiply_add(b, a[np.uint64(r5 + at)], s5)
        totals = s0, s1, s2, s3, s4, s5
        for n in range(ROWS):
            if row + n <= last:
                place = places[row + n] + column
                put(sums, place, totals[n] + take(sums, place, zero) if add else totals[n])


@kernel
def outer_sum(a: Array, b: Array, team: Team) -> Array:
    """`a (R, C).T @ b (R, D)`, for many rows and a D that is a multiple of `WIDTH`."""
    (rows, channels), width = a.shape, b.shape[1]
    parts = parts_for(team, rows // DEPTH, DEPTH * channels * width // WIDTH)
    totals = np.empty((parts, channels, width), np.float32)
    _outer_sums(team, parts, rows, (a, b, totals))
    return added_up(totals)


@kernel
def added_up(parts: Array) -> Array:
    """The sum over the first axis, in place of its first entry."""
    flat = parts.reshape(len(parts), -1)
    for part in range(1, len(parts)):
        for i in range(flat.shape[1]):
            flat[0, i] += flat[part, i]
    return parts[0]


@in_parts
@kernel
def _outer_sums(a: Array, b: Array, totals: Array, part: int, start: int, stop: int) -> None:
    columns, width = np.arange(a.shape[1]), b.shape[1]
    left = a.reshape(-1)[start * len(columns) :], columns, len(columns)
    right = b.reshape(-1)[start * width :], width, stop - start, width
    product(left, right, (totals[part].reshape(-1), columns * width), False)
