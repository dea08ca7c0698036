"""Colour, intensity, normals and labels among a file's fields, whatever it calls them."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from pcbench.data.folders.settings import Settings
from pcbench.data.formats import finite_rows
from pcbench.errors import UsageError, blaming, require, some
from pcbench.types import Array, Cloud

USUAL = {
    "colour": "red green blue, r g b, rf gf bf, diffuse_red diffuse_green diffuse_blue, "
    "rgb, rgba, colour, color, colors",
    "intensity": "intensity, reflectance, remission",
    "normals": "nx ny nz, normal_x normal_y normal_z, normalx normaly normalz, normals, normal",
    "flow": "flow_x flow_y flow_z, flow",
}
# LAS has `classification` in every file, so it counts only where there is no other.
LABEL_FIELDS = "label", "labels", "class", "semantic", "sem_class", "segment", "category"
LAST_LABEL_FIELD = "classification"

Ranges = dict[str, list[float]]


def by_plain_name(cloud: Cloud) -> dict[str, str]:
    """The fields' names, by their lower case without CloudCompare's prefix."""
    return {name.lower().removeprefix("scalar_"): name for name in cloud.fields}


def field_of(cloud: Cloud, name: str) -> Array:
    """A field that the user has named."""
    own = by_plain_name(cloud).get(name.lower().removeprefix("scalar_"))
    require(own, f"has no field '{name}'; its fields are: {some(list(cloud.fields), 30) or 'none'}")
    return cloud.fields[own or name]


def label_field(cloud: Cloud, settings: Settings) -> str | None:
    """The name of the field that holds the labels, if one does."""
    names = by_plain_name(cloud)
    found = [names[name] for name in LABEL_FIELDS if name in names]
    if len(found) > 1 and not settings.label:
        raise UsageError(f"has the fields {some(found)}; name one as `label` in dataset.yaml")
    return settings.label or next(iter(found), names.get(LAST_LABEL_FIELD))


def channel(cloud: Cloud, name: str, settings: Settings) -> Array | None:
    """An input as the file has it, `(N,)` or `(N, 3)`; None if the file has no value of it."""
    present = by_plain_name(cloud).keys()
    usual = (own.split() for own in USUAL[name].split(", "))
    sources = settings.fields.get(name, next((own for own in usual if present >= set(own)), []))
    if not sources:
        return None
    values = np.column_stack([field_of(cloud, source) for source in sources])
    if name == "colour" and values.shape[1] == 1 and values.itemsize == 4:  # packed, as PCL does
        values = values.view(np.uint8)[:, 2::-1]
    fits = values.dtype.kind in "iuf" and (name == "intensity" or values.shape[1] >= 3)
    require(
        fits, f"its {some(sources)} cannot be {name}; set `fields: {{{name}: …}}` in dataset.yaml"
    )
    return (
        (values[:, 0] if name == "intensity" else values[:, :3])
        if np.isfinite(values).any()
        else None
    )


def usable(
    cloud: Cloud, names: Iterable[str], settings: Settings, path: Path
) -> tuple[Cloud, Array]:
    """The rows in which the points and these inputs are finite, and which rows they are."""
    with blaming(path):
        fields = {n: own for n in names if (own := channel(cloud, n, settings)) is not None}
        kept = np.logical_and.reduce([finite_rows(own) for own in (cloud.xyz, *fields.values())])
        require(kept.any(), "has no finite point")
    found = Cloud(cloud.xyz, fields)
    return (found if kept.all() else found.take(kept)), kept


def spans(cloud: Cloud) -> Ranges:
    """The least, the middle and the greatest value of each input that has a range."""
    ranged = {name: own for name, own in cloud.fields.items() if name != "normals"}
    sampled = {name: own[:: 1 + len(own) // 10_000] for name, own in ranged.items()}
    return {
        name: [float(own.min()), float(np.median(sampled[name])), float(own.max())]
        for name, own in ranged.items()
    }


def ranges_for(found: Sequence[Ranges], given: Ranges) -> Ranges:
    """For each input that every file has: its given range, or else 0 to 1, 255, 511, 1,023…"""
    ranges = {}
    for name in (name for name in found[0] if all(name in own for own in found)):
        low, high = min(own[name][0] for own in found), max(own[name][2] for own in found)
        top = 1 if high <= 1 else max(255, 2 ** int(high).bit_length() - 1)
        if low < high:  # LAS has these fields whether or not they were measured
            ranges[name] = given.get(name, [min(low, 0), top])
    return ranges


def strays(found: Ranges, ranges: Ranges) -> list[str]:
    """The inputs that leave their range. Data on another scale altogether is refused."""
    for name in found.keys() & ranges.keys():
        (least, middle, most), (low, high) = found[name], ranges[name]
        # Fractions where whole numbers were, or 8 bits where 16 were.
        shrunk = (most <= 1 and high >= 255 and most % 1) or (most <= 255 and high >= 2**14)
        require(
            low <= middle <= high and not (shrunk and least < most),
            f"its {name} runs from {least:g} to {most:g}, but {low:g} to {high:g} is expected; "
            f"give its own range as `ranges: {{{name}: [low, high]}}` in dataset.yaml",
        )
    return [
        n
        for n in ranges
        if n in found and (found[n][0] < ranges[n][0] or found[n][2] > ranges[n][1])
    ]


def scaled(fields: Mapping[str, Array], ranges: Ranges) -> dict[str, Array]:
    """Those that have a range, as float32 from 0 to 1."""
    return {
        name: ((fields[name].astype(np.float32) - low) / (high - low)).clip(0, 1)
        for name, (low, high) in ranges.items()
        if name in fields
    }
