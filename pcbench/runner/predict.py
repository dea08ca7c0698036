"""`pcbench.predict`: a model's predictions for loose files, in their own coordinates."""

import csv
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, redirect_stdout
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import Any

import torch

from pcbench.catalog.benchmarks import FOLDER, Benchmark, benchmarks_of, find_benchmark
from pcbench.catalog.cards import find_card
from pcbench.catalog.folders import reader_for
from pcbench.catalog.sources import load_code
from pcbench.catalog.tasks import find_task
from pcbench.data.folders import channels
from pcbench.data.folders.base import Folder, Loaded
from pcbench.data.folders.layout import Files
from pcbench.data.formats import READERS
from pcbench.errors import UsageError, blaming, require
from pcbench.files import as_text, files_by_stem, staged
from pcbench.records import store
from pcbench.runner import checkpoints
from pcbench.runner.api import PathName, expanded
from pcbench.runner.checkpoints import Description
from pcbench.runner.device import choose
from pcbench.runner.models import Blueprint, learns
from pcbench.runner.plan import checked_arguments, preset_for
from pcbench.runner.settings import parse_overrides, resolve
from pcbench.runner.worker import cause_of
from pcbench.tasks.task import Task
from pcbench.terminal import say, tracked
from pcbench.types import Sample

TABLE = "predictions.csv"


def predict(
    task: str,
    method: str,
    files: PathName | Sequence[PathName],
    *,
    out: PathName,
    checkpoint: PathName | None = None,
    dataset: str | None = None,
    preset: str | None = None,
    settings: PathName | None = None,
    up: str | None = None,
    units: str | None = None,
    device: str | None = None,
    overrides: Sequence[str] | Mapping[str, Any] = (),
) -> list[dict[str, Any]]:
    """Predict for each file, as `pcbench predict` does. Nothing that exists is overwritten.

    Returns each `file`, its `result` in a few words, and the `outputs` written for it.
    """
    spec, paths = find_task(task), expanded(out=out, checkpoint=checkpoint, settings=settings)
    compute = choose(device or "auto", "fp32", None)
    weights = checkpoints.load(paths["checkpoint"]) if checkpoint else None
    described = weights.description if weights else None
    require(
        dataset or described or not weights,
        f"{checkpoint} is not pcbench's own; name the data set of its classes with --dataset",
    )
    with redirect_stdout(sys.stderr):
        blueprint, kind = Blueprint(find_card(method, spec.id), spec.id), load_code(spec.code)
        if weights:
            blueprint.implied(weights)
        benchmark = _benchmark(spec.id, dataset, described)
        sizes = preset_for(preset, benchmark, weights)[1]
        config = resolve(benchmark, kind, blueprint, sizes, weights, parse_overrides(overrides))[0]
        own: Task[Any, Any] = kind(replace(benchmark, fields=config.inputs), config, compute.device)
        require(not (obstacle := own.obstacle(blueprint.kind)), f"{method} cannot run: {obstacle}")
        module = blueprint.build(checked_arguments(own, blueprint, weights, build=False), weights)
        require(weights or not learns(module), f"{method} needs trained weights: give --checkpoint")
        given = {name: value for name, value in (("up", up), ("units", units)) if value}
        learnt = described.data if described else {}
        reader = reader_for(
            benchmark, asdict(config.protocol), learnt, paths.get("settings"), given
        )
        samples = _samples(reader, [files] if isinstance(files, str | PathLike) else files)
        targets = _targets(reader, samples, paths["out"])
        model = own.adopt(module.to(compute.device)).eval()
        rows = []
        for name in tracked(list(samples), "predicting"):
            first, loaded = samples[name][reader.inputs[0]], _loaded(reader, samples[name], own)
            try:
                with torch.inference_mode():
                    (prediction,) = own.predict_samples(model, [Sample(name, loaded.input, None)])
            except Exception as error:  # whatever a method raises
                raise UsageError(f"{first}: {method} failed: {cause_of(error)}") from error
            with ExitStack() as stack:
                scratch = [stack.enter_context(staged(path)) for path in targets[name]]
                result = reader.write(scratch, samples[name], loaded, prediction)
            rows.append(
                {"file": str(first), "result": result, "outputs": [*map(str, targets[name])]}
            )
    return _tabled(rows, paths["out"] / TABLE) if not any(targets.values()) else rows


def _benchmark(task: str, dataset: str | None, described: Description | None) -> Benchmark:
    """The one that the weights were trained on, as far as feeding them needs it."""
    if not described:
        return find_benchmark(task, dataset)
    known = described.dataset if described.dataset in benchmarks_of(task) else FOLDER
    benchmark = find_benchmark(task, dataset or known)
    own = benchmark.id == FOLDER
    up = described.up or benchmark.up
    return replace(benchmark, up=up, classes=described.classes if own else benchmark.classes)


def _samples(reader: Folder, given: Sequence[PathName]) -> dict[str, Files]:
    """By the outputs' stems. A task that reads two clouds takes each file with the next."""
    found: dict[str, Path] = {}
    for path in (Path(name).expanduser() for name in given):
        require(path.is_dir() or path.suffix.lower() in READERS, f"{path}: is no point-cloud file")
        for stem, file in files_by_stem(path, READERS).items():
            stem = f"{file.absolute().parent.name}-{stem}" if stem in found else stem
            require(stem not in found, f"{file}: has the same name as {found.get(stem)}")
            found[stem] = file
    paths, count = list(found.values()), len(reader.inputs)
    require(len(paths) >= count, f"name at least {count} {'files' if count > 1 else 'file'}")
    stems = list(found)[: len(paths) - count + 1]
    return {stem: dict(zip(reader.inputs, paths[i:], strict=False)) for i, stem in enumerate(stems)}


def _targets(reader: Folder, samples: Mapping[str, Files], out: Path) -> dict[str, list[Path]]:
    targets = {n: [out / f"{n}{end}" for end in reader.outputs(own)] for n, own in samples.items()}
    for path in [path for own in targets.values() for path in own] or [out / TABLE]:
        taken = path.exists() or path.is_symlink()
        require(not taken, f"{path} exists, and nothing is overwritten; name another --out")
    store.check_writable(out)
    return targets


def _loaded(reader: Folder, files: Files, task: Task[Any, Any]) -> Loaded:
    """A file that holds what the model takes, on the scale that it was trained on."""
    loaded, first = reader.load(files), files[reader.inputs[0]]
    needed = [name for name in task.config.inputs if name not in ("normals", "position")]
    ranges = reader.ranges_of(loaded)
    with blaming(first):
        for name in needed:
            require(
                name in loaded.found and name in ranges, f"has no {name}, which the model takes"
            )
        clipped = channels.strays(loaded.found, {name: ranges[name] for name in needed})
    for name in clipped:
        say(f"{first}: some of its {name} is outside the training range, and is clipped")
    if dropped := loaded.dropped:
        say(f"{first}: {dropped:,} rows hold NaN or infinite values, and get no prediction")
    return loaded


def _tabled(rows: list[dict[str, Any]], path: Path) -> list[dict[str, Any]]:
    """Predictions that are a word each go into one table."""
    with staged(path) as scratch, scratch.open("w", newline="", encoding="utf-8") as file:
        cells = ((as_text(row["file"]), as_text(row["result"])) for row in rows)
        csv.writer(file).writerows([("file", "label"), *cells])
    return [row | {"outputs": [str(path)]} for row in rows]
