"""`pcbench sweep`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from pcbench.cli import options
from pcbench.terminal import duration, say

if TYPE_CHECKING:
    from pcbench.sweeps.api import Sweep

USUAL_SUITE = "pcbench.yaml"


def sweep(
    suite: Annotated[
        str, Argument(metavar="[SUITE]", help="A file, or hazer-1, hazer-2 or camuffo-2.")
    ] = USUAL_SUITE,
    overrides: options.Overrides = None,
    executor: Annotated[
        str,
        Option(metavar="local|ray|slurm", autocompletion=options.choices("local", "ray", "slurm")),
    ] = "local",
    address: Annotated[
        str | None, Option(metavar="HOST:PORT", help="A Ray cluster. Default: start one here.")
    ] = None,
    slurm: Annotated[
        list[str] | None, Option(metavar="KEY=VALUE", help="A job's option, as partition=gpu.")
    ] = None,
    data: Annotated[
        Path | None, Option(metavar="DIR", help="Holds a folder for each data set, by its id.")
    ] = None,
    method: options.MethodFilter = None,
    dataset: options.DatasetFilter = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the plan and its time.")] = False,
    results: options.Results = Path("results"),
    as_json: options.Json = False,
) -> None:
    """Make each run of a suite that the results lack. It goes on where it was stopped."""
    from pcbench.records.store import load_beside
    from pcbench.report.console import show_sheets
    from pcbench.report.robustness import sheets_of
    from pcbench.report.tables import Query, build_tables
    from pcbench.sweeps import api

    if "=" in suite and not Path(suite).is_file():
        suite, overrides = USUAL_SUITE, [suite, *(overrides or [])]
    done = api.sweep(
        suite,
        executor=executor,
        address=address,
        slurm=slurm or (),
        data=data,
        method=method,
        dataset=dataset,
        overrides=overrides or (),
        dry_run=dry_run,
        results=results,
    )
    if dry_run:
        _show_plan(done, as_json)
    elif as_json:
        options.print_json([record.to_dict() for record in done.records])
    else:
        beside = load_beside(done.records, results.expanduser())
        show_sheets(sheets_of(build_tables(Query(measured_only=True), done.records, beside)))
    for name, cause in done.failures.items():
        say(f"failed: {name}: {cause}")
    raise typer.Exit(bool(done.failures))


def _show_plan(done: "Sweep", as_json: bool) -> None:
    from pcbench.report.console import show_rows

    runs = dict.fromkeys(done.finished, 0.0) | done.plan
    if as_json:
        options.print_json(
            [
                {"run": run, "finished": run not in done.plan, "seconds": s}
                for run, s in runs.items()
            ]
        )
        return
    times = dict.fromkeys(done.finished, "finished")
    times |= {run: "unknown" if s is None else duration(s) for run, s in done.plan.items()}
    show_rows([{"Run": run, "Estimate": time} for run, time in times.items()])
    total = duration(sum(filter(None, done.plan.values())))
    print(
        f"{len(done.plan):,} of {len(runs):,} to run: about {total} on one device of this machine."
    )
