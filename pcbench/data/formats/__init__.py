"""Point-cloud files. A cut or mislabelled file is an error, never a shorter or empty cloud."""

from importlib import import_module
from os import PathLike
from pathlib import Path

from pcbench.errors import blaming, require, unknown
from pcbench.types import Cloud

READERS = {
    ".csv": "text",
    ".las": "las",
    ".laz": "las",
    ".npy": "npy",
    ".obj": "obj",
    ".off": "off",
    ".pcd": "pcd",
    ".ply": "ply",
    ".pts": "text",
    ".tsv": "text",
    ".txt": "text",
    ".xyz": "text",
}
MAX_FILE_BYTES = 8 * 2**30
MAX_POINTS = 500_000_000


def read_cloud(path: str | PathLike[str]) -> Cloud:
    """Read a file's points (a mesh's vertices) in its own coordinates and precision.

    Every other per-point value is kept in `fields`, under the file's own names. Rows that hold
    NaN, as organised scans do, are kept.
    """
    file = Path(path).expanduser()
    with blaming(file):
        size = file.stat().st_size
        if file.suffix.lower() not in READERS:
            raise unknown("file type", file.suffix, READERS)
        require(size, "is empty")
        require(size <= MAX_FILE_BYTES, f"is larger than the limit of {MAX_FILE_BYTES >> 30} GiB")
        refuse_web_page(file)
        return import_module(f"{__name__}.{READERS[file.suffix.lower()]}").read(file)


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
