"""The error for bad usage or input, and the wording that all such messages share."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches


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
