"""Reading a git repository. Nothing here writes to it, its index or its working tree."""

import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from pcbench.errors import UsageError, require

ACCEPT = "Gate-Accept"
GITLINK = "160000"
# A hook's git sets these for its own repository, and they would mislead ours in any other.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")


@dataclass(frozen=True)
class Repository:
    """A working tree's top folder."""

    root: Path

    @classmethod
    def around(cls, folder: Path) -> Self:
        """The repository that holds a folder."""
        try:
            return cls(Path(cls(folder).git("rev-parse", "--show-toplevel").strip()).resolve())
        except UsageError as error:
            raise UsageError(f"--against needs a git repository at {folder}: {error}") from error

    def git(self, *arguments: str, **variables: str) -> str:
        inherited = {k: v for k, v in os.environ.items() if k not in _HOOK_VARIABLES}
        done = subprocess.run(
            ["git", "--no-optional-locks", "--literal-pathspecs", "-C", self.root, *arguments],
            capture_output=True,
            env=inherited | variables,
            check=False,
        )
        require(done.returncode == 0, " ".join(os.fsdecode(done.stderr).split()) or "git failed")
        return os.fsdecode(done.stdout)

    def commit(self, ref: str) -> str:
        """The commit that a name stands for."""
        try:
            return self.git(
                "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}"
            ).strip()
        except UsageError as error:
            shallow = self.git("rev-parse", "--is-shallow-repository").strip() == "true"
            remedy = (
                "this clone is shallow. Run `git fetch --unshallow origin "
                "'+refs/heads/*:refs/remotes/origin/*'`, or give actions/checkout `fetch-depth: 0`"
                if shallow
                else "commit or fetch it first; a remote's branch is called origin/NAME"
            )
            raise UsageError(f"git has no commit '{ref}': {remedy}") from error

    def export(self, commit: str, target: Path) -> None:
        """Write a commit's files, and its submodules', through an index of our own.

        `git archive` would leave out or rewrite the files that attributes mark for export.
        """
        target.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            own = {"GIT_INDEX_FILE": str(Path(scratch, "index"))}
            plain = ["-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"]
            self.git(*plain, "read-tree", "--no-recurse-submodules", commit, **own)
            self.git(*plain, "checkout-index", "--all", f"--prefix={target}/", **own)
        links = re.findall(rf"(?:^|\0){GITLINK} commit (\w+)\t([^\0]+)", self._tree(commit))
        for inner, path in links:
            if (self.root / path / ".git").exists():
                submodule = type(self)(self.root / path)
                submodule.export(submodule.commit(inner), target / path)

    def _tree(self, commit: str) -> str:
        return self.git("ls-tree", "-r", "-z", commit)

    def _files(self, *options: str) -> list[str]:
        return self.git("ls-files", "-z", *options).split("\0")[:-1]

    @cached_property
    def tracked(self) -> set[str]:
        """The tracked files of the working tree."""
        return set(self._files("--recurse-submodules"))

    def ignored(self) -> list[str]:
        """The ignored files and folders."""
        return self._files("--others", "--ignored", "--exclude-standard", "--directory")

    def holds_untracked(self, path: Path) -> bool:
        """Whether this file, or any in this folder, is ignored or was never added."""
        return bool(self._files("--others", "--directory", "--no-empty-directory", "--", str(path)))

    def accepted(self, commit: str) -> list[list[str]]:
        """The words of each `Gate-Accept:` line in the messages since a commit."""
        messages = self.git("log", "--no-show-signature", "--format=%B", f"{commit}..HEAD", "--")
        lines = re.findall(rf"^[ \t*]*{ACCEPT}:(.*)$", messages, re.MULTILINE | re.IGNORECASE)
        return [words for line in lines if (words := line.replace(",", " ").split())]
