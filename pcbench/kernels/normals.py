"""Each neighbourhood's flattest direction, from the closed form of a 3×3 eigenproblem."""

import math

import numpy as np

from pcbench.kernels.jit import kernel, spread
from pcbench.types import Array

STEPS_PER_POINT = 1000
# Below this the rows of the shifted covariance are parallel: the points lie on a line.
PARALLEL = 1e-14

Vector = tuple[float, float, float]


def flattest(xyz: Array, neighbours: Array, threads: int = 1) -> Array:
    """Unit vectors `(N, 3)` for `neighbours (N, k)` among `xyz (N, 3)`, facing from the origin."""
    normals = np.empty_like(xyz)

    def work(start: int, stop: int) -> None:
        _fill(xyz, neighbours, normals, start, stop)

    spread(work, len(xyz), STEPS_PER_POINT, threads)
    return normals


@kernel
def _fill(xyz: Array, neighbours: Array, normals: Array, start: int, stop: int) -> None:
    for row in range(start, stop):
        px, py, pz = np.float64(xyz[row, 0]), np.float64(xyz[row, 1]), np.float64(xyz[row, 2])
        sx = sy = sz = xx = xy = xz = yy = yz = zz = 0.0
        for near in neighbours[row]:
            x, y, z = xyz[near, 0] - px, xyz[near, 1] - py, xyz[near, 2] - pz
            sx, sy, sz = sx + x, sy + y, sz + z
            xx, xy, xz, yy, yz, zz = (
                xx + x * x,
                xy + x * y,
                xz + x * z,
                yy + y * y,
                yz + y * z,
                zz + z * z,
            )
        k = neighbours.shape[1]
        x, y, z = _least_eigenvector(
            xx - sx * sx / k,
            xy - sx * sy / k,
            xz - sx * sz / k,
            yy - sy * sy / k,
            yz - sy * sz / k,
            zz - sz * sz / k,
        )
        scale = (-1 if x * px + y * py + z * pz < 0 else 1) / math.sqrt(x * x + y * y + z * z)
        normals[row, 0], normals[row, 1], normals[row, 2] = x * scale, y * scale, z * scale


@kernel
def _least_eigenvector(xx: float, xy: float, xz: float, yy: float, yz: float, zz: float) -> Vector:
    """Smith's (1961) eigenvalue; the vector is at right angles to the shifted matrix's rows."""
    mean = (xx + yy + zz) / 3
    xx, yy, zz = xx - mean, yy - mean, zz - mean
    size = math.sqrt((xx * xx + yy * yy + zz * zz + 2 * (xy * xy + xz * xz + yz * yz)) / 6)
    if not size > 0:
        return 1.0, 0.0, 0.0
    xx, xy, xz, yy, yz, zz = xx / size, xy / size, xz / size, yy / size, yz / size, zz / size
    determinant = xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * xz) + xz * (xy * yz - yy * xz)
    least = 2 * math.cos((math.acos(min(max(determinant / 2, -1.0), 1.0)) + 2 * math.pi) / 3)
    a, b, c = (xx - least, xy, xz), (xy, yy - least, yz), (xz, yz, zz - least)
    found = _longest(_cross(a, b), _cross(a, c), _cross(b, c))
    if _squared(found) > PARALLEL:
        return found
    x, y, z = _longest(a, b, c)
    return _longest((0.0, z, -y), (-z, 0.0, x), (y, -x, 0.0))


@kernel
def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def _squared(a: Vector) -> float:
    return a[0] * a[0] + a[1] * a[1] + a[2] * a[2]


@kernel
def _longest(a: Vector, b: Vector, c: Vector) -> Vector:
    first = a if _squared(a) >= _squared(b) else b
    return first if _squared(first) >= _squared(c) else c
