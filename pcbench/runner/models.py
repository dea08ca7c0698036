"""From a card's class name to a module with its weights."""

import ast
import inspect
import math
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, get_type_hints

from torch import nn

from pcbench.catalog.cards import Card
from pcbench.catalog.sources import load_code
from pcbench.errors import UsageError, blaming, require, unknown, users_frames
from pcbench.files import key_of, sha256
from pcbench.runner.checkpoints import Checkpoint
from pcbench.schema import typed
from pcbench.tasks.method import Method, load_exactly

INSTALLED = ("site-packages", "dist-packages")


class Blueprint:
    """The class that runs one task for a card."""

    def __init__(self, card: Card, task: str) -> None:
        self.card, self.task, self.run = card, task, card.on(task)
        self.kind = load_code(self.run.code)
        require(
            isinstance(self.kind, type) and issubclass(self.kind, nn.Module),
            f"{self.run.code} is not a subclass of torch.nn.Module",
        )
        self._module = sys.modules.get(self.run.code.rpartition(":")[0])
        signature = inspect.signature(self.kind).parameters.values()
        self.parameters = {
            p.name: p for p in signature if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        }

    def defaults(self) -> dict[str, Any]:
        """`model.*` before any override: the constructor's plain defaults under the card's."""
        values = {name: p.default for name, p in self.parameters.items()}
        return {name: _plain(v) for name, v in values.items() if _is_plain(v)} | self.run.args

    def checked(self, args: Mapping[str, Any]) -> dict[str, Any]:
        """Refuse arguments that the constructor does not name, or of another type than it says."""
        hints: dict[str, Any] = {}
        with suppress(NameError):  # a user's annotations need not resolve
            hints = get_type_hints(self.kind.__init__)
        for name in args.keys() - self.parameters.keys():
            keys = (f"model.{key}" for key in self.defaults())
            raise unknown(f"key for {self.card.id}", f"model.{name}", keys)
        return {
            name: v
            if self._is_default(name, v)
            else typed(hints.get(name, object), v, f"model.{name}")
            for name, v in args.items()
        }

    def bind(self, harness: Mapping[str, Any], args: Mapping[str, Any]) -> dict[str, Any]:
        """All the constructor's arguments: `args`, and those from the harness that it names."""
        bound = {name: v for name, v in harness.items() if name in self.parameters}
        bound |= {name: v for name, v in args.items() if not self._is_default(name, v)}
        for name, parameter in self.parameters.items():
            given = name in bound or parameter.default is not parameter.empty
            require(given, f"{self.card.id} needs the argument '{name}': give model.{name}=VALUE")
        return bound

    def _is_default(self, name: str, value: object) -> bool:
        """A default is left to the constructor, so that its tuples do not turn into lists."""
        default = self.parameters[name].default
        return _is_plain(default) and repr(_plain(default)) == repr(value)

    def implied(self, checkpoint: Checkpoint) -> dict[str, Any]:
        """The arguments that the checkpoint was made with, as far as it tells."""
        with blaming(f"{checkpoint.path} does not fit {self.card.id}", IndexError):
            if described := checkpoint.description:
                require(
                    (described.method, described.task) == (self.card.id, self.task),
                    f"it holds {described.method} for {described.task}",
                )
                return described.arguments
            return (
                dict(self.kind.published_args(checkpoint.state))
                if issubclass(self.kind, Method)
                else {}
            )

    def build(self, args: Mapping[str, Any], checkpoint: Checkpoint | None = None) -> nn.Module:
        """Construct the module, and load the checkpoint into it."""
        try:
            module: nn.Module = self.kind(**args)
        except Exception as error:  # anything can go wrong in a user's constructor
            cause = f"{error}{users_frames(error)}"
            raise UsageError(f"cannot build {self.card.id} from {dict(args)}: {cause}") from error
        if checkpoint:
            with blaming(f"{checkpoint.path} does not fit {self.card.id}"):
                if isinstance(module, Method) and not checkpoint.description:
                    module.load_published(checkpoint.state)
                else:
                    load_exactly(module, checkpoint.state)
        return module

    def version(self) -> str:
        """The card's number for our own code; else a hash of the source and its local imports."""
        sources = self._sources()
        hashes = sorted(map(sha256, sources))
        return key_of(self.run.version, hashes) if sources else str(self.run.version)

    def own_files(self) -> set[Path]:
        """The source files that no installed package holds."""
        return {path for path in self._sources() if not set(INSTALLED) & set(path.parts)}

    def _sources(self) -> set[Path]:
        where = self.run.code.rpartition(":")[0]
        if where.startswith("pcbench."):
            return set()
        if where.endswith(".py"):
            source, root = Path(where), Path(where).parent
        else:
            source = Path(getattr(self._module, "__file__", ""))
            root = source.parents[where.count(".") + (source.stem == "__init__")]
        # An installed package's neighbours are libraries, not its source.
        only = where.partition(".")[0] if root.name in INSTALLED else ""
        return local_sources(source, root, only)


def learns(module: nn.Module) -> bool:
    """Whether it is of no use without training."""
    return bool([*module.parameters()]) or getattr(type(module), "fit", Method.fit) != Method.fit


def local_sources(first: Path, root: Path, only: str = "") -> set[Path]:
    """`first`, and the files under `root` that it imports, directly or not."""
    found, pending = {first}, [first]
    while pending:
        file = pending.pop()
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                bases = [root.joinpath(*alias.name.split(".")) for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                start = file.parents[node.level - 1] if node.level else root
                base = start.joinpath(*(node.module or "").split("."))
                bases = [base, *(base / alias.name for alias in node.names)]
            else:
                continue
            for path in (p for b in bases for p in (b.with_suffix(".py"), b / "__init__.py")):
                local = path.is_relative_to(root / only) and not path.is_relative_to(
                    root / "pcbench"
                )
                if local and path not in found and path.is_file():
                    found.add(path)
                    pending.append(path)
    return found


def _is_plain(value: object) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_plain, value))
    finite = type(value) is float and math.isfinite(value)
    return finite or value is None or type(value) in (bool, int, str)


def _plain(value: object) -> object:
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value
