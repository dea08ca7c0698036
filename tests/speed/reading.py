"""Reading 10 million points, beside Open3D and laspy: each in turn, in fresh processes."""

import subprocess
import sys
import tempfile
from pathlib import Path

import laspy
import numpy as np

from pcbench.data.formats import ply
from pcbench.types import Cloud

POINTS, ROUNDS = 10_000_000, 5
PROGRAM = """
import re, sys, time, numpy as np, {module}
def peak():
    return 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
def read(path):
    {code}
read(sys.argv[1].replace("large", "small"))
before, start = peak(), time.perf_counter()
arrays = read(sys.argv[1])
print(time.perf_counter() - start, peak() - before, sum(np.asarray(a).nbytes for a in arrays))
"""
OURS = "pcbench", "c = pcbench.read_cloud(path); return [c.xyz, *c.fields.values()]"
PLY = {
    "Open3D": ("open3d", "c = open3d.io.read_point_cloud(path); return [c.points, c.colors]"),
    "Open3D, tensors": (
        "open3d",
        "c = open3d.t.io.read_point_cloud(path).point; return [v.numpy() for _, v in c.items()]",
    ),
}
LAS = {
    "laspy, xyz": ("laspy", "d = laspy.read(path); return [d.xyz, d.points.array]"),
    "laspy, all": (
        "laspy",
        "d = laspy.read(path); "
        "return [d.xyz, *(np.array(d[n]) for n in list(d.point_format.dimension_names)[3:])]",
    ),
}


def write(folder, name, count):
    rng = np.random.default_rng(0)
    xyz = rng.normal(0, 0.1, (count, 3)).cumsum(0)
    colours = {own: rng.integers(256, size=count, dtype="u1") for own in ("red", "green", "blue")}
    ply.write(folder / f"{name}.ply", Cloud(xyz.astype("f4"), colours))
    data = laspy.create(point_format=3)
    data.x, data.y, data.z = xyz.T
    data.red, data.green, data.blue = colours.values()
    for suffix in (".las", ".laz"):
        data.write(folder / f"{name}{suffix}")


def measure(path, module, code):
    command = [sys.executable, "-c", PROGRAM.format(module=module, code=code), str(path)]
    return list(map(float, subprocess.check_output(command).split()[-3:]))


def main(folder):
    write(folder, "small", 100)
    write(folder, "large", POINTS)
    print("| File | Reader | Seconds | Times ours | Peak over its arrays |\n|---|---|--:|--:|--:|")
    for suffix, peers in ((".ply", PLY), (".las", LAS), (".laz", LAS)):
        readers, path = {"pcbench": OURS} | peers, folder / f"large{suffix}"
        rounds = np.median(
            [[measure(path, *own) for own in readers.values()] for _ in range(ROUNDS)], 0
        )
        for name, (seconds, peak, held) in zip(readers, rounds, strict=True):
            ratio = seconds / rounds[0, 0]
            print(f"| {suffix} | {name} | {seconds:.2f} | {ratio:.1f} | {peak / held:.2f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
