"""Whole runs, each through the real worker processes."""

import getpass
import json
import re
import socket
from pathlib import Path

import jsonschema
import pytest
import torch
import yaml
from support import ROOT

import pcbench

NO_PROBES = "probe.repeats=0"
NETWORKS = """
import os, signal, time, torch
from torch import nn
from pcbench.tasks.classification import Classifier
from pcbench.tasks.method import optimizer_for
from widths import WIDTH
print("importing is noisy")

class Plain(nn.Module):
    def __init__(self, num_classes, in_channels, pair: list = (1, 2), limit: int = float("inf")):
        super().__init__()
        assert pair == (1, 2)
        self.points, self.head = nn.Linear(in_channels, WIDTH), nn.Linear(WIDTH, num_classes)
    def forward(self, points):
        return self.head(self.points(points).amax(1))

class Hungry(Plain):
    def forward(self, points):
        return torch.empty(2**60, dtype=torch.uint8)

class Killed(Plain):
    def forward(self, points):
        return super().forward(points) if self.training else os.kill(os.getpid(), signal.SIGKILL)

class NotANumber(Plain):
    def forward(self, points):
        return super().forward(points) * (1 if self.training else torch.nan)

class Misshapen(Plain):
    def forward(self, points):
        return super().forward(points)[:, :2]

class Lost(Plain):
    def forward(self, points):
        open(os.path.join(os.getcwd(), "absent.txt"))

class Known(Classifier):
    '''Takes 20 ms to prepare, 10 ms to run, and 40 MB at its peak.'''
    def __init__(self):
        super().__init__()
        self.register_buffer("weight", torch.ones(3, 3))
    def prepare(self, cloud):
        time.sleep(0.02)
        return super().prepare(cloud)
    def forward(self, points):
        time.sleep(0.01)
        for _ in range(2):
            torch.empty(10_000_000)
        return (points @ self.weight).mean(1)

class Rivals(Classifier):
    def __init__(self):
        super().__init__()
        self.first, self.second = (nn.Parameter(torch.zeros(3)) for _ in range(2))
    def forward(self, points):
        return self.first.expand(len(points), -1)
    def optimizers(self, recipe):
        return [optimizer_for([p], recipe) for p in (self.first, self.second)]
    def loss(self, inputs, targets, criterion):
        yield self.first.sum()
        yield -self.second.sum()
"""


@pytest.fixture
def networks():
    Path("nets.py").write_text(NETWORKS)
    Path("widths.py").write_text("WIDTH = 8\n")


@pytest.fixture
def run(cli, tiny):
    return lambda *options: cli("run classification --json --dataset", tiny, *options)


def test_a_run_is_recorded_repeated_exported_and_scored(cli, run, tiny, tmp_path):
    outcome = run("--method pointmlp-elite --seed 3 --export out probe.repeats=4")
    (record,) = outcome.json
    (file,) = Path("results").glob("classification/tiny/pointmlp-elite/*.json")
    assert outcome.status == 0 and json.loads(file.read_text()) == record
    jsonschema.validate(
        record, json.loads((ROOT / "pcbench/records/record.schema.json").read_text())
    )
    private = (str(tmp_path), socket.gethostname(), getpass.getuser())
    assert not [word for word in private if re.search(rf"\b{re.escape(word)}\b", file.read_text())]
    assert record["protocol"]["generated"] and record["protocol"]["samples"] == 21
    weights = Path("results", *record["run"]["weights"])
    assert str(weights) in outcome.err and Path("results/artifacts/.gitignore").exists()

    (again,) = cli("run --json --from", file).json
    assert (again["metrics"], again["run"]["key"]) == (record["metrics"], record["run"]["key"])
    assert Path("results", *again["run"]["weights"]).read_bytes() == weights.read_bytes()

    (batched,) = run(
        "--method pointmlp-elite eval.batch_size=5", NO_PROBES, "--checkpoint", weights
    ).json
    assert batched["samples"] == record["samples"] and batched["protocol"]["recipe"] == "checkpoint"
    assert run("--method pointmlp-elite --split val --checkpoint", weights).refused(
        "was trained on val samples"
    )
    assert run("--method pointmlp --checkpoint", weights).refused("holds pointmlp-elite")
    assert run("--method majority --export out").refused("would overwrite")

    truth = cli("data fetch --json", tiny).json["root"]
    score = f"score classification --json --dataset {tiny} --predictions out --truth {truth}"
    assert cli(score, "--split test").json["metrics"] == record["metrics"]
    assert cli(score).refused("--split picks one")
    assert pcbench.load_model("pointmlp-elite", "classification", weights)(
        torch.rand(1, 32, 3)
    ).shape == (1, 3)


