from functools import partial

import numpy as np
import oracles
import pytest
import torch
from support import devices

from pcbench import ops
from pcbench.kernels import jit
from pcbench.ops import on_device

# The GPU's plain-torch route runs on CPU tensors too.
ROUTES = [*((ops, device) for device in devices()), (on_device, "cpu")]
routes = pytest.mark.parametrize(
    ("route", "device"), ROUTES, ids=lambda v: getattr(v, "__name__", v)
)
kinds = pytest.mark.parametrize("kind", oracles.KINDS)


@routes
@kinds
@pytest.mark.parametrize(("size", "count"), [(1, 1), (37, 37), (1024, 200), (5000, 400)])
def test_farthest_points_match_the_oracle(route, device, kind, size, count):
    xyz = oracles.cloud(kind, size, seed=size)
    chosen = route.farthest_points(torch.from_numpy(xyz).to(device), count).cpu().numpy()
    np.testing.assert_array_equal(chosen, [oracles.farthest_points(c, count) for c in xyz])


@routes
@kinds
@pytest.mark.parametrize(
    ("queries", "size", "k", "channels"),
    [
        (1, 1, 1, 3),
        (7, 33, 33, 3),
        (101, 500, 20, 3),
        (600, 3000, 5, 3),
        (131, 1, 1, 3),
        (200, 700, 1, 3),
        (150, 90, 90, 3),
        (50, 200, 9, 64),
        (9, 70, 3, 2),
    ],
)
def test_neighbours_match_the_oracle(route, device, kind, queries, size, k, channels):
    query, points = (oracles.cloud(kind, n, seed=n, channels=channels) for n in (queries, size))
    tensors = [torch.from_numpy(array).to(device) for array in (query, points)]
    distances, rows = route.knn(*tensors, k)
    for b in range(2):
        expected = oracles.knn(query[b], points[b], k)
        np.testing.assert_array_equal(distances[b].cpu(), expected[0])
        np.testing.assert_array_equal(rows[b].cpu(), expected[1])
        for radius in (0, 0.05, 0.25, 9):
            balls = route.ball_query(*tensors, radius, k)[b].cpu()
            np.testing.assert_array_equal(balls, oracles.ball_query(query[b], points[b], radius, k))


def test_threads_and_chunks_change_nothing(monkeypatch):
    xyz = torch.from_numpy(oracles.cloud("lattice", 2001, seed=0))
    calls = [
        partial(ops.farthest_points, xyz, 300),
        lambda: ops.knn(xyz, xyz, 4)[1],
        lambda: ops.knn(xyz[:, :99], xyz, 40)[1],
        lambda: on_device.knn(xyz[:, :99], xyz, 40)[1],
        partial(ops.ball_query, xyz, xyz, 0.3, 4),
    ]
    whole = [call() for call in calls]
    monkeypatch.setattr(jit, "STEPS_PER_THREAD", 1)
    monkeypatch.setattr(on_device, "PAIRS_PER_CHUNK", 50_000)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 5)
    assert all(torch.equal(call(), expected) for call, expected in zip(calls, whole, strict=True))


def test_coinciding_points_give_distinct_centres():
    xyz = torch.tensor([[[0.0, 0, 0]] * 3 + [[1.0, 0, 0]] * 3])
    assert ops.farthest_points(xyz, 4).tolist() == [[0, 3, 1, 2]]
    assert ops.farthest_points(xyz, 8).tolist() == [[0, 3, 1, 2, 4, 5, 0, 3]]


def test_a_point_at_the_origin_can_be_a_centre():
    xyz = torch.tensor([[[1.0, 0, 0], [0.9, 0, 0], [0, 0, 0]]])
    assert ops.farthest_points(xyz, 2).tolist() == [[0, 2]]


def test_k_is_clamped_to_the_cloud():
    xyz = torch.rand(2, 5, 3)
    assert ops.knn(xyz, xyz, 20)[1].shape == ops.ball_query(xyz, xyz, 1, 20).shape == (2, 5, 5)


def test_an_empty_ball_holds_the_nearest_point():
    points = torch.tensor([[[9.0, 0, 0], [2, 0, 0], [5, 0, 0]]])
    assert ops.ball_query(torch.zeros(1, 1, 3), points, 0.1, 2).tolist() == [[[1, 1]]]


def test_neighbours_survive_a_large_offset():
    xyz = torch.from_numpy(oracles.cloud("far", 1024, seed=1))
    assert torch.equal(ops.knn(xyz, xyz, 16)[1], ops.knn(xyz - 1000, xyz - 1000, 16)[1])


def test_no_queries_give_no_rows():
    assert ops.knn(torch.rand(2, 0, 3), torch.rand(2, 9, 3), 4)[1].shape == (2, 0, 4)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda x: ops.farthest_points(x[0], 2), "shape"),
        (lambda x: ops.farthest_points(x, 0), "cannot choose"),
        (lambda x: ops.farthest_points(x * torch.nan, 2), "NaN"),
        (lambda x: ops.knn(x, x / 0, 2), "infinite"),
        (lambda x: ops.knn(x, x[:1], 2), "batch"),
        (lambda x: ops.knn(x[..., :2], x, 2), "shape"),
        (lambda x: ops.knn(x, x[:, :0], 2), "among 0"),
        (lambda x: ops.ball_query(x, x, -1, 2), "radius"),
    ],
)
def test_bad_arguments_are_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call(torch.rand(2, 8, 3) + 1)


@pytest.mark.parametrize("device", devices())
def test_grouping_and_pooling_match_indexing(device):
    values = torch.randn(3, 10, 4, device=device, requires_grad=True)
    rows = torch.rand(3, 6, 10, device=device).argsort()[..., :5]
    naive = torch.stack([v[r] for v, r in zip(values, rows, strict=True)])
    assert torch.equal(ops.group(values, rows), naive)
    ours, theirs = ops.max_pool(ops.group(values, rows)), naive.amax(2)
    assert torch.equal(ours, theirs)
    torch.testing.assert_close(*(torch.autograd.grad(y.sum(), values) for y in (ours, theirs)))


def test_grouping_never_reads_another_cloud():
    with pytest.raises(IndexError):
        ops.group(torch.rand(2, 4, 3), torch.tensor([[4], [0]]))
