"""Finding, hashing and writing files. A write leaves either everything or nothing."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from pcbench.errors import require

KEY_LENGTH = 16
_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def cache_dir() -> Path:
    """The folder for downloads, generated data and parsed data sets."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "pcbench"
    return Path(os.environ.get("PCBENCH_CACHE") or default).expanduser().absolute()


def key_of(*values: object) -> str:
    """A short hash of JSON values that ignores the order of mapping keys."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:KEY_LENGTH]


def sha256(path: Path) -> str:
    """The SHA-256 of a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_text(path: Path) -> str:
    """A UTF-8 file's text, with or without a byte-order mark."""
    return path.read_text(encoding="utf-8-sig")


def as_text(cell: str) -> str:
    """Quote a CSV cell that a spreadsheet would run as a formula."""
    return f"'{cell}" if cell.startswith(_FORMULA) else cell


def from_text(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if cell[:1] == "'" and cell[1:].startswith(_FORMULA) else cell


def files_by_stem(path: Path, suffixes: Collection[str]) -> dict[str, Path]:
    """The visible files of these types under a folder, by relative stem; or the one file given."""
    require(path.exists(), f"{path}: no such file or folder")
    if path.is_file():
        return {path.stem: path}
    files: dict[str, Path] = {}
    for file in sorted(path.rglob("*")):
        relative = file.relative_to(path)
        hidden = any(part.startswith(".") for part in relative.parts)
        if file.suffix.lower() in suffixes and not hidden and file.is_file():
            stem = relative.with_suffix("").as_posix()
            require(stem not in files, f"{file}: has the same name as {files.get(stem)}")
            files[stem] = file
    require(files, f"{path}: holds no {', '.join(suffixes)} file")
    return files


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a scratch path for a file or folder, which becomes `target` only on success."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".partial-") as scratch:
        path = Path(scratch) / "content"
        yield path
        path.replace(target)


def build_once(target: Path, build: Callable[[Path], None]) -> Path:
    """Return the folder `target`, first filling it through `build` if no process has yet."""
    if target.is_dir():
        return target
    from filelock import FileLock

    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_name(f".{target.name}.lock")):
        if not target.is_dir():
            # A fixed name, so that the next attempt clears what a killed process left.
            partial = target.with_name(f".{target.name}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            try:
                build(partial)
                partial.rename(target)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    return target
