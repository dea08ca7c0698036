"""Importing a user's code. As for a script, the files beside it come before all others."""

import sys
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import ModuleType

from pcbench.files import key_of

# The folders that were put at the end of `sys.path`, for imports inside functions.
ADDED: set[str] = set()
# What files have imported from their folder. Another folder may have modules of the same names.
_neighbours: dict[str, Path] = {}


def import_own(where: str) -> ModuleType:
    """Import `path/to/file.py`, or a `package.module` that may lie in the working folder."""
    file = Path(where).resolve() if where.endswith(".py") else None
    folder = str(file.parent if file else Path.cwd())
    if folder not in sys.path:
        ADDED.add(folder)
        sys.path.append(folder)
    invalidate_caches()
    sys.path.insert(0, folder)
    try:
        return _run_file(file) if file else import_module(where)
    finally:
        sys.path.remove(folder)


def _run_file(path: Path) -> ModuleType:
    """Run the source itself: cached bytecode can be stale after a quick edit."""
    for name in [name for name, folder in _neighbours.items() if folder != path.parent]:
        del _neighbours[name]
        sys.modules.pop(name, None)
    module = ModuleType(f"_pcbench_user_{key_of(str(path))}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    before = set(sys.modules)
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    finally:
        beside = {entry.name.removesuffix(".py") for entry in path.parent.iterdir()} - {"pcbench"}
        own = (name for name in sys.modules.keys() - before if _lies_in(name, path.parent, beside))
        _neighbours.update(dict.fromkeys(own, path.parent))
    return module


def _lies_in(name: str, folder: Path, entries: set[str]) -> bool:
    top = name.partition(".")[0]
    file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
    return top in entries and (
        file is None or Path(file).is_relative_to(folder / top) or Path(file).parent == folder
    )
