"""Writing a cloud's file again with further fields, in a form that CloudCompare opens."""

import csv
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

import numpy as np

from pcbench.data.formats import READERS, ply
from pcbench.files import as_text
from pcbench.types import Array, Cloud

ROWS_AT_ONCE = 2**16
# CloudCompare loads a PLY property by itself only under such a name, and then drops the prefix.
SCALAR = "scalar_"


def suffix_for(source: Path) -> str:
    """LAS stays as it is, text becomes CSV, and all else PLY."""
    suffix = source.suffix.lower()
    return {"las": suffix, "text": ".csv"}.get(READERS[suffix], ".ply")


def write_annotated(source: Path, cloud: Cloud, added: Mapping[str, Array], target: Path) -> None:
    """`cloud` holds every row of `source`. A field whose name is taken gets a number."""
    suffix, taken = suffix_for(source), {name.lower() for name in cloud.fields}
    names = [_free(SCALAR * (suffix == ".ply") + name, taken) for name in added]
    added = dict(zip(names, added.values(), strict=True))
    if suffix == ".ply":
        ply.write(target, Cloud(_for_ply(cloud.xyz), dict(_ply_fields(cloud.fields | added))))
    elif suffix == ".csv":
        _write_csv(dict(zip("xyz", cloud.xyz.T, strict=True)) | cloud.fields | added, target)
    else:
        from pcbench.data.formats import las

        las.copy_with(source, added, target)


def _free(name: str, taken: set[str]) -> str:
    return next(own for n in count(1) if (own := name + f"_{n}" * (n > 1)) not in taken)


def _ply_fields(fields: Mapping[str, Array]) -> Iterator[tuple[str, Array]]:
    """A property for each column of numbers."""
    for name, values in fields.items():
        columns = values.reshape(len(values), -1).T
        for number, column in enumerate(columns if values.dtype.kind in "biuf" else ()):
            yield "_".join(name.split()) + f"_{number}" * (len(columns) > 1), _for_ply(column)


def _for_ply(values: Array) -> Array:
    """In one of PLY's standard types."""
    wider = {"b1": np.uint8, "f2": np.float32, "i8": np.float64, "u8": np.float64}
    return values.astype(wider.get(values.dtype.str[1:], values.dtype), copy=False)


def _write_csv(columns: Mapping[str, Array], path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(as_text, columns))
        for start in range(0, len(columns["x"]), ROWS_AT_ONCE):
            parts = (values[start : start + ROWS_AT_ONCE] for values in columns.values())
            cells = (map(as_text, p.tolist()) if p.dtype.kind == "U" else p.tolist() for p in parts)
            writer.writerows(zip(*cells, strict=True))
