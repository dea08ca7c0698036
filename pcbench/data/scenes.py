"""Labelled scenes: each parsed once, a piece at a time, then cached and memory-mapped."""

import hashlib
import json
import re
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pcbench.data.dataset import Dataset, Split, mapped, stamp
from pcbench.data.labels import LabelSpace
from pcbench.errors import blaming, require
from pcbench.files import KEY_LENGTH, cache_dir, cached, key_of
from pcbench.terminal import tracked
from pcbench.types import Array, Cloud, Sample

# Raise it whenever the same files would be parsed to other values.
CACHE_VERSION = 1
MAX_SCENE_POINTS = 2**31 - 1
ROWS_AT_ONCE = 2**20


class Piece(NamedTuple):
    """Some of a scene's points, with colours from 0 to 255 and class indices, if it has any."""

    xyz: Array
    colour: Array
    labels: Array | None


class Scenes(Dataset):
    """A data set whose samples are named files or folders. `members` gives each split's pattern."""

    def __init__(
        self, root: Path, classes: Sequence[str], members: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(root, classes)
        self._members = members or {}

    @abstractmethod
    def find(self) -> dict[str, Path]:
        """Every scene under the root, by id."""

    @cached_property
    def found(self) -> dict[str, Path]:
        """The result of `find`, in the order of the ids."""
        return dict(sorted(self.find().items()))

    def contains(self, split: str, name: str) -> bool:
        return split in self._members and bool(re.fullmatch(self._members[split], name))

    def holds(self, split: str) -> bool:
        return bool(self.scenes(split))

    def scenes(self, split: str) -> dict[str, Path]:
        """The split's scenes, in the order of their ids."""
        return {n: path for n, path in self.found.items() if self.contains(split, n)}


class SampleFiles(Scenes):
    """Samples that are quick enough to read from their own files each time."""

    def sources(self, path: Path) -> list[Path]:
        """The files that a sample is read from."""
        return [path]

    @abstractmethod
    def read(self, path: Path) -> tuple[Any, Any]:
        """A sample's input, and its target or None."""

    def split(self, name: str) -> Split:
        paths = self.scenes(name)
        sources = {sample: self.sources(path) for sample, path in paths.items()}

        def read(sample: str) -> Sample:
            return Sample(sample, *self.read(paths[sample]))

        digests, bare = checked_once(
            name, sources, lambda sample: read(sample).target is None, type(self).__name__
        )
        return Split(digests, read, unlabelled=frozenset(filter(bare.get, bare)))


class LabelledScenes(Scenes):
    """Scenes with a class for each point."""

    @classmethod
    def label_space(cls, classes: Sequence[str]) -> LabelSpace:
        """The ids in the data set's label and submission files."""
        return LabelSpace.counting(len(classes))

    @classmethod
    def scoring_options(cls, classes: Sequence[str]) -> dict[str, Any]:
        return {"label_space": cls.label_space(classes)}


class ParsedScenes(LabelledScenes):
    """Coloured scenes, moved so that their lowest corner is the origin."""

    @abstractmethod
    def sources(self, path: Path) -> list[Path]:
        """The files that a scene is parsed from."""

    @abstractmethod
    def parse(self, path: Path, report: Callable[[str], None]) -> Iterator[Piece]:
        """Read a scene. `report` takes each repair that its records must mention."""

    def split(self, name: str) -> Split:
        scenes = self.scenes(name)
        folders = {n: self._cached(scenes[n]) for n in tracked(list(scenes), f"reading {name}")}
        facts = {
            n: json.loads((folder / "facts.json").read_text()) for n, folder in folders.items()
        }

        def read(scene: str) -> Sample:
            folder = folders[scene]
            xyz = mapped(folder / "xyz", np.float32).reshape(-1, 3)
            cloud = Cloud(xyz, {"colour": mapped(folder / "colour", np.uint8).reshape(-1, 3)})
            labels = mapped(folder / "labels", np.uint8) if facts[scene]["labelled"] else None
            return Sample(scene, cloud, labels)

        return Split(
            {scene: fact["digest"] for scene, fact in facts.items()},
            read,
            fields=frozenset({"colour"}),
            unlabelled=frozenset(scene for scene, fact in facts.items() if not fact["labelled"]),
            notes={scene: fact["notes"] for scene, fact in facts.items()},
        )

    def _cached(self, path: Path) -> Path:
        with blaming(path):
            key = key_of(
                CACHE_VERSION, type(self).__name__, self.classes, stamp(self.sources(path))
            )
        return cached(cache_dir() / "parsed" / key, lambda folder: self._store(path, folder))

    def _store(self, path: Path, folder: Path) -> None:
        notes: list[str] = []
        count, labelled, origin, low = 0, True, None, np.full(3, np.inf, np.float32)
        with ExitStack() as stack:
            files = [stack.enter_context((folder / name).open("wb")) for name in Piece._fields]
            for xyz, colour, labels in (p for p in self.parse(path, notes.append) if len(p.xyz)):
                with blaming(path):
                    require(np.isfinite(xyz).all(), "holds NaN or infinite coordinates")
                    require(0 <= colour.min() <= colour.max() <= 255, "has colours outside 0..255")
                # Survey coordinates are too large for float32 until an origin is taken off.
                origin = xyz[0].astype(np.float64) if origin is None else origin
                local = np.ascontiguousarray(xyz - origin, np.float32)
                count, low = count + len(xyz), np.minimum(low, local.min(axis=0))
                files[0].write(local.data)
                files[1].write(np.ascontiguousarray(colour, np.uint8).data)
                labelled &= labels is not None
                if labels is not None:
                    files[2].write(np.ascontiguousarray(labels, np.uint8).data)
        require(0 < count <= MAX_SCENE_POINTS, f"{path}: holds {count:,} points")
        stored = np.memmap(folder / "xyz", np.float32, "r+", shape=(count, 3))
        for start in range(0, count, ROWS_AT_ONCE):
            stored[start : start + ROWS_AT_ONCE] -= low
        stored.flush()
        digest = file_digest([folder / name for name in Piece._fields])
        facts = {"digest": digest, "labelled": labelled, "notes": list(dict.fromkeys(notes))}
        (folder / "facts.json").write_text(json.dumps(facts))


def checked_once(
    split: str,
    sources: Mapping[str, Sequence[Path | str]],
    check: Callable[[str], Any],
    *context: object,
) -> tuple[dict[str, str], dict[str, Any]]:
    """Each sample's digest, and the JSON value that `check` gave it, kept until a file changes."""

    def check_all(folder: Path) -> None:
        facts = {n: check(n) for n in tracked(list(sources), f"checking {split}")}
        digests = {name: file_digest(paths) for name, paths in sources.items()}
        (folder / "checked.json").write_text(json.dumps([digests, facts]))

    with blaming(split):
        state = stamp(path for paths in sources.values() for path in paths)
    key = key_of(CACHE_VERSION, "checked", list(sources), state, context)
    folder = cached(cache_dir() / "parsed" / key, check_all)
    digests, facts = json.loads((folder / "checked.json").read_text())
    return digests, facts


def file_digest(paths: Sequence[Path | str]) -> str:
    """A short hash of the files' contents, one after another."""
    total = hashlib.sha256()
    for path in paths:
        with Path(path).open("rb") as file:
            hashlib.file_digest(file, lambda: total)
    return total.hexdigest()[:KEY_LENGTH]
