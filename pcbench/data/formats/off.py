"""OFF meshes, ModelNet's included, whose keyword is sometimes glued to the counts."""

import re
from pathlib import Path

import numpy as np

from pcbench.data.formats import check_count
from pcbench.data.formats.text import content_lines, parse_rows
from pcbench.errors import UsageError, require
from pcbench.files import read_text
from pcbench.types import Array, Cloud

_KEYWORD = re.compile(r"\s*(?:ST)?(C?)(N?)OFF([^#]*)", re.IGNORECASE)


def read(path: Path) -> Cloud:
    """Read the vertices, with their normals and colours if the keyword announces any."""
    return read_mesh(path)[0]


def read_mesh(path: Path) -> tuple[Cloud, Array]:
    """Return the vertices and the triangles `(T, 3)`; polygons are cut into fans."""
    lines, numbers = content_lines(read_text(path).splitlines())
    header = _KEYWORD.match(lines[0]) if lines else None
    if not header:
        raise UsageError("is not an OFF file: it does not begin with OFF")
    coloured, oriented, rest = header.groups()
    start = 1 if rest.strip() else 2
    counts = (rest if start == 1 else "".join(lines[1:2])).partition("#")[0].split()
    require(
        len(counts) >= 2 and all(map(str.isdigit, counts)),
        "its header lacks the vertex and face counts",
    )
    middle = start + int(counts[0])
    check_count(len(lines) - start, int(counts[0]) + int(counts[1]), "vertices and faces")
    names = ["nx", "ny", "nz"] * bool(oriented) + ["red", "green", "blue"] * bool(coloured)
    table = parse_rows(lines[start:middle], numbers[start:middle], columns=3 + len(names))
    triangles = _triangles(lines[middle:], numbers[middle:])
    require(
        ((triangles >= 0) & (triangles < len(table))).all(),
        f"a face names a vertex outside 0..{len(table) - 1}",
    )
    return Cloud(table[:, :3], dict(zip(names, table.T[3:], strict=True))), triangles


def _triangles(lines: list[str], numbers: list[int]) -> Array:
    faces = parse_rows(lines, numbers, columns=4).astype(np.int64)
    fans = [faces[faces[:, 0] >= 3, 1:]]
    for corners in np.unique(faces[faces[:, 0] > 3, 0]).tolist():
        rows = np.flatnonzero(faces[:, 0] == corners)
        require(corners < len(lines[rows[0]]), f"line {numbers[rows[0]] + 1} is not a face")
        polygons = parse_rows(
            [lines[i] for i in rows], [numbers[i] for i in rows], columns=corners + 1
        ).astype(np.int64)
        fans += [polygons[:, [1, i, i + 1]] for i in range(3, corners)]
    return np.concatenate(fans)
