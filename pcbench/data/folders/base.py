"""What all six tasks' folders share: one survey of the files, the splits, and their notes."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from pcbench.data.augment import Axis
from pcbench.data.dataset import Dataset, Split, digest
from pcbench.data.folders import channels, layout
from pcbench.data.folders.layout import CLOUD, LABELS, Files
from pcbench.data.folders.settings import Settings
from pcbench.data.formats import read_rows
from pcbench.data.placement import Placement, upright
from pcbench.data.scenes import checked_once
from pcbench.errors import blaming, require
from pcbench.types import Array, Cloud, Sample

# Raise it whenever the same files would give other samples.
VERSION = 1
CLOUD_WORDS = dict.fromkeys(
    ("cloud", "clouds", "lidar", "pointcloud", "pointclouds", "points", "scans", "velodyne"), CLOUD
)
LABELLED_WORDS = CLOUD_WORDS | dict.fromkeys(("annotations", "boxes", "label", "labels"), LABELS)
# The settings that a survey's facts depend on.
_SURVEYED = ("columns", "fields", "label", "units", "up")

Presets = dict[str, dict[str, Any]]


@dataclass(frozen=True, eq=False)
class Loaded:
    """A method's input, and what it takes to say a prediction in the file's own terms."""

    input: Any
    placement: Placement
    source: Cloud  # every row of the first file
    kept: Array  # which of them the input holds
    found: channels.Ranges

    @property
    def dropped(self) -> int:
        return len(self.kept) - int(self.kept.sum())

    @property
    def facts(self) -> dict[str, Any]:
        """What every survey knows of a sample. `content` tells copies, in whatever format."""
        content = content_of(self.source.xyz[self.kept])
        return {"content": [content], "dropped": self.dropped, "spans": self.found}


def content_of(xyz: Array) -> str:
    """A hash that neither the file's type nor its precision changes."""
    return digest(xyz.astype(np.float32) + np.float32(0))


