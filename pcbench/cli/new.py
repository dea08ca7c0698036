"""`pcbench new method`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from pcbench.cli import options

app = typer.Typer(help="Start a file of your own.", no_args_is_help=True)


@app.command()
def method(
    name: Annotated[str, Argument(metavar="NAME", help="Such as my-net.")],
    task: Annotated[str, Option(metavar="T", autocompletion=options.task_ids)],
    out: Annotated[Path, Option(metavar="DIR", help="Where to write.")] = Path(),
) -> None:
    """Write a small working method and its card."""
    from shlex import quote

    from pcbench.catalog.starters import write_starter

    source, card = write_starter(name, task, out)
    print(f"Wrote {source} and {card}. Try it:")
    print(f"  pcbench run {task} --method {quote(str(card))} --preset smoke")
