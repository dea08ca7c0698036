"""`pcbench check`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from pcbench.cli import options


def check(
    suite: Annotated[Path, Argument(metavar="[SUITE]", help="The runs.")] = Path("pcbench.yaml"),
    against: Annotated[
        str | None,
        Option(metavar="GIT_REF", help="The version to compare with. Default: baseline records."),
    ] = None,
    update: Annotated[bool, Option("--update", help="Rewrite the baseline records.")] = False,
    markdown: Annotated[
        Path | None, Option(metavar="FILE", help="Write a summary for a pull request.")
    ] = None,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Write JUnit XML.")] = None,
    as_json: options.Json = False,
) -> None:
    """Fail if accuracy, latency or memory got worse. Status 3 means that it could not tell."""
    from pcbench.errors import require
    from pcbench.gate.check import check
    from pcbench.records.store import check_writable
    from pcbench.report import console, markup

    for path in filter(None, (markdown, junit)):
        require(not path.is_dir(), f"{path} is a folder; name a file")
        require(path.resolve() != suite.resolve(), f"{path} is the suite; name another file")
        if not path.exists():
            check_writable(path.absolute().parent)
    outcome = check(suite, against=against, update=update)
    if as_json:
        options.print_json(outcome.to_dict())
    else:
        console.show_sheets([outcome.sheet()])
    if markdown:
        markdown.write_text(markup.markdown(outcome.sheet()), encoding="utf-8")
    if junit:
        junit.write_bytes(outcome.junit())
    raise typer.Exit(outcome.status)
