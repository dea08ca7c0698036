"""The command line. Each command imports its work only when it runs, so `--help` stays quick."""

import gc
import signal
import sys
from typing import Annotated

import typer

import pcbench
from pcbench.cli import (
    check,
    clean,
    compare,
    data,
    doctor,
    listing,
    new,
    predict,
    profile,
    report,
    run,
    score,
    sweep,
    view,
)
from pcbench.errors import UsageError

app = typer.Typer(
    help="Train, measure and compare point-cloud methods under one protocol.",
    epilog="Start with: pcbench run classification --method pointnet",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command("run")(run.run)
app.command("sweep")(sweep.sweep)
app.command("compare")(compare.compare)
app.command("check")(check.check)
app.command("profile")(profile.profile)
app.command("report")(report.report)
app.command("score")(score.score)
app.command("predict")(predict.predict)
app.command("view")(view.view)
app.add_typer(new.app, name="new")
app.command("list")(listing.listing)
app.add_typer(data.app, name="data")
app.command("clean")(clean.clean)
app.command("doctor")(doctor.doctor)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"pcbench {pcbench.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    """Run a command. Bad usage or input ends in one message and status 2."""
    gc.set_threshold(50_000)  # or a fifth of the time of imports goes to finding no garbage
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop as for Ctrl-C
    try:
        app(prog_name="pcbench")
    except (UsageError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
