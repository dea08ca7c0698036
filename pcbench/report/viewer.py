"""`pcbench view`: a cloud with its labels, boxes or flow, in an Open3D window or as a PNG."""

import os
import sys
from pathlib import Path
from typing import Any

import numpy as np

from pcbench.data.augment import Axis
from pcbench.data.box_files import box_edges, read_boxes
from pcbench.data.folders import channels
from pcbench.data.folders.settings import MOST_CLASSES, Settings
from pcbench.data.formats import finite_rows, read_rows
from pcbench.data.labels import label_key
from pcbench.data.placement import Placement, upright
from pcbench.data.point_ids import read_ids
from pcbench.errors import blaming, require
from pcbench.report.pictures import OBLIQUE, Panel, Strip, class_colours, flow_colours
from pcbench.types import Array, Boxes, Cloud

PREDICTION = "prediction"
_RAMP = np.array([[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]])


def strip_of(
    file: Path,
    *,
    fields: list[str],
    labels: Path | None = None,
    boxes: Path | None = None,
    flow: Path | None = None,
    up: Axis = "z",
) -> Strip:
    """A panel for each field or file named; by default, for the most telling that the cloud has."""
    cloud, settings = read_rows(file), Settings()
    layers: dict[str, Array] = {}
    if labels:
        layers[labels.name] = read_ids(labels)
    if flow:
        layers[flow.name] = read_rows(flow).xyz
    for name, values in layers.items():
        require(
            len(values) == len(cloud), f"{name}: {len(values):,} rows for {len(cloud):,} points"
        )
    kept, colours = finite_rows(cloud.xyz), None
    with blaming(file):
        require(kept.any(), "has no finite point")
        layers |= {name: channels.field_of(cloud, name) for name in fields}
        if not (layers := layers or _telling(cloud, settings)):
            colours = _own_colours(cloud.take(kept), settings)
    placement = Placement(upright(up, "z"), 1)
    placement = Placement(placement.axes, 1, placement.points(cloud.xyz[kept][:1])[0])
    xyz, layers = placement.points(cloud.xyz[kept]), {n: own[kept] for n, own in layers.items()}
    classes = {title: np.unique(own) for title, own in layers.items() if _is_labelling(own)}
    named = read_boxes(boxes) if boxes else None
    keys = {label_key(value) for own in classes.values() for value in own.tolist()}
    names = sorted(keys | set(named.names if named else ()), key=lambda name: (len(name), name))
    drawn: Boxes[Array] | None = None
    if named:
        drawn = named._replace(geometry=placement.boxes(named.geometry)).among(names)
    panels = []
    for title, values in layers.items():
        if title in classes:
            places = np.array([names.index(label_key(own)) for own in classes[title].tolist()])
            own = class_colours(places[classes[title].searchsorted(values)])
        else:
            own = _shaded(values)
        panels.append(Panel(f"{file.name}: {title}", xyz, own, drawn))
    plain = Panel(file.name, xyz, _shaded(xyz[:, 2]) if colours is None else colours, drawn)
    return Strip(panels or [plain], "z", 1.5 * OBLIQUE, dict(enumerate(names)))


def _telling(cloud: Cloud, settings: Settings) -> dict[str, Array]:
    """The labels and the prediction, or else the flow."""
    plain = channels.by_plain_name(cloud)
    names = [plain[n] for n in (*channels.LABEL_FIELDS, channels.LAST_LABEL_FIELD) if n in plain]
    layers = {name: own for name in names if ((own := cloud.fields[name]) != own[0]).any()}
    if PREDICTION in plain:
        layers[PREDICTION] = cloud.fields[plain[PREDICTION]]
    flow = channels.channel(cloud, "flow", settings)
    return layers if flow is None else {"flow": flow}


def _own_colours(cloud: Cloud, settings: Settings) -> Array | None:
    values = channels.channel(cloud, "colour", settings)
    if values is None or not np.nanmax(values):
        return None
    own = Cloud(cloud.xyz, {"colour": np.nan_to_num(values)})
    scaled = channels.scaled(own.fields, channels.ranges_for([channels.spans(own)], {}))
    return 255 * scaled["colour"] if scaled else None


def _is_labelling(values: Array) -> bool:
    if values.ndim > 1 or (values.dtype.kind == "f" and (values % 1 > 0).any()):
        return False
    return values.dtype.kind == "U" or len(np.unique(values)) <= MOST_CLASSES // 4


def _shaded(values: Array) -> Array:
    """Vectors by their direction, and numbers from violet to yellow."""
    values = np.nan_to_num(values.astype(float))
    if values.ndim > 1 and values.shape[1] >= 3:
        return flow_colours(values[:, :3], float(np.percentile(np.abs(values), 98)))
    values = values.reshape(len(values), -1)[:, 0]
    low, high = np.percentile(values, [1, 99])
    steps = np.linspace(low, high, len(_RAMP))
    return np.column_stack([np.interp(values, steps, shades) for shades in _RAMP.T])


def show(strip: Strip) -> str | None:
    """Open a window with the panels side by side; or say why there can be none."""
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        return "there is no display"
    try:
        import open3d
    except (ImportError, OSError):
        return "the extra `open3d` is not installed, or does not import"
    window = open3d.visualization.Visualizer()
    if not window.create_window(" | ".join(panel.title for panel in strip.panels)):
        return "Open3D could open no window"
    step = 1.1 * np.ptp(strip.panels[0].xyz[:, 0])
    for number, panel in enumerate(strip.panels):
        for geometry in _geometries(open3d, panel):
            window.add_geometry(geometry.translate([number * step, 0, 0]))
    window.get_render_option().point_size = 2
    window.run()
    window.destroy_window()
    return None


def _geometries(open3d: Any, panel: Panel) -> list[Any]:
    vectors = open3d.utility.Vector3dVector
    points = open3d.geometry.PointCloud(vectors(panel.xyz))
    if panel.colours is not None:
        points.colors = vectors(panel.colours / 255)
    if not panel.boxes:
        return [points]
    ends = box_edges(panel.boxes.geometry).reshape(-1, 3)
    pairs = open3d.utility.Vector2iVector(np.arange(len(ends)).reshape(-1, 2))
    lines = open3d.geometry.LineSet(vectors(ends), pairs)
    lines.colors = vectors(class_colours(panel.boxes.labels).repeat(12, 0) / 255)
    return [points, lines]