def test_failures_are_records_and_the_others_go_on(run, networks, tmp_path):
    names = ["Hungry", "Killed", "NotANumber", "Misshapen", "Lost", "Plain"]
    methods = ",".join(f"nets.py:{name}" for name in names)
    outcome = run("--method", methods, "train.batch_size=7 eval.batch_size=5", NO_PROBES)
    errors = [record["error"] for record in outcome.json]
    assert outcome.status == 1 and "Traceback" not in outcome.err
    assert errors[0] == "out of memory while training with train.batch_size=7"
    assert "killed by the system, probably out of memory" in errors[1]
    assert "NaN" in errors[2] and "shape (1, 3), not (1, 2)" in errors[3]
    assert "'absent.txt' (nets.py:" in errors[4] and str(tmp_path) not in errors[4]
    assert (
        'nets.py", line' in outcome.err and 'open(os.path.join(os.getcwd(), "absent' in outcome.err
    )
    assert "torch/nn" not in outcome.err and 'rehearsal.py"' not in outcome.err
    assert [bool(record["metrics"]) for record in outcome.json] == [False] * 5 + [True]
    assert len(list(Path("results/classification").rglob("*.json"))) == 6


def test_probes_see_every_stage_and_vote(run, networks):
    (record,) = run("--method nets.py:Known --device cpu protocol.votes=2 probe.repeats=5").json
    latency = record["latency_ms"]
    assert latency["stages"]["prepare"] >= 40 and latency["stages"]["model"] >= 20
    assert len(latency["raw"]) == 5 and min(*latency["raw"], latency["cold"]) >= 60
    assert latency["input"] == "32 points" and "MALLOC_TRIM_THRESHOLD_" in latency["allocator"]
    assert record["memory_mb"]["tensors"] == pytest.approx(40, abs=0.01)
    assert record["memory_mb"]["process"] > 50 and record["macs"] == 2 * 32 * 3 * 3


def test_each_optimizer_descends_its_own_loss(run, networks):
    (record,) = run("--method nets.py:Rivals", NO_PROBES).json
    model = pcbench.load_model(
        "nets.py:Rivals", "classification", Path("results", *record["run"]["weights"])
    )
    assert (model.first < 0).all() and (model.second > 0).all()


def test_folds_are_fitted_apart_and_scored_together(run, tiny):
    definition = yaml.safe_load(Path(tiny).read_text())
    definition["splits"] = {"a": 4, "b": 8}
    definition["folds"] = {x: {"train": [y], "test": [x]} for x, y in ("ab", "ba")}
    Path(tiny).write_text(yaml.safe_dump(definition))
    (record,) = run("--method majority", NO_PROBES).json
    assert record["metrics"]["oa"] == pytest.approx(100 * (2 + 3) / 12)
    assert len(record["run"]["weights"]) == 2


def test_a_network_learns_through_the_python_api(tiny):
    overrides = {"protocol.train_samples": 1500, "probe.repeats": 0, "inputs": ["normals"]}
    threads = torch.get_num_threads()
    records = pcbench.run(
        "classification",
        ["pointnet-vanilla", "majority"],
        dataset=tiny,
        overrides=overrides,
        threads=1,
    )
    assert records[0].metrics["oa"] > 80 and records[1].metrics["oa"] == pytest.approx(100 / 3)
    assert records[0].run.inputs == {"normals": "supplied"} and torch.get_num_threads() == threads


def test_two_models_each_get_their_own_helper_of_one_name(run, networks):
    for folder, width in (("a", 2), ("b", 5)):
        Path(folder).mkdir()
        Path(folder, "nets.py").write_text(NETWORKS)
        Path(folder, "widths.py").write_text(f"WIDTH = {width}\n")
    records = run("--method a/nets.py:Plain,b/nets.py:Plain", NO_PROBES).json
    assert [record["params"] for record in records] == [7 * 2 + 3, 7 * 5 + 3]
    models = [
        pcbench.load_model(f"{f}/nets.py:Plain", "classification", num_classes=3, in_channels=3)
        for f in "ab"
    ]
    assert [model.head.in_features for model in models] == [2, 5]


def test_a_users_version_follows_its_source_and_its_imports(networks):
    from pcbench.catalog.cards import find_card
    from pcbench.runner.models import Blueprint

    def version():
        return Blueprint(find_card("nets.py:Plain", "classification"), "classification").version()

    first = version()
    Path("unrelated.py").write_text("A = 1\n")
    assert version() == first
    Path("widths.py").write_text("WIDTH = 9\n")
    assert version() != first


@pytest.mark.slow
def test_pointmlp_reaches_80_on_modelnet10(samples):
    root = samples / "modelnet10_ply_hdf5_1024"
    records = pcbench.run(
        "classification", "pointmlp", dataset="modelnet10", data_root=root, preset="quick", seeds=3
    )
    assert all(r.metrics["oa"] >= 80 and r.protocol.samples == 908 for r in records)
