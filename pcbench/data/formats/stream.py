"""Very large tables of numbers in text, read a piece at a time."""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from pcbench.data.formats import refuse_web_page
from pcbench.data.formats.text import is_content
from pcbench.errors import UsageError, blaming, require
from pcbench.types import Array

PIECE_BYTES = 2**24
MAX_LINE_BYTES, MOST_TITLE_LINES = 2**16, 8
_STRAY = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def stream_rows(
    path: Path, columns: int, report: Callable[[str], None] | None = None, headed: bool = False
) -> Iterator[Array]:
    """Yield finite float64 rows `(n, columns)`, skipping empty lines and comments.

    With `report`, stray control bytes are survived and reported: one between numbers counts as a
    space, and a row with one inside a number is dropped. Any other bad row is an error,
    but for those above the first good one if the file may be `headed`.
    """
    from pcbench.kernels.decimals import parse_lines

    with blaming(path), path.open("rb") as file:
        refuse_web_page(path)
        above = found = 0
        while piece := file.read(PIECE_BYTES) + file.readline(MAX_LINE_BYTES):
            piece = piece.removeprefix(codecs.BOM_UTF8)
            if not piece.endswith(b"\n"):
                require(not file.read(1), f"holds a line of over {MAX_LINE_BYTES:,} bytes")
                piece += b"\n"
            lines = piece.count(b"\n")
            table, starts = np.empty((lines, columns)), np.empty(lines, np.int64)
            regular = np.empty(lines, bool)
            parse_lines(np.frombuffer(piece, np.uint8), table, starts, regular)
            for line in np.flatnonzero(~regular).tolist():
                text = piece[starts[line] : piece.index(b"\n", starts[line])].decode()
                may_be_title = headed and not found and line < MOST_TITLE_LINES
                with suppress(*[UsageError] * (may_be_title and not regular[:line].any())):
                    if row := _irregular(text, columns, f"line {above + line + 1}", report):
                        table[line], regular[line] = row, True
            above, found = above + lines, found + regular.sum()
            yield table if regular.all() else table[regular]
        require(found, "holds no rows")


def _irregular(
    text: str, columns: int, place: str, report: Callable[[str], None] | None
) -> list[float]:
    """The numbers of a line that is not plain; none if it is to be skipped."""
    if not is_content(text):
        return []
    damaged = report and _STRAY.search(text)
    try:
        cells = re.split(
            r"[ \t\r,;]+", (_STRAY.sub(" ", text) if damaged else text).strip(" \t\r,;")
        )
        row = [float(cell) for cell in cells]
    except ValueError:
        row = []
    fits = len(row) == columns and np.isfinite(row).all()
    if damaged and report:
        report(
            f"{place} holds a stray byte: {'read as a space' if fits else 'its point is dropped'}"
        )
    elif not fits:
        raise UsageError(f"{place} should hold {columns} finite numbers: {text[:80]!r}")
    return row if fits else []
