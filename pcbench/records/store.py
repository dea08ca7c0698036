"""Records on disk: `<results>/<task>/<dataset>/<method>/<id>.json`."""

import json
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from pcbench.catalog.sources import package_folder
from pcbench.errors import blaming, require
from pcbench.files import read_text, staged
from pcbench.records.record import FORMAT, Record
from pcbench.schema import typed

ARTIFACTS = "artifacts"


def place_of(record: Record) -> Path:
    """The record's path within a results folder."""
    method = re.sub(r"[^\w+-]", "_", record.method)[:100]
    return Path(record.task, record.dataset, method, f"{record.id}.json")


def check_writable(results: Path) -> None:
    """Fail now, not after hours of training."""
    with blaming(results):
        require(not results.is_file(), "is a file, not a folder")
        results.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=results).close()


def artifacts_folder(results: Path) -> Path:
    """The folder for weights, which keeps itself out of git."""
    folder = results / ARTIFACTS
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".gitignore").write_text("*\n")
    return folder


def picture_of(record: Record, results: Path) -> Path:
    """Where a run draws some of its predictions beside the truth."""
    return results / ARTIFACTS / place_of(record).with_suffix(".png")


def save(record: Record, results: Path) -> Path:
    """Write the record atomically, and never over another."""
    path = results / place_of(record)
    if path.exists():
        raise FileExistsError(path)
    write(record, path)
    return path


def write(record: Record, path: Path) -> None:
    """Write the record to this file, atomically."""
    text = json.dumps(record.to_dict(), indent=1, allow_nan=False)
    # A list of numbers stays on one line, so that committed records are short.
    text = re.sub(r"\[\n[-+\d.e,\s]+\]", lambda m: json.dumps(json.loads(m[0])), text)
    with staged(path) as scratch:
        scratch.write_text(text + "\n", encoding="utf-8")


def load(path: Path) -> Record:
    """Read one record."""
    with blaming(path):
        document = json.loads(read_text(path))
        require(isinstance(document, dict) and "format" in document, "is not a pcbench record")
        require(
            document["format"] == FORMAT,
            f"has format {document['format']}, which needs a newer pcbench than this one",
        )
        return typed(Record, document)


def load_beside(records: Iterable[Record], results: Path) -> list[Record]:
    """All stored records of these records' methods and benchmarks."""
    folders = {(results / place_of(record)).parent for record in records}
    return [load(path) for folder in folders for path in folder.glob("[!.]*.json")]


def load_all(results: Path, reference: bool = False) -> list[Record]:
    """The records in a results folder, and optionally the bundled ones, oldest first."""
    folders = [results, package_folder("pcbench._reference")] if reference else [results]
    paths = [path for folder in folders for path in folder.glob("*/*/*/[!.]*.json")]
    by_id = {record.id: record for record in map(load, paths)}
    return sorted(by_id.values(), key=lambda record: record.created)
