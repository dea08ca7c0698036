"""`pcbench report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from pcbench.cli import options


def report(
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write.")] = Path("report"),
    task: options.TaskFilter = None,
    dataset: options.DatasetFilter = None,
    method: options.MethodFilter = None,
    reference: options.Reference = False,
    results: options.Results = Path("results"),
) -> None:
    """Write one HTML page of all tables, plots and pictures, and the plots as SVG."""
    from pcbench.records.store import load_all
    from pcbench.report.page import write_report
    from pcbench.report.tables import Query
    from pcbench.schema import listed

    query = Query(task=task, dataset=dataset, methods=listed(method))
    print(write_report(query, load_all(results, reference), results, out))
