"""One cloud in an HDF5 file, through h5py."""

from collections.abc import Sequence
from pathlib import Path

import h5py
import numpy as np

from pcbench.data.formats import MAX_FILE_BYTES
from pcbench.data.formats.arrays import cloud_among
from pcbench.errors import UsageError, require
from pcbench.types import Cloud


def read(path: Path, columns: Sequence[str]) -> Cloud:
    """Read the file's own numbers; links to other files are not followed."""
    try:
        with h5py.File(path) as file:
            names: list[str] = []
            file.visit(names.append)
            sets = {str(name): own for name in names if isinstance(own := file[name], h5py.Dataset)}
            sets = {n: s for n, s in sets.items() if s.shape and not (s.external or s.is_virtual)}
            size = sum(own.nbytes for own in sets.values())
            require(size <= MAX_FILE_BYTES, f"declares {size:,} bytes, over the limit")
            arrays = {
                n: np.asarray(own[()]) for n, own in sets.items() if own.dtype.kind in "biufV"
            }
    except (KeyError, RuntimeError, TypeError) as error:
        raise UsageError(f"is damaged: {error}") from error
    return cloud_among(arrays, columns)
