"""Plain YAML or JSON values to typed dataclasses, with errors that name the offending key.

OmegaConf's structured configs do this too, but take longer over the method cards than
`compare` may take in all.
"""

import math
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass
from functools import cache, partial
from itertools import chain
from types import NoneType, UnionType
from typing import Any, Literal, Union, cast, get_args, get_origin, get_type_hints

from pcbench.errors import UsageError, unknown

_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
Converter = Callable[[Any, str], Any]


def typed[T](kind: type[T], value: object, key: str = "") -> T:
    """Return `value` as a `kind`; `key` is its dotted name, for messages."""
    return _converter(cast(Hashable, kind))(value, key)


@cache
def _converter(kind: Any) -> Converter:
    """The type is examined once, since thousands of records are checked against it."""
    origin, args = get_origin(kind), get_args(kind)
    if is_dataclass(kind):
        return _of_dataclass(kind)
    if origin in (Union, UnionType):
        options = [_converter(arg) for arg in args if arg is not NoneType]
        if len(options) == 1:
            return lambda value, key: None if value is None else options[0](value, key)
    if origin is Literal:
        return partial(_literal, args)
    if origin is dict and args:
        return partial(_mapping, _converter(args[1]), _quick_check(args[1]))
    if origin in (list, Sequence) and args:
        return partial(_list, _converter(args[0]), _quick_check(args[0]))
    return partial(_scalar, kind) if kind in _NAMES else lambda value, key: value


def _quick_check(kind: Any) -> Callable[[Collection[Any]], bool]:
    """A test that many values need no converting, with no Python call for each."""
    if kind == list[float]:
        floats = _quick_check(float)
        return lambda own: set(map(type, own)) <= {list} and floats([*chain(*own)])
    if kind is float:
        return lambda own: set(map(type, own)) <= {float} and math.isfinite(sum(own))
    return lambda own: kind is Any or (kind in _NAMES and set(map(type, own)) <= {kind})


def _scalar(kind: type, value: Any, key: str) -> Any:
    number = kind is float and type(value) is int
    if not (type(value) is kind or number) or (kind is float and not math.isfinite(value)):
        raise UsageError(f"{key} must be {_NAMES[kind]}, not {value!r}")
    return float(value) if number else value


def _literal(options: tuple[Any, ...], value: Any, key: str) -> Any:
    if value not in options:
        raise unknown(key, str(value), map(str, options))
    return value


def _mapping(convert: Converter, fit: Callable[[Any], bool], value: Any, key: str) -> Any:
    if fit(_expect(value, dict, "a mapping", key).values()):
        return dict(value)
    return {name: convert(item, _join(key, name)) for name, item in value.items()}


def _list(convert: Converter, fit: Callable[[Any], bool], value: Any, key: str) -> Any:
    if fit(_expect(value, (list, tuple), "a list", key)):
        return list(value)
    return [convert(item, key) for item in value]


def _of_dataclass(kind: Any) -> Converter:
    hints = get_type_hints(kind)
    converters = {name: _converter(hint) for name, hint in hints.items()}
    needed = [f.name for f in fields(kind) if f.default is MISSING and f.default_factory is MISSING]
    plain = {name: hint for name, hint in hints.items() if hint in (str, int, bool)}

    def convert(value: Any, key: str) -> Any:
        if _expect(value, dict, "a mapping", key).keys() != hints.keys():
            for name in (name for name in value if name not in hints):
                raise unknown("key", _join(key, name), (_join(key, hint) for hint in hints))
            for name in (name for name in needed if name not in value):
                raise UsageError(f"key '{_join(key, name)}' is missing")
        own = {
            name: v if type(v) is plain.get(name) else converters[name](v, _join(key, name))
            for name, v in value.items()
        }
        return kind(**own)

    return convert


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
