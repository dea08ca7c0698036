"""Point-cloud files. A cut or mislabelled file is an error, never a shorter or empty cloud."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from os import PathLike
from pathlib import Path

import numpy as np

from pcbench.errors import blaming, require, unknown
from pcbench.types import Array, Cloud

READERS = {
    ".bin": "floats",
    ".csv": "text",
    ".h5": "hdf5",
    ".hdf5": "hdf5",
    ".las": "las",
    ".laz": "las",
    ".npy": "npy",
    ".npz": "npz",
    ".obj": "obj",
    ".off": "off",
    ".pcd": "pcd",
    ".ply": "ply",
    ".pts": "text",
    ".stl": "stl",
    ".tsv": "text",
    ".txt": "text",
    ".xyz": "text",
}
# Among predictions, a `.bin` is a stream.
CLOUD_SUFFIXES = tuple(suffix for suffix in READERS if suffix != ".bin")
# The readers of files that need not name their columns, and those that know faces.
_HEADERLESS, _MESHES = ("floats", "hdf5", "npy", "npz", "text"), ("obj", "off", "stl")
MAX_FILE_BYTES = 8 * 2**30
MAX_POINTS = 500_000_000


def read_cloud(path: str | PathLike[str], columns: Sequence[str] = ()) -> Cloud:
    """Read a file's points (a mesh's vertices) in its own coordinates and precision.

    Every other per-point value is kept in `fields`, under the file's own names; `columns` names
    those of a file without a header. Rows with NaN or infinite coordinates are left out, and
    counted in `dropped`.
    """
    cloud = read_rows(path, columns)
    kept = finite_rows(cloud.xyz)
    return cloud if kept.all() else replace(cloud.take(kept), dropped=int((~kept).sum()))


def read_rows(path: str | PathLike[str], columns: Sequence[str] = ()) -> Cloud:
    """As `read_cloud`, but with every row, so that other files' rows still correspond."""
    file = Path(path).expanduser()
    with blaming(file):
        size = file.stat().st_size
        if file.suffix.lower() not in READERS:
            raise unknown("file type", file.suffix, READERS)
        require(size, "is empty")
        require(size <= MAX_FILE_BYTES, f"is larger than the limit of {MAX_FILE_BYTES >> 30} GiB")
        refuse_web_page(file)
        reader = READERS[file.suffix.lower()]
        return import_module(f"{__name__}.{reader}").read(
            file, *[columns] * (reader in _HEADERLESS)
        )


def read_triangles(path: Path) -> Array:
    """The corners `(T, 3, 3)` of an OFF, OBJ or STL mesh. Other files have none."""
    if (reader := READERS[path.suffix.lower()]) not in _MESHES:
        return np.empty((0, 3, 3))
    with blaming(path):
        vertices, triangles = import_module(f"{__name__}.{reader}").read_mesh(path)
    return vertices.xyz[triangles]


def finite_rows(values: Array) -> Array:
    """Which rows hold no NaN or infinite value. One quick sum shows the usual case, that all do."""
    with np.errstate(all="ignore"):
        if np.isfinite(values.sum()):
            return np.ones(len(values), bool)
    return np.asarray(np.isfinite(values).reshape(len(values), -1).all(1))


def refuse_web_page(path: Path) -> None:
    """Name the commonest wrong download for what it is."""
    with path.open("rb") as file:
        start = file.read(256).lower().lstrip(b"\xef\xbb\xbf \t\r\n")
    require(
        not start.startswith((b"<!doctype html", b"<html", b"<head", b"<body", b"<?xml")),
        "is an HTML page, not data; the download probably failed",
    )


def check_count(found: int, declared: int, what: str = "points") -> None:
    """Refuse a body that does not match its header."""
    require(found == declared, f"the header declares {declared:,} {what}, but it holds {found:,}")


def check_declared(points: int) -> None:
    """Refuse a header that asks for more memory than any real file needs."""
    require(0 <= points <= MAX_POINTS, f"declares {points:,} points; the limit is {MAX_POINTS:,}")
