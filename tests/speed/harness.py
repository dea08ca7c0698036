"""What the harness adds to a network, at the papers' input sizes: run by `make speed`."""

import os
import sys
import time
from contextlib import redirect_stderr
from dataclasses import replace
from io import StringIO
from statistics import geometric_mean, median

import torch

from pcbench.data.transforms import rng_for
from pcbench.runner.device import choose
from pcbench.runner.environment import STEADY_ALLOCATOR
from pcbench.runner.latency import timed
from pcbench.runner.plan import Request, plan
from pcbench.runner.probe import Subject
from pcbench.runner.train import train

CASES = [
    ("classification", "pointnet"),
    ("classification", "pointmlp-elite"),
    ("segmentation", "pointnet2"),
    ("segmentation", "randlanet"),
    ("detection", "pointpillars"),
    ("scene-flow", "flownet3d"),
    ("completion", "pcn"),
]
STEPS, ROUNDS, BATCH = 2, 9, 4


def training(job):
    """Seconds in `train`, and in a bare loop over the very batches that it made."""
    protocol = replace(job.config.protocol, train_samples=STEPS * BATCH)
    task = replace(job, config=replace(job.config, protocol=protocol)).task()
    method, split = task.adopt(job.module(None)), job.parts(training=True)[0].train
    draws, batches, make = task.draws(split, rng_for(0)), [], task.batch
    task.draws = lambda *_: draws  # a run sets these up once
    task.batch = lambda *given: batches.append(make(*given)) or batches[-1]
    for _ in range(100):  # and spends most of its time with the scenes already thinned
        make(method, [next(draws)], rng_for(0))

    def whole():
        batches.clear()
        with redirect_stderr(StringIO()):
            train(task, method, split, job.compute, rng_for(0))

    def bare():
        (optimizer,) = method.optimizers(job.config.train)
        for batch in batches:
            optimizer.zero_grad()
            method.loss(*batch, task.criterion).backward()
            optimizer.step()

    rounds = [[seconds(whole), seconds(bare)] for _ in range(ROUNDS + 1)][1:]
    return median(a / b for a, b in rounds)


def inference(job):
    subject = Subject(job, 3)
    calls = [timed(subject, i % 3) for i in range(3)]
    while sum(sum(call.values()) for call in calls[3:]) < 2000:
        calls.append(timed(subject, len(calls) % 3))
    return median(sum(call.values()) / call["model"] for call in calls[3:])


def seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def main():
    print("| Task | Method | Added to training | Added to inference |\n|---|---|--:|--:|")
    compute, rows = choose("auto", "fp32", None), []
    for task, method in CASES:
        torch.manual_seed(0)
        overrides = {"train": {"batch_size": BATCH}}
        request = Request(
            task=task, methods=[method], compute=compute, preset="paper", overrides=overrides
        )
        (job,) = plan(request)
        rows.append((training(job), inference(job)))
        print(
            f"| {task} | `{method}` | {rows[-1][0] - 1:.1%} | {rows[-1][1] - 1:.1%} |", flush=True
        )
    means = (f"**{geometric_mean(own) - 1:.1%}**" for own in zip(*rows, strict=True))
    print("| **Geometric mean** | | {} | {} |".format(*means))


if __name__ == "__main__":
    if not STEADY_ALLOCATOR.items() <= os.environ.items():
        os.execve(sys.executable, [sys.executable, __file__], os.environ | STEADY_ALLOCATOR)
    main()
