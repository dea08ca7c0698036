"""The vertices of a Wavefront OBJ file."""

from pathlib import Path

from pcbench.data.formats.text import parse_rows
from pcbench.errors import require
from pcbench.files import read_text
from pcbench.types import Cloud


def read(path: Path) -> Cloud:
    """Read the `v` lines, with their colours where they hold six numbers."""
    lines = [line.lstrip() for line in read_text(path).splitlines()]
    numbers = [n for n, line in enumerate(lines) if line.startswith(("v ", "v\t"))]
    require(numbers, "is not an OBJ file: it has no vertex lines")
    table = parse_rows([lines[n][2:] for n in numbers], numbers)
    require(table.shape[1] >= 3, f"its vertices have {table.shape[1]} coordinates, not 3")
    colours = ("red", "green", "blue") if table.shape[1] >= 6 else ()
    return Cloud(table[:, :3], dict(zip(colours, table.T[3:], strict=False)))
