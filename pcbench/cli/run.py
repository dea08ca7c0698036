"""`pcbench run`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from pcbench.cli import options
from pcbench.cli.options import choices


def run(
    task: Annotated[str | None, Argument(metavar="TASK", autocompletion=options.task_ids)] = None,
    overrides: options.Overrides = None,
    method: options.Methods = None,
    dataset: options.Dataset = None,
    data_root: options.DataRoot = None,
    subset: options.Subset = False,
    preset: Annotated[
        str | None,
        Option(
            metavar="smoke|quick|paper",
            help="Default: quick on built-in data and folders, else paper.",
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
    device: options.Device = None,
    precision: options.Precision = None,
    threads: options.Threads = None,
    from_record: Annotated[
        Path | None, Option("--from", metavar="RECORD", help="Repeat a recorded run.")
    ] = None,
    results: options.Results = Path("results"),
    as_json: options.Json = False,
) -> None:
    """Train, evaluate and measure methods, and record the results."""
    from pcbench.records.store import load_beside
    from pcbench.report.console import show_sheets
    from pcbench.report.robustness import sheets_of
    from pcbench.report.rows import corruption_of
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
    if not records:  # under torchrun, only rank 0 has any
        return
    if as_json:
        options.print_json([record.to_dict() for record in records])
    else:
        print()
        earlier = load_beside(list(filter(corruption_of, records)), results.expanduser())
        show_sheets(sheets_of(build_tables(Query(measured_only=True), records, earlier)))
    raise typer.Exit(any(record.status != "ok" for record in records))
