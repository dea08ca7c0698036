"""Drawing clouds into a PNG, with no window and no GPU."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from pcbench.data.augment import Axis
from pcbench.data.box_files import box_edges
from pcbench.data.labels import IGNORED
from pcbench.files import staged
from pcbench.report.markup import one_line
from pcbench.types import Array, Boxes

# Tableau's ten colours, then their light forms.
_HUES = (
    "1f77b4 ff7f0e 2ca02c d62728 9467bd 8c564b e377c2 7f7f7f bcbd22 17becf "
    "aec7e8 ffbb78 98df8a ff9896 c5b0d5 c49c94 f7b6d2 c7c7c7 dbdb8d 9edae5"
)
PALETTE = np.frombuffer(bytes.fromhex(_HUES), np.uint8).reshape(-1, 3)
PLAIN, UNLABELLED, INK = (120, 140, 165), (40, 40, 40), (30, 30, 30)
MOST_POINTS = 400_000
LINE_HEIGHT, OBLIQUE, OVERHEAD = 18, 30.0, 90.0


@dataclass(frozen=True, eq=False)
class Panel:
    """Points with `colours (N, 3)` from 0 to 255, and boxes in the colours of their classes."""

    title: str
    xyz: Array
    colours: Array | None = None
    boxes: Boxes[Array] | None = None


@dataclass(frozen=True, eq=False)
class Strip:
    """Panels that share one camera, `elevation` degrees above the horizon."""

    panels: Sequence[Panel]
    up: Axis
    elevation: float = OBLIQUE
    legend: Mapping[int, str] = field(default_factory=dict)  # the names of the classes shown


def thinned(count: int, most: int = MOST_POINTS) -> slice:
    """Enough of so many rows to draw."""
    return slice(None, None, 1 + count // (most + 1))


def class_colours(labels: Array) -> Array:
    return np.where((labels == IGNORED)[:, None], UNLABELLED, PALETTE[labels % len(PALETTE)])


def labelled_panels(
    xyz: Array, labels: Mapping[str, Array], classes: Sequence[str]
) -> tuple[list[Panel], dict[int, str]]:
    """A panel for each labelling of the same points, by its title; and their legend."""
    shown = np.unique(np.concatenate(list(labels.values()))).tolist()
    legend = {label: classes[label] if label < len(classes) else "ignored" for label in shown}
    return [Panel(title, xyz, class_colours(own)) for title, own in labels.items()], legend


def flow_colours(vectors: Array, reach: float) -> Array:
    """Grey is still; red, green and blue grow with the motion along x, y and z."""
    return 128 + 127 * np.nan_to_num(vectors / (reach or 1)).clip(-1, 1)


def draw(strips: Sequence[Strip], path: Path, size: int = 260) -> None:
    """Write the strips one under another, each panel `size` pixels wide, and their legend."""
    from PIL import Image, ImageDraw

    legend = dict(sorted(item for strip in strips for item in strip.legend.items()))
    width, top = (
        size * max(len(strip.panels) for strip in strips),
        len(strips) * (size + LINE_HEIGHT),
    )
    columns = width // 110
    image = Image.new("RGB", (width, top + LINE_HEIGHT * -(-len(legend) // columns)), "white")
    pen = ImageDraw.Draw(image)
    for row, strip in enumerate(strips):
        camera, y = _Camera(strip, size), row * (size + LINE_HEIGHT)
        for column, panel in enumerate(strip.panels):
            image.paste(_view(panel, camera), (column * size, y + LINE_HEIGHT))
            pen.text((column * size + 6, y + 4), one_line(panel.title), INK, font_size=12)
    for place, (label, name) in enumerate(legend.items()):
        x, y = 6 + place % columns * 110, top + place // columns * LINE_HEIGHT
        pen.rectangle(
            (x, y + 3, x + 10, y + 13), tuple(class_colours(np.array([label]))[0].tolist())
        )
        pen.text((x + 15, y + 1), one_line(name), INK, font_size=12)
    with staged(path) as scratch:
        image.save(scratch, "png")


class _Camera:
    """Orthographic, and fitted to the first panel's points but for the farthest few."""

    def __init__(self, strip: Strip, size: int) -> None:
        turn, tilt = np.radians([-90 if strip.elevation == OVERHEAD else 35, strip.elevation])
        right, ahead = np.array([[np.cos(turn), np.sin(turn), 0], [-np.sin(turn), np.cos(turn), 0]])
        upward = np.sin(tilt) * ahead + [0, 0, np.cos(tilt)]
        axes = np.array([right, -upward, np.cross(upward, right)]).T
        self._axes = axes if strip.up == "z" else np.array([axes[0], axes[2], -axes[1]])
        xyz = strip.panels[0].xyz[thinned(len(strip.panels[0].xyz), 20_000)]
        seen = xyz[np.isfinite(xyz).all(1)] @ self._axes
        low, high = np.percentile(seen, [0.5, 99.5], axis=0) if len(seen) else np.zeros((2, 3))
        self._middle, self._reach = (low + high) / 2, (high - low).clip(1e-9)
        self.size, self._scale = size, 0.88 * size / self._reach[:2].max()

    def __call__(self, xyz: Array) -> tuple[Array, Array]:
        """Pixels `(..., 2)`, and depths from -0.5, the nearest, to 0.5."""
        seen = xyz @ self._axes - self._middle
        return seen[..., :2] * self._scale + self.size / 2, seen[..., 2] / self._reach[2]


def _view(panel: Panel, camera: _Camera) -> Any:
    from PIL import Image, ImageDraw

    size, rows = camera.size, thinned(len(panel.xyz))
    pixels, depth = camera(panel.xyz[rows])
    colours = np.tile(PLAIN, (len(depth), 1)) if panel.colours is None else panel.colours[rows]
    shaded = (
        colours * (0.9 - (0.7 if panel.colours is None else 0.25) * depth.clip(-0.5, 0.5))[:, None]
    )
    dot = int(np.clip(size / np.sqrt(len(depth) + 1) / 1.5, 1, 4))
    inside = np.flatnonzero(((pixels >= 0) & (pixels < size - dot)).all(1))
    order = inside[np.argsort(-depth[inside])]  # the nearest is drawn last
    x, y = (
        (pixels[order].astype(int)[:, None] + list(product(range(dot), repeat=2))).reshape(-1, 2).T
    )
    canvas = np.full((size, size, 3), 255, np.uint8)
    canvas[y, x] = shaded[order].clip(0, 255).repeat(dot * dot, 0)
    image = Image.fromarray(canvas)
    if panel.boxes is not None:
        pen, lines = (
            ImageDraw.Draw(image),
            camera(box_edges(panel.boxes.geometry))[0].clip(-1e4, 1e4),
        )
        for edges, colour in zip(lines, class_colours(panel.boxes.labels).tolist(), strict=True):
            for edge in edges.reshape(-1, 4).tolist():
                pen.line(edge, tuple(colour), width=2)
    return image
