"""`pcbench run`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from pcbench.cli import options
from pcbench.cli.options import choices


def run(
    task: Annotated[str | None, Argument(metavar="TASK", autocompletion=options.task_ids)] = None,
    overrides: Annotated[
        list[str] | None,
        Argument(metavar="[KEY=VALUE]...", help="Settings, such as train.lr=0.01 or model.k=16."),
    ] = None,
    method: Annotated[
        list[str] | None,
        Option(
            metavar="ID[,ID...|all]",
            help="Method ids, a card's path, file.py:Class or package.module:Class.",
            autocompletion=options.runnable_ids,
        ),
    ] = None,
    dataset: Annotated[
        str | None,
        Option(
            metavar="ID",
            help="A data set's id or a benchmark's path. Default: the task's built-in data.",
            autocompletion=options.dataset_ids,
        ),
    ] = None,
    data_root: options.DataRoot = None,
    subset: Annotated[bool, Option("--subset", help="Accept an incomplete data set.")] = False,
    preset: Annotated[
        str | None,
        Option(
            metavar="smoke|quick|paper",
            help="Default: quick on built-in data, paper on real data.",
            autocompletion=choices("smoke", "quick", "paper"),
        ),
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="The seed. Default: 0.")] = None,
    seeds: Annotated[int | None, Option(metavar="COUNT", help="Run seeds 0 to COUNT-1.")] = None,
    checkpoint: Annotated[
        Path | None, Option(metavar="FILE", help="Evaluate these weights; train nothing.")
    ] = None,
    split: options.Split = None,
    export: Annotated[
        Path | None, Option(metavar="DIR", help="Write the predictions here.")
    ] = None,
    device: Annotated[
        str | None,
        Option(
            metavar="auto|cpu|cuda[:N]",
            help="Default: CUDA if there is one.",
            autocompletion=choices("auto", "cpu", "cuda"),
        ),
    ] = None,
    precision: Annotated[
        str | None,
        Option(
            metavar="fp32|bf16|tf32",
            help="Default: fp32, with TF32 off.",
            autocompletion=choices("fp32", "bf16", "tf32"),
        ),
    ] = None,
    threads: Annotated[int | None, Option(metavar="N", help="Default: one a core.")] = None,
    from_record: Annotated[
        Path | None, Option("--from", metavar="RECORD", help="Repeat a recorded run.")
    ] = None,
    results: options.Results = Path("results"),
    as_json: options.Json = False,
) -> None:
    """Train, evaluate and measure methods, and record the results."""
    from pcbench.report.console import show_all
    from pcbench.report.tables import Query, build_tables
    from pcbench.runner import api

    if task and "=" in task:
        overrides = [task, *(overrides or [])]
        task = None
    records = api.run(
        task,
        method or None,
        dataset=dataset,
        data_root=data_root,
        subset=subset,
        preset=preset,
        seed=seed,
        seeds=seeds,
        checkpoint=checkpoint,
        split=split,
        export=export,
        device=device,
        precision=precision,
        threads=threads,
        overrides=overrides or (),
        results=results,
        from_record=from_record,
    )
    if as_json:
        options.print_json([record.to_dict() for record in records])
    else:
        print()
        show_all(build_tables(Query(measured_only=True), records))
    raise typer.Exit(any(record.status != "ok" for record in records))
