"""Starting a version's processes, and talking to them."""

import io
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any, cast

from pcbench.gate.trees import Tree


class SideFailed(Exception):
    """A version could not plan, run or time a method."""

    def __init__(self, tree: Tree, cause: str) -> None:
        shown = str(tree.repository.root) if tree.repository else ""
        super().__init__(cause.replace(str(tree.exported), shown) if tree.exported else cause)
        self.tree = tree


@dataclass(frozen=True)
class Process:
    """A running `side.py`. Sending does not wait, so that two can work at once."""

    tree: Tree
    child: "subprocess.Popen[bytes]"
    answers: IO[bytes]
    log: IO[bytes]

    def send(self, command: str, **arguments: Any) -> None:
        assert self.child.stdin
        with suppress(BrokenPipeError):  # `receive` says why
            self.child.stdin.write(json.dumps([command, arguments], default=str).encode() + b"\n")

    def receive(self) -> dict[str, Any]:
        if not (line := self.answers.readline()):
            self.log.seek(0)
            last = os.fsdecode(self.log.read()).strip().rpartition("\n")[2]
            raise SideFailed(
                self.tree, f"its process ended with status {self.child.wait()}: {last}"
            )
        if "error" in (answer := json.loads(line)):
            raise SideFailed(self.tree, answer["error"])
        return answer

    def ask(self, command: str, **arguments: Any) -> dict[str, Any]:
        self.send(command, **arguments)
        return self.receive()

    def check_imports(self) -> None:
        if self.tree.exported:
            self.tree.check_imports(self.ask("imports")["files"])


@contextmanager
def started(tree: Tree, variables: Mapping[str, str]) -> Iterator[Process]:
    """A fresh process, in the suite's folder as that version has it."""
    folder = tree.mapped(tree.suite.parent)
    for needed in (folder, tree.scratch):
        needed.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            [sys.executable, "-P", "-m", "pcbench.gate.side", tree.scratch],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if os.environ.get("PCBENCH_DEBUG") else log,
            cwd=folder,
            env=tree.variables | dict(variables),
        ) as child,
    ):
        try:
            yield Process(tree, child, io.BufferedReader(cast(io.FileIO, child.stdout)), log)
        finally:
            child.kill()


def usable_cores() -> Sequence[int]:
    """The processors that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return sorted(os.sched_getaffinity(0))
    return range(os.cpu_count() or 1)
