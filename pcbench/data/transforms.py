"""Normalising, sampling and describing single clouds."""

import hashlib
from typing import Literal

import numpy as np

from pcbench.types import Array, Cloud, Rng

Sampler = Literal["first", "fps", "random"]

NORMAL_NEIGHBOURS = 16


def rng_for(*names: object) -> Rng:
    """A generator that depends on its names alone, so on no order, batch or worker count."""
    return np.random.default_rng(int.from_bytes(hashlib.sha256(repr(names).encode()).digest()))


def unit_sphere(xyz: Array) -> Array:
    """Centre on the mean and scale the farthest point to 1, in float64; return float32."""
    columns = np.array(xyz.T, np.float64, order="C")
    columns -= columns[:, :1].copy()  # exactly zero if all points coincide
    columns -= columns.mean(axis=1, keepdims=True)
    radius = np.sqrt(np.square(columns).sum(axis=0).max())
    return np.ascontiguousarray(columns.T / (radius or 1), np.float32)


def sample_rows(xyz: Array, count: int, sampler: Sampler, rng: Rng) -> Array:
    """Choose `count <= N` distinct rows: the first, the farthest from row 0 on, or any."""
    if sampler == "first":
        return np.arange(count)
    if sampler == "random":
        return rng.choice(len(xyz), count, replace=False)
    from pcbench.kernels.farthest import farthest_points

    return farthest_points(xyz[None], count)[0]


def resampled(cloud: Cloud, count: int, rng: Rng) -> Cloud:
    """Any `count` of the points; where there are too few, copies moved by about their spacing."""
    chosen = cloud.take(np.resize(rng.permutation(len(cloud)), count))
    spacing = np.linalg.norm(cloud.xyz.std(0)) / np.sqrt(count)
    copies = np.arange(count) >= len(cloud)
    xyz = chosen.xyz + rng.normal(0, spacing, (count, 3)) * copies[:, None]
    return Cloud(xyz.astype(np.float32), chosen.fields)


def normals_of(cloud: Cloud, threads: int = 1) -> Array:
    """The cloud's own normals, or each neighbourhood's flattest direction, facing outwards."""
    if "normals" in cloud.fields:
        return cloud.fields["normals"]
    from pcbench.kernels.neighbours import knn
    from pcbench.kernels.normals import flattest

    xyz = unit_sphere(cloud.xyz)
    near = knn(xyz[None], xyz[None], min(NORMAL_NEIGHBOURS, len(xyz)), threads)[1][0]
    return flattest(xyz, near, threads)
