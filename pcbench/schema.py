"""Plain YAML or JSON values to typed dataclasses, with errors that name the offending key.

OmegaConf's structured configs do this too, but take longer over the method cards than
`compare` may take in all.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from pcbench.errors import UsageError, unknown

T = TypeVar("T")

_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
_hints = cache(get_type_hints)


def typed(kind: type[T], value: object, key: str = "") -> T:
    """Return `value` as a `kind`; `key` is its dotted name, for messages."""
    origin, args = get_origin(kind), get_args(kind)
    result: Any = value
    if is_dataclass(kind):
        result = _dataclass(kind, _expect(value, dict, "a mapping", key), key)
    elif origin in (Union, UnionType):
        options = [arg for arg in args if arg is not NoneType]
        if len(options) == 1 and value is not None:
            result = typed(options[0], value, key)
    elif origin is Literal and value not in args:
        raise unknown(key, str(value), map(str, args))
    elif origin is dict and args:
        items = _expect(value, dict, "a mapping", key).items()
        result = {name: typed(args[1], item, _join(key, name)) for name, item in items}
    elif origin in (list, Sequence) and args:
        result = [typed(args[0], item, key) for item in _expect(value, list | tuple, "a list", key)]
    elif kind in _NAMES:
        number = kind is float and type(value) is int
        if not (type(value) is kind or number) or (kind is float and not math.isfinite(result)):
            raise UsageError(f"{key} must be {_NAMES[kind]}, not {value!r}")
        result = float(result) if number else value
    return result


def _dataclass(kind: Any, values: dict[str, Any], key: str) -> Any:
    hints = _hints(kind)
    for name in values:
        if name not in hints:
            raise unknown("key", _join(key, name), (_join(key, hint) for hint in hints))
    for spec in fields(kind):
        if spec.name not in values and spec.default is MISSING and spec.default_factory is MISSING:
            raise UsageError(f"key '{_join(key, spec.name)}' is missing")
    return kind(**{name: typed(hints[name], v, _join(key, name)) for name, v in values.items()})


def _expect(value: Any, kind: Any, wording: str, key: str) -> Any:
    if not isinstance(value, kind):
        raise UsageError(f"{key or 'the document'} must be {wording}, not {value!r:.60}")
    return value


def _join(key: str, name: str) -> str:
    return f"{key}.{name}" if key else str(name)


def merged(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Merge nested mappings; later ones win."""
    result: dict[str, Any] = {}
    for layer in layers:
        for name, value in layer.items():
            nested = isinstance(value, Mapping) and isinstance(result.get(name), Mapping)
            result[name] = merged(result[name], value) if nested else value
    return result


def flattened(values: Mapping[str, Any], key: str = "") -> Iterator[tuple[str, Any]]:
    """Yield the leaves of nested mappings under their dotted names."""
    for name, value in values.items():
        if isinstance(value, Mapping):
            yield from flattened(value, _join(key, name))
        else:
            yield _join(key, name), value


def listed(names: str | Sequence[str] | None) -> list[str]:
    """Names given as a list, as `a,b` or as both, each once."""
    groups = [names] if isinstance(names, str) else names or []
    return list(dict.fromkeys(n.strip() for group in groups for n in group.split(",") if n.strip()))
