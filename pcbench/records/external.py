"""Scoring predictions that were made elsewhere."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path

from pcbench.catalog.benchmarks import Benchmark, find_benchmark
from pcbench.catalog.data import Data, Part, open_layout
from pcbench.catalog.folders import adapted
from pcbench.catalog.sources import load_code
from pcbench.data.dataset import Split
from pcbench.errors import UsageError, blaming, require, unknown
from pcbench.files import key_of
from pcbench.records import store
from pcbench.records.facts import environment, protocol_facts
from pcbench.records.record import Record, RunFacts
from pcbench.schema import listed
from pcbench.terminal import progress

EXTERNAL = "external"


def score(
    task: str,
    *,
    dataset: str,
    truth: str | PathLike[str],
    predictions: str | PathLike[str],
    split: str | None = None,
    metrics: str | Sequence[str] = (),
    peak: float | None = None,
    name: str | None = None,
    results: str | PathLike[str] = "results",
) -> Record:
    """Score prediction files against `truth`: the data set's own layout, or loose files.

    Without `split`, every sample in `truth` is scored. The record is stored only under a `name`.
    `metrics` asks for those that are too costly to compute every time. `peak` replaces the
    benchmark's in a PSNR.
    """
    benchmark = adapted(find_benchmark(task, dataset), Path(truth))
    if peak is not None:
        require("peak" in benchmark.scoring, f"{benchmark.task} has no PSNR, and so no peak")
        benchmark = replace(benchmark, scoring=benchmark.scoring | {"peak": peak})
    evaluator = benchmark.evaluator(listed(metrics))
    require(name is None or name.strip(), "the name is empty")
    samples, held = _truth(benchmark, Path(truth), split)
    evaluator.check(samples)
    usual = benchmark.scored_splits(benchmark.split)
    split = split or (benchmark.split if set(held) <= set(usual) else "+".join(held))
    hint = f" (the truth holds {' and '.join(held)}; --split picks one)" * ("+" in split)
    try:
        with progress("scoring", len(samples)) as advance:
            for sample, prediction in evaluator.read_predictions(Path(predictions), samples):
                with blaming(sample.id):
                    evaluator.add(sample, prediction)
                advance(1)
    except UsageError as error:
        raise UsageError(f"{error}{hint}") from error
    scores = evaluator.scores()
    official = benchmark.official_samples(split)
    protocol = protocol_facts(
        benchmark,
        [Part("", None, samples)],
        split=split,
        subset=official not in (None, len(samples)),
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


def _truth(benchmark: Benchmark, root: Path, split: str | None) -> tuple[Split, list[str]]:
    """The samples, and the official splits that they come from."""
    if split and split not in (names := {"val", benchmark.split, *benchmark.splits}):
        raise unknown("split", split, names)
    wanted = benchmark.scored_splits(split) if split else list(benchmark.splits)
    loader = load_code(benchmark.loader)(root, benchmark.classes, **benchmark.options)
    if not loader.loose_targets and root.is_dir() and open_layout(benchmark, root):
        data = Data(benchmark, root, subset=True)
        held = [n for n in wanted if data.is_held_out(n) or data.dataset.holds(n)] or wanted
        splits = {name: data.split(name) for name in held}
        splits = {name: samples for name, samples in splits.items() if not samples.unlabelled}
        require(splits, f"{root}: the {' and '.join(held)} split lacks labels")
        return Split.joined(list(splits.values())), list(splits)
    samples = benchmark.evaluator().read_truth(root)
    members = {n: [i for i in samples.ids if loader.contains(n, i)] for n in wanted}
    held = [name for name, ids in members.items() if ids]
    if split:
        require(held, f"{root}: holds no sample of the {split} split")
        return samples.only(i for ids in members.values() for i in ids), held
    # Where the ids do not tell the splits apart, the files stand for the scored one.
    told = sum(map(len, members.values())) == len(samples)
    return samples, held if told else benchmark.scored_splits(benchmark.split)
