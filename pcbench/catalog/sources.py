"""Where definitions and code come from: bundled folders, plug-ins, YAML files and dotted names."""

import os
import re
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import yaml

from pcbench.catalog.imports import import_own
from pcbench.errors import UsageError, blaming, require, unknown, users_frames
from pcbench.files import read_text
from pcbench.schema import typed

# Ids become folder names.
ID_PATTERN = r"\w[\w.+-]*"


class _Loader(yaml.CSafeLoader):
    """Reads `1e-3` as a number, as YAML 1.2 and the command line do."""


_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?\d+\.?\d*[eE][-+]?\d+$"), list("-+0123456789")
)


def package_folder(name: str) -> Path:
    """A package's folder, found without running any of a plug-in's code."""
    top, *rest = [name] if name.startswith("pcbench.") else name.split(".")
    spec = find_spec(top)
    if not spec or not spec.submodule_search_locations:
        raise UsageError(f"the package '{top}' is not installed")
    return Path(next(iter(spec.submodule_search_locations)), *rest)


def read_spec[T](kind: type[T], path: Path, **implied: object) -> T:
    """Read a YAML file as the dataclass `kind`, with the fields that its place implies."""
    with blaming(path):
        return typed(kind, implied | parse_mapping(read_text(path)))


def parse_mapping(text: str) -> dict[str, Any]:
    """The mapping that a YAML document holds."""
    try:
        document = yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        raise UsageError(str(error)) from error
    require(isinstance(document, dict | None), "must hold a YAML mapping")
    return document or {}


def is_yaml(name: str) -> bool:
    """Whether a name is a definition's path, not an id."""
    return name.lower().endswith((".yaml", ".yml"))


def file_in(name: str) -> str:
    """The path in the name of a method or benchmark: a YAML file's or `file.py:Name`'s; else ""."""
    file = name if is_yaml(name) else name.rpartition(":")[0]
    return file if is_yaml(file) or file.endswith(".py") else ""


def placed(name: str, folder: Path) -> str:
    """The same name, with any path in it taken from this folder."""
    if not (file := file_in(name)):
        return name
    return str(path_from(folder, file)) + name.removeprefix(file)


def path_from(folder: Path, name: str) -> Path:
    """The absolute path that a file in this folder means by `name`. A link keeps its own name."""
    path = folder / Path(name).expanduser()
    return Path(os.path.normpath(path.parent.resolve() / path.name))


def beside(code: str, definition: Path) -> str:
    """Resolve a `file.py:Name` that a YAML file holds against that file's folder."""
    where, _, name = code.rpartition(":")
    return f"{(definition.parent / where).resolve()}:{name}" if where.endswith(".py") else code


def load_code(name: str) -> Any:
    """Import `package.module:Name` or `path/to/file.py:Name`."""
    where, _, attribute = name.rpartition(":")
    require(where and attribute, f"'{name}' is neither file.py:Class nor package.module:Class")
    require(not where.endswith(".py") or Path(where).is_file(), f"{where}: no such file")
    try:
        module = import_module(where) if where.startswith("pcbench.") else import_own(where)
    except Exception as error:  # anything can go wrong in a user's module
        cause = f"{type(error).__name__}: {error}{users_frames(error)}"
        raise UsageError(f"cannot import {where}: {cause}") from error
    if not hasattr(module, attribute):
        classes = [key for key, value in vars(module).items() if isinstance(value, type)]
        raise unknown(f"class in {where}", attribute, classes)
    return getattr(module, attribute)
