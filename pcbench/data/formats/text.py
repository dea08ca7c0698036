"""Tables of numbers in text, as programs and spreadsheets save them."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pcbench.data.formats import check_count
from pcbench.data.formats.columns import cloud_from, numbered_columns
from pcbench.errors import UsageError, require
from pcbench.files import read_text
from pcbench.types import Array, Cloud

SEPARATORS = (";", "|", ",", None)
_BLANK = ' \t,;|"'
_DECIMAL_COMMA = re.compile(r"(?<![\d,])(0|\d{4,}),\d|,(\d{1,2}|\d{4,})(?!\d)")


def read(path: Path) -> Cloud:
    """Read x, y and z from the columns so named, or else from the first three."""
    names, table = read_table(path)
    return cloud_from(dict(zip(names, table.T, strict=True)) if names else numbered_columns(table))


def read_table(path: Path) -> tuple[list[str], Array]:
    """Return the column names, if there is a header, and the float64 rows of three or more numbers.

    Comments, empty rows and a title above the header are skipped.
    """
    lines = read_text(path).splitlines()
    start, separator = _first_row(lines)
    numbers = [n for n in range(start, len(lines)) if _is_content(lines[n])]
    rows = [lines[n] for n in numbers]
    if separator != "," and any("," in row for row in rows):
        rows = _with_decimal_points(rows, numbers)
    if separator and not rows[0].rsplit(separator, 1)[1].strip():
        rows = [row.rstrip(separator + " \t") for row in rows]
    table = parse_rows(rows, numbers, separator)
    above = [line for line in lines[:start] if line.strip(_BLANK)]
    if path.suffix.lower() == ".pts" and above and above[-1].strip().isdigit():
        check_count(len(table), int(above[-1]))
    names = _cells(above[-1].lstrip("#/ "), separator) if above else []
    names = [re.sub(r"\s*[(\[].*[)\]]$", "", name) for name in names]  # "x (m)"
    if not {name.lower() for name in names} >= set("xyz"):
        headed = len(names) == table.shape[1] and _is_content(above[-1])
        require(not headed or len(names) == 3, f"its header names no x, y and z: {above[-1:]}")
        return [], table
    require(
        len(set(names)) == len(names) == table.shape[1],
        f"its header has {len(set(names))} distinct names for {table.shape[1]} columns",
    )
    return names, table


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
        return np.loadtxt(rows, delimiter=separator, usecols=wanted, ndmin=2, quotechar='"')
    except ValueError:
        width = columns or len(_cells(rows[0], separator))
        for row, number in zip(rows, numbers, strict=True):
            cells = _cells(row, separator)[:columns]
            if len(cells) != width or not all(map(_is_number, cells)):
                message = f"line {number + 1} should hold {width} numbers: {row[:80]!r}"
                raise UsageError(message) from None
        raise


def content_lines(lines: Sequence[str], start: int = 0) -> tuple[list[str], list[int]]:
    """The lines that are neither empty nor comments, and their 0-based numbers."""
    numbers = [n for n in range(start, len(lines)) if lines[n].lstrip()[:1] not in "#"]
    return [lines[n] for n in numbers], numbers


def _first_row(lines: Sequence[str]) -> tuple[int, str | None]:
    for number, line in enumerate(lines):
        if not _is_content(line):
            continue
        splits = {mark: _cells(line.partition("#")[0], mark) for mark in SEPARATORS}
        for separator, cells in splits.items():
            if len(cells) >= 3 and all(map(_is_number, cells)):
                return number, separator
        # A damaged first row must not pass for a title.
        if any(2 * sum(map(_is_number, cells)) > max(len(cells), 2) for cells in splits.values()):
            raise UsageError(f"line {number + 1} should hold 3 or more numbers: {line[:80]!r}")
    raise UsageError("holds no row of three or more numbers")


def _with_decimal_points(rows: list[str], numbers: list[int]) -> list[str]:
    if any("." in row for row in rows) or not any(map(_DECIMAL_COMMA.search, rows)):
        first = next(i for i, row in enumerate(rows) if "," in row)
        raise UsageError(
            f"line {numbers[first] + 1}: commas in {rows[first][:80]!r} may mark decimals or "
            "thousands; write numbers as 1234.5"
        )
    return [row.replace(",", ".") for row in rows]


def _is_content(line: str) -> bool:
    return line.lstrip(_BLANK)[:1] not in "#/"


def _cells(line: str, separator: str | None) -> list[str]:
    return [cell.strip(' \t"') for cell in line.rstrip(f"{separator or ''} \t").split(separator)]


def _is_number(cell: str) -> bool:
    try:
        float(cell.replace(",", ".", 1))
    except ValueError:
        return False
    return True
