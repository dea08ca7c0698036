"""What an unfinished run keeps: `artifacts/unfinished/<key>/`, held by one process at a time."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pcbench
from pcbench.files import held, key_of, sha256
from pcbench.records import store
from pcbench.records.finished import identity
from pcbench.runner.job import Job
from pcbench.runner.ranks import Ranks


@contextmanager
def claimed(job: Job, results: Path) -> Iterator[Path]:
    """The job's folder, once no other process is at the same run.

    Only the same code takes it over, since an edit between two attempts would give a result that
    neither version gives.
    """
    key, record = key_of(identity(job.record)), job.record
    place = store.artifacts_folder(results.absolute()) / store.UNFINISHED / key
    with held(place.with_suffix(".lock"), "  another process is at this run; waiting for it"):
        folder = place / key_of(_code(), record.environment, Ranks.launched().size)
        for other in place.glob("*"):
            if other != folder:
                shutil.rmtree(other)
        for leftover in folder.glob(".partial-*"):
            shutil.rmtree(leftover, ignore_errors=True)
        yield folder


def discard(folder: Path) -> None:
    """Once the run is recorded."""
    shutil.rmtree(folder.parent, ignore_errors=True)


@cache
def _code() -> str:
    return key_of(sorted(map(sha256, Path(pcbench.__file__).parent.rglob("*.py"))))
