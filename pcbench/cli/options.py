"""Options that several commands share, their completions, and JSON output."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

import typer

Results = Annotated[Path, typer.Option(metavar="DIR", help="The folder of records.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
DataRoot = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The data set's folder, in an official layout.")
]
Split = Annotated[str | None, typer.Option(metavar="train|val|test", help="The split to score.")]


def print_json(document: object) -> None:
    print(json.dumps(document, indent=1, allow_nan=False))


def choices(*names: str) -> Callable[[], list[str]]:
    return lambda: list(names)


def task_ids() -> list[str]:
    from pcbench.catalog.tasks import all_tasks

    return list(all_tasks())


def dataset_ids() -> list[str]:
    from pcbench.catalog.benchmarks import benchmarks_of

    return sorted({name for task in task_ids() for name in benchmarks_of(task)})


def runnable_ids(incomplete: str) -> list[str]:
    from pcbench.catalog.cards import all_cards

    return _after_comma(
        incomplete, ["all", *(card.id for card in all_cards().values() if card.runs)]
    )


def method_ids(incomplete: str) -> list[str]:
    from pcbench.catalog.cards import all_cards

    return _after_comma(incomplete, all_cards())


def metric_keys(incomplete: str) -> list[str]:
    from pcbench.catalog.tasks import all_tasks
    from pcbench.report.columns import keys_of

    return _after_comma(
        incomplete, sorted({k for task in all_tasks().values() for k in keys_of(task)})
    )


def _after_comma(incomplete: str, names: Iterable[str]) -> list[str]:
    """Complete the last name of a list."""
    done = incomplete[: incomplete.rfind(",") + 1]
    return [done + name for name in names]


TaskFilter = Annotated[
    str | None, typer.Option(metavar="T", help="Only this task.", autocompletion=task_ids)
]
Overrides = Annotated[
    list[str] | None,
    typer.Argument(metavar="[KEY=VALUE]...", help="Settings, such as train.lr=0.01 or model.k=16."),
]
Methods = Annotated[
    list[str] | None,
    typer.Option(
        metavar="ID[,ID...|all]",
        help="Method ids, a card's path, file.py:Class or package.module:Class.",
        autocompletion=runnable_ids,
    ),
]
Dataset = Annotated[
    str | None,
    typer.Option(
        metavar="ID",
        help="A data set's id or a benchmark's path. Default: the task's built-in data.",
        autocompletion=dataset_ids,
    ),
]
Subset = Annotated[bool, typer.Option("--subset", help="Accept an incomplete data set.")]
Device = Annotated[
    str | None,
    typer.Option(
        metavar="auto|cpu|cuda[:N]",
        help="Default: CUDA if there is one.",
        autocompletion=choices("auto", "cpu", "cuda"),
    ),
]
Precision = Annotated[
    str | None,
    typer.Option(
        metavar="fp32|bf16|tf32",
        help="Default: fp32, with TF32 off.",
        autocompletion=choices("fp32", "bf16", "tf32"),
    ),
]
Threads = Annotated[int | None, typer.Option(metavar="N", help="Default: one a core.")]
DatasetFilter = Annotated[
    str | None,
    typer.Option(metavar="ID", help="Only this data set.", autocompletion=dataset_ids),
]
MethodFilter = Annotated[
    list[str] | None,
    typer.Option(metavar="ID,...", help="Only these methods.", autocompletion=method_ids),
]
Reference = Annotated[
    bool, typer.Option("--reference", help="Add the records that ship with pcbench.")
]
