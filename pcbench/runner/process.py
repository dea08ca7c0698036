"""Running one stage of a job in a fresh process, so that its crash or its memory ends with it."""

import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pcbench.runner.environment import fresh_environment
from pcbench.runner.job import Job

# The files through which the two processes talk, in a folder that only this user can read.
WORK, DOING, RESULT, FAILURE = "work", "doing", "result", "failure"
OUT_OF_MEMORY = "out of memory"
KILLED = -9

# A stage takes the job and a callback for what it is doing, and returns fields of the record.
Stage = Callable[[Job, Callable[[str], None]], dict[str, Any]]


class StageFailed(Exception):
    """A stage raised, crashed or was killed."""


def run_stage(stage: Stage, job: Job, environment: Mapping[str, str]) -> dict[str, Any]:
    """Run the stage with these extra environment variables, and return its result."""
    variables = fresh_environment() | dict(environment)
    with tempfile.TemporaryDirectory(prefix="pcbench-") as scratch:
        folder = Path(scratch)
        (folder / WORK).write_bytes(pickle.dumps((stage, job)))
        (folder / DOING).write_text("starting")
        command = [sys.executable, "-P", "-m", "pcbench.runner.worker", scratch]
        # Whatever a method prints goes to standard error; standard output is for results.
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=2, env=variables) as process:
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
