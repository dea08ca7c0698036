import tracemalloc

import numpy as np
import pytest
import torch
from torch.nn import functional as F

import pcbench
from pcbench.catalog.benchmarks import find_benchmark
from pcbench.data.labels import IGNORED
from pcbench.tasks import views
from pcbench.tasks.config import Config, Recipe
from pcbench.tasks.scene import Scene
from pcbench.tasks.segmentation import SceneProtocol, Segmentation, Segmenter
from pcbench.types import Cloud, Sample

VIEWS = ["blocks", "spheres", "points", "image", "polar"]


class Reader(Segmenter):
    """Reads each point's class from its intensity, so every mistake is the harness's."""

    def forward(self, points):
        return F.one_hot(points[..., 3].round().long(), 13).float()


def prepared(view, **changes):
    sizes = {"block": 3.0, "block_points": 128, "thinning": 0.25, "grid": 0.25, "sphere_points": 64}
    recipe = Recipe(optimizer="sgd", lr=1, batch_size=2)
    protocol = SceneProtocol(train_samples=2, **sizes | changes)
    config = Config(
        protocol=protocol, model={}, inputs=["intensity"], recipe="unified", train=recipe
    )
    task = Segmentation(
        find_benchmark("segmentation", "synthetic-drive"), config, torch.device("cpu")
    )
    return task, type("Viewer", (Reader,), {"view": view})()


def chequered(size, name="scene", width=20):
    """A scene whose class is constant within each metre, and so within each voxel."""
    xyz = np.random.default_rng(size).random((size, 3), np.float32) * np.float32([width, width, 1])
    labels = ((xyz[:, 0].astype(np.int32) + 3 * xyz[:, 1].astype(np.int32)) % 13).astype(np.uint8)
    return Sample(name, Cloud(xyz, {"intensity": labels.astype(np.float32)}), labels)


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(("size", "votes"), [(1, 1), (50, 3), (20_000, 1)])
def test_every_original_point_gets_its_own_label(view, size, votes):
    task, method = prepared(view, votes=votes)
    sample, stages = chequered(size), set()
    (labels,) = task.predict_samples(method, [sample], stages.add)
    np.testing.assert_array_equal(labels, sample.target)
    assert stages == {"prepare", "model", "finish"}


@pytest.mark.parametrize("view", VIEWS)
def test_training_targets_stay_with_their_points(view):
    task, method = prepared(view)
    points, targets = task.batch(
        method, [chequered(3000, "a"), chequered(40, "b")], np.random.default_rng(0)
    )
    scored = targets != IGNORED
    assert scored.sum() > 100 and torch.equal(points[..., 3][scored].long(), targets[scored])


def test_ignored_points_add_no_loss():
    task, _ = prepared("points")
    logits = torch.randn(1, 3, 13, requires_grad=True)
    assert task.criterion(logits, torch.full((1, 3), IGNORED)) == 0
    loss = task.criterion(logits, torch.tensor([[IGNORED, 4, IGNORED]]))
    assert loss.item() == pytest.approx(F.cross_entropy(logits[0, 1], torch.tensor(4)).item())


def test_a_voxel_takes_one_points_label_not_the_average():
    cloud = Cloud(np.float32([[0.1, 0.1, 0.1], [0.5, 0.5, 0.6]]))
    assert Scene(cloud, 1.0, [], np.uint8([2, 8])).labels.tolist() == [8]


def test_many_points_at_one_place_are_covered():
    pieces = views.Spheres(0, 8).cover(np.zeros((100, 3), np.float32), np.random.default_rng(0))
    assert set(np.concatenate([piece.rows for piece in pieces])) == set(range(100))


@pytest.mark.slow
@pytest.mark.parametrize("view", ["blocks", "spheres"])
def test_fifty_million_points_need_under_4_gb(view):
    """The worst case: nearly every point has a voxel of its own."""
    task, method = prepared(view, thinning=0, grid=0.0625, block_points=4096, sphere_points=40_960)
    sample = chequered(50_000_000, width=500)
    tracemalloc.start()
    (labels,) = task.predict_samples(method, [sample])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4e9 and np.array_equal(labels, sample.target)


@pytest.mark.slow
def test_networks_beat_the_per_point_baseline_on_real_scans(samples):
    options = {"data_root": samples / "semantickitti", "subset": True, "preset": "quick"}
    methods = ["per-point", "randlanet", "squeezesegv2"]
    floor, *others = pcbench.run("segmentation", methods, dataset="semantickitti", **options)
    assert all(record.metrics["miou"] > floor.metrics["miou"] for record in others)
