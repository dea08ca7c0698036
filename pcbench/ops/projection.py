"""Projecting LiDAR scans, in the sensor's frame, to range images and to polar grids."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from pcbench.ops.grouping import group
from pcbench.ops.transfer import constant

# The polar grid's bounds in metres: the radius, and the height about the sensor.
MAX_RADIUS, HEIGHTS = 50.0, (-4.0, 2.0)


class RangeImage(NamedTuple):
    """Each pixel shows the nearest of the points that fall in it."""

    values: Tensor  # (B, H, W, 1 + C): the range, then the point's channels; zero where empty
    filled: Tensor  # (B, H, W)
    shown: Tensor  # (B, H * W): each pixel's point; any point where it is empty
    pixels: Tensor  # (B, N): each point's pixel, counted row by row
    ranges: Tensor  # (B, N)


def range_image(points: Tensor, size: Sequence[int], fov: Sequence[float]) -> RangeImage:
    """Project `points (B, N, C)` to `size` (H, W). `fov` is the top and the bottom, in degrees.

    Points beyond the field of view fall in its first or last row. Column 0 looks backwards.
    """
    (height, width), (top, bottom) = size, map(math.radians, fov)
    x, y, z = points[..., :3].unbind(-1)
    ranges = (x * x + y * y + z * z).sqrt()
    rows = (top - (z / ranges.clamp(min=1e-9)).clamp(-1, 1).asin()) / (top - bottom) * height
    columns = (1 - y.atan2(x) / math.pi) / 2 * width
    pixels = rows.long().clamp(0, height - 1) * width + columns.long().clamp(0, width - 1)
    # With the index in the low bits, one minimum finds the nearest point and breaks ties.
    keys = ranges.float().view(torch.int32).long() << 32 | torch.arange(x.shape[1], device=x.device)
    nothing = 0x7F800000 << 32  # an infinite range, and point 0
    nearest = keys.new_full((len(x), height * width), nothing).scatter_reduce_(
        1, pixels, keys, "amin"
    )
    shown, filled = nearest & 0xFFFFFFFF, nearest != nothing
    values = group(torch.cat([ranges[..., None], points], -1), shown) * filled[..., None]
    shape = len(x), height, width
    return RangeImage(values.view(*shape, -1), filled.view(shape), shown, pixels, ranges)


def polar_cells(points: Tensor, size: Sequence[int]) -> tuple[Tensor, Tensor]:
    """Sort `points (B, N, C)` into a grid of `size` (radius, azimuth, height).

    Returns each point's cell `(B, N, 3)`, and features `(B, N, C + 5)`: its offset from the cell's
    centre, its polar coordinates, x, y and its other channels. Far points fall in edge cells.
    """
    x, y, z = points[..., :3].unbind(-1)
    polar = torch.stack([x.hypot(y), y.atan2(x), z], -1)
    low = constant(polar, [0, -math.pi, HEIGHTS[0]])
    counts = constant(polar, size)
    step = (constant(polar, [MAX_RADIUS, math.pi, HEIGHTS[1]]) - low) / counts
    cells = ((polar - low) / step).floor().clamp(min=0).minimum(counts - 1)
    offsets = polar - (low + (cells + 0.5) * step)
    return cells.long(), torch.cat([offsets, polar, points[..., :2], points[..., 3:]], -1)
