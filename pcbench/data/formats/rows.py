"""The body of a file whose header declares typed columns and a row count, as PLY and PCD do."""

import os
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from pcbench.data.formats import check_count
from pcbench.data.formats.text import content_lines, parse_rows
from pcbench.errors import require
from pcbench.types import Array

PIECE_BYTES = 2**19


def binary_rows(file: BinaryIO, dtype: np.dtype[np.void], count: int) -> Iterator[Array]:
    """`count` structured rows from the file's current position, in pieces."""
    room = os.fstat(file.fileno()).st_size - file.tell()
    check_count(min(count, room // dtype.itemsize), count)
    step = max(1, PIECE_BYTES // dtype.itemsize)
    sizes = (min(step, count - start) * dtype.itemsize for start in range(0, count, step))
    return (np.frombuffer(file.read(size), dtype) for size in sizes)


def text_rows(body: bytes, dtype: np.dtype[np.void], count: int, above: int) -> tuple[Array, int]:
    """Parse up to `count` rows, `above` lines into the file; also return how many there are."""
    lines, numbers = content_lines(body.decode().splitlines())
    rows = np.empty(min(count, len(lines)), dtype)
    if len(rows):
        table = parse_rows(lines[:count], [above + n for n in numbers[:count]])
        widths = [rows[name][0].size for name in dtype.names or ()]
        check_count(table.shape[1], sum(widths), "values a point")
        for name, stop, width in zip(dtype.names or (), np.cumsum(widths), widths, strict=True):
            values = table[:, stop - width : stop].reshape(rows[name].shape)
            with np.errstate(invalid="ignore"):
                rows[name] = values
            exact = rows[name].dtype.kind == "f" or np.array_equal(rows[name], values)
            require(exact, f"'{name}' holds a value that is no {rows[name].dtype}")
    return rows, len(lines)
