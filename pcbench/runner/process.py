"""Running one stage of a job in a fresh process, so that its crash or its memory ends with it."""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pcbench.runner.environment import fresh_environment
from pcbench.runner.stopping import SIGNALS, STOPPED
from pcbench.terminal import duration

if TYPE_CHECKING:
    from pcbench.runner.job import Job

# The files through which the two processes talk, in a folder that only this user can read.
WORK, DOING, RESULT, FAILURE = "work", "doing", "result", "failure"
OUT_OF_MEMORY = "out of memory"
KILLED = -9
# How long a stage may take to finish its step and save, once it is told to stop.
SAVING_S = 120

type Process = subprocess.Popen[bytes]
Listener = Callable[["Job", str | None], None]
_running: set[Process] = set()
_listeners: list[Listener] = []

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
        out, errors = (subprocess.PIPE, subprocess.STDOUT) if _listeners else (2, None)
        with subprocess.Popen(
            command, 0, None, subprocess.PIPE, out, errors, env=variables
        ) as process:
            if _listeners:
                relay = partial(_relay, process, partial(_listeners[-1], job))
                threading.Thread(target=relay, daemon=True).start()
            _running.add(process)
            try:
                yield partial(_result, process, folder, job.config.probe.patience)
            finally:
                _stop([process])
                _running.discard(process)


@contextmanager
def relayed(listener: Listener) -> Iterator[None]:
    """Give the listener each line that a stage prints: "" at its start, and None at its end."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.pop()


def _relay(process: Process, listener: Callable[[str | None], None]) -> None:
    assert process.stdout
    listener("")
    with open(os.dup(process.stdout.fileno()), errors="replace") as lines:  # noqa: PTH123
        for line in lines:
            listener(line.rstrip())
    listener(None)


def stop_stages() -> None:
    """Stop the stages of all threads, letting any training save itself first."""
    _stop(list(_running))


def _stop(processes: Sequence[Process]) -> None:
    for process in processes:
        process.terminate()
    try:
        for process in processes:
            with suppress(subprocess.TimeoutExpired):
                process.wait(SAVING_S)
    finally:  # a second Ctrl-C need not wait
        for process in processes:
            process.kill()


def _ended(process: Process, doing: Path, patience: float) -> bool:
    """Wait for the process as long as it makes progress, which it shows by touching a file."""
    seen, since = 0, 0.0
    waiter = threading.Thread(target=process.wait, daemon=True)  # a timeout would poll slowly
    waiter.start()
    while waiter.is_alive():
        if (touched := doing.stat().st_mtime_ns) != seen:
            seen, since = touched, time.monotonic()
        elif time.monotonic() - since > patience:
            return False
        waiter.join(1)
    return True


def _result(process: Process, folder: Path, patience: float) -> dict[str, Any]:
    assert process.stdin
    with suppress(BrokenPipeError):  # it has ended already, and its status says how
        process.stdin.write(b".")
    if not _ended(process, folder / DOING, patience):
        process.kill()
        cause = f"hung: no progress for {duration(patience)} (probe.patience)"
        raise StageFailed(f"{cause} while {(folder / DOING).read_text()}")
    status = process.wait()
    if status == STOPPED or -status in SIGNALS:
        raise KeyboardInterrupt
    if status == 0 and (folder / RESULT).exists():
        return pickle.loads((folder / RESULT).read_bytes())
    if (folder / FAILURE).exists():
        cause = (folder / FAILURE).read_text(encoding="utf-8")
    elif status == KILLED:
        cause = f"killed by the system, probably {OUT_OF_MEMORY}"
    else:
        cause = f"its process ended with status {status}"
    raise StageFailed(f"{cause} while {(folder / DOING).read_text()}")
