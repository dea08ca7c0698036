"""Plain box files: a line a box, `x y z length width height yaw class [score]`."""

import csv
import re
from collections.abc import Sequence
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pcbench.data.formats.text import content_lines, is_number
from pcbench.data.labels import label_key
from pcbench.data.objects import MAX_FILE_BYTES
from pcbench.errors import blaming, require, unknown
from pcbench.files import read_text
from pcbench.types import Array, Boxes

COLUMNS = ("x", "y", "z", "length", "width", "height", "yaw", "class", "score")
# A line with more numbers than this is a damaged box, and is not passed over.
MOST_IN_TITLE = 5
# Pictures and outlines leave out the boxes that score less.
SHOWN_SCORE = 0.3
_OTHER_NAMES = {
    "x": "cx center_x centre_x",
    "y": "cy center_y centre_y",
    "z": "cz center_z centre_z",
    "length": "l dx",
    "width": "w dy",
    "height": "h dz",
    "yaw": "heading heading_angle rotation",
    "class": "label category category_name type name",
    "score": "confidence",
}
_NAMES = {other: name for name, others in _OTHER_NAMES.items() for other in (name, *others.split())}
_CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))
_EDGES = [(a, b) for a, b in combinations(range(8), 2) if (a ^ b) in (1, 2, 4)]


class NamedBoxes(NamedTuple):
    """`geometry (M, 7)` as in `Boxes`, with each box's class as its file has it."""

    geometry: Array
    names: list[str]
    scores: Array

    def among(self, classes: Sequence[str]) -> Boxes[Array]:
        """With each class as its place in a list that must hold it."""
        places = {label_key(name): place for place, name in enumerate(classes)}
        for name in set(self.names) - places.keys():
            raise unknown("class", name, classes)
        return Boxes(self.geometry, np.array([places[n] for n in self.names], int), self.scores)


def read_boxes(path: Path, scored: bool = False) -> NamedBoxes:
    """A header may give the columns another order, and a class's name may come first."""
    with blaming(path, csv.Error):
        require(path.stat().st_size <= MAX_FILE_BYTES, f"is over {MAX_FILE_BYTES:,} bytes")
        lines, boxes = read_text(path).splitlines(), list[dict[str, str]]()
        content, header, strays = set(content_lines(lines)[1]), list[str](), list[int]()
        for number, line in enumerate(lines):
            names = list(map(label_key, _cells(re.sub(r"^[#/]+|[(\[].*?[)\]]", " ", line))))
            if not boxes and {_NAMES.get(name) for name in names} >= set("xyz"):
                header, strays = [_NAMES.get(name, name) for name in names], []
            elif number in content and (boxes or len(re.findall(r"[\d.]+", line)) > MOST_IN_TITLE):
                with blaming(f"line {number + 1}"):
                    boxes.append(_box(_cells(line), header, scored))
            elif number in content:
                strays.append(number)
        require(boxes or not strays, f"holds text, but no box: {' '.join(COLUMNS[:8])}")
    table = np.array([[box.get(c, "1") for c in (*COLUMNS[:7], "score")] for box in boxes], float)
    table = table.reshape(-1, 8)
    return NamedBoxes(table[:, :7], [label_key(box["class"]) for box in boxes], table[:, 7])


def _cells(line: str) -> list[str]:
    """A comma separates cells, unless something else does; it then marks decimals."""
    marks = ";|\t" if re.search(r"\d +[-\d]", line) else ";|\t,"
    mark = next((own for own in marks if line.count(own) >= 3), " ")
    (cells,) = csv.reader([" ".join(line.split()) if mark == " " else line], delimiter=mark)
    while cells and not cells[-1].strip():
        cells.pop()
    decimal = mark != "," and "." not in line
    return [cell.strip().replace(",", "." if decimal else ",") for cell in cells]


def _box(cells: list[str], header: list[str], scored: bool) -> dict[str, str]:
    require(header or len(cells) < 15, "looks like KITTI's label format; use --dataset kitti")
    usual = COLUMNS if is_number(cells[0]) else ("class", *COLUMNS[:7], "score")
    box, needed = dict(zip(header or usual, cells, strict=False)), COLUMNS[: 8 + scored]
    fits = len(cells) == len(header) if header else len(cells) <= len(usual)
    require(fits and box.keys() >= set(needed), f"should hold {' '.join(needed)}: {cells}")
    for name in box.keys() & set(COLUMNS) - {"class"}:
        valid = "," not in box[name] and is_number(box[name]) and np.isfinite(float(box[name]))
        require(valid, f"its {name} is not a number: {box[name][:40]!r}")
    require(min(float(box[name]) for name in COLUMNS[3:6]) >= 0, "has a negative size")
    require(abs(float(box["yaw"])) <= 4 * np.pi, f"its yaw, {box['yaw']}, is not in radians")
    whole = not is_number(box["class"]) or float(box["class"].replace(",", ".")).is_integer()
    require(whole, f"its class, {box['class']}, is no name or whole number; the class comes eighth")
    return box


def write_boxes(path: Path, boxes: Boxes[Array], classes: Sequence[str]) -> None:
    """Write numbers in full, so that they read back as they are."""
    rows = zip(boxes.geometry.tolist(), boxes.labels.tolist(), boxes.scores.tolist(), strict=True)
    lines = [" ".join([*map(repr, own), label_key(classes[c]), repr(s)]) for own, c, s in rows]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join([f"# {' '.join(COLUMNS)}", *lines, ""]), encoding="utf-8")


def box_edges(geometry: Array) -> Array:
    """`(M, 12, 2, 3)`: the ends of each box's edges."""
    x, y, z = np.moveaxis(_CORNERS * geometry[:, None, 3:6], -1, 0)
    cos, sin = np.cos(geometry[:, 6:]), np.sin(geometry[:, 6:])
    corners = np.stack([x * cos - y * sin, x * sin + y * cos, z], -1) + geometry[:, None, :3]
    return corners[:, _EDGES]
