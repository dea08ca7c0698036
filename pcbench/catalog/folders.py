"""`--dataset folder`: a benchmark whose classes, splits and sizes come from the user's files."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from pcbench.catalog.benchmarks import FOLDER, Benchmark, find_benchmark
from pcbench.catalog.sources import load_code, parse_mapping
from pcbench.data.folders.base import Folder
from pcbench.data.folders.settings import LEARNT, Settings
from pcbench.errors import blaming, require
from pcbench.files import read_text

SETTINGS = "dataset.yaml"


def adapted(benchmark: Benchmark, root: Path, learnt: Mapping[str, Any] | None = None) -> Benchmark:
    """The benchmark for the files under `root`; any other than `folder` stays as it is.

    `learnt` holds the settings of the folder that a checkpoint was trained on.
    """
    if benchmark.id != FOLDER:
        return benchmark
    require(root.is_dir(), f"{root} is not a folder that exists")
    inherited = {key: value for key, value in (learnt or {}).items() if key in LEARNT}
    settings = _settings(_settings_file(root), inherited)
    folder: Folder = load_code(benchmark.loader)(root, [], asdict(settings), benchmark.up)
    fitted = replace(benchmark, **folder.describe(benchmark.presets))
    notes = [f"The data is the folder '{root.resolve().name}'.", *folder.notes]
    return replace(
        fitted,
        classes=folder.settings.names,
        fields=list(folder.settings.ranges),
        splits={split: len(samples) for split, samples in folder.members.items()},
        split="test" if "test" in folder.members else "val",
        options={"settings": asdict(folder.settings), "up": fitted.up, "notes": notes},
    )


def reader_for(
    benchmark: Benchmark,
    protocol: Mapping[str, Any],
    learnt: Mapping[str, Any],
    file: Path | None,
    given: Mapping[str, Any],
) -> Folder:
    """What reads loose files as a model of this benchmark was fed, and writes its predictions."""
    options = load_code(benchmark.loader).scoring_options(benchmark.classes)
    ids = options["label_space"].ids if "label_space" in options else None
    classes = {(ids[c][0] if ids else c): name for c, name in enumerate(benchmark.classes)}
    settings = _settings(file, learnt or {"classes": classes}, given)
    require(settings.names == benchmark.classes, f"{file}: its classes are not the checkpoint's")
    kind = load_code(find_benchmark(benchmark.task, FOLDER).loader)
    return kind(Path(), benchmark.classes, asdict(settings), benchmark.up, protocol=protocol)


def _settings_file(root: Path) -> Path | None:
    """Another YAML file at the top is probably meant as the settings, and is never passed over."""
    found = [p for p in sorted(root.glob("[!.]*")) if p.suffix.lower() in (".yaml", ".yml")]
    own = [path for path in found if path.stem.lower() == "dataset"]
    for path in () if own else found:
        meant = False
        with suppress(ValueError):
            keys = parse_mapping(read_text(path)).keys()
            meant = bool(keys) and keys <= Settings.__annotations__.keys()
        require(not meant, f"{path}: rename it to {SETTINGS}, if it describes these files")
    return next(iter(own), None)


def _settings(
    file: Path | None, inherited: Mapping[str, Any], given: Mapping[str, Any] | None = None
) -> Settings:
    with blaming(file or "the settings"):
        own = parse_mapping(read_text(file)) if file else {}
        return Settings.of({**inherited, **own, **(given or {})})
