"""The vertices of a PLY file, with every scalar property in its declared type.

trimesh is not used: it returns a cut ASCII file short, and parses faces that a cloud never needs.
"""

from pathlib import Path
from typing import BinaryIO

import numpy as np

from pcbench.data.formats import check_count, check_declared
from pcbench.data.formats.columns import gathered
from pcbench.data.formats.rows import binary_rows, text_rows
from pcbench.errors import UsageError, require, unknown
from pcbench.types import Cloud

ENCODINGS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
TYPES = {
    name: code
    for code, names in {
        "i1": "char int8",
        "u1": "uchar uint8",
        "i2": "short int16",
        "u2": "ushort uint16",
        "i4": "int int32",
        "u4": "uint uint32",
        "i8": "int64",
        "u8": "uint64",
        "f4": "float float32",
        "f8": "double float64",
    }.items()
    for name in names.split()
}


def read(path: Path) -> Cloud:
    """Read the `vertex` element, which must be the first that has any rows."""
    with path.open("rb") as file:
        header = _header(file)
        encoding = next((words[1] for words in header if words[0] == "format" and words[1:]), "")
        if encoding not in ENCODINGS:
            raise unknown("PLY format", encoding, ENCODINGS)
        count, others, dtype = _vertex_layout(header, ENCODINGS[encoding])
        check_declared(count)
        if encoding == "ascii":
            rows, found = text_rows(file.read(), dtype, count, len(header) + 1)
            check_count(found, count + others, "rows" if others else "points")
            return gathered([rows], dtype, count)
        cloud = gathered(binary_rows(file, dtype, count), dtype, count)
        rest = path.stat().st_size - file.tell()
    require(rest >= _least_face_bytes(header), "is cut short in its faces")
    return cloud


def _least_face_bytes(header: list[list[str]]) -> int:
    """Faces are not read, but each takes at least a count and three corners."""
    faces = 0
    for words in header:
        match words:
            case ["element", element, count]:
                faces = int(count) * (element == "face")
            case ["property", "list", length, index, "vertex_indices" | "vertex_index"] if faces:
                sizes = [int(TYPES.get(kind, "u1")[1]) for kind in (length, index)]
                return faces * (sizes[0] + 3 * sizes[1])
    return 0


def _header(file: BinaryIO) -> list[list[str]]:
    require(file.readline(16).strip().lower().endswith(b"ply"), "is not a PLY file")
    header = []
    while line := file.readline(4096):
        header.append(line.decode("latin-1").split() or ["comment"])
        if header[-1] == ["end_header"]:
            return header
    raise UsageError("its PLY header has no end_header")


def _vertex_layout(header: list[list[str]], order: str) -> tuple[int, int, np.dtype[np.void]]:
    """The number of vertices, the number of other rows, and a vertex's type."""
    counts: dict[str, int] = {}
    element, columns = "", []
    for words in header:
        match words:
            case ["element", element, count]:
                require(
                    element != "vertex" or not any(counts.values()),
                    "holds other elements before its vertices, which is not supported",
                )
                counts[element] = int(count)
            case ["property", "list", *_] if element == "vertex":
                raise UsageError(f"its vertices hold a list, '{words[-1]}', which is not supported")
            case ["property", kind, name] if element == "vertex":
                if kind not in TYPES:
                    raise unknown("PLY type", kind, TYPES)
                columns.append((name, order + TYPES[kind]))
    require(columns, "has no vertex element")
    return counts.pop("vertex"), sum(counts.values()), np.dtype(columns)


def write(path: Path, cloud: Cloud) -> None:
    """Write the points and their scalar fields in binary, each in its own type."""
    columns = dict(zip("xyz", cloud.xyz.T, strict=True)) | cloud.fields
    rows = np.empty(len(cloud), [(name, v.dtype.newbyteorder("<")) for name, v in columns.items()])
    names = {code: name for name, code in reversed(TYPES.items())}
    lines = ["ply", "format binary_little_endian 1.0", f"element vertex {len(cloud)}"]
    for name, values in columns.items():
        rows[name] = values
        lines.append(f"property {names[values.dtype.str[1:]]} {name}")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write("\n".join([*lines, "end_header\n"]).encode())
        rows.tofile(file)
