"""Semantic3D (Hackel et al. 2017): `<scan>.txt` of x y z intensity r g b, and `<scan>.labels`."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from pcbench.data.formats.stream import stream_rows
from pcbench.data.labels import LabelSpace
from pcbench.data.scenes import ParsedScenes, Piece
from pcbench.errors import blaming, require


class Semantic3D(ParsedScenes):
    """Label 0 is unlabelled. The intensity is not used."""

    @classmethod
    def label_space(cls, classes: Sequence[str]) -> LabelSpace:
        return LabelSpace.counting(len(classes), first=1)

    def find(self) -> dict[str, Path]:
        return {path.stem: path for path in self.root.glob("[!.]*.txt")}

    def sources(self, path: Path) -> list[Path]:
        return [file for file in (path, path.with_suffix(".labels")) if file.is_file()]

    def parse(self, path: Path, report: Callable[[str], None]) -> Iterator[Piece]:
        space, file, labels = self.label_space(self.classes), path.with_suffix(".labels"), None
        if file.is_file():
            pieces = []
            for ids in stream_rows(file, 1):
                with blaming(file):
                    pieces.append(space.to_classes(ids[:, 0]))
            labels = np.concatenate(pieces)
        count = 0
        for rows in stream_rows(path, 7):
            own = None if labels is None else labels[count : count + len(rows)]
            count += len(rows)
            yield Piece(rows[:, :3], rows[:, 4:], own)
        if labels is not None:
            require(len(labels) == count, f"{file}: {len(labels):,} labels for {count:,} points")
