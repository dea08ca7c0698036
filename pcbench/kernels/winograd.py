"""The parts of Winograd's F(4×4, 3×3), which needs a quarter of a convolution's products.

A 6×6 window and a 3×3 kernel are each mapped to 36 numbers, multiplied number by number, and
mapped back to 4×4 outputs (Lavin and Gray 2016). The points 0, ±1, 1/2, -2 and infinity round less
than the usual ones (Barabasz et al. 2020).
"""

from typing import Any

import numpy as np

from pcbench.kernels.jit import kernel
from pcbench.kernels.lanes import WIDTH, multiply_add, put, take, zeros
from pcbench.kernels.products import WIDEST, product
from pcbench.types import Array

SIDE, OUTPUTS, TAPS = 6, 4, 3
PLANES = SIDE**2
# A spare plane keeps the tiles from all falling into the same sets of the cache.
ROOM = PLANES + 1

# Flat numbers, and for each tile the rows that hold its entries. A negative row reads as zero,
# and is not written.
Tiles = tuple[Array, Array]


def _maps() -> list[Array]:
    points = np.array([0, 1, -1, 0.5, -2])

    def values(degree: int) -> Array:
        return np.vstack([np.vander(points, degree, increasing=True), np.eye(degree)[-1]])

    # Scaled to these factors, every entry of the window's map is exact in float32.
    factors = np.array([*((p - points[points != p]).prod() for p in points), 1])[:, None]
    window = np.linalg.inv(values(SIDE)).T * factors
    maps = window.round(9), values(TAPS) / factors, values(OUTPUTS)
    return [np.ascontiguousarray(own, np.float32) for own in maps]


OF_WINDOW, OF_KERNEL, OF_OUTPUTS = _maps()


@kernel
def transform(matrix: Array, source: Tiles, target: Tiles, channels: int) -> None:
    """`matrix @ tile @ matrix.T` for each tile and each of a multiple of `WIDTH` channels."""
    (outputs, inputs), between = matrix.shape, np.zeros(PLANES * WIDEST, np.float32)
    padded = np.zeros((outputs, SIDE), np.float32)
    for i in range(outputs):
        for j in range(inputs):
            padded[i, j] = matrix[i, j]
    if channels % WIDEST:
        _transform(padded, inputs, source, target, between, (channels, WIDTH), zeros(WIDTH))
    else:
        _transform(padded, inputs, source, target, between, (channels, WIDEST), zeros(WIDEST))


@kernel
def _transform(
    matrix: Array,
    inputs: int,
    source: Tiles,
    target: Tiles,
    between: Array,
    channels: tuple[int, int],
    zero: Any,
) -> None:
    (numbers, reads), (out, writes), (count, width) = source, target, channels
    outputs = len(matrix)
    for tile in range(len(reads)):
        for c in range(0, count, width):
            for j in range(inputs):
                for i in range(inputs):
                    at = reads[tile, i * inputs + j]
                    own = take(numbers, at * count + c, zero) if at >= 0 else zero
                    put(between, (j * SIDE + i) * width, own)
                line = _line(between, j * SIDE * width, width, inputs, zero)
                for i in range(outputs):
                    put(between, (j * SIDE + i) * width, _weighted(line, matrix, i, zero))
            for i in range(outputs):
                line = _line(between, i * width, SIDE * width, inputs, zero)
                for j in range(outputs):
                    place = writes[tile, i * outputs + j]
                    if place >= 0:
                        put(out, place * count + c, _weighted(line, matrix, j, zero))


@kernel
def _line(numbers: Array, at: int, step: int, count: int, zero: Any) -> tuple[Any, ...]:
    return (
        take(numbers, at, zero),
        take(numbers, at + step, zero),
        take(numbers, at + 2 * step, zero),
        take(numbers, at + 3 * step, zero) if count > 3 else zero,
        take(numbers, at + 4 * step, zero) if count > 4 else zero,
        take(numbers, at + 5 * step, zero) if count > 5 else zero,
    )


@kernel
def _weighted(line: tuple[Any, ...], matrix: Array, row: int, total: Any) -> Any:
    for i in range(SIDE):
        total = multiply_add(line[i], matrix[np.uint64(row), i], total)
    return total


@kernel
def convolve(x: Tiles, out: Tiles, room: tuple[Array, Array], kernels: Array) -> None:
    """Fill the tiles of `out` from the windows of `x` and `kernels (PLANES, C, D)`.

    `room` is `(T, ROOM, C)` and `(T, ROOM, D)`, for the T tiles that are at hand at once.
    """
    (windows, sums), (channels, width) = room, kernels.shape[1:]
    for start in range(0, len(x[1]), len(windows)):
        part = slice(start, start + len(windows))
        places = _places(len(x[1][part]))
        transform(OF_WINDOW.copy(), (x[0], x[1][part]), (windows.reshape(-1), places), channels)
        for plane in range(PLANES):
            product(
                (windows.reshape(-1), places[:, plane] * channels, 1),
                (kernels[plane].reshape(-1), width, channels, width),
                (sums.reshape(-1), places[:, plane] * width),
                False,
            )
        transform(OF_OUTPUTS.T.copy(), (sums.reshape(-1), places), (out[0], out[1][part]), width)


@kernel
def correlate(x: Tiles, given: Tiles, room: tuple[Array, Array], kernels: Array) -> None:
    """The reverse: fill `kernels` with their gradient, from that of the output."""
    (windows, own), (channels, width) = room, kernels.shape[1:]
    rows = np.arange(channels)
    for start in range(0, len(x[1]), len(windows)):
        part = slice(start, start + len(windows))
        places = _places(len(x[1][part]))
        transform(OF_WINDOW.copy(), (x[0], x[1][part]), (windows.reshape(-1), places), channels)
        transform(OF_OUTPUTS.copy(), (given[0], given[1][part]), (own.reshape(-1), places), width)
        for plane in range(PLANES):
            product(
                (windows.reshape(-1), rows + plane * channels, ROOM * channels),
                (own.reshape(-1)[plane * width :], ROOM * width, len(places), width),
                (kernels[plane].reshape(-1), rows * width),
                start > 0,
            )


@kernel
def _places(tiles: int) -> Array:
    return np.arange(tiles * ROOM).reshape(tiles, ROOM)


@kernel
def copy_turned(source: Array, out: Array, start: int, stop: int) -> None:
    """`out[...] = source` for these middle rows, in strips, however `source` is strided."""
    for first in range(0, out.shape[2], WIDTH):
        for row in range(start, stop):
            for tap in range(len(out)):
                for c in range(first, first + WIDTH):
                    out[tap, np.uint64(row), np.uint64(c)] = source[
                        tap, np.uint64(row), np.uint64(c)
                    ]
