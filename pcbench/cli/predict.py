"""`pcbench predict`."""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pcbench.cli import options


def predict(
    task: Annotated[str, Argument(metavar="TASK", autocompletion=options.task_ids)],
    files: Annotated[
        list[str], Argument(metavar="FILE...", help="Clouds, folders of them, and any KEY=VALUE.")
    ],
    method: Annotated[str, Option(metavar="ID", autocompletion=options.runnable_ids)],
    out: Annotated[Path, Option(metavar="DIR", help="Where to write; nothing is overwritten.")],
    checkpoint: Annotated[
        Path | None, Option(metavar="FILE", help="The weights, if the method learns.")
    ] = None,
    dataset: Annotated[
        str | None, Option(metavar="ID", help="What a published checkpoint was trained on.")
    ] = None,
    preset: Annotated[str | None, Option(metavar="P", help="Default: as in training.")] = None,
    settings: Annotated[
        Path | None, Option(metavar="FILE", help="A dataset.yaml for these files.")
    ] = None,
    up: Annotated[str | None, Option(metavar="z|y", help="The files' vertical axis.")] = None,
    units: Annotated[str | None, Option(metavar="m|cm|mm|ft|in", help="Their unit.")] = None,
    device: options.Device = None,
    as_json: options.Json = False,
) -> None:
    """Write a model's predictions for files, in their own coordinates and point order."""
    from pcbench.report.markup import one_line
    from pcbench.runner.predict import predict

    overrides = [own for own in files if re.match(r"[\w.]+=", own) and not Path(own).exists()]
    rows = predict(
        task,
        method,
        [own for own in files if own not in overrides],
        out=out,
        checkpoint=checkpoint,
        dataset=dataset,
        preset=preset,
        settings=settings,
        up=up,
        units=units,
        device=device,
        overrides=overrides,
    )
    if as_json:
        options.print_json(rows)
    for row in () if as_json else rows:
        print(one_line(f"{row['file']} -> {', '.join(row['outputs'])}: {row['result']}"))
