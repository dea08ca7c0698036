"""S3DIS (Armeni et al. 2016): `Area_N/<room>/Annotations/<class>_<k>.txt`."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from pcbench.data.formats.stream import stream_rows
from pcbench.data.scenes import ParsedScenes, Piece
from pcbench.errors import blaming, require, unknown

# The release holds one object of a fourteenth class.
FOLDED = {"stairs": "clutter"}


class S3DIS(ParsedScenes):
    """A room, `Area_5_office_1`, is its annotation files' points in the order of their names."""

    def find(self) -> dict[str, Path]:
        rooms = (path for path in self.root.glob("Area_*/[!.]*") if path.is_dir())
        return {f"{room.parent.name}_{room.name}": room for room in rooms}

    def sources(self, path: Path) -> list[Path]:
        files = sorted(path.glob("Annotations/[!.]*.txt"), key=lambda file: file.name)
        require(files, "has no Annotations/*.txt")
        return files

    def parse(self, path: Path, report: Callable[[str], None]) -> Iterator[Piece]:
        for file in self.sources(path):
            shown, kind = file.relative_to(self.root).as_posix(), file.stem.split("_")[0].lower()
            if kind in FOLDED:
                report(f"{shown} counts as {FOLDED[kind]}.")
                kind = FOLDED[kind]
            with blaming(file):
                if kind not in self.classes:
                    raise unknown("class", kind, self.classes)
            repairs: list[str] = []
            for rows in stream_rows(file, 6, repairs.append):
                yield Piece(rows[:, :3], rows[:, 3:], np.full(len(rows), self.classes.index(kind)))
            for repair in repairs:
                report(f"{shown}: {repair}.")
