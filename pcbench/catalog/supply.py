"""Fetching and verifying a data set by its id, for a task or else for the first that uses it."""

from pathlib import Path
from typing import Any

from pcbench.catalog.benchmarks import (
    FOLDER,
    Benchmark,
    benchmarks_of,
    find_benchmark,
    read_benchmark,
)
from pcbench.catalog.data import Data, download_folder, find_root, how_to_get
from pcbench.catalog.folders import adapted
from pcbench.catalog.sources import is_yaml
from pcbench.catalog.tasks import all_tasks
from pcbench.data import fetch as archives
from pcbench.data.dataset import Split
from pcbench.errors import UsageError, require, unknown
from pcbench.terminal import progress


def fetch(name: str, url: str | None = None, task: str | None = None) -> Path:
    """Download or generate the data set, and return its folder."""
    benchmark = _benchmark(name, task)
    if benchmark.generator:
        return find_root(benchmark, None)
    if not (download := benchmark.download):
        raise UsageError(f"{benchmark.id} cannot be fetched for you; {how_to_get(benchmark)}")
    return archives.fetch(url or download.url, download.checksum, download_folder(benchmark))


def verify(
    name: str, root: Path | None, subset: bool, task: str | None = None
) -> list[dict[str, Any]]:
    """Check a download's hashes, read every sample and count the splits; describe each."""
    benchmark = _benchmark(name, task)
    folder = find_root(benchmark, root)
    benchmark = adapted(benchmark, folder)
    archives.check_manifest(folder)
    data = Data(benchmark, folder, subset)
    needed = (
        []
        if subset or benchmark.id == FOLDER
        else ["train", *benchmark.scored_splits(benchmark.split)]
    )
    names = [split for split in benchmark.splits if split in needed or data.dataset.holds(split)]
    splits = {split: data.split(split) for split in names}
    everything = Split.joined(list(splits.values()))
    with progress("reading", len(everything)) as advance:
        for sample in everything:
            require(sample.input, f"'{sample.id}' is empty")
            advance(1)
    return [
        {
            "split": split,
            "samples": len(samples),
            "labelled": len(samples) - len(samples.unlabelled),
            "official": benchmark.splits[split],
            "fingerprint": samples.fingerprint,
        }
        for split, samples in splits.items()
    ]


def _benchmark(name: str, task: str | None) -> Benchmark:
    if task:
        return find_benchmark(task, name)
    require(name != FOLDER, "say which task the folder is for, with --task")
    if is_yaml(name):
        return read_benchmark(Path(name))
    known = {key: b for own in reversed(all_tasks()) for key, b in benchmarks_of(own).items()}
    if name not in known:
        raise unknown("data set", name, known)
    return known[name]
