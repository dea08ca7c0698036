import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import yaml

from pcbench.records.store import load_all

NETWORKS = """
import os, time, torch
from torch import nn
from widths import WIDTH

class Noisy(nn.Module):
    def __init__(self, num_classes, nap: float = 0.0, fault: str = "", sizes=(1, 2)):
        super().__init__()
        self.nap, self.fault = nap, fault
        self.points = nn.Sequential(nn.Linear(3, WIDTH), nn.ReLU(), nn.Dropout(0.2))
        self.head = nn.Sequential(nn.BatchNorm1d(WIDTH), nn.Linear(WIDTH, num_classes))
    def forward(self, points):
        time.sleep(self.nap * self.training + 600 * (self.fault == "hang"))
        if self.fault == "memory":
            torch.empty(2**60, dtype=torch.uint8)
        return self.head(self.points(points).amax(1))
"""


@pytest.fixture
def suite(tiny):
    """Write `pcbench.yaml` for a user's small network, whose file imports another."""
    Path("nets.py").write_text(NETWORKS)
    Path("widths.py").write_text("WIDTH = 24")

    def write(**changes):
        usual = {"task": "classification", "dataset": tiny, "method": "nets.py:Noisy", "seeds": 1}
        usual |= {"device": "cpu", "threads": 1, "probe.repeats": 0, "train.batch_size": 8}
        usual |= {"protocol.train_samples": 240}
        own = {key.replace("__", "."): value for key, value in changes.items()}
        Path("pcbench.yaml").write_text(yaml.safe_dump({"runs": [usual | own]}))

    return write


@pytest.fixture
def outcome():
    """All that a folder's runs found, times and memory apart, with their weights."""

    def of(folder):
        return sorted(
            (
                r.run.key,
                r.seed,
                r.status,
                r.metrics,
                [Path(folder, w).read_bytes() for w in r.run.weights],
            )
            for r in load_all(Path(folder))
        )

    return of


class Background(subprocess.Popen):
    """pcbench in a process group of its own, saving itself after nearly every step."""

    def __init__(self, command, every="0.001"):
        variables = os.environ | {"PCBENCH_SAVE_EVERY_S": every}
        arguments = [sys.executable, "-m", *command.split()]
        super().__init__(
            arguments, stderr=subprocess.PIPE, text=True, env=variables, start_new_session=True
        )

    def until(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not condition():
            assert self.poll() is None, self.stderr.read()
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def ended(self, status=0):
        errors = self.communicate(timeout=600)[1]
        assert self.returncode == status, errors
        return errors

    def __exit__(self, *_):
        if self.poll() is None:
            os.killpg(self.pid, signal.SIGKILL)
        super().__exit__(None, None, None)


@pytest.fixture
def background():
    return Background
