"""`pcbench view`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from pcbench.errors import require
from pcbench.terminal import say

SIZE = 900


def view(
    file: Annotated[Path, Argument(metavar="FILE", help="A cloud, or what `predict` wrote.")],
    field: Annotated[
        list[str] | None, Option(metavar="NAME,...", help="Colour by these fields.")
    ] = None,
    labels: Annotated[Path | None, Option(metavar="FILE", help="A label for each point.")] = None,
    boxes: Annotated[Path | None, Option(metavar="FILE", help="A box file.")] = None,
    flow: Annotated[Path | None, Option(metavar="FILE", help="A vector for each point.")] = None,
    up: Annotated[Literal["z", "y"], Option(help="The file's vertical axis.")] = "z",
    out: Annotated[
        Path | None, Option(metavar="FILE.png", help="Write a picture, and open no window.")
    ] = None,
) -> None:
    """Show a cloud with its labels, boxes or flow: in Open3D, or without it as a PNG."""
    from pcbench.report import pictures, viewer
    from pcbench.schema import listed

    require(not out or out.suffix.lower() == ".png", f"{out}: the picture must be a .png file")
    strip = viewer.strip_of(
        file, fields=listed(field), labels=labels, boxes=boxes, flow=flow, up=up
    )
    if not out:
        if not (obstacle := viewer.show(strip)):
            return
        out = Path(f"{file.stem}.png")
        require(not out.exists(), f"{obstacle}, and {out} exists; name the picture with --out")
        say(f"Writing a picture, since {obstacle}.")
    pictures.draw([strip], out, SIZE)
    print(out)
