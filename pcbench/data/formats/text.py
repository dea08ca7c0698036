"""Tables of numbers in text, as programs and spreadsheets save them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from pcbench.data.formats import check_count
from pcbench.data.formats.columns import cloud_from, numbered_columns
from pcbench.errors import UsageError, require
from pcbench.files import read_text
from pcbench.types import Array, Cloud

SEPARATORS = (";", "|", ",", None)
_BLANK = ' \t\r,;|"'
_ERROR_CELL = re.compile(r"#(N/A|[A-Z/0]+[!?])")
_DECIMAL_COMMA = re.compile(r"(?<![\d,])(0|\d{4,}),\d|,(\d{1,2}|\d{4,})(?!\d)")


def read(path: Path, columns: Sequence[str]) -> Cloud:
    """Read x, y and z from the columns so named, or else from the first three."""
    return cloud_from(read_columns(path, unheaded=columns))


def read_columns(
    path: Path, needed: Sequence[str] = "xyz", unheaded: Sequence[str] = ()
) -> dict[str, Array]:
    """Return a table's columns, named by its header if it has one that names those `needed`.

    Comments, empty rows and a title above the header are skipped. Under a header, columns other
    than these may hold text. Without one, `unheaded` names them.
    """
    lines = read_text(path).splitlines()
    start, separator, names = _layout(lines, needed)
    rows, numbers = content_lines(lines, start)
    if separator != "," and any("," in row for row in rows):
        rows = _with_decimal_points(rows, numbers)
    if separator and not names and not rows[0].rsplit(separator, 1)[1].strip():
        rows = [row.rstrip(separator + " \t") for row in rows]
    if not names:
        table = parse_rows(rows, numbers, separator)
        counted = [line for line in lines[:start] if line.strip().isdigit()]
        if path.suffix.lower() == ".pts" and counted:
            check_count(len(table), int(counted[-1]))
        return numbered_columns(table, unheaded)
    require(len(set(names)) == len(names), f"its header repeats a name: {', '.join(names)}")
    with suppress(ValueError):
        return dict(zip(names, parse_rows(rows, numbers, separator).T, strict=True))
    return _mixed_columns(rows, numbers, separator, names, needed)


def _mixed_columns(
    rows: Sequence[str],
    numbers: Sequence[int],
    separator: str | None,
    names: Sequence[str],
    needed: Sequence[str],
) -> dict[str, Array]:
    """The slow way, for a table with text or empty cells beside its coordinates."""
    axes = [i for i, name in enumerate(names) if name.lower() in set(needed)]
    table = [_cells(row, separator) for row in rows]
    for cells, row, number in zip(table, rows, numbers, strict=True):
        cells += [""] * (len(names) - len(cells)) * bool(separator)
        require(
            len(cells) == len(names) and all(is_number(cells[i]) for i in axes),
            f"line {number + 1} should hold {', '.join(names)}: {row[:80]!r}",
        )
    columns = {name: np.array(cells) for name, *cells in zip(names, *table, strict=True)}
    return {n: c.astype(float) if all(map(is_number, c)) else c for n, c in columns.items()}


def parse_rows(
    rows: Sequence[str],
    numbers: Sequence[int],
    separator: str | None = None,
    columns: int | None = None,
) -> Array:
    """Parse rows, or their first `columns` cells. `numbers` are the 0-based lines, for errors."""
    if not rows:
        return np.empty((0, columns or 0))
    wanted = range(columns) if columns else None
    try:
        return np.loadtxt(
            rows, delimiter=separator, usecols=wanted, ndmin=2, quotechar='"', comments=None
        )
    except ValueError:
        width = columns or len(_cells(rows[0], separator))
        for row, number in zip(rows, numbers, strict=True):
            cells = _cells(row, separator)[:columns]
            if len(cells) != width or not all(map(is_number, cells)):
                message = f"line {number + 1} should hold {width} numbers: {row[:80]!r}"
                raise UsageError(message) from None
        raise


def content_lines(lines: Sequence[str], start: int = 0) -> tuple[list[str], list[int]]:
    """The lines that are neither empty nor comments, and their 0-based numbers."""
    numbers = [n for n in range(start, len(lines)) if is_content(lines[n])]
    return [lines[n] for n in numbers], numbers


def _layout(lines: Sequence[str], needed: Sequence[str]) -> tuple[int, str | None, list[str]]:
    """The first row's 0-based line, the separator, and the header's names if there are any."""
    header: tuple[str | None, list[str]] | None = None
    above: list[str] = []
    for number, line in enumerate(lines):
        splits = {mark: _cells(line.lstrip("#/ "), mark) for mark in SEPARATORS}
        for mark, cells in splits.items():
            names = [re.sub(r"\s*[(\[].*[)\]]$", "", cell) for cell in cells]  # "x (m)"
            if {name.lower() for name in names} >= set(needed) and not header:
                header = mark, names
        if not is_content(line):
            continue
        counts = {mark: sum(map(is_number, cells)) for mark, cells in splits.items()}
        if header and counts[header[0]] >= len(needed) - 1:
            return number, *header
        for mark, cells in splits.items():
            if counts[mark] == len(cells) >= 3:
                named = len(cells) > 3 and above and len(_cells(above[-1], mark)) == len(cells)
                require(not named, f"its header names no x, y and z: {above[-1:]}")
                return number, mark, []
        # A damaged first row must not pass for a title.
        if any(2 * counts[mark] > max(len(cells), 2) for mark, cells in splits.items()):
            raise UsageError(f"line {number + 1} should hold 3 or more numbers: {line[:80]!r}")
        above.append(line)
    if len(needed) < 3:
        raise UsageError(f"holds no numbers under a header that names {' and '.join(needed)}")
    raise UsageError("holds no row of three or more numbers")


def _with_decimal_points(rows: list[str], numbers: list[int]) -> list[str]:
    if any("." in row for row in rows) or not any(map(_DECIMAL_COMMA.search, rows)):
        first = next(i for i, row in enumerate(rows) if "," in row)
        raise UsageError(
            f"line {numbers[first] + 1}: commas in {rows[first][:80]!r} may mark decimals or "
            "thousands; write numbers as 1234.5"
        )
    return [row.replace(",", ".") for row in rows]


def is_content(line: str) -> bool:
    """Whether a line is neither empty nor a comment. A spreadsheet's `#N/A` is no comment."""
    text = line.lstrip(_BLANK)
    return bool(text) and (not text.startswith(("#", "//")) or bool(_ERROR_CELL.match(text)))


def _cells(line: str, separator: str | None) -> list[str]:
    return [cell.strip(' \t"') for cell in line.rstrip(f"{separator or ''} \t").split(separator)]


def is_number(cell: str) -> bool:
    """Whether a cell is a number, with a decimal point or comma."""
    try:
        float(cell.replace(",", ".", 1))
    except ValueError:
        return False
    return True
