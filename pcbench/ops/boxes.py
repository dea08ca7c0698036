"""Upright oriented boxes `(N, 7)`: the centre, the length, width and height, and the yaw."""

import math
from itertools import product
from typing import Literal

import torch
from torch import Tensor

from pcbench.kernels import boxes as kernels
from pcbench.ops import boxes_on_device
from pcbench.ops.frames import from_local
from pcbench.ops.inputs import finite_array, table
from pcbench.ops.transfer import constant


def box_iou(a: Tensor, b: Tensor, view: Literal["3d", "bev"] = "3d") -> Tensor:
    """Return the IoU `(N, M)` of `a (N, 7)` with `b (M, 7)`. It carries no gradient.

    Args:
        view: "3d" compares volumes, and "bev" footprints. An empty box overlaps nothing.
    """
    a, b = table(a, "a", 7), table(b, "b", 7)
    if view not in ("3d", "bev"):
        raise ValueError(f"view must be '3d' or 'bev', not {view!r}")
    a = a.to(torch.promote_types(a.dtype, b.dtype))
    if not a.is_cpu:
        return boxes_on_device.box_iou(a, b, view == "3d")
    arrays = finite_array(a, "a"), finite_array(b, "b")
    return torch.from_numpy(kernels.box_iou(*arrays, view == "3d", torch.get_num_threads()))


def nms(boxes: Tensor, scores: Tensor, threshold: float, most: int | None = None) -> Tensor:
    """Return the int64 rows of `boxes (N, 7)` that greedy suppression keeps, best first.

    Args:
        scores: `(N,)`. The lower row wins a tie.
        threshold: A box is dropped if its footprint's IoU with a kept one is above this.
        most: Keep no more than this many.
    """
    boxes, most = table(boxes, "boxes", 7), len(boxes) if most is None else most
    if scores.shape != boxes.shape[:1]:
        raise ValueError(f"scores must have shape ({len(boxes)},), not {tuple(scores.shape)}")
    if not (threshold >= 0 and most >= 0):
        raise ValueError(f"threshold and most must be 0 or more, not {threshold} and {most}")
    order = scores.argsort(descending=True, stable=True)
    if not boxes.is_cpu:
        return order[boxes_on_device.nms(boxes[order], threshold)[:most]]
    if scores.isnan().any():
        raise ValueError("scores holds NaN")
    return order[
        torch.from_numpy(kernels.nms(finite_array(boxes[order], "boxes"), threshold, most))
    ]


def points_in_boxes(xyz: Tensor, boxes: Tensor) -> Tensor:
    """Return whether each of `boxes (M, 7)` holds each of `xyz (N, 3)`, as `(M, N)` bool."""
    xyz, boxes = table(xyz, "xyz", 3), table(boxes, "boxes", 7)
    if not xyz.is_cpu:
        return boxes_on_device.points_in_boxes(xyz, boxes)
    arrays = finite_array(xyz, "xyz"), finite_array(boxes, "boxes")
    return torch.from_numpy(kernels.points_in_boxes(*arrays))


def corners(boxes: Tensor) -> Tensor:
    """`(M, 8, 3)`."""
    signs = constant(boxes, list(product((-0.5, 0.5), repeat=3)))
    return from_local(signs * boxes[:, None, 3:6], boxes[:, None])


def enlarged(boxes: Tensor, metres: float) -> Tensor:
    """The same boxes, with `metres` added to each size."""
    return boxes + constant(boxes, [0, 0, 0, metres, metres, metres, 0])


def aligned(boxes: Tensor) -> Tensor:
    """The boxes turned to the nearest axis, and written with a yaw of 0."""
    across = wrapped(boxes[:, 6:], math.pi).abs() > math.pi / 4
    footprint = torch.where(across, boxes[:, [4, 3]], boxes[:, 3:5])
    return torch.cat([boxes[:, :3], footprint, boxes[:, 5:6], torch.zeros_like(boxes[:, 6:])], 1)


def wrapped(angles: Tensor, period: float = 2 * math.pi) -> Tensor:
    """The same angles, within half a period of zero."""
    return (angles + period / 2) % period - period / 2
