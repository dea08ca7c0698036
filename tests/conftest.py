import os
import sys
from pathlib import Path

import pytest
import yaml
from support import ROOT, Outcome


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PCBENCH_CACHE", str(shared / "cache"))
        patch.setenv("NO_PROXY", "127.0.0.1")
        patch.delenv("COLUMNS", raising=False)
        yield


@pytest.fixture(autouse=True)
def private_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def samples():
    """Real data, which the project may not hold."""
    folder = ROOT / os.environ.get("PCBENCH_SHARED", "../shared") / "samples"
    if not folder.is_dir():
        pytest.skip("needs real sample data: set PCBENCH_SHARED to a folder that holds samples/")
    return folder.resolve()


@pytest.fixture
def cli(capfd, monkeypatch):
    """Run the command line in this process."""
    from pcbench.cli import main

    def call(*args):
        words = [w for a in args for w in (a.split() if type(a) is str else [str(a)])]
        monkeypatch.setattr(sys, "argv", ["pcbench", *words])
        capfd.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(int(stop.value.code or 0), *capfd.readouterr())

    return call


@pytest.fixture
def tiny():
    """A small generated benchmark, as a user would define one."""
    definition = {
        "task": "classification",
        "name": "Tiny",
        "generator": {"code": "pcbench.data.generators.shapes:generate", "version": 1},
        "loader": "pcbench.data.sets.modelnet:ModelNet",
        "splits": {"train": 60, "test": 21},
        "classes": ["bottle", "sofa", "lamp"],
        "presets": {"quick": {"points": 32, "sampler": "fps", "train_samples": 65}},
    }
    Path("tiny.yaml").write_text(yaml.safe_dump(definition))
    return "tiny.yaml"


@pytest.fixture(scope="session")
def drive(tmp_path_factory):
    """Two generated frames to train on and two to score, opened by their loader."""
    from pcbench.catalog.benchmarks import find_benchmark
    from pcbench.catalog.data import open_layout
    from pcbench.data.generators.drive_objects import generate

    root = tmp_path_factory.mktemp("drive")
    generate(root, [], {"train": 2, "test": 2})
    return open_layout(find_benchmark("detection", "synthetic-drive"), root)
