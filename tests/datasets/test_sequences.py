import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import KDTree
from support import planned

from pcbench.catalog.benchmarks import find_benchmark
from pcbench.data.corruptions import Corruption
from pcbench.data.generators.drive import generate
from pcbench.data.labels import IGNORED
from pcbench.data.scans import read_scan
from pcbench.data.sequences import Scan, with_earlier
from pcbench.data.transforms import rng_for
from pcbench.errors import UsageError


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    root = tmp_path_factory.mktemp("sequences")
    generate(root, find_benchmark("segmentation", "synthetic-drive").classes, {"train": 8})
    (root / "sequences/01").rename(root / "sequences/08")
    return root


def opened(file):
    cloud = read_scan(file)
    return with_earlier(Scan(cloud.xyz, cloud.fields, file=file))


def gap(scan, other):
    """The distance within which a quarter of the points above the road have one of the other's."""
    above = scan.xyz[scan.xyz[:, 2] > -1][::20]
    return np.quantile(KDTree(other.xyz).query(above)[0], 0.25)


def test_generated_scans_come_to_lie_on_one_another(generated):
    file = generated / "sequences/00/velodyne/000002.bin"
    scan = opened(file)
    assert gap(scan, scan.earlier[0]) < 0.2 < gap(scan, read_scan(file.with_stem("000001")))


def test_real_scans_come_to_lie_on_one_another(samples):
    file = samples / "semantickitti/dataset/sequences/00/velodyne/000002.bin"
    scan = opened(file)
    assert gap(scan, scan.earlier[1]) < min(
        0.05, gap(scan, read_scan(file.with_stem("000000"))) / 2
    )


def test_the_first_scan_stands_in_for_those_before_it(generated):
    scan = opened(generated / "sequences/00/velodyne/000000.bin")
    for earlier in scan.earlier:
        np.testing.assert_allclose(earlier.xyz, scan.xyz, atol=1e-4)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("calib.txt", None, "calib.txt: is missing"),
        ("calib.txt", "P0: 1 2 3", "calib.txt: has 0 lines for Tr"),
        ("poses.txt", "1 0 0 0 0 1 0 0 0 0 1 0", "none for scan 000002"),
        ("poses.txt", "1 0 0 0 0 1 0 0", "poses.txt: its rows hold 8 numbers"),
        ("poses.txt", "1 0 0 0 1 0 0 0 1 5 5 5", "poses.txt: holds a matrix that is not"),
        ("velodyne/000001.bin", None, "000001.bin"),
    ],
)
def test_a_missing_or_wrong_file_is_named(generated, name, text, cause):
    sequence = Path(shutil.copytree(generated / "sequences/00", "00"))
    (sequence / name).write_text(text) if text else (sequence / name).unlink()
    with pytest.raises(UsageError, match=cause):
        opened(sequence / "velodyne/000002.bin")


def test_training_scans_without_poses_are_refused_before_training(generated):
    root = Path(shutil.copytree(generated, "root"))
    (root / "sequences/00/poses.txt").unlink()
    with pytest.raises(UsageError, match=r"00/poses\.txt: is missing"):
        planned("segmentation", "meteornet", dataset="semantickitti", data_root=root, subset=True)


def test_earlier_points_are_seen_but_carry_no_label(generated):
    options = {"dataset": "semantickitti", "data_root": generated, "subset": True}
    job = planned("segmentation", "meteornet", **options)
    task, sample = job.task(), job.parts(False)[0].scored.read("08/000002")
    method = task.adopt(job.module(None)).eval()
    points, targets = task.batch(method, [sample], rng_for(0))
    assert points[0, :, -1].tolist() == [0] * 512 + [1] * 512 + [2] * 512
    assert (targets[0] == IGNORED).tolist() == [False] * 512 + [True] * 1024
    assert task.predict_samples(method, [sample])[0].shape == sample.target.shape

    turned = task.corrupted(sample, Corruption("rotation", 5)).input
    assert gap(turned, turned.earlier[0]) < 0.2
