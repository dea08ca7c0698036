"""The error for bad usage or input, and the wording that all such messages share."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

MOST_FRAMES = 12
_LIBRARIES = {"PIL", "h5py", "laspy", "numba", "numpy", "open3d", "safetensors", "scipy", "torch"}


class UsageError(ValueError):
    """Bad usage or input. The command line prints the message and exits with status 2."""


def unknown(kind: str, name: str, valid: Iterable[str]) -> UsageError:
    """Return the error for a name that does not exist, offering the nearest ones that do."""
    by_lower = {option.lower(): option for option in valid}
    near = [by_lower[match] for match in get_close_matches(name.lower(), by_lower, n=3)]
    if near:
        return UsageError(f"unknown {kind} '{name}'; did you mean {' or '.join(near)}?")
    options = some(sorted(by_lower.values()), 24) or "none"
    return UsageError(f"unknown {kind} '{name}'; valid: {options}")


def some(names: Sequence[str], most: int = 3) -> str:
    """Join the first few names and count the rest."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def require(condition: object, message: str) -> None:
    """Raise a UsageError unless the condition holds."""
    if not condition:
        raise UsageError(message)


def users_frames(error: BaseException) -> str:
    """A traceback's frames that are outside pcbench, its libraries and Python, a line each."""
    import sysconfig
    import traceback

    ours, python = Path(__file__).parent, Path(sysconfig.get_path("stdlib"))

    def is_users(path: Path) -> bool:
        standard = path.is_relative_to(python) and "site-packages" not in path.parts
        return not (standard or path.is_relative_to(ours) or _LIBRARIES & set(path.parts))

    frames = traceback.extract_tb(error.__traceback__)
    own = [f for f in frames if not f.filename.startswith("<") and is_users(Path(f.filename))]
    return "".join(f"\n{text.rstrip()}" for text in traceback.format_list(own[-MOST_FRAMES:]))


@contextmanager
def blaming(source: object, *kinds: type[Exception]) -> Iterator[None]:
    """Turn a failure to read `source` into a UsageError that names it."""
    caught: tuple[type[Exception], ...] = (ValueError, *kinds)
    try:
        yield
    except UnicodeDecodeError as error:
        raise UsageError(f"{source}: is not UTF-8 text (byte {error.start})") from error
    except OSError as error:
        cause = error.strerror or error
        raise UsageError(f"{error.filename or source}: {cause}") from error
    except caught as error:
        raise UsageError(f"{source}: {error}") from error
