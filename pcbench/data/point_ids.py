"""Files that hold one label for each point."""

from pathlib import Path

import numpy as np

from pcbench.data.formats.npy import read_array
from pcbench.data.formats.stream import stream_rows
from pcbench.data.sets.semantickitti import read_label_words
from pcbench.errors import blaming, require
from pcbench.types import Array


def read_ids(path: Path) -> Array:
    """The ids in a `.label`, `.npy` or text file, `(N,)`. Callers check that N is right."""
    if path.suffix.lower() not in (".label", ".npy"):
        return np.concatenate([rows[:, 0] for rows in stream_rows(path, 1, headed=True)])
    with blaming(path):
        ids = read_label_words(path) if path.suffix.lower() == ".label" else read_array(path)
        require(ids.shape in ((ids.size,), (ids.size, 1)), f"has shape {ids.shape}, not (N,)")
    return ids.ravel()
