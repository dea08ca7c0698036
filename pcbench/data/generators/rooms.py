"""`synthetic-rooms`: furnished rooms with S3DIS's classes, in its layout.

Colours are drawn anew for every object from ranges that overlap, so they hint at a class without
giving it away.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from pcbench.data.augment import turn
from pcbench.data.generators import objects
from pcbench.data.generators.solids import box
from pcbench.data.meshes import sample_surface
from pcbench.data.transforms import rng_for
from pcbench.terminal import tracked
from pcbench.types import Array, Rng

AREAS = {"train": 1, "test": 5}
POINTS_PER_SQUARE_METRE = 350
NOISE_M = 0.004
# The wall is cut away this far around what is set into it.
REVEAL = np.array([0.1, 0, 0.1])
PALE = ("ceiling", "wall", "beam", "column", "board")

# A class and its triangles, y-up like the objects.
Item = tuple[str, Array]


def generate(folder: Path, classes: Sequence[str], splits: Mapping[str, int]) -> None:
    """Write the rooms. Each is seeded by its name."""
    rooms = [f"Area_{AREAS[split]}/room_{i + 1}" for split, n in splits.items() for i in range(n)]
    for room in tracked(rooms, "generating rooms"):
        rng, counts = rng_for("synthetic-rooms", room), Counter[str]()
        (folder / room / "Annotations").mkdir(parents=True)
        for kind, rows in _points(rng):
            counts[kind] += 1
            text = "%.3f %.3f %.3f %d %d %d\n" * len(rows) % tuple(rows.ravel().tolist())
            (folder / room / "Annotations" / f"{kind}_{counts[kind]}.txt").write_text(text)


def _points(rng: Rng) -> Iterator[tuple[str, Array]]:
    size = rng.uniform([3.5, 2.6, 3.5], [7, 3.4, 7])
    paint = _colour("wall", rng)
    # Were the walls parallel to the axes, a point's place in the bounding box would find them all.
    facing = turn(rng.uniform(0, np.pi), "z")
    covered: list[tuple[Array, Array]] = []
    for kind, triangles in [*_fittings(size, rng), *_furniture(size, rng), *_shell(size)]:
        edges = triangles[:, 1:] - triangles[:, :1]
        area = np.linalg.norm(np.cross(edges[:, 0], edges[:, 1]), axis=1).sum() / 2
        # A scanner sees about half of a solid's faces.
        density = POINTS_PER_SQUARE_METRE * (1 if kind in ("wall", "floor", "ceiling") else 0.5)
        xyz = sample_surface(triangles, 1 + round(area * density), rng).xyz
        if kind == "wall":
            for low, high in covered:
                xyz = xyz[~((xyz > low - 0.01) & (xyz < high + 0.01)).all(axis=1)]
        elif kind in ("door", "window", "board", "column", "beam"):
            corners = triangles.reshape(-1, 3)
            covered.append((corners.min(axis=0) - REVEAL, corners.max(axis=0) + REVEAL))
        base = paint if kind in ("wall", "column") else _colour(kind, rng)
        shade = 1 + 0.12 * np.sin(xyz @ rng.normal(size=3))[:, None]
        colour = (base * shade + rng.normal(0, 6, xyz.shape)).clip(0, 255)
        yield (
            kind,
            np.column_stack(
                [xyz[:, [0, 2, 1]] @ facing + rng.normal(0, NOISE_M, xyz.shape), colour]
            ),
        )


def _colour(kind: str, rng: Rng) -> Array:
    brightness = rng.uniform(120, 220) if kind in PALE else rng.uniform(40, 190)
    return brightness + rng.normal(0, 10 if kind in PALE else 22, 3)


def _shell(size: Array) -> Iterator[Item]:
    faces = box(size.tolist()).reshape(2, 6, 3, 3).swapaxes(0, 1)
    yield from zip(("wall", "wall", "floor", "ceiling", "wall", "wall"), faces, strict=True)


def _at_wall(triangles: Array, size: Array, rng: Rng, sunk: float = 0) -> Array:
    """Put the triangles' back against a random place on a random wall."""
    side = rng.integers(4)
    along, across = (size[0], size[2]) if side % 2 == 0 else (size[2], size[0])
    corners = triangles.reshape(-1, 3)
    play = max(0, along - np.ptp(corners[:, 0])) / 2
    shift = [rng.uniform(-play, play), 0, -across / 2 - corners[:, 2].min() - sunk]
    return (triangles + shift) @ turn(side * np.pi / 2, "y")


