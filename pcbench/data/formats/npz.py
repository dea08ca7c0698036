"""NumPy archives, never unpickled."""

from collections.abc import Sequence
from pathlib import Path
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

import numpy as np

from pcbench.data.formats import MAX_FILE_BYTES
from pcbench.data.formats.arrays import cloud_among
from pcbench.errors import UsageError, require
from pcbench.types import Array, Cloud


def read(path: Path, columns: Sequence[str]) -> Cloud:
    return cloud_among(read_archive(path), columns)


def read_archive(path: Path) -> dict[str, Array]:
    """The arrays of an `.npz` file."""
    try:
        with ZipFile(path) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
        require(size <= MAX_FILE_BYTES, f"unpacks to over {MAX_FILE_BYTES >> 30} GiB")
        with np.load(path, allow_pickle=False) as arrays:
            return {name: own for name, own in arrays.items() if isinstance(own, np.ndarray)}
    except (BadZipFile, ZlibError, EOFError, MemoryError, NotImplementedError) as error:
        raise UsageError(f"is damaged or not an NPZ file: {error}") from error
