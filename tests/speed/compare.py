"""`make speed`: our operators beside the fastest installable peers, in one process.

Each time is the best of several calls, the contenders taking turns. A peer with settings is given
its best one. Run it on an otherwise idle machine.
"""

import time
from functools import partial

import fpsample
import numpy as np
import torch
from pykdtree.kdtree import KDTree
from scipy.spatial import cKDTree

from pcbench import ops
from pcbench.runner.device import cpu_name

SECONDS_A_CASE = 2
THREADS = torch.get_num_threads()


def surface(size):
    """A bumpy closed surface: scans are surfaces, not volumes."""
    directions = np.random.default_rng(size).normal(size=(size, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    bumps = 1 + 0.2 * np.sin(5 * directions).prod(axis=1, keepdims=True)
    return (directions * bumps).astype(np.float32)


def sampling(size, count):
    xyz = surface(size)
    bucket = partial(fpsample.bucket_fps_kdline_sampling, xyz, count, start_idx=0)
    peers = {f"fpsample (h={h})": partial(bucket, h=h) for h in (3, 5, 7, 9)}
    ours = partial(ops.farthest_points, torch.from_numpy(xyz)[None], count)
    return f"farthest_points, {count:,} of {size:,}", ours, peers


def nearest(size, k):
    xyz = surface(size)
    tensor = torch.from_numpy(xyz)[None]
    peers = {
        "pykdtree": lambda: KDTree(xyz).query(xyz, k, sqr_dists=True),
        "scipy": lambda: cKDTree(xyz).query(xyz, k, workers=THREADS),
    }
    if size <= 8192:
        peers["torch"] = lambda: torch.cdist(tensor, tensor).topk(k, largest=False)
    return f"knn, k={k} in {size:,}", partial(ops.knn, tensor, tensor, k), peers


def nearest_features(size, channels):
    x = torch.randn(1, size, channels)
    peers = {"torch": lambda: torch.cdist(x, x).topk(20, largest=False)}
    return f"knn, k=20 in {size:,} × {channels} features", partial(ops.knn, x, x, 20), peers


def balls(size, count, radius):
    xyz = surface(size)
    tensor = torch.from_numpy(xyz)[None]
    peers = {
        "scipy": lambda: cKDTree(xyz).query_ball_point(xyz[:count], radius, workers=THREADS),
        "pykdtree": lambda: KDTree(xyz).query(xyz[:count], 32, distance_upper_bound=radius),
    }
    ours = partial(ops.ball_query, tensor[:, :count], tensor, radius, 32)
    return f"ball_query, {count:,} in {size:,}", ours, peers


def race(calls):
    """Each contender's best time in milliseconds."""
    best, deadline, rounds = dict.fromkeys(calls, np.inf), time.monotonic() + SECONDS_A_CASE, 0
    while rounds < 3 or time.monotonic() < deadline:
        rounds += 1
        for name, call in calls.items():
            for _ in range(1 if rounds > 1 and best[name] > 50 else 10 if rounds > 1 else 1):
                start = time.perf_counter()
                call()
                best[name] = min(best[name], 1000 * (time.perf_counter() - start))
    return best


def main():
    cases = [
        *(partial(sampling, *s) for s in [(1024, 512), (16_384, 4096), (1_000_000, 10_000)]),
        *(partial(nearest, *s) for s in [(1024, 20), (16_384, 16), (1_000_000, 16)]),
        partial(nearest_features, 1024, 64),
        *(partial(balls, *s) for s in [(1024, 512, 0.3), (100_000, 25_000, 0.03)]),
    ]
    print(f"{cpu_name()}, {THREADS} threads\n")
    print("| Case | pcbench ms | Fastest peer | Peer ms | Speed-up |\n|---|--:|---|--:|--:|")
    for case in cases:
        label, ours, peers = case()
        times = race({"ours": ours, **peers})
        own, peer = times.pop("ours"), min(times, key=times.get)
        print(f"| {label} | {own:.3g} | {peer} | {times[peer]:.4g} | {times[peer] / own:.1f}× |")


if __name__ == "__main__":
    main()
