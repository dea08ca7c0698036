"""An estimate of what each survey's table costs, from the multiply-adds of one training sample.

Each network runs once, at the real benchmark's `paper` sizes, on generated data.
"""

from collections import Counter, defaultdict

import torch

from pcbench.catalog.benchmarks import find_benchmark
from pcbench.catalog.suites import parse_suite
from pcbench.data.transforms import rng_for
from pcbench.runner.device import choose
from pcbench.runner.memory import multiply_adds
from pcbench.runner.plan import Request, plan
from pcbench.sweeps.planning import find_suite

STAND_INS = {"modelnet40": "synthetic-shapes", "semantickitti": "synthetic-drive"}
# Assumed, not measured: a sixth of an H100's peak in fp32. A step is thrice its forward pass.
FLOPS, PASSES = 1e13, 3


def costs(entry):
    real = find_benchmark(entry.task, entry.dataset)
    request = Request(
        task=entry.task,
        methods=[entry.method],
        compute=choose("cpu", "fp32", None),
        dataset=STAND_INS.get(real.id, "synthetic-rooms"),
        overrides={"protocol": real.preset("paper")},
        optional=True,
    )
    for job in plan(request):
        task, split = job.task(), job.parts(training=True)[0].train
        method, fits = task.adopt(job.module(None)).eval(), entry.seeds * max(1, len(real.folds))
        weights = sum(parameter.nbytes for parameter in method.parameters())
        inputs, _ = task.batch(method, list(split.spread(1)), rng_for("costs"))
        with torch.no_grad():
            macs = multiply_adds(lambda: method(inputs))  # noqa: B023
        hours = fits * task.protocol.train_samples * PASSES * 2 * macs / FLOPS / 3600
        return Counter(methods=1, fits=fits, hours=hours, bytes=fits * weights)
    return Counter()


if __name__ == "__main__":
    print("| Suite | Data set | Methods | Trainings | GPU-hours | Weights GB |")
    print("|---|---|--:|--:|--:|--:|")
    known = {}
    for name in ("hazer-1", "hazer-2", "camuffo-2"):
        totals = defaultdict(Counter)
        for key, entry in parse_suite(find_suite(name).read_text()).runs.items():
            known[key] = known[key] if key in known else costs(entry)
            totals[entry.dataset] += known[key]
        for dataset, own in totals.items():
            sizes = f"{own['hours']:.0f} | {own['bytes'] / 1e9:.1f}"
            print(
                f"| `{name}` | {dataset} | {own['methods']} | {own['fits']} | {sizes} |", flush=True
            )
