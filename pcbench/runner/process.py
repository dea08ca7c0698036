"""Running one stage of a job in a fresh process, so that its crash or its memory ends with it."""

import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pcbench.runner.environment import fresh_environment

if TYPE_CHECKING:
    from pcbench.runner.job import Job

# The files through which the two processes talk, in a folder that only this user can read.
WORK, DOING, RESULT, FAILURE = "work", "doing", "result", "failure"
OUT_OF_MEMORY = "out of memory"
KILLED = -9

# A stage takes the job and a callback for what it is doing, and returns fields of the record.
Stage = Callable[["Job", Callable[[str], None]], dict[str, Any]]


class StageFailed(Exception):
    """A stage raised, crashed or was killed."""


@contextmanager
def started(
    stage: Stage, job: "Job", environment: Mapping[str, str]
) -> Iterator[Callable[[], dict[str, Any]]]:
    """Start a process with these extra variables. It imports, then waits for the yielded call."""
    variables = fresh_environment() | dict(environment)
    with tempfile.TemporaryDirectory(prefix="pcbench-") as scratch:
        folder = Path(scratch)
        (folder / WORK).write_bytes(pickle.dumps((stage, job)))
        (folder / DOING).write_text("starting")
        command = [sys.executable, "-P", "-m", "pcbench.runner.worker", scratch]
        # Whatever a method prints goes to standard error; standard output is for results.
        with subprocess.Popen(
            command, 0, stdin=subprocess.PIPE, stdout=2, env=variables
        ) as process:
            yield partial(_result, process, folder)


def _result(process: "subprocess.Popen[bytes]", folder: Path) -> dict[str, Any]:
    assert process.stdin
    with suppress(BrokenPipeError):  # it has ended already, and its status says how
        process.stdin.write(b".")
    status = process.wait()
    if status == 0 and (folder / RESULT).exists():
        return pickle.loads((folder / RESULT).read_bytes())
    if (folder / FAILURE).exists():
        cause = (folder / FAILURE).read_text(encoding="utf-8")
    elif status == KILLED:
        cause = f"killed by the system, probably {OUT_OF_MEMORY}"
    else:
        cause = f"its process ended with status {status}"
    raise StageFailed(f"{cause} while {(folder / DOING).read_text()}")
