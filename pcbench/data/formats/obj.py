"""Wavefront OBJ files."""

from pathlib import Path

import numpy as np

from pcbench.data.formats.text import parse_rows
from pcbench.errors import blaming, require
from pcbench.files import read_text
from pcbench.types import Array, Cloud


def read(path: Path) -> Cloud:
    """Read the `v` lines, with their colours where they hold six numbers."""
    return _vertices(read_text(path).splitlines())


def read_mesh(path: Path) -> tuple[Cloud, Array]:
    """Return the vertices and the triangles `(T, 3)`; polygons are cut into fans."""
    lines, seen = read_text(path).splitlines(), 0
    vertices, triangles = _vertices(lines), list[tuple[int, int, int]]()
    for number, line in enumerate(lines, 1):
        kind, *cells = line.partition("#")[0].split() or [""]
        seen += kind == "v"
        if kind == "f":
            with blaming(f"line {number}"):
                given = [int(cell.partition("/")[0]) for cell in cells]
                rows = [own - 1 if own >= 0 else seen + own for own in given]
                require(all(0 <= row < len(vertices) for row in rows), "names no vertex")
            triangles += [(rows[0], rows[i - 1], rows[i]) for i in range(2, len(rows))]
    return vertices, np.array(triangles, int).reshape(-1, 3)


def _vertices(lines: list[str]) -> Cloud:
    numbers = [n for n, line in enumerate(lines) if line.lstrip().startswith(("v ", "v\t"))]
    require(numbers, "is not an OBJ file: it has no vertex lines")
    table = parse_rows([lines[n].lstrip()[2:] for n in numbers], numbers)
    require(table.shape[1] >= 3, f"its vertices have {table.shape[1]} coordinates, not 3")
    colours = ("red", "green", "blue") if table.shape[1] >= 6 else ()
    return Cloud(table[:, :3], dict(zip(colours, table.T[3:], strict=False)))


def write_lines(path: Path, ends: Array) -> None:
    """Write line segments `(L, 2, 3)`."""
    vertices = [f"v {x!r} {y!r} {z!r}\n" for x, y, z in ends.reshape(-1, 3).tolist()]
    segments = [f"l {2 * row + 1} {2 * row + 2}\n" for row in range(len(ends))]
    path.write_text("".join(vertices + segments))
