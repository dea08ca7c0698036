"""Resolving a run's configuration from the preset, the card, the recipe and the overrides."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import reduce
from itertools import combinations
from typing import Any

from pcbench.catalog.benchmarks import Benchmark
from pcbench.catalog.tasks import find_task
from pcbench.errors import UsageError, blaming, require, unknown
from pcbench.runner.checkpoints import Checkpoint
from pcbench.runner.models import Blueprint
from pcbench.schema import flattened, merged, typed
from pcbench.tasks.config import Config, Evaluation, Probe, Protocol
from pcbench.tasks.task import Task

# These change how a run is measured, not what it predicts.
MEASURING = ("eval", "probe")


def parse_overrides(overrides: Sequence[str] | Mapping[str, Any]) -> dict[str, Any]:
    """Turn `a.b=value` strings, or a mapping of such keys, into nested mappings."""
    result: dict[str, Any] = {}
    if isinstance(overrides, Mapping):
        for key, value in flattened(overrides):
            nested = reduce(lambda inner, name: {name: inner}, reversed(key.split(".")), value)
            result = merged(result, nested)
        return result
    for override in [overrides] if isinstance(overrides, str) else overrides:
        from omegaconf import OmegaConf

        require("=" in override.lstrip("="), f"'{override}' is neither an option nor KEY=VALUE")
        with blaming(f"cannot read '{override}'", Exception):
            parsed: Any = OmegaConf.to_container(OmegaConf.from_dotlist([override]))
        result = merged(result, parsed)
    return result


def resolve(
    benchmark: Benchmark,
    task_type: type[Task[Any, Any]],
    blueprint: Blueprint,
    preset: Mapping[str, Any],
    checkpoint: Checkpoint | None,
    overrides: Mapping[str, Any],
) -> tuple[Config[Protocol], dict[str, Any]]:
    """Return the configuration, and the settings in which it departs from the method's own."""
    spec, reserved = find_task(benchmark.task), task_type.harness_arguments
    declared = spec.inputs if blueprint.run.inputs is None else blueprint.run.inputs
    base: dict[str, Any] = {
        "protocol": preset,
        "model": {key: value for key, value in blueprint.defaults().items() if key not in reserved},
        "inputs": task_type.usable(declared, benchmark),
        "recipe": "unified",
    }
    if checkpoint:
        base |= {"recipe": "checkpoint", "train": None}
        base["protocol"] = {**preset, "train_samples": 0}
    else:
        base["train"] = _recipe(
            spec.recipe | benchmark.recipe, blueprint, overrides.get("recipe", "unified")
        )
    usual = _typed(task_type, blueprint, base)
    _check_keys(usual, overrides, reserved)
    if checkpoint:
        base |= _from_checkpoint(task_type, blueprint, checkpoint, usual)
    config = _typed(task_type, blueprint, merged(base, overrides))
    if checkpoint:
        untrained = config.recipe == "checkpoint" and config.protocol.train_samples == 0
        require(untrained, "with a checkpoint nothing is trained: drop the recipe and the budget")
    else:
        require(config.train, "train must be a mapping, such as train.lr=0.001")
        require(config.protocol.train_samples >= 2, "protocol.train_samples must be 2 or more")
    before = dict(flattened(asdict(usual)))
    changes = {
        key: value
        for key, value in flattened(asdict(config))
        if key.startswith(("model.", "train.", "inputs")) and value != before.get(key)
    }
    return config, changes


def _recipe(unified: dict[str, Any], blueprint: Blueprint, name: object) -> dict[str, Any]:
    run = blueprint.run
    if name not in ("unified", "authors"):
        raise unknown("recipe", str(name), ("unified", "authors"))
    untrained = run.fidelity == "baseline" or (run.fidelity == "paper" and run.lr is None)
    if name == "unified" or (run.authors is None and untrained):
        return unified | ({"lr": run.lr} if run.lr else {})
    if run.authors is None:
        raise UsageError(f"the card of {blueprint.card.id} has no authors' recipe")
    return run.authors


def _from_checkpoint(
    task_type: type[Task[Any, Any]],
    blueprint: Blueprint,
    checkpoint: Checkpoint,
    usual: Config[Protocol],
) -> dict[str, Any]:
    """Its own arguments and inputs; for a published one, the inputs that fill its channels."""
    implied = blueprint.implied(checkpoint)
    if checkpoint.description:
        return {"model": checkpoint.description.model, "inputs": checkpoint.description.inputs}
    known = task_type.input_channels
    choices = [usual.inputs, *(c for n in range(len(known) + 1) for c in combinations(known, n))]
    fitting = (
        list(c) for c in choices if 3 + sum(map(known.__getitem__, c)) == implied.get("in_channels")
    )
    model = {name: implied.get(name, value) for name, value in usual.model.items()}
    return {"model": model, "inputs": next(fitting, usual.inputs)}


def _check_keys(
    usual: Config[Protocol], overrides: Mapping[str, Any], reserved: Sequence[str]
) -> None:
    """Offer the nearest key from any section, since the section is what people misremember."""
    valid = [key for key, _ in flattened(asdict(usual))]
    valid += ["protocol.corruption", "protocol.severity"]
    for key, value in flattened(overrides):
        section, _, name = key.partition(".")
        if section == "model" and name:
            require(name not in reserved, f"{key} is set by the benchmark and its protocol")
        elif section == "train" and usual.train is None:
            require(value is None, f"with a checkpoint nothing is trained: drop {key}")
        elif key not in valid:
            require(
                "epoch" not in key,
                f"unknown key '{key}'; the training budget is protocol.train_samples",
            )
            same = [option for option in valid if option.endswith(f".{key.rpartition('.')[2]}")]
            raise unknown("key", key, same or valid)


def _typed(
    task_type: type[Task[Any, Any]], blueprint: Blueprint, values: Mapping[str, Any]
) -> Config[Protocol]:
    inputs = typed(list[str], values["inputs"], "inputs")
    for name in set(inputs) - task_type.input_channels.keys():
        raise unknown("input", name, task_type.input_channels)
    require(len(set(inputs)) == len(inputs), "inputs names one of them twice")
    return Config(
        protocol=typed(task_type.protocol_type, values["protocol"], "protocol"),
        model=blueprint.checked(values["model"]),
        inputs=inputs,
        recipe=values["recipe"],
        train=None
        if values["train"] is None
        else typed(task_type.recipe_type, values["train"], "train"),
        eval=typed(Evaluation, values.get("eval", {}), "eval"),
        probe=typed(Probe, values.get("probe", {}), "probe"),
    )
