"""Class labels in `.npy` and text files: one a file, a list, or a table of ids and labels."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pcbench.data.formats import refuse_web_page
from pcbench.data.formats.npy import read_array
from pcbench.data.formats.text import is_content
from pcbench.errors import UsageError, blaming, require, unknown
from pcbench.files import files_by_stem, from_text, read_text

SUFFIXES = (".csv", ".npy", ".tsv", ".txt")
MAX_FILE_BYTES = 2**28
ID_HEADINGS = {"id", "sample", "sample_id", "name", "file", "filename", "shape"}
LABEL_HEADINGS = {"label", "labels", "class", "prediction", "predicted", "pred", "truth", "target"}


class Labels(NamedTuple):
    """Class indices by sample id. A bare list's rows are named `stem[0]`, `stem[1]` and so on."""

    by_id: dict[str, int]
    lists: list[list[str]]  # the ids of each bare list


def read_labels(path: Path, classes: Sequence[str]) -> Labels:
    """Read one file, or every label file under a folder."""
    result = Labels({}, [])
    for stem, file in files_by_stem(path, SUFFIXES).items():
        with blaming(file, csv.Error):
            refuse_web_page(file)
            require(file.stat().st_size <= MAX_FILE_BYTES, "is over the limit of 256 MiB")
            is_array = file.suffix.lower() == ".npy"
            ids, labels = ([], _array(file, classes)) if is_array else _text(file, classes)
            require(labels, "holds no label")
            if not ids:
                ids = [stem] if len(labels) == 1 else [f"{stem}[{i}]" for i in range(len(labels))]
                result.lists.extend([ids] * (len(labels) > 1))
            for name, label in zip(ids, labels, strict=True):
                require(name not in result.by_id, f"'{name}' is given twice")
                result.by_id[name] = label
    return result


def _array(path: Path, classes: Sequence[str]) -> list[int]:
    """Indices `(N,)` or `(N, 1)`, or scores `(N, classes)`."""
    array = read_array(path)
    require(array.dtype.kind in "iuf", f"holds {array.dtype}, not numbers")
    require(np.isfinite(array).all(), "holds NaN or infinite values")
    scored = array.ndim == 2 or (array.ndim == 1 and (array % 1).any())
    if scored and array.shape[-1] == len(classes):
        array = array.argmax(axis=-1)
    require(
        array.size == max(array.shape, default=1),
        f"has shape {array.shape}, not (N,) labels or (N, {len(classes)}) scores",
    )
    valid = np.isin(array, range(len(classes)))
    require(valid.all(), f"holds the label {array[~valid][:1]}, outside 0..{len(classes) - 1}")
    return array.astype(np.int64).ravel().tolist()


def _text(path: Path, classes: Sequence[str]) -> tuple[list[str], list[int]]:
    rows = _rows(read_text(path).splitlines())
    known = {_plain(name): i for i, name in enumerate(classes)}
    id_column, label_column, width = 0, -1, len(rows[0][1]) if rows else 0
    for i, (_, cells) in enumerate(rows):
        headings = [_plain(cell) for cell in cells]
        labelled = [c for c, name in enumerate(headings) if name in LABEL_HEADINGS - known.keys()]
        if labelled:
            require(len(labelled) == 1, f"has several label columns: {', '.join(cells)}")
            named = [c for c, name in enumerate(headings) if name in ID_HEADINGS]
            require(named or len(cells) == 1, f"has no column named id: {', '.join(cells)}")
            id_column, label_column, width = (named or [0])[0], labelled[0], len(cells)
            rows = rows[i + 1 :]
            break
        if headings[-1] in known or headings[-1].isdigit():
            break  # data, so no header follows
    require(width <= 2 or label_column >= 0, f"has {width} columns; head two of them id and label")
    labels = []
    for number, cells in rows:
        with blaming(f"line {number}"):
            require(len(cells) == width, f"should hold {width} cells: {', '.join(cells)[:80]}")
            labels.append(_label(cells[label_column], known))
    return [from_text(cells[id_column]) for _, cells in rows if width > 1], labels


def _rows(lines: Sequence[str]) -> list[tuple[int, list[str]]]:
    """The 1-based number and the cells of each line that holds any."""
    kept = {n: line.strip() for n, line in enumerate(lines, 1) if is_content(line)}
    last = next(reversed(kept.values()), "")
    separator = next((mark for mark in "\t;|," if mark in last), " ")
    table: Iterable[list[str]] = csv.reader(
        kept.values(), delimiter=separator, skipinitialspace=True
    )
    rows = [[cell.strip() for cell in cells] for cells in table]
    require(len(rows) == len(kept), "has a quote that is never closed")
    for cells in rows:
        while not cells[-1] and len(cells) > 1:
            cells.pop()
    return list(zip(kept, rows, strict=True))


def _label(cell: str, known: dict[str, int]) -> int:
    if _plain(cell) in known:
        return known[_plain(cell)]
    try:
        number = float(cell)
    except ValueError:
        raise unknown("class", cell, known) from None
    if number not in range(len(known)):
        raise UsageError(f"the label {cell} is outside 0..{len(known) - 1}")
    return int(number)


def _plain(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.lower())
