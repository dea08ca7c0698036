"""STL meshes, in binary or in text."""

import re
from pathlib import Path

import numpy as np

from pcbench.data.formats import check_count
from pcbench.data.formats.text import parse_rows
from pcbench.errors import require
from pcbench.types import Array, Cloud

HEADER_BYTES = 84
FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attributes", "<u2")])


def read(path: Path) -> Cloud:
    """Read the distinct corners, in the order in which they first appear."""
    corners = read_mesh(path)[0].xyz
    return Cloud(corners[np.sort(np.unique(corners, axis=0, return_index=True)[1])])


def read_mesh(path: Path) -> tuple[Cloud, Array]:
    """Return every facet's corners, and the triangles `(T, 3)`."""
    content = path.read_bytes()
    declared = int.from_bytes(content[HEADER_BYTES - 4 : HEADER_BYTES], "little")
    # A binary file's free header may begin with `solid` too, but text holds no NUL.
    if re.match(rb"(?i)\W*solid", content) and b"\0" not in content[:1000]:
        corners = _text_corners(content.decode().lower().splitlines())
    else:
        require(len(content) >= HEADER_BYTES, "is not an STL file")
        check_count((len(content) - HEADER_BYTES) // FACET.itemsize, declared, "triangles")
        corners = np.frombuffer(content, FACET, declared, HEADER_BYTES)["corners"].reshape(-1, 3)
    return Cloud(corners), np.arange(len(corners)).reshape(-1, 3)


def _text_corners(lines: list[str]) -> Array:
    lines = [line.strip() for line in lines]
    last = next(filter(None, reversed(lines)))
    numbers = [n for n, line in enumerate(lines) if line.startswith("vertex")]
    require(last.startswith("endsolid"), "is cut short: it does not end with endsolid")
    check_count(len(numbers), 3 * sum(line.startswith("facet") for line in lines), "corners")
    return parse_rows([lines[n].removeprefix("vertex") for n in numbers], numbers, columns=3)
