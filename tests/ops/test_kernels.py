"""The kernels behind the operators, on awkward clouds."""

import multiprocessing

import numpy as np
import oracles
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from pcbench.kernels import neighbours
from pcbench.kernels.distances import best_matching
from pcbench.kernels.normals import flattest
from pcbench.kernels.tree import build_tree


def awkward(rng, count):
    """Clusters of very different sizes, with repeats, flat axes and a far point now and then."""
    xyz = rng.normal(size=(count, 3)) * 10.0 ** rng.integers(-4, 2, (count, 1))
    xyz = xyz.round(rng.integers(9)) * (rng.random(3) < 0.8)
    xyz[rng.integers(count)] *= 10.0 ** rng.integers(9)
    return xyz[rng.integers(count, size=count)] if rng.random() < 0.5 else xyz


@pytest.mark.parametrize("seed", range(30))
def test_a_tree_search_equals_the_oracle(seed):
    rng, dtype = np.random.default_rng(seed), (np.float32, np.float64)[seed % 2]
    points, query = (
        awkward(rng, rng.integers(*span)).astype(dtype) for span in ((1, 2000), (520, 600))
    )
    query = points if seed % 3 == 0 else query
    k, radius = min(int(rng.integers(1, 12)), len(points)), 10.0 ** rng.integers(-4, 2)
    found = neighbours.knn(query[None], points[None], k, threads=2)
    for own, expected in zip(found, oracles.knn(query, points, k), strict=True):
        np.testing.assert_array_equal(own[0], expected)
    balls = neighbours.ball_query(query[None], points[None], radius, k)[0]
    np.testing.assert_array_equal(balls, oracles.ball_query(query, points, radius, k))


@pytest.mark.parametrize("seed", range(10))
def test_a_trees_leaves_are_never_empty_or_large_and_its_children_lie_apart(seed):
    tree = build_tree(awkward(np.random.default_rng(seed), 20_000), 12)
    inner = np.arange(len(tree.span) // 2)
    sizes = np.diff(tree.span[len(inner) :])
    assert 1 <= sizes.min() <= sizes.max() <= 18 and sorted(tree.rows) == list(range(20_000))
    assert (tree.box[2 * inner + 1, tree.axis[inner] + 3] <= tree.cut[inner]).all()


@pytest.mark.parametrize("seed", range(20))
def test_a_matching_is_as_cheap_as_the_plain_solvers(seed):
    rng = np.random.default_rng(seed)
    a = awkward(rng, rng.integers(1, 60))
    b = awkward(rng, len(a) * rng.integers(1, 4))
    first, second = best_matching(a, b)
    costs = cdist(np.resize(a, b.shape), b)
    assert sorted(second) == list(range(len(b)))
    least = costs[linear_sum_assignment(costs)].sum()
    assert np.linalg.norm(a[first] - b[second], axis=1).sum() == pytest.approx(least, rel=1e-12)


@pytest.mark.parametrize("seed", range(10))
def test_a_normal_is_a_direction_of_least_variance(seed):
    rng = np.random.default_rng(seed)
    line = np.arange(50)[:, None] * rng.normal(size=3)
    xyz = np.vstack([awkward(rng, 300), line + 1e3, np.full((20, 3), -1e3)])
    near = neighbours.knn(xyz[None], xyz[None], 16)[1][0]
    normals, centred = flattest(xyz, near), xyz[near] - xyz[near].mean(1, keepdims=True)
    variances = np.linalg.eigvalsh(centred.mT @ centred)
    along = np.square(centred @ normals[..., None]).sum((1, 2))
    assert (
        np.allclose(np.linalg.norm(normals, axis=1), 1) and ((normals * xyz).sum(1) > -1e-9).all()
    )
    assert (along <= variances[:, 0] + 1e-6 * variances[:, 2] + 1e-18).all()


def nearest_rows():
    xyz = oracles.cloud("lattice", 9000, seed=0)
    return neighbours.knn(xyz, xyz, 8, threads=2)[1]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_threads_work_after_a_fork_as_a_data_loader_makes():
    expected = nearest_rows()

    def check():
        assert np.array_equal(nearest_rows(), expected)

    child = multiprocessing.get_context("fork").Process(target=check, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
