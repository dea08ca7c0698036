"""Files that hold a label for every point of a scene, in the data set's own ids."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pcbench.data.scenes import ROWS_AT_ONCE
from pcbench.errors import require
from pcbench.files import files_by_stem
from pcbench.types import Array

_SEQUENCE = re.compile(r"(?:.*/)?(\d+)/(labels|predictions)/(\d+)\.(?:label|npy)")


def find_labels(folder: Path, suffixes: list[str], prefer: str) -> dict[str, Path]:
    """Label files by scene id: the relative stem, or `08/000123` in SemanticKITTI's layout.

    That layout can hold `labels` and `predictions` side by side; `prefer` says which to take.
    """
    found: dict[str, Path] = {}
    for stem, path in files_by_stem(folder, suffixes).items():
        match = _SEQUENCE.fullmatch(path.absolute().as_posix())
        name = f"{match[1]}/{match[3]}" if match else stem
        if not match or match[2] == prefer:
            require(name not in found, f"{path}: holds the same scene as {found.get(name)}")
            found[name] = path
    require(found, f"{folder}: holds no sequences/NN/{prefer} folder")
    return found


def _write_words(path: Path, ids: Array) -> None:
    ids.astype("<u4").tofile(path)


def _write_lines(path: Path, ids: Array) -> None:
    lines = np.array([f"{number}\n".encode() for number in range(ids.max() + 1)], object)
    with path.open("wb") as file:
        for start in range(0, len(ids), ROWS_AT_ONCE):
            file.write(b"".join(lines[ids[start : start + ROWS_AT_ONCE]]))


class Submission(NamedTuple):
    """Where a scene's prediction goes, given the parts of its id, and how it is written."""

    place: str
    write: Callable[[Path, Array], None]


SUBMISSIONS = {
    ".label": Submission("sequences/{0}/predictions/{1}.label", _write_words),
    ".labels": Submission("{0}.labels", _write_lines),
    ".npy": Submission("{0}.npy", np.save),
    ".txt": Submission("{0}.txt", _write_lines),
}