class Folder(Dataset):
    """`up` is the vertical that methods get; `protocol` is known only when predicting."""

    roles: ClassVar[Mapping[str, str]] = {}
    # The roles of the files that one prediction reads, and the inputs that they may hold.
    inputs: ClassVar[tuple[str, ...]] = (CLOUD,)
    sensed: ClassVar[tuple[str, ...]] = ()

    def __init__(
        self,
        root: Path,
        classes: Sequence[str],
        settings: Mapping[str, Any] | None = None,
        up: Axis = "z",
        notes: Sequence[str] = (),
        protocol: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(root, classes)
        self.settings, self.up = Settings(**settings or {}), up
        self.notes, self.protocol = list(notes), protocol or {}

    @abstractmethod
    def load(self, files: Files) -> Loaded:
        """A sample's input."""

    @abstractmethod
    def target(self, files: Files, loaded: Loaded) -> Any:
        """Its target, once the settings are complete."""

    @abstractmethod
    def survey(self, files: Files) -> dict[str, Any]:
        """Check a sample's files, and return the JSON facts that `describe` needs."""

    @abstractmethod
    def describe(self, presets: Presets) -> dict[str, Any]:
        """Complete the settings and notes, and return the benchmark's fields that follow."""

    @abstractmethod
    def outputs(self, files: Files) -> list[str]:
        """The suffixes of the files that a prediction is written to."""

    @abstractmethod
    def write(self, paths: Sequence[Path], files: Files, loaded: Loaded, prediction: Any) -> str:
        """Write a prediction in its file's own coordinates, and say in a few words what it is."""

    def opened(self, path: Path) -> tuple[Cloud, Loaded]:
        """A file's usable points, and the start of a `Loaded` in metres with the right vertical."""
        source = read_rows(path, self.settings.columns)
        cloud, kept = channels.usable(source, self.sensed, self.settings, path)
        placement = Placement(upright(self.settings.up, self.up), self.settings.metres)
        return cloud, Loaded(None, placement, source, kept, channels.spans(cloud))

    def ranges_of(self, loaded: Loaded) -> channels.Ranges:
        """What a sample's inputs are scaled from. Weights that bring none take each file's own."""
        own = channels.ranges_for([loaded.found], {}) if self.protocol else {}
        return own | self.settings.ranges

    def scaled(self, cloud: Cloud, loaded: Loaded) -> dict[str, Array]:
        """The inputs from 0 to 1."""
        return channels.scaled(cloud.fields, self.ranges_of(loaded))

    def ranges(self) -> channels.Ranges:
        """The ranges of the inputs that all samples have, with a note on any that leave them."""
        found = {sample: facts["spans"] for sample, facts in self.facts.items()}
        ranges, clipped = channels.ranges_for(list(found.values()), self.settings.ranges), set()
        for sample, own in found.items():
            with blaming(self.files[sample][self.inputs[0]]):
                clipped.update(channels.strays(own, ranges))
        for name, (low, high) in ranges.items():
            end = ", and clipped where it lies outside." if name in clipped else "."
            self.notes.append(f"The {name} is scaled from {low:g}–{high:g}{end}")
        return ranges

    def arranged(self, found: dict[str, Files]) -> dict[str, Files]:
        """The samples, from the files as their names group them."""
        for files in found.values():
            absent = [role for role in self.inputs if role not in files]
            require(not absent, f"{next(iter(files.values()))}: has no {' or '.join(absent)} file")
        return found

    @cached_property
    def files(self) -> dict[str, Files]:
        return self.arranged(layout.find_samples(self.root, self.roles, self.settings.exclude))

    @cached_property
    def _surveyed(self) -> tuple[dict[str, str], dict[str, Any]]:
        sources = {sample: list(files.values()) for sample, files in self.files.items()}
        context = VERSION, type(self).__name__, [asdict(self.settings)[key] for key in _SURVEYED]
        return checked_once("files", sources, lambda name: self.survey(self.files[name]), context)

    @property
    def facts(self) -> dict[str, Any]:
        return self._surveyed[1]

    def strata(self) -> list[dict[str, str]]:
        """Each sample's scene, in groups that are each split on their own."""
        return [layout.scenes_by_folder(self.files)]

    @cached_property
    def _scenes(self) -> list[dict[str, str]]:
        """Scenes that hold copies of one cloud count as one."""
        strata, first, joined = self.strata(), dict[str, str](), dict[str, str]()

        def whole(scene: str) -> str:
            while scene in joined:
                scene = joined[scene]
            return scene

        for name, scene in (item for group in strata for item in group.items()):
            for content in self.facts[name]["content"]:
                earlier, own = whole(first.setdefault(content, scene)), whole(scene)
                joined |= {own: earlier} if own != earlier else {}
        return [{name: whole(scene) for name, scene in group.items()} for group in strata]

    @cached_property
    def _scene_of(self) -> dict[str, str]:
        return {sample: scene for group in self._scenes for sample, scene in group.items()}

    def scene_of(self, sample: str) -> str:
        return self._scene_of[sample]

    @cached_property
    def _given(self) -> dict[str, list[str]]:
        return layout.given_splits(self.root, self.files)

    @cached_property
    def drawn(self) -> list[str]:
        if self._given.keys() - {"train"}:
            return []
        pool, settings = set(self._given.get("train", self.files)), self.settings
        groups = ([own[name] for name in own.keys() & pool] for own in self._scenes)
        share, seed = settings.test_share, settings.seed
        return sorted({scene for own in groups for scene in layout.held_out(own, share, seed)})

    @cached_property
    def members(self) -> dict[str, list[str]]:
        """The samples of each split. Where there is only one scene, nothing is left to train on."""
        splits: dict[str, list[str]] = defaultdict(list, self._given)
        if not splits.keys() - {"train"}:
            drawn = set(self.drawn)
            for name in splits.pop("train", self.files):
                splits["test" if self.scene_of(name) in drawn or not drawn else "train"].append(
                    name
                )
        owners: dict[str, tuple[str, str]] = {}
        for split, name in ((split, name) for split, names in splits.items() for name in names):
            for content in self.facts[name]["content"]:
                other, twin = owners.setdefault(content, (split, name))
                require(
                    other == split,
                    f"{self.root}: the same cloud is in the {other} data, as '{twin}', and in the "
                    f"{split} data, as '{name}'; remove one",
                )
        return dict(splits)

    @property
    def training_facts(self) -> list[dict[str, Any]]:
        """What sizes are chosen from."""
        return [self.facts[name] for name in self.members.get("train", self.files)]

    def holds(self, split: str) -> bool:
        return split in self.members

    def split(self, name: str) -> Split:
        ids = self.members[name]
        notes = [*self.notes]
        if self.drawn:
            scenes, seed = len(set(self._scene_of.values())), self.settings.seed
            notes.append(
                f"{len(self.drawn):,} of {scenes:,} scenes are held out, with seed {seed}."
            )
        if dropped := sum(facts["dropped"] for facts in self.facts.values()):
            notes.append(f"Rows dropped for NaN or infinite values: {dropped:,}.")
        digests = {sample: self._surveyed[0][sample] for sample in ids}
        return Split(digests, self.reader(ids), self.supplied(), notes=dict.fromkeys(ids, notes))

    def supplied(self) -> frozenset[str]:
        """The inputs that every sample holds."""
        return frozenset(self.settings.ranges)

    def reader(self, ids: Sequence[str]) -> Callable[[str], Sample]:
        """By default a sample is read from its files each time."""

        def read(name: str) -> Sample:
            loaded = self.load(self.files[name])
            return Sample(name, loaded.input, self.target(self.files[name], loaded))

        return read


def rounded(value: float, digits: int = 2) -> float:
    """To so many significant digits."""
    return float(f"{value:.{digits}g}")
