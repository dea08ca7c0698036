"""A benchmark's data: finding its folder, checking its splits, and dividing it into parts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pcbench.catalog.benchmarks import Benchmark, Fold
from pcbench.catalog.sources import load_code
from pcbench.data.dataset import Dataset, Split
from pcbench.data.transforms import rng_for
from pcbench.errors import UsageError, require, some, unknown
from pcbench.files import cache_dir, cached, key_of

HELD_OUT_SHARE = 0.1


@dataclass(frozen=True)
class Part:
    """One fit and one evaluation. `train` is None where there is nothing to train on or for."""

    name: str
    train: Split | None
    scored: Split

    @property
    def labelled(self) -> bool:
        """Whether the scored split has targets. It has them for all samples or for none."""
        return self.scored.unlabelled.isdisjoint(self.scored.digests)

    @property
    def notes(self) -> list[str]:
        """What was repaired in the samples that are used."""
        splits = filter(None, (self.train, self.scored))
        return [
            note for split in splits for name in split.ids for note in split.notes.get(name, ())
        ]


def download_folder(benchmark: Benchmark) -> Path:
    """Where `data fetch` puts the data set."""
    return cache_dir() / "datasets" / benchmark.id


def how_to_get(benchmark: Benchmark) -> str:
    """Where the data set comes from, and which layout to provide."""
    fetch = f"run `pcbench data fetch {benchmark.id}`, or " if benchmark.download else ""
    source = f" (from {benchmark.homepage})" if benchmark.homepage else ""
    return f"{fetch}give --data-root a folder{source} that holds {benchmark.layout or 'the data'}"


def find_root(benchmark: Benchmark, given: Path | None) -> Path:
    """The folder given, else the fetched one, else the generated one, which is made on demand."""
    if given is not None:
        require(given.is_dir(), f"the data root {given} is not a folder that exists")
        return given.absolute()
    if generator := benchmark.generator:
        code, classes, splits = generator.code, benchmark.classes, benchmark.splits
        name = f"v{generator.version}-{key_of(code, classes, splits)}"
        folder = cache_dir() / "generated" / benchmark.id / name
        return cached(folder, lambda scratch: load_code(code)(scratch, classes, splits))
    fetched = download_folder(benchmark)
    require(fetched.is_dir(), f"{benchmark.id} has no data root: {how_to_get(benchmark)}")
    return fetched


def open_layout(benchmark: Benchmark, root: Path) -> Dataset | None:
    """The loader for `root`, or for the one folder in it that has the layout, if any has."""
    loader = load_code(benchmark.loader)
    inner = [path for path in sorted(root.iterdir()) if path.is_dir()]
    for folders in ([root], inner):
        opened = [loader(folder, benchmark.classes, **benchmark.options) for folder in folders]
        found = [dataset for dataset in opened if any(map(dataset.holds, benchmark.splits))]
        names = some([dataset.root.name for dataset in found])
        require(len(found) < 2, f"{root} holds several data sets ({names}); name one of them")
        if found:
            return found[0]
    return None


class Data:
    """The official splits under a root. An incomplete one is refused unless `subset` allows it."""

    def __init__(self, benchmark: Benchmark, root: Path, subset: bool) -> None:
        dataset = open_layout(benchmark, root)
        if dataset is None:
            raise UsageError(f"{root} is not {benchmark.id}: {how_to_get(benchmark)}")
        self.benchmark, self.dataset, self._allow_subset = benchmark, dataset, subset
        self.incomplete = False  # whether any split opened so far lacks samples

    def split(self, name: str) -> Split:
        """An official split, or the seeded `val` of a benchmark that has none."""
        if self.is_held_out(name):
            train = self.split("train")
            scenes = sorted(set(map(self.dataset.scene_of, train.ids)))
            require(len(scenes) > 1, "the training split is too small to hold out a part")
            order = rng_for("val").permutation(scenes).tolist()
            chosen = set(order[: max(1, round(HELD_OUT_SHARE * len(order)))])
            return train.only(i for i in sorted(train.ids) if self.dataset.scene_of(i) in chosen)
        if name not in self.benchmark.splits:
            raise unknown("split", name, {"val", *self.benchmark.splits})
        where = f"the {name} split under {self.dataset.root}"
        require(self.dataset.holds(name), f"{where} is missing: {how_to_get(self.benchmark)}")
        split, official = self.dataset.split(name), self.benchmark.splits[name]
        if official is not None and len(split) != official:
            counts = f"{where} has {len(split):,} samples; {self.benchmark.id} has {official:,}"
            require(len(split) < official, counts)
            require(self._allow_subset, f"{counts}. Give --subset to use it, marked as a subset")
            self.incomplete = True
        return split

    def is_held_out(self, name: str) -> bool:
        """Whether the split is a part of the training split."""
        return name == "val" and name not in self.benchmark.splits

    def parts(self, scored: str, training: bool) -> list[Part]:
        """What to fit and score: the benchmark's folds, or else one part."""
        folds = self.benchmark.folds if scored == self.benchmark.split else {}
        training &= bool(folds) or "train" in self.benchmark.splits
        parts = []
        for name, fold in (folds or {"": Fold(["train"], [scored])}).items():
            test, train = self._joined(fold.test), self._joined(fold.train) if training else None
            if train and self.is_held_out(scored):
                train = train.only(i for i in train.ids if i not in test.digests)
            for split in filter(None, (train, test)):
                bare = sorted(split.unlabelled & split.digests.keys())
                wholly = split is test and len(bare) == len(test)
                require(not bare or wholly, f"these samples have no labels: {some(bare)}")
            if train and scored != "train":
                shared = sorted(train.digests.keys() & test.digests.keys())
                require(not shared, f"both trained on and scored: {some(shared)}")
            parts.append(Part(name, train, test))
        return parts

    def _joined(self, names: Sequence[str]) -> Split:
        return Split.joined([self.split(name) for name in names])
