"""`make test-gpu`, beside the other tests' CUDA cases. PCBENCH_TEST_DEVICE names another device."""

import copy
import math
import os
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pytest
import torch
from support import planned

import pcbench
from pcbench.catalog.cards import runnable
from pcbench.data.transforms import rng_for
from pcbench.errors import UsageError
from pcbench.runner.evaluate import fit_and_score
from pcbench.runner.rehearsal import _output

pytestmark = [
    pytest.mark.gpu,
    pytest.mark.parametrize("device", [os.environ.get("PCBENCH_TEST_DEVICE", "cuda")]),
]
TASKS = "classification", "segmentation", "detection", "scene-flow", "completion", "compression"
every_method = pytest.mark.parametrize(
    ("task", "method"), [(task, method) for task in TASKS for method in runnable(task)]
)
KNOWN = """
import torch

class Known(torch.nn.Module):
    def __init__(self, num_classes, cycles: int = 0):
        super().__init__()
        self.layer, self.cycles = torch.nn.Linear(3, num_classes), cycles
    def forward(self, points):
        held = points.new_zeros(50_000_000)
        torch.cuda._sleep(self.cycles)
        return self.layer(points.mean(1)) + held[0]
"""


def smoke(task, method, device, **options):
    dataset = "synthetic-drive" if task == "segmentation" else None  # which suits them all
    try:
        return planned(task, method, device, dataset=dataset, **options)
    except UsageError as error:
        if "cannot run on" not in str(error):
            raise
        pytest.skip(str(error))


@every_method
@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_a_smoke_run(task, method, device, precision):
    """In this process, since starting CUDA thrice a run would take most of the time."""
    job = smoke(task, method, device)
    compute = replace(job.compute, precision=precision)
    compute.configure()
    try:
        fields = fit_and_score(replace(job, compute=compute, weights=[Path("weights")]), print)
    finally:
        torch.use_deterministic_algorithms(False)
    assert fields["metrics"] and all(map(math.isfinite, fields["metrics"].values()))


@pytest.mark.parametrize(
    ("task", "method"),
    [(t, m) for t in TASKS if t not in ("detection", "compression") for m in runnable(t)],
)
def test_the_cpu_gives_the_same_outputs(task, method, device):
    """A near tie of neighbours may fall otherwise, so a few outputs may differ."""
    jobs = [smoke(task, method, own) for own in ("cpu", device)]
    jobs[1].compute.configure()
    split, module, outputs = jobs[0].parts(training=True)[0].train, jobs[0].module(None), []
    for job in jobs:
        own = job.task()
        network = own.adopt(copy.deepcopy(module).to(own.device)).eval()
        with torch.no_grad():
            outputs.append(
                _output(own, network, list(islice(own.draws(split, rng_for(0)), 2))).cpu()
            )
    assert torch.isclose(*outputs, rtol=1e-3, atol=1e-3).double().mean() > 0.98


@pytest.mark.parametrize("mode", ["inductor", "graphs"])
def test_a_compiled_run_scores_alike(mode, device, tiny):
    options = {"dataset": tiny, "device": device}
    (plain,) = pcbench.run("classification", "pointnet2", **options, overrides=["probe.repeats=0"])
    options |= {"checkpoint": Path("results", plain.run.weights[0])}
    (own,) = pcbench.run(
        "classification", "pointnet2", **options, overrides=[f"eval.compile={mode}"]
    )
    assert own.status == "ok" and own.hardware.compile == mode and own.macs > 0
    assert own.metrics == plain.metrics and own.hardware.key != plain.hardware.key


def test_the_probes_see_a_known_sleep_and_allocation(device, tiny):
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    for _ in range(3):
        start.record()
        torch.cuda._sleep(cycles := 40_000_000)
        end.record()
        end.synchronize()
    Path("known.py").write_text(KNOWN)
    options = {"dataset": tiny, "device": device, "overrides": [f"model.cycles={cycles}"]}
    (record,) = pcbench.run("classification", "known.py:Known", **options)
    assert record.latency_ms.stages["model"] == pytest.approx(start.elapsed_time(end), rel=0.2)
    assert 200 <= record.memory_mb["tensors"] < 280  # with the matrix library's workspace
