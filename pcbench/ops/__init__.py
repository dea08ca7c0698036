"""Exact geometry on batched, channel-last tensors: numba on the CPU, on the device elsewhere.

Distances come from coordinate differences, never from a matrix product, so they stay right far
from the origin. The lowest index wins a tie. A cloud with fewer than `k` points gives all that
it has: the result's last axis is `min(k, N)`.
"""

from pcbench.ops.boxes import box_iou, nms, points_in_boxes
from pcbench.ops.distances import approximate_emd, chamfer, emd
from pcbench.ops.grouping import group, group_plus, max_pool
from pcbench.ops.interpolation import interpolate
from pcbench.ops.neighbours import ball_query, knn
from pcbench.ops.sampling import farthest_points

__all__ = [
    "approximate_emd",
    "ball_query",
    "box_iou",
    "chamfer",
    "emd",
    "farthest_points",
    "group",
    "group_plus",
    "interpolate",
    "knn",
    "max_pool",
    "nms",
    "points_in_boxes",
]
