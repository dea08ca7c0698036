"""Scoring predictions that were made elsewhere."""

from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path

from pcbench.catalog.benchmarks import Benchmark, find_benchmark
from pcbench.catalog.data import Data, Part, open_layout
from pcbench.data.dataset import Split
from pcbench.errors import UsageError, blaming, require, unknown
from pcbench.files import key_of
from pcbench.records import store
from pcbench.records.facts import environment, protocol_facts
from pcbench.records.record import Record, RunFacts
from pcbench.terminal import progress

EXTERNAL = "external"


def score(
    task: str,
    *,
    dataset: str,
    truth: str | PathLike[str],
    predictions: str | PathLike[str],
    split: str | None = None,
    name: str | None = None,
    results: str | PathLike[str] = "results",
) -> Record:
    """Score prediction files against `truth`: the data set's own layout, or loose files.

    Without `split`, every sample in `truth` is scored. The record is stored only under a `name`.
    """
    benchmark = find_benchmark(task, dataset)
    evaluator = benchmark.evaluator()
    require(name is None or name.strip(), "the name is empty")
    samples, split, hint = _truth(benchmark, Path(truth), split)
    try:
        with progress("scoring", len(samples)) as advance:
            for sample, prediction in evaluator.read_predictions(Path(predictions), samples):
                with blaming(sample.id):
                    evaluator.add(sample, prediction)
                advance(1)
    except UsageError as error:
        raise UsageError(f"{error}{hint}") from error
    scores = evaluator.scores()
    counts = [n for key, n in benchmark.splits.items() if n and split in (key, "all")]
    protocol = protocol_facts(
        benchmark,
        [Part("", None, samples)],
        split=split,
        subset=bool(counts) and len(samples) != sum(counts),
        recipe=EXTERNAL,
        settings={},
        standard=False,  # how the predictions were made is unknown
    )
    method, version = name or "predictions", key_of(asdict(scores))
    record = Record(
        status="ok",
        task=benchmark.task,
        dataset=benchmark.id,
        method=method,
        preset=None,
        seed=None,
        protocol=protocol,
        hardware=None,
        run=RunFacts(
            key=key_of(protocol.key, method, version),
            name=method,
            family=EXTERNAL,
            fidelity=EXTERNAL,
            version=version,
            source="",
            benchmark=benchmark.id,
        ),
        environment=environment(),
    )
    record = replace(record, **vars(scores))
    if name:
        store.check_writable(Path(results))
        store.save(record, Path(results))
    return record


def _truth(benchmark: Benchmark, root: Path, split: str | None) -> tuple[Split, str, str]:
    """The samples, the name of their split, and advice for when predictions are missing."""
    if split and split not in (names := {"val", *benchmark.splits}):
        raise unknown("split", split, names)
    if not (root.is_dir() and open_layout(benchmark, root)):
        return benchmark.evaluator().read_truth(root), split or benchmark.split, ""
    data = Data(benchmark, root, subset=True)
    held = [split] if split else [name for name in benchmark.splits if data.dataset.holds(name)]
    samples = Split.joined([data.split(name) for name in held])
    if len(held) == 1:
        return samples, held[0], ""
    return samples, "all", f" (the truth holds {' and '.join(held)}; --split picks one)"
