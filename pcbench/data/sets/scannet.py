"""ScanNet v2 (Dai et al. 2017): the vertices of `scans/<scene>/<scene>_vh_clean_2.ply`."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from pcbench.data.formats import read_rows
from pcbench.data.labels import LabelSpace
from pcbench.data.scenes import ParsedScenes, Piece
from pcbench.errors import blaming, require, unknown
from pcbench.types import Array, Cloud

# The NYU40 ids of the 20 scored classes.
SCORED = (*range(1, 13), 14, 16, 24, 28, 33, 34, 36, 39)
# A few label files hold ids beyond 40, which the benchmark ignores like any other.
HIGHEST_ID = 149
# The spaces whose scans form the official validation split, and the first space of the test split.
VALIDATION = frozenset([
    11, 15, 19, 25, 30, 46, 50, 63, 64, 77, 81, 84, 86, 88, 95, 100, 131, 139, 144, 146, 149,
    153, 164, 169, 187, 193, 196, 203, 207, 208, 217, 221, 222, 231, 246, 249, 251, 256, 257,
    277, 278, 300, 304, 307, 314, 316, 328, 329, 334, 338, 342, 343, 351, 353, 354, 355, 356,
    357, 377, 378, 382, 389, 406, 412, 414, 423, 426, 427, 430, 432, 435, 441, 458, 461, 462,
    474, 488, 490, 494, 496, 500, 518, 527, 535, 549, 550, 552, 553, 558, 559, 565, 568, 574,
    575, 578, 580, 583, 591, 593, 595, 598, 599, 606, 607, 608, 609, 616, 618, 621, 629, 633,
    643, 644, 645, 647, 648, 651, 652, 653, 655, 658, 660, 663, 664, 665, 670, 671, 678, 684,
    685, 686, 689, 690, 693, 695, 696, 697, 699, 700, 701, 702, 704,
])  # fmt: skip
FIRST_TEST = 707


class ScanNet(ParsedScenes):
    """Labels come from the `.labels.ply` beside each mesh."""

    @classmethod
    def label_space(cls, classes: Sequence[str]) -> LabelSpace:
        return LabelSpace([[number] for number in SCORED], HIGHEST_ID)

    def contains(self, split: str, name: str) -> bool:
        if not (match := re.fullmatch(r"scene(\d+)_\d+", name)):
            return False
        space = int(match[1])
        return split == (
            "test" if space >= FIRST_TEST else "val" if space in VALIDATION else "train"
        )

    def find(self) -> dict[str, Path]:
        return {path.parent.name: path for path in self.root.glob("scans*/*/[!.]*_vh_clean_2.ply")}

    def sources(self, path: Path) -> list[Path]:
        return [file for file in (path, path.with_suffix(".labels.ply")) if file.is_file()]

    def parse(self, path: Path, report: Callable[[str], None]) -> Iterator[Piece]:
        cloud, labels = read_rows(path), None
        with blaming(path):
            colour = np.column_stack([_field(cloud, name) for name in ("red", "green", "blue")])
        for file in self.sources(path)[1:]:
            labelled = read_rows(file)
            with blaming(file):
                require(
                    len(labelled) == len(cloud),
                    f"{len(labelled):,} labels for {len(cloud):,} points",
                )
                labels = self.label_space(self.classes).to_classes(_field(labelled, "label"))
        yield Piece(cloud.xyz, colour, labels)


def _field(cloud: Cloud, name: str) -> Array:
    if name not in cloud.fields:
        raise unknown("vertex property", name, cloud.fields)
    return cloud.fields[name]
