"""`pcbench profile`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from pcbench.cli import options
from pcbench.errors import require


def profile(
    task: Annotated[str, Argument(metavar="TASK", autocompletion=options.task_ids)],
    overrides: options.Overrides = None,
    method: options.Methods = None,
    points: Annotated[str, Option(metavar="N,...", help="Input sizes.")] = "1024,4096,16384",
    batch: Annotated[str, Option(metavar="N,...", help="Batch sizes.")] = "1",
    dataset: options.Dataset = None,
    data_root: options.DataRoot = None,
    subset: options.Subset = False,
    preset: Annotated[
        str | None, Option(metavar="P", help="For grid and image sizes. Default: paper.")
    ] = None,
    checkpoint: Annotated[
        Path | None, Option(metavar="FILE", help="Use these weights, not untrained ones.")
    ] = None,
    device: options.Device = None,
    precision: options.Precision = None,
    threads: options.Threads = None,
    results: options.Results = Path("results"),
    as_json: options.Json = False,
) -> None:
    """Measure latency, throughput and memory over input sizes, with no training."""
    from pcbench.report.console import show_sheets
    from pcbench.report.scaling import scalings
    from pcbench.runner.profile import profile

    records = profile(
        task,
        method or [],
        points=_numbers(points, "--points"),
        batch=_numbers(batch, "--batch"),
        dataset=dataset,
        data_root=data_root,
        subset=subset,
        preset=preset,
        checkpoint=checkpoint,
        device=device,
        precision=precision,
        threads=threads,
        overrides=overrides or (),
        results=results,
    )
    if as_json:
        options.print_json([record.to_dict() for record in records])
    else:
        print()
        show_sheets([scaling.sheet() for scaling in scalings(records)])
    raise typer.Exit(any(record.error for record in records))


def _numbers(text: str, option: str) -> list[int]:
    cells = text.replace(",", " ").split()
    require(
        all(map(str.isdecimal, cells)), f"{option} takes whole numbers such as 1,16, not {text}"
    )
    return list(map(int, cells))
