"""`pcbench list`."""

from typing import Annotated

from typer import Argument

from pcbench.cli import options
from pcbench.errors import unknown

KINDS = ("tasks", "datasets", "methods")


def listing(
    kind: Annotated[str, Argument(metavar="|".join(KINDS), autocompletion=options.choices(*KINDS))],
    task: options.TaskFilter = None,
    as_json: options.Json = False,
) -> None:
    """List the tasks, the data sets or the methods."""
    from pcbench.report import inventory
    from pcbench.report.console import show_rows

    if kind not in KINDS:
        raise unknown("list", kind, KINDS)
    entries = getattr(inventory, kind)(task)
    if as_json:
        options.print_json([entry.details for entry in entries])
    else:
        show_rows([entry.brief for entry in entries])
