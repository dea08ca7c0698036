"""What a loader provides: splits of samples that are read on demand and know their content."""

import hashlib
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from pcbench.errors import require
from pcbench.files import KEY_LENGTH, key_of
from pcbench.types import Array, Sample


@dataclass(frozen=True)
class Split:
    """Samples in a fixed order. `digests` maps each id to a hash of the sample's content."""

    digests: Mapping[str, str]
    read: Callable[[str], Sample]
    fields: frozenset[str] = field(default_factory=frozenset)  # those that every input holds
    unlabelled: frozenset[str] = field(default_factory=frozenset)  # the ids with no target
    notes: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by id: what was repaired

    def __len__(self) -> int:
        return len(self.digests)

    def __iter__(self) -> Iterator[Sample]:
        return map(self.read, self.digests)

    @property
    def ids(self) -> list[str]:
        return list(self.digests)

    @property
    def fingerprint(self) -> str:
        """A hash of the content, whatever its order or place on disk."""
        return key_of(dict(self.digests))

    @classmethod
    def joined(cls, splits: Sequence[Self]) -> Self:
        """The samples of several splits, one after another."""
        owners = {name: split for split in splits for name in split.digests}
        require(len(owners) == sum(map(len, splits)), "two splits hold the same sample")
        digests = {name: split.digests[name] for name, split in owners.items()}
        fields = frozenset.intersection(*(split.fields for split in splits))
        unlabelled = frozenset(name for split in splits for name in split.unlabelled)
        notes = {name: own for split in splits for name, own in split.notes.items()}
        return cls(digests, lambda name: owners[name].read(name), fields, unlabelled, notes)

    def mapped(self, change: Callable[[Sample], Sample]) -> Self:
        """The same split, with each sample changed as it is read."""
        return replace(self, read=lambda name: change(self.read(name)))

    def spread(self, count: int) -> Self:
        """Up to `count` samples, evenly spaced among the sorted ids."""
        ids = sorted(self.digests)
        return self.only(ids[:: max(1, len(ids) // count)][:count])

    def only(self, ids: Iterable[str]) -> Self:
        """The same split, cut down to `ids`."""
        return replace(self, digests={name: self.digests[name] for name in ids})


class Dataset(ABC):
    """A folder in a data set's official layout. Keyword arguments come from the benchmark."""

    # Whether the layout keeps targets in files of their own, so that scoring needs nothing else.
    loose_targets: ClassVar[bool] = False

    def __init__(self, root: Path, classes: Sequence[str]) -> None:
        self.root, self.classes = root, list(classes)

    @classmethod
    def scoring_options(cls, classes: Sequence[str]) -> dict[str, Any]:
        """What the evaluator must know of the data set's files."""
        return {}

    def contains(self, split: str, name: str) -> bool:
        """Whether a sample of this id can belong to the split."""
        return True

    def scene_of(self, sample: str) -> str:
        """Samples of one scene are held out together."""
        return sample

    @property
    def drawn(self) -> list[str]:
        """The scenes that chance put into the test split, where the data gives none."""
        return []

    @abstractmethod
    def holds(self, split: str) -> bool:
        """Whether the folder has any of this split, judged by file names alone."""

    @abstractmethod
    def split(self, name: str) -> Split:
        """Open a split that the folder holds. A damaged file is a UsageError that names it."""


def digest(*arrays: Array | int) -> str:
    """A short hash of array contents."""
    total = hashlib.sha256()
    for array in arrays:
        total.update(np.ascontiguousarray(array).data)
    return total.hexdigest()[:KEY_LENGTH]


def mapped(path: Path, dtype: type[np.generic]) -> Array:
    """A headerless file as a read-only array."""
    return np.asarray(np.memmap(path, dtype, "r"))


def stamp(paths: Iterable[Path | str]) -> str:
    """A key that changes when any of the files does, for naming what was parsed from them."""
    total = hashlib.sha256()
    for path in paths:
        own = os.stat(path)  # noqa: PTH116
        state = os.path.realpath(path), own.st_size, own.st_mtime_ns, own.st_ctime_ns
        total.update(ascii(state).encode())
    return total.hexdigest()[:KEY_LENGTH]
