"""PCL's PCD files: ASCII, binary and compressed, from version 0.5."""

import struct
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import numpy as np

from pcbench.data.formats import check_count, check_declared
from pcbench.data.formats.columns import gathered
from pcbench.data.formats.rows import binary_rows, text_rows
from pcbench.errors import UsageError, require, unknown
from pcbench.types import Array, Cloud

TYPES = ("i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8")
MAX_HEADER_LINES = 1000
# LZF's longest match, 264 bytes, takes 3.
MAX_LZF_RATIO = 88


def read(path: Path) -> Cloud:
    """Read every field in its declared size and type. Packed colours stay packed."""
    with path.open("rb") as file:
        header, lines = _header(file)
        dtype, count = _layout(header)
        encoding = header["DATA"][0].lower()
        if encoding == "ascii":
            rows, found = text_rows(file.read(), dtype, count, lines)
            check_count(found, count)
            pieces: Iterable[Array] = [rows]
        elif encoding == "binary":
            pieces = binary_rows(file, dtype, count)
        elif encoding == "binary_compressed":
            pieces = [_decompress(file.read(), dtype, count)]
        else:
            raise unknown("PCD encoding", encoding, ("ascii", "binary", "binary_compressed"))
        return gathered(pieces, dtype[[name for name in header["FIELDS"] if name != "_"]], count)


def _header(file: BinaryIO) -> tuple[dict[str, list[str]], int]:
    header = {}
    for number in range(1, MAX_HEADER_LINES):
        key, *values = file.readline(4096).decode("latin-1").split() or [""]
        if values:
            header[key.upper()] = values
        if "DATA" in header:
            missing = [name for name in ("FIELDS", "SIZE", "TYPE") if name not in header]
            require(not missing, f"its PCD header lacks {', '.join(missing)}")
            return header, number
    raise UsageError("is not a PCD file: it has no DATA line")


def _layout(header: dict[str, list[str]]) -> tuple[np.dtype[np.void], int]:
    names = [f"_{i}" if name == "_" else name for i, name in enumerate(header["FIELDS"])]
    described = header["TYPE"], header["SIZE"], header.get("COUNT", ["1"] * len(names))
    require(
        all(len(values) == len(names) for values in described),
        "its FIELDS, SIZE, TYPE and COUNT differ in length",
    )
    columns = []
    for name, kind, size, repeat in zip(names, *described, strict=True):
        code = kind.lower() + size
        require(code in TYPES, f"its field '{name}' has the unknown type {kind}{size}")
        columns.append((name, f"<{code}", () if repeat == "1" else (int(repeat),)))
    grid = int(header.get("WIDTH", ["0"])[0]) * int(header.get("HEIGHT", ["1"])[0])
    count = int(header["POINTS"][0]) if "POINTS" in header else grid
    check_declared(count)
    return np.dtype(columns), count


def _decompress(body: bytes, dtype: np.dtype[np.void], count: int) -> Array:
    from pcbench.kernels.lzf import decompress

    require(len(body) >= 8, "is cut short: it has no compressed data")
    packed, size = struct.unpack_from("<II", body)
    check_count(min(len(body) - 8, packed), packed, "compressed bytes")
    check_count(size // dtype.itemsize, count)
    require(size <= MAX_LZF_RATIO * packed, "its compressed data is damaged")
    raw = np.empty(size, np.uint8)
    written = decompress(np.frombuffer(body, np.uint8, packed, 8), raw)
    require(written == size, "its compressed data is damaged")
    rows = np.empty(count, dtype)
    for name, (field, offset, *_) in (dtype.fields or {}).items():  # stored a field at a time
        rows[name] = np.frombuffer(raw, field, count, offset * count)
    return rows
