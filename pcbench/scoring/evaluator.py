"""What the runner and `score` need from a task's metric."""

import base64
import zlib
from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from pcbench.data.dataset import Split
from pcbench.errors import require, some
from pcbench.files import files_by_stem
from pcbench.types import Array, Sample


@dataclass(frozen=True)
class Packed:
    """An array inside JSON: its little-endian bytes, through zlib and base64."""

    dtype: str
    shape: list[int]
    data: str

    @classmethod
    def of(cls, array: Array) -> Self:
        array = array.astype(array.dtype.newbyteorder("<"))
        text = base64.b64encode(zlib.compress(array.tobytes())).decode()
        return cls(array.dtype.str, list(array.shape), text)

    def array(self) -> Array:
        raw = zlib.decompress(base64.b64decode(self.data))
        return np.frombuffer(raw, self.dtype).reshape(self.shape)


@dataclass(frozen=True)
class Scores:
    """A split's result. A metric that is undefined, such as an absent class's, is left out."""

    metrics: dict[str, float]
    intervals: dict[str, list[float]]  # 95%, over the choice of test samples
    samples: dict[str, Packed]  # a row a sample, in the order of their sorted ids
    notes: list[str] = field(default_factory=list)  # what every table must say about them
    confusion: Packed | None = None  # counts of true by predicted class, if `samples` lacks them


class Evaluator(ABC):
    """Accumulates samples, of one part or of several, and scores them together."""

    # Raise it whenever the same predictions would get another score.
    version: ClassVar[int] = 1
    # Costly metrics, and those of them that were asked for.
    optional: ClassVar[tuple[str, ...]] = ()
    wanted: Sequence[str] = ()
    # Which of a method's variants, such as a codec's rate points, the next predictions are from.
    variant = ""

    def __init__(self, classes: Sequence[str]) -> None:
        self.classes = list(classes)

    def check(self, truth: Iterable[Sample]) -> None:  # noqa: B027
        """Refuse targets that no prediction could be scored against, before any is made."""

    @abstractmethod
    def add(self, sample: Sample, prediction: Any) -> None:
        """Count one sample. An invalid prediction raises ValueError."""

    @abstractmethod
    def scores(self) -> Scores:
        """Score all that was added, whatever its order."""

    @classmethod
    def jackknife(
        cls, samples: Mapping[str, Packed], metrics: Mapping[str, float], key: str
    ) -> Array | None:
        """A stored metric with each sample left out in turn; None if `samples` cannot tell."""
        return None

    @abstractmethod
    def export(self, folder: Path, sample: Sample, prediction: Any) -> None:
        """Write a prediction as `read_predictions` and the official server read it."""

    @abstractmethod
    def read_truth(self, folder: Path) -> Split:
        """Read targets from loose files."""

    @abstractmethod
    def read_predictions(self, folder: Path, truth: Split) -> Iterator[tuple[Sample, Any]]:
        """Pair every sample of `truth` with its prediction; a missing one is a UsageError."""


def classes_in(metrics: Iterable[str], pattern: str) -> list[str]:
    """What stands for `*` in the keys that fit a pattern such as `iou/*`, in their order."""
    start, _, end = pattern.partition("*")
    keys = (key for key in metrics if key.startswith(start) and key.endswith(end))
    return [key.removeprefix(start).removesuffix(end) for key in keys]


def require_predictions(
    folder: Path, truth: Split, found: Container[str], kind: str, suffix: str = ""
) -> None:
    """Refuse a folder that lacks any of the truth's ids. `kind` is what messages call them."""
    missing = [name + suffix for name in truth.ids if name not in found]
    require(
        not missing,
        f"{folder}: no prediction for {len(missing):,} of {len(truth):,} {kind}: {some(missing)}",
    )


def prediction_files(
    folder: Path, truth: Split, suffixes: Sequence[str], kind: str
) -> dict[str, Path]:
    """Each sample's file, by its id."""
    files = with_short_names(files_by_stem(folder, suffixes), truth)
    require_predictions(folder, truth, files, kind)
    return files


def with_short_names[T](found: dict[str, T], truth: Split) -> dict[str, T]:
    """A prediction may go under its id's last part, where that is unambiguous."""
    ends = {name: name.rpartition("/")[2] for name in truth.ids}
    if len(set(ends.values())) < len(ends):
        return found
    return {name: found[end] for name, end in ends.items() if end in found} | found
