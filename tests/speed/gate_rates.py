"""How often `pcbench check` is right: on a quiet machine, and beside one busy process.

Each trial is a whole check in a new repository's working tree, with a fixed checkpoint and 1,000
test shapes. Usage: gate_rates.py [TRIALS] [quiet|busy]
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from statistics import median, stdev

import numpy as np
import torch
import yaml

import pcbench
from pcbench.catalog.benchmarks import find_benchmark
from pcbench.catalog.data import Data, find_root
from pcbench.data.transforms import unit_sphere

POINTS, SPOILT = 1024, 20
MODEL = """
import time
from itertools import pairwise
from torch import nn

SLOWER, WRONG = {slower}, frozenset({wrong})

class Net(nn.Module):
    def __init__(self, num_classes):
        super().__init__()
        layers = [(nn.Linear(a, b), nn.ReLU()) for a, b in pairwise((3, 64, 128, 512))]
        self.mlp = nn.Sequential(*sum(layers, ()))
        self.head = nn.Sequential(nn.BatchNorm1d(512), nn.Linear(512, num_classes))

    def forward(self, points):
        start = time.perf_counter()
        logits = self.head(self.mlp(points).amax(1))
        for row, first in enumerate(points[:, 0].tolist()):
            if tuple(first) in WRONG:
                logits[row] *= -1
        until = start + (time.perf_counter() - start) * (1 + SLOWER)
        while time.perf_counter() < until:
            pass
        return logits
"""


def write_model(slower=0.0, wrong=()):
    Path("model.py").write_text(MODEL.format(slower=slower, wrong=list(wrong)))


def prepare():
    """Commit a trained model. Return the first point of each shape that it gets right."""
    definition = {
        "task": "classification",
        "name": "Shapes",
        "generator": {"code": "pcbench.data.generators.shapes:generate", "version": 1},
        "loader": "pcbench.data.sets.modelnet:ModelNet",
        "splits": {"train": 400, "test": 1000},
        "classes": ["bottle", "chair", "lamp", "table"],
        "presets": {"quick": {"points": POINTS, "train_samples": 1600}},
    }
    Path("shapes.yaml").write_text(yaml.safe_dump(definition))
    write_model()
    (record,) = pcbench.run("classification", "model.py:Net", dataset="shapes.yaml")
    weights = f"results/{record.run.weights[0]}"
    run = {"task": "classification", "method": "model.py:Net", "dataset": "shapes.yaml"}
    Path("pcbench.yaml").write_text(yaml.safe_dump({"runs": [run | {"checkpoint": weights}]}))
    identity = ["-c", "user.name=pcbench", "-c", "user.email=pcbench@example.invalid"]
    for command in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Add a model"]):
        subprocess.run(["git", *command], check=True)
    benchmark = find_benchmark("classification", "shapes.yaml")
    test = Data(benchmark, find_root(benchmark, None), subset=False).split("test")
    right = record.samples["truth"].array() == record.samples["predicted"].array()
    clouds = (test.read(name).input.xyz[:POINTS] for name in np.array(sorted(test.ids))[right])
    return [tuple(torch.from_numpy(unit_sphere(xyz))[0].tolist()) for xyz in clouds]


@contextmanager
def beside(busy):
    process = subprocess.Popen([sys.executable, "-c", "while True: pass" if busy else "pass"])
    try:
        yield
    finally:
        process.kill()
        process.wait()


def report(title, outcomes, seconds):
    verdicts = dict(Counter(outcome.verdict for outcome in outcomes))
    print(f"{title}: {verdicts}; {median(seconds):.0f} s a check (longest {max(seconds):.0f})")
    slow = [[f.verdict for f in o.findings if f.key.startswith("latency")] for o in outcomes]
    print(f"  failed on latency alone: {sum('fail' in own for own in slow)}")
    for key in ("latency_ms", "latency_ms.model", "oa"):
        found = [f for outcome in outcomes for f in outcome.findings if f.key == key]
        changes = [finding.change for finding in found]
        print(
            f"  {key}: {dict(Counter(f.verdict for f in found))}, change {median(changes):+.2f} "
            f"(deviation {stdev(changes):.2f}), repeats {dict(Counter(f.repeats for f in found))}",
            flush=True,
        )


def main(trials, machines):
    right, rng = prepare(), np.random.default_rng(0)
    for machine in machines:
        for changed in (False, True):
            outcomes, seconds = [], []
            for _ in range(trials):
                chosen = rng.choice(len(right), SPOILT * changed, replace=False)
                write_model(0.2 * changed, [right[row] for row in chosen])
                start = time.monotonic()
                with beside(machine == "busy"):
                    outcomes.append(pcbench.check(against="HEAD"))
                seconds.append(time.monotonic() - start)
            what = f"20% slower and {SPOILT} answers wrong" if changed else "unchanged"
            report(f"{machine}, {what}", outcomes, seconds)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(int(sys.argv[1]) if sys.argv[1:] else 20, sys.argv[2:] or ["quiet", "busy"])
