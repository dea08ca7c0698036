"""NumPy arrays, never unpickled."""

from collections.abc import Sequence
from pathlib import Path
from tokenize import TokenError

import numpy as np

from pcbench.data.formats.columns import cloud_from, numbered_columns
from pcbench.errors import UsageError, require
from pcbench.types import Array, Cloud


def read(path: Path, columns: Sequence[str]) -> Cloud:
    return cloud_from(columns_of(read_array(path), columns))


def columns_of(array: Array, names: Sequence[str]) -> dict[str, Array]:
    """Of an `(N, C)` array that starts with x, y and z, or a structured one that names them."""
    if array.dtype.names:
        return {name: array.ravel()[name] for name in array.dtype.names}
    require(
        array.ndim == 2 and array.shape[1] >= 3 and array.dtype.kind in "iuf",
        f"holds {array.dtype} of shape {array.shape}, not numbers of shape (N, 3 or more)",
    )
    require(array.shape[1] <= max(len(array), 32), f"has shape {array.shape}; is it transposed?")
    return numbered_columns(array, names)


def read_array(path: Path) -> Array:
    """Map a `.npy` file, so that a false header allocates nothing."""
    try:
        return np.asarray(np.lib.format.open_memmap(path, mode="r"))
    except (TokenError, SyntaxError) as error:
        raise UsageError("its header is damaged") from error
