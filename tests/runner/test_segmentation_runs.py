import shutil
from pathlib import Path

import numpy as np

from pcbench.catalog.benchmarks import find_benchmark
from pcbench.data.generators.drive import generate

RUN = "run segmentation --dataset semantickitti --data-root root --subset --json"


def test_train_score_and_submit_in_semantickittis_layout(cli):
    generate(Path("root"), find_benchmark("segmentation", "synthetic-drive").classes, {"train": 12})
    Path("root/sequences/01").rename("root/sequences/08")
    shutil.rmtree(Path("root/sequences/02").rename("root/sequences/11") / "labels")
    first = f"{RUN} --method kpconv --preset smoke"
    (record,) = cli(first, "--export val probe.repeats=3").json
    assert record["status"] == "ok" and record["run"]["inputs"] == {"intensity": "supplied"}
    score = "score segmentation --dataset semantickitti --json --truth root --predictions val"
    assert cli(score, "--split val").json["metrics"] == record["metrics"]
    (again,) = cli(first, "eval.batch_size=3 probe.repeats=0").json
    assert again["samples"] == record["samples"]

    weights = Path("results", *record["run"]["weights"])
    submit = f"{RUN} --method kpconv --split test probe.repeats=0 --checkpoint {weights}"
    assert cli(submit).refused("no labels", "--export")
    assert cli(submit, "--export test").json[0]["metrics"] == {}
    words = np.fromfile("test/sequences/11/predictions/000003.label", np.uint32)
    assert len(words) == Path("root/sequences/11/velodyne/000003.bin").stat().st_size / 16

    text = cli("compare --metric miou").out
    assert all(
        name in text for name in ("S3DIS 6-fold", "SemanticKITTI (val)", "Semantic3D", "Camuffo")
    )
    assert "traffic-sign" in cli("compare --metric iou/*").out
