"""`pcbench clean`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from pcbench.cli import options
from pcbench.terminal import say


def clean(
    free: Annotated[
        list[str] | None, Option(metavar="KIND,...", help="Delete these. Default: only show.")
    ] = None,
    results: options.Results = Path("results"),
    as_json: options.Json = False,
) -> None:
    """Show and free the space that caches and weights take. It never deletes a record."""
    from pcbench.records.space import clean
    from pcbench.report.console import show_rows

    kinds = clean(free, results=results)
    if as_json:
        options.print_json(list(map(asdict, kinds)))
        return
    show_rows(
        [
            {
                "Kind": own.kind,
                "MB": f"{own.bytes / 1e6:,.1f}{' freed' * own.freed}",
                "Without it": own.loss,
                "In": own.folder,
            }
            for own in kinds
        ]
    )
    if not free:
        say("Nothing was deleted. To free some: pcbench clean --free parsed,generated")