def _fittings(size: Array, rng: Rng) -> Iterator[Item]:
    height = size[1]
    # The class, the most there may be, the range of its width, height and depth, and of its base.
    for kind, most, small, large, base in [
        ("door", 2, (0.8, 2, 0.04), (1.1, 2.2, 0.05), (0, 0)),
        ("window", 2, (0.8, 0.9, 0.02), (1.8, 1.4, 0.03), (0.8, 1.1)),
        ("board", 1, (1, 0.8, 0.03), (2.2, 1.2, 0.05), (0.8, 1.1)),
        ("column", 2, (0.3, height, 0.25), (0.6, height, 0.5), (0, 0)),
        ("clutter", 3, (0.2, 0.2, 0.03), (0.7, 0.6, 0.25), (1, 1.9)),
    ]:
        for _ in range(rng.integers(kind == "door", most + 1)):
            solid = box(rng.uniform(small, large).tolist(), (0, rng.uniform(*base), 0))
            yield kind, _at_wall(solid, size, rng, sunk=0.09 * (kind in ("door", "window")))
    for _ in range(rng.integers(3)):
        width, drop, z = rng.uniform([0.2, 0.2, -size[2] / 2.3], [0.4, 0.45, size[2] / 2.3])
        yield "beam", box((size[0], drop, width), (0, height - drop, z))


def _furniture(size: Array, rng: Rng) -> Iterator[Item]:
    taken: list[tuple[Array, Array]] = []
    for kind, makers, fewest, most in [
        ("bookcase", (objects.bookshelf, objects.cabinet), 0, 3),
        ("sofa", (objects.sofa,), 0, 1),
        ("table", (objects.table, objects.desk), 1, 2),
        ("chair", (objects.chair, objects.armchair), 1, 5),
        ("clutter", (objects.lamp, _carton), 1, 4),
    ]:
        for _ in range(rng.integers(fewest, most + 1)):
            solid = np.concatenate(makers[rng.integers(len(makers))](rng))
            if (placed := _place(solid, kind in ("bookcase", "sofa"), size, taken, rng)) is None:
                continue
            yield kind, placed
            low, high = taken[-1]
            for _ in range(rng.integers(3) * (kind == "table")):
                spot = (low + high) / 2 + rng.uniform(-0.2, 0.2, 3)
                thing = np.concatenate((objects.vase, objects.lamp, _carton)[rng.integers(3)](rng))
                yield "clutter", thing * 0.8 + [spot[0], high[1], spot[2]]


def _place(
    solid: Array, at_wall: bool, size: Array, taken: list[tuple[Array, Array]], rng: Rng
) -> Array | None:
    """Find free floor for a solid, and mark it as taken."""
    for _ in range(20):
        if at_wall:
            placed = _at_wall(solid, size, rng, sunk=-0.03)
        else:
            spot = rng.uniform(-0.5, 0.5, 3) * size * [1, 0, 1]
            placed = solid @ turn(rng.integers(4) * np.pi / 2 + rng.normal(0, 0.3), "y") + spot
        low, high = placed.min(axis=(0, 1)), placed.max(axis=(0, 1))
        inside = (np.maximum(-low, high)[::2] < size[::2] / 2).all()
        if inside and not any(((low < b) & (high > a)).all() for a, b in taken):
            taken.append((low, high))
            return placed
    return None


def _carton(rng: Rng) -> list[Array]:
    return [box(rng.uniform(0.2, 0.55, 3).tolist())]
