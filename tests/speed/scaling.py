"""`make speed`: the time and memory of whole-scene inference as a scene grows tenfold.

The scene is a flat of copies of one generated room. Memory is NumPy's peak beyond the scene's own
arrays; the network's share depends on the piece alone.
"""

import time
import tracemalloc

import numpy as np
import torch

from pcbench.runner.device import choose
from pcbench.runner.plan import Request, plan
from pcbench.types import Cloud, Sample


def flat(room, points):
    copies = np.arange(-(-points // len(room)))
    across = int(len(copies) ** 0.5)
    shifts = np.column_stack([copies // across, copies % across, 0 * copies]) * 8
    xyz = (room.xyz + shifts[:, None].astype(np.float32)).reshape(-1, 3)
    cloud = Cloud(xyz, {"colour": np.tile(room.fields["colour"], (len(copies), 1))})
    return Sample("flat", cloud.take(slice(points)), None)


def main():
    print("| Method | Points | Seconds | MB |\n|---|--:|--:|--:|")
    compute = choose("cpu", "fp32", None)
    for job in plan(
        Request(task="segmentation", methods=["pointnet2", "randlanet"], compute=compute)
    ):
        task, room = job.task(), next(iter(job.parts(training=False)[0].scored))
        method = task.adopt(job.module(None)).eval()
        with torch.inference_mode():
            task.predict_samples(method, [room])
            for points in (1_000_000, 10_000_000):
                scene = flat(room.input, points)
                tracemalloc.start()
                start = time.perf_counter()
                task.predict_samples(method, [scene])
                seconds, peak = time.perf_counter() - start, tracemalloc.get_traced_memory()[1]
                tracemalloc.stop()
                print(f"| `{job.card.id}` | {points:,} | {seconds:.1f} | {peak / 1e6:.0f} |")


if __name__ == "__main__":
    main()
