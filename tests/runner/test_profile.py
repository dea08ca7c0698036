from dataclasses import replace
from pathlib import Path

import pytest
from support import made_up_record, planned

from pcbench.records.profiles import growth_exponent
from pcbench.runner.job import Load
from pcbench.runner.memory import multiply_adds
from pcbench.runner.probe import Subject
from pcbench.runner.profile import sized


def test_it_records_each_size_without_training_and_apart_from_accuracy(cli, tiny):
    options = "--points 4096,64 --batch 2 probe.repeats=4 --json --dataset"
    small, large = cli("profile classification --method pointnet", options, tiny).json
    assert not list(Path("results").rglob("*.safetensors"))
    assert large["latency_ms"]["input"] == "4,096 points" and large["hardware"]["batch"] == 2
    assert large["macs"] > 10 * small["macs"] and large["params"] == small["params"]
    assert large["memory_mb"]["tensors"] > small["memory_mb"]["tensors"]
    for own in (small, large):
        assert own["metrics"]["throughput"] == pytest.approx(2000 / own["latency_ms"]["p50"])
    assert "growth_exponent" in large["metrics"]
    assert {row["status"] for row in cli("compare --json").json} == {"quoted"}
    assert cli("report").status == 0 and list(Path("report/plots").glob("scaling-*.svg"))


def test_the_exponent_is_that_of_a_power_law():
    records = [
        made_up_record(ms=3e-6 * n**2, config={"profile": {"points": n}}) for n in (9, 70, 500)
    ]
    assert (growth_exponent(records), growth_exponent(records[:1])) == (2, None)


@pytest.mark.parametrize(
    ("task", "method"),
    [("segmentation", "per-point"), ("scene-flow", "pillarflownet"), ("completion", "pcn")],
)
def test_the_network_gets_the_points_and_the_batch(task, method):
    def macs(points, batch):
        subject = Subject(sized(planned(task, method), Load(points, batch)), 1)
        return multiply_adds(lambda: subject.predict(0))

    assert macs(300, 1) < macs(3000, 1) == pytest.approx(macs(3000, 3) / 3, rel=0.01)


@pytest.mark.parametrize("points", [100, 100_000])
def test_a_codec_gets_so_many_distinct_voxels(points):
    job = replace(planned("compression", "octree-codec"), load=Load(points, 1))
    assert len(set(map(bytes, Subject(job, 1).samples[0].input.xyz))) == points


@pytest.mark.parametrize(
    "options", ["--points 1k", "--points 0", "--batch 5000", "--points 9999999"]
)
def test_bad_sizes_are_refused(cli, options):
    assert cli("profile classification --method pointnet", options).refused(options[2:7])
