"""Naive definitions of the operators, on one cloud."""

import numpy as np


def squared_distances(query, points):
    total = np.zeros((len(query), len(points)), points.dtype)
    for channel in range(points.shape[1]):
        total += np.square(query[:, None, channel] - points[None, :, channel])
    return total


def farthest_points(xyz, count):
    chosen, nearest = [0], np.full(len(xyz), np.inf, xyz.dtype)
    while len(chosen) < count:
        nearest = np.minimum(nearest, squared_distances(xyz[chosen[-1:]], xyz)[0])
        nearest[chosen[-1]] = -1
        chosen.append(int(nearest.argmax()))
    return np.array(chosen)


def knn(query, points, k):
    distances = squared_distances(query, points)
    rows = distances.argsort(axis=1, kind="stable")[:, :k]
    return np.take_along_axis(distances, rows, 1), rows


def ball_query(query, points, radius, k):
    k, balls = min(k, len(points)), []
    for row in squared_distances(query, points):
        inside = np.flatnonzero(row <= points.dtype.type(radius * radius))[:k].tolist()
        inside = inside or [row.argmin()]
        balls.append(inside + inside[:1] * (k - len(inside)))
    return np.array(balls)


def cloud(kind, size, seed, channels=3):
    """Two clouds of a kind that is ordinary, or hard on ties and rounding."""
    rng = np.random.default_rng(seed)
    xyz = rng.random((2, size, channels))
    return {
        "uniform": xyz.astype(np.float32),
        "double": xyz,
        "far": (xyz + 1000).astype(np.float32),
        "lattice": (np.round(xyz * 6) / 4).astype(np.float32),
        "one-place": np.zeros_like(xyz, np.float32),
        "sorted-line": (np.sort(xyz, axis=1) * np.eye(channels)[0]).astype(np.float32),
    }[kind]


KINDS = ("uniform", "double", "far", "lattice", "one-place", "sorted-line")
