"""KITTI's label and result files: a line an object, in the rectified camera's frame."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from pcbench.data.formats.text import content_lines, is_number
from pcbench.errors import UsageError, blaming, require
from pcbench.files import read_text
from pcbench.types import Array

COLUMNS = "type truncation occlusion alpha x1 y1 x2 y2 h w l x y z ry score".split()  # noqa: SIM905
DONT_CARE = "dontcare"
MAX_FILE_BYTES = 4_000_000
_SEPARATORS = str.maketrans(';|"', "   ")
_COMMA_AFTER_TYPE = re.compile(r"\s*[^\s,]+\s*,\s*[-+.\w]")


@dataclass(frozen=True, eq=False)
class Objects:
    """Lower-case `types (M,)`, and `table (M, 15)` with the other COLUMNS. Labels score 1."""

    types: Array
    table: Array

    def __len__(self) -> int:
        return len(self.types)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            *(np.concatenate(c) for c in zip(*((p.types, p.table) for p in parts), strict=True))
        )

    def take(self, rows: Array) -> Self:
        return type(self)(self.types[rows], self.table[rows])

    def columns(self, names: str) -> Array:
        """`(len(names), M)` for space-separated names."""
        return self.table.T[[COLUMNS.index(name) - 1 for name in names.split()]]

    @property
    def image_boxes(self) -> Array:
        """`(M, 4)`: x1, y1, x2 and y2, in pixels."""
        return np.ascontiguousarray(self.table[:, 3:7])

    @property
    def pixel_heights(self) -> Array:
        return self.table[:, 6] - self.table[:, 4]

    @property
    def scores(self) -> Array:
        return self.table[:, -1]

    def labels(self, classes: Sequence[str]) -> Array:
        """Each object's place among the classes, or -1."""
        labels = np.full(len(self), -1)
        for label, name in enumerate(classes):
            labels[self.types == name.lower()] = label
        return labels


def read_objects(path: Path, scored: bool) -> Objects:
    """Read a result file if `scored`, else a label file. An empty file holds no object."""
    with blaming(path):
        require(path.stat().st_size <= MAX_FILE_BYTES, f"is over {MAX_FILE_BYTES:,} bytes")
        lines, numbers = content_lines(read_text(path).splitlines())
        rows = list(map(_cells, lines))
        start = _first_row(rows)
        rows, widths = rows[start:], (16,) if scored else (15, 16)
        try:
            table = np.array([row[1:] for row in rows] or np.empty((0, 15)), float)
            valid = table.shape[1] + 1 in widths and np.isfinite(table).all()
        except ValueError:
            valid = False
        if not valid:
            raise _fault(rows, numbers[start:], widths)
    if not scored:
        table = np.concatenate([table[:, :14], np.ones((len(table), 1))], 1)
    return Objects(np.array([row[0].lower() for row in rows], str), table)


def write_objects(path: Path, objects: Objects, scored: bool) -> None:
    """Write numbers in full, so that they read back as they are."""
    lines = [
        " ".join(
            [name.capitalize(), repr(row[0]), str(int(row[1])), *map(repr, row[2 : 14 + scored])]
        )
        for name, row in zip(objects.types.tolist(), objects.table.tolist(), strict=True)
    ]
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def _cells(line: str) -> list[str]:
    if "," in line:
        spaced = not any(mark in line for mark in ";|") and _COMMA_AFTER_TYPE.match(line)
        line = line.replace(",", " " if spaced else "," if "." in line else ".")
    return line.translate(_SEPARATORS).split()


def _first_row(rows: list[list[str]]) -> int:
    """Pass over a title and a header. Other text, such as a damaged row, is left to be refused."""
    for start, row in enumerate(rows):
        if is_number(row[-1]) and len(row) >= 15:
            return start
        if 2 * sum(map(is_number, row)) > len(row):
            return start
        if len(row) >= 15:
            sizes = "".join(name[:1].lower() for name in row[8:11])
            require(
                sizes == "hwl" or not set("hwl") & set(sizes),
                f"its header is not in KITTI's order: {' '.join(COLUMNS)}",
            )
    return len(rows) if rows and len(rows[-1]) >= 15 else 0


def _fault(rows: list[list[str]], numbers: list[int], widths: Sequence[int]) -> UsageError:
    width = len(rows[0]) if len(rows[0]) in widths else widths[0]
    for row, number in zip(rows, numbers, strict=True):
        if len(row) == 15 and widths == (16,):
            return UsageError(f"line {number + 1} lacks the score column; is it a label file?")
        if len(row) != width:
            expected = " ".join(COLUMNS[:width])
            return UsageError(f"line {number + 1} has {len(row)} columns, not {width}: {expected}")
        for name, cell in zip(COLUMNS[1:], row[1:], strict=False):
            if "," in cell or not (is_number(cell) and np.isfinite(float(cell))):
                return UsageError(f"line {number + 1}: its {name} is not a number: {cell[:40]!r}")
    return UsageError("holds something other than objects")
