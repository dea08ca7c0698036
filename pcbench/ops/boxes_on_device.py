"""The box operators on a GPU, by Triton or else in plain torch, which clips only near pairs."""

from collections.abc import Iterator

import torch
from torch import Tensor

from pcbench.ops.frames import to_local, turned
from pcbench.ops.on_device import PAIRS_PER_CHUNK, triton_works
from pcbench.ops.transfer import constant

# Clipping a pair holds a few hundred numbers at once.
CLIPPED_AT_ONCE = 2**17


def box_iou(a: Tensor, b: Tensor, solid: bool) -> Tensor:
    """See `pcbench.ops.box_iou`."""
    if triton_works(a.device):
        from pcbench.ops.gpu import boxes as kernels

        return kernels.box_iou(a, b, solid)
    result = a.new_zeros(len(a), len(b))
    for rows, columns in _near_pairs(a, b):
        result[rows, columns] = _iou(a[rows], b[columns], solid).to(a.dtype)
    return result


def nms(boxes: Tensor, threshold: float) -> Tensor:
    """The rows that greedy suppression keeps, of boxes that are sorted best first.

    Without Triton, each round keeps the boxes that none kept in the round before suppresses. That
    ends at the greedy result, in as many rounds as the longest chain of overlaps
    (Zheng et al. 2020).
    """
    if triton_works(boxes.device):
        from pcbench.ops.gpu import boxes as kernels

        return kernels.nms(boxes, threshold)
    edges = [boxes.new_zeros(2, 0, dtype=torch.int64)]
    for near in _near_pairs(boxes, boxes):
        pairs = near[:, near[0] < near[1]]
        edges.append(pairs[:, _iou(boxes[pairs[0]], boxes[pairs[1]], False) > threshold])
    better, worse = torch.cat(edges, 1)
    kept = boxes.new_ones(len(boxes), dtype=torch.bool)
    while True:
        votes = torch.zeros_like(kept, dtype=torch.int32).index_add_(0, worse, kept[better].int())
        if torch.equal(votes == 0, kept):
            return kept.nonzero()[:, 0]
        kept = votes == 0


def points_in_boxes(xyz: Tensor, boxes: Tensor) -> Tensor:
    """See `pcbench.ops.points_in_boxes`."""
    parts = boxes[:, None].split(max(1, PAIRS_PER_CHUNK // max(1, 4 * len(xyz))))
    return torch.cat([(to_local(xyz, p).abs() <= p[..., 3:6].abs() / 2).all(-1) for p in parts])


def _near_pairs(a: Tensor, b: Tensor) -> Iterator[Tensor]:
    step = max(1, PAIRS_PER_CHUNK // max(1, len(b)))
    for start in range(0, len(a), step):
        part = a[start : start + step, None]
        reach = (part[..., 3:5].norm(dim=-1) + b[:, 3:5].norm(dim=-1)) / 2
        pairs = ((part[..., 0] - b[:, 0]).hypot(part[..., 1] - b[:, 1]) < reach).nonzero().T
        pairs[0] += start
        yield from pairs.split(CLIPPED_AT_ONCE, dim=1)


def _iou(a: Tensor, b: Tensor, solid: bool) -> Tensor:
    """Of the pairs `(P, 7)`, in float64 as on the CPU."""
    a, b = a.double(), b.double()
    shared = _shared_area(a, b)
    sizes = [box[:, 3 : 5 + solid].prod(1).abs() for box in (a, b)]
    if solid:
        apart = (a[:, 5] + b[:, 5]) / 2 - (a[:, 2] - b[:, 2]).abs()
        shared = shared * apart.minimum(a[:, 5].minimum(b[:, 5])).clamp(min=0)
    union = sizes[0] + sizes[1] - shared
    return torch.where(union > 0, shared / union, 0).clamp(max=1)


def _shared_area(a: Tensor, b: Tensor) -> Tensor:
    """Press b's outline onto a: what then lies outside encloses nothing.

    In a's frame that is a clamp, which keeps edges straight once they are cut where they cross
    the lines of a's sides. So there are no cases, and nothing to sort but four numbers an edge.
    """
    signs = constant(a, [[1, 1, 0], [-1, 1, 0], [-1, -1, 0], [1, -1, 0]])
    outline = turned(signs * b[:, None, 3:6].abs() / 2, (b[:, 6] - a[:, 6])[:, None])
    starts = (outline + to_local(b[:, :3], a)[:, None])[..., :2]
    steps, half = starts.roll(-1, 1) - starts, a[:, None, 3:5].abs() / 2
    cuts = torch.cat([(half - starts) / steps, (-half - starts) / steps, 0 * starts[..., :1]], -1)
    cuts = cuts.nan_to_num(0).clamp(0, 1).sort(-1).values
    path = (starts[:, :, None] + cuts[..., None] * steps[:, :, None]).flatten(1, 2)
    x, y = path.clamp(-half, half).unbind(-1)
    area = ((x - x.roll(-1, 1)) * (y + y.roll(-1, 1))).sum(1) / 2
    return torch.where(area > 1e-12 * half.prod(-1)[:, 0], area, 0)  # rounding is no overlap
