"""The GPU's route on CPU tensors, in Triton's interpreter. `test_triton` runs it."""

import numpy as np
import oracles
import pytest
import torch

from pcbench import ops
from pcbench.nn import SparseConv
from pcbench.nn import sparse as layers
from pcbench.ops import boxes_on_device, on_device
from pcbench.ops.gpu import boxes, neighbours, sampling, sparse
from pcbench.ops.voxels import Voxels

kinds = pytest.mark.parametrize("kind", oracles.KINDS)


@pytest.fixture(autouse=True)
def small_inputs_take_several_blocks(monkeypatch):
    for module in (on_device, boxes_on_device, layers):
        monkeypatch.setattr(module, "triton_works", lambda device: True)
    monkeypatch.setattr(sampling, "BLOCK", 256)
    monkeypatch.setattr(neighbours, "TILE", 32)
    monkeypatch.setattr(boxes, "BLOCK", 32)
    monkeypatch.setattr(boxes, "PAIRS", 2000)
    monkeypatch.setattr(sparse, "PARTS", 2)


@kinds
@pytest.mark.parametrize("size", [1, 70, 600])
def test_farthest_points(kind, size):
    xyz, count = oracles.cloud(kind, size, seed=size), min(size, 12)
    chosen = on_device.farthest_points(torch.from_numpy(xyz), count)
    np.testing.assert_array_equal(chosen, [oracles.farthest_points(c, count) for c in xyz])


@kinds
@pytest.mark.parametrize("sizes", [(1, 1, 1, 3), (11, 70, 1, 3), (9, 70, 6, 5), (3, 37, 37, 2)])
def test_neighbours(kind, sizes):
    queries, size, k, channels = sizes
    query, points = (oracles.cloud(kind, n, seed=n, channels=channels) for n in (queries, size))
    tensors, pairs = [*map(torch.from_numpy, (query, points))], [*zip(query, points, strict=True)]
    distances, rows = zip(*(oracles.knn(*pair, k) for pair in pairs), strict=True)
    for found, expected in zip(on_device.knn(*tensors, k), (distances, rows), strict=True):
        np.testing.assert_array_equal(found, expected)
    for radius in (0, 0.25, 0.5, 9):
        expected = [oracles.ball_query(*pair, radius, k) for pair in pairs]
        np.testing.assert_array_equal(on_device.ball_query(*tensors, radius, k), expected)


@pytest.mark.filterwarnings("ignore:invalid value")
def test_a_nan_gives_rows_in_range():
    xyz = torch.full((1, 5, 3), torch.nan)
    distances, rows = on_device.knn(xyz, xyz, 3)
    assert distances.isnan().all() and rows.tolist() == [[[0, 1, 2]] * 5]
    assert not on_device.ball_query(xyz, xyz, 1, 3).any()


@pytest.mark.parametrize("view", ["3d", "bev"])
@pytest.mark.parametrize("lattice", [False, True])
def test_iou(view, lattice):
    a, b = oracles.boxes(14, 0, lattice), oracles.boxes(18, 1, lattice)
    found = boxes_on_device.box_iou(torch.from_numpy(a), torch.from_numpy(b), view == "3d")
    np.testing.assert_allclose(
        found, [[oracles.box_iou(p, q, view) for q in b] for p in a], 0, 1e-9
    )


def test_identical_reversed_empty_and_distant_boxes():
    own = torch.from_numpy(oracles.boxes(16, 2)).float()
    axis = torch.eye(7)
    others = torch.cat([own, own + torch.pi * axis[6], own * (1 - axis[3]), own + 900 * axis[1]])
    found, expected = boxes_on_device.box_iou(own, others, True), ops.box_iou(own, others)
    torch.testing.assert_close(found, expected)
    assert not found[:, 32:].any()


@pytest.mark.parametrize("threshold", [0.0, 0.3])
@pytest.mark.parametrize("count", [0, 70])
def test_nms(threshold, count):
    own = torch.from_numpy(oracles.boxes(count, 3, extent=6))
    expected = ops.nms(own, -torch.arange(count), threshold)
    assert boxes_on_device.nms(own, threshold).tolist() == expected.tolist()


@pytest.mark.parametrize(("count", "channels", "width"), [(0, 4, 4), (1, 1, 3), (170, 35, 33)])
def test_sparse_convolution(count, channels, width, monkeypatch):
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)
    cells = torch.randint(7, (count, 3), generator=torch.Generator().manual_seed(0))
    sites, _ = Voxels.occupied(torch.arange(count) % 2, cells)
    kernel = 3, 1, 3
    strided = sites.strided(kernel, (2, 1, 2), 1)[1]
    for rules in (sites.submanifold(kernel), strided, strided.transposed):
        layer, x, results = (
            SparseConv(channels, width, kernel),
            torch.randn(rules.sizes[0], channels),
            [],
        )
        for dtype in (torch.float32, torch.float64):  # the second takes plain torch
            given = x.to(dtype).requires_grad_()
            y = layer.to(dtype)(given, rules)
            results.append([y, *torch.autograd.grad(y.sin().sum(), [given, layer.weight])])
        torch.testing.assert_close(*results, check_dtype=False, atol=1e-4, rtol=1e-4)
