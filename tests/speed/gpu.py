"""Our operators on a GPU, beside the plain-torch forms that published networks use in their place.

Sizes are drawn afresh each run. `make speed` and `make test-gpu` run it. A word after the command
names another device.
"""

import sys

import numpy as np
import torch
from racing import table

from pcbench import ops
from pcbench.nn import SparseConv
from pcbench.ops.voxels import Voxels

DEVICE = torch.device(sys.argv[1] if sys.argv[1:] else "cuda")
RNG = np.random.default_rng()


def clouds(batch, size):
    """Points on a bumpy sphere; a fifth fewer at most."""
    directions = torch.randn(batch, int(size * RNG.uniform(0.8, 1)), 3, device=DEVICE)
    directions /= directions.norm(dim=-1, keepdim=True)
    return directions * (1 + 0.2 * (5 * directions).sin().prod(-1, keepdim=True))


def squared(a, b):
    """By one matrix product, which is quick but rounds badly."""
    return (a.square().sum(-1)[..., None] + b.square().sum(-1)[:, None]).baddbmm_(a, b.mT, alpha=-2)


def sampling(batch, size):
    xyz = clouds(batch, size)
    count, each = xyz.shape[1] // 4, torch.arange(batch, device=DEVICE)

    def loop():
        gaps, last = torch.full_like(xyz[..., 0], torch.inf), torch.zeros_like(each)
        for _ in range(count):
            gaps = gaps.minimum((xyz - xyz[each, last, None]).square().sum(-1))
            last = gaps.argmax(1)

    label = f"`farthest_points`, {batch} × {count:,} of {xyz.shape[1]:,}"
    return label, lambda: ops.farthest_points(xyz, count), {"torch": loop}


def nearest(batch, size):
    xyz = clouds(batch, size)
    peers = {"torch": lambda: squared(xyz, xyz).topk(16, largest=False)}
    return f"`knn`, k=16 in {batch} × {xyz.shape[1]:,}", lambda: ops.knn(xyz, xyz, 16), peers


def balls(batch, size):
    xyz = clouds(batch, size)
    centres, radius = xyz[:, ::4].contiguous(), (128 / size) ** 0.5
    rows = torch.arange(xyz.shape[1], device=DEVICE)

    def lowest():
        inside = torch.where(squared(centres, xyz) <= radius**2, rows, size)
        found = inside.topk(32, largest=False).values
        return torch.where(found < size, found, found[..., :1])

    label = f"`ball_query`, {batch} × {centres.shape[1]:,} in {xyz.shape[1]:,}"
    return label, lambda: ops.ball_query(centres, xyz, radius, 32), {"torch": lowest}


def chamfer(batch, size):
    a, b = clouds(batch, size).requires_grad_(), clouds(batch, size)

    def matrix():
        distances = squared(a, b)
        sum(distances.min(axis).values.mean() for axis in (1, 2)).backward()

    label = f"`chamfer` and its gradient, {batch} × {a.shape[1]:,}"
    return label, lambda: ops.chamfer(a, b, squared=True).mean().backward(), {"torch": matrix}


def convolution(size, channels):
    cells = ((clouds(1, size)[0] + 2) * size**0.5 / 4).long()
    sites, _ = Voxels.occupied(torch.zeros_like(cells[:, 0]), cells)
    layer, rules = SparseConv(channels, channels).to(DEVICE), sites.submanifold((3, 3, 3))
    x = torch.randn(len(sites), channels, device=DEVICE)
    layer.requires_grad_(False)

    def by_offset():
        out = torch.zeros_like(x)
        for weight, (inputs, outputs) in zip(layer.weight, rules.by_weight(), strict=True):
            out.index_add_(0, outputs, x[inputs] @ weight)

    label = f"Submanifold convolution, {len(x):,} × {channels}"
    return label, lambda: layer(x, rules), {"torch": by_offset}


SIZES = (1, 1024), (32, 1024), (2, 16_384)
GROUPS = {
    "sampling": [(sampling, *own) for own in SIZES],
    "neighbours": [(case, *own) for case in (nearest, balls) for own in SIZES],
    "distances": [(chamfer, *own) for own in SIZES],
    "sparse": [(convolution, *own) for own in ((4096, 128), (16_384, 64), (100_000, 16))],
}

if __name__ == "__main__":
    if DEVICE.type != "cuda":
        table(GROUPS)
    elif torch.cuda.is_available():
        print(f"{torch.cuda.get_device_name()}\n")
        table(GROUPS, torch.cuda.synchronize)
    else:
        print("There is no GPU to race on.")
