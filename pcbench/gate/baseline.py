"""Committed records that accuracy is held to: `<suite>-baseline/<run>/seed-<N>.json`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, unquote

from pcbench.records import store
from pcbench.records.record import Record

RECORDS = "*/seed-*.json"


def folder_of(suite: Path) -> Path:
    return suite.with_name(f"{suite.stem}-baseline")


def read(folder: Path) -> dict[str, list[Record]]:
    """Each run's records, by seed."""
    runs = defaultdict(list)
    for path in folder.glob(RECORDS):
        runs[unquote(path.parent.name.replace("+", "/"))].append(store.load(path))
    return {name: sorted(own, key=lambda r: r.seed or 0) for name, own in sorted(runs.items())}


def write(folder: Path, runs: Mapping[str, Sequence[Record]]) -> None:
    """Replace the records, and leave every other file alone."""
    stale = set(folder.glob(RECORDS))
    for name, records in runs.items():
        own = folder / quote(name).replace("/", "+").replace(".", "%2E")
        for record in records:
            path = own / f"seed-{record.seed}.json"
            store.write(replace(record, run=replace(record.run, weights=[])), path)
            stale.discard(path)
    for path in stale:
        path.unlink()
        if not any(path.parent.iterdir()):
            path.parent.rmdir()
