"""Memory does not grow with the number of samples."""

import os
from pathlib import Path

import numpy as np
import pytest
import yaml
from support import ROOT

import pcbench

NETWORK = """
from pathlib import Path
from pcbench.methods.baselines.per_point import PerPoint
from pcbench.runner.memory import process_peak

class Watched(PerPoint):
    def train(self, mode=True):
        Path("peak").write_text(str(process_peak()))
        return super().train(mode)
"""


@pytest.mark.slow
def test_an_epoch_over_ten_times_the_scans():
    benchmark = yaml.safe_load((ROOT / "tasks/segmentation/synthetic-drive.yaml").read_text())
    benchmark |= {
        "task": "segmentation",
        "generator": None,
        "splits": {"train": None, "test": None},
    }
    Path("scans.yaml").write_text(yaml.safe_dump(benchmark))
    Path("watched.py").write_text(NETWORK)
    rng, peaks = np.random.default_rng(0), []
    rng.random((4096, 4), np.float32).tofile("scan.bin")
    rng.choice(np.uint32([10, 40, 50]), 4096).tofile("scan.label")
    for count in (200, 2000, 20_000):  # the first compiles the kernels
        for sequence, scans in (("00", count), ("90", 2)):
            for kind, source in (("velodyne", Path("scan.bin")), ("labels", Path("scan.label"))):
                (folder := Path(str(count), "sequences", sequence, kind)).mkdir(parents=True)
                for scan in range(scans):
                    os.link(source, folder / f"{scan:06}{source.suffix}")
        overrides = [f"protocol.train_samples={count}", "train.batch_size=16", "probe.repeats=0"]
        options = {"dataset": "scans.yaml", "data_root": str(count), "preset": "smoke"}
        (record,) = pcbench.run(
            "segmentation", "watched.py:Watched", **options, overrides=overrides
        )
        assert record.status == "ok"
        peaks.append(int(Path("peak").read_text()) / 1e6)
    print(peaks)
    assert peaks[2] < 1.05 * peaks[1]
