from collections import defaultdict

import numpy as np
import oracles
import pytest
import torch
from support import devices
from torch.nn import functional as F

from pcbench import ops
from pcbench.kernels import jit
from pcbench.kernels.cells import grid_subsample
from pcbench.nn import SparseConv
from pcbench.ops import voxels
from pcbench.ops.projection import polar_cells, range_image
from pcbench.ops.ragged import Ragged
from pcbench.ops.voxels import Voxels

on_devices = pytest.mark.parametrize("device", devices())
SHAPE = (7, 6, 5)


@pytest.mark.parametrize(("count", "size"), [(1, 1), (3000, 0.5), (300_000, 0.0625)])
def test_each_voxel_keeps_the_point_nearest_its_centre(count, size):
    xyz = np.random.default_rng(0).normal(size=(count, 3)).astype(np.float32)
    kept, voxel = grid_subsample(xyz, size)
    cells = np.floor(xyz.astype(float) / size)
    assert len(kept) == len(np.unique(cells, axis=0))
    np.testing.assert_array_equal(cells[kept][voxel], cells)
    offsets = np.square(xyz.astype(float) / size - cells - 0.5).sum(axis=1)
    assert (offsets[kept][voxel] <= offsets).all()


def scattered(device):
    torch.manual_seed(0)
    mask = torch.rand(2, *SHAPE, device=device) < 0.25
    places = mask.nonzero().flip(0)
    sites, rows = Voxels.occupied(places[:, 0], places[:, 1:], SHAPE)
    assert torch.equal(sites.coordinates[rows], places)
    return sites, mask


def densified(features, sites):
    grid = features.new_zeros(2, *sites.shape, features.shape[1])
    return grid.index_put(sites.coordinates.unbind(1), features).movedim(-1, 1)


def agree(layer, rules, sources, targets, dense):
    """The layer equals `dense(grid, weight)` at the target sites, in values and gradients."""
    layer = layer.double().to(sources.keys.device)
    x = torch.randn(
        len(sources), 3, dtype=torch.float64, device=sources.keys.device, requires_grad=True
    )
    weight = layer.weight.unflatten(0, layer.kernel).permute(4, 3, 0, 1, 2)
    expected = dense(densified(x, sources), weight).movedim(1, -1)[targets.coordinates.unbind(1)]
    found, probe = layer(x, rules), torch.randn_like(expected)
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(
        *(torch.autograd.grad(y, (x, layer.weight), probe) for y in (found, expected))
    )


@on_devices
@pytest.mark.parametrize("kernel", [(3, 3, 3), (1, 3, 3), (3, 1, 1), (5, 1, 3)])
def test_submanifold_convolution(device, kernel):
    sites, _ = scattered(device)
    rules = sites.submanifold(kernel)
    agree(
        SparseConv(3, 4, kernel), rules, sites, sites, lambda x, w: F.conv3d(x, w, padding="same")
    )


@on_devices
@pytest.mark.parametrize(
    ("kernel", "stride", "padding"), [((2, 2, 2), (2, 2, 2), 0), ((3, 3, 3), (2, 2, 1), 1)]
)
def test_strided_and_transposed_convolution(device, kernel, stride, padding):
    sites, mask = scattered(device)
    coarse, rules = sites.strided(kernel, stride, padding)
    reached = F.max_pool3d(mask.float(), kernel, stride, padding) > 0
    assert torch.equal(coarse.coordinates, reached.nonzero()) and coarse.shape == reached.shape[1:]
    agree(
        SparseConv(3, 4, kernel),
        rules,
        sites,
        coarse,
        lambda x, w: F.conv3d(x, w, None, stride, padding),
    )

    def transposed(x, weight):
        full = F.pad(F.conv_transpose3d(x, weight.transpose(0, 1), None, stride), (0, 2) * 3)
        return full[..., padding:, padding:, padding:]

    agree(SparseConv(3, 4, kernel), rules.transposed, coarse, sites, transposed)


@pytest.mark.parametrize("count", [0, 1, 900])
@pytest.mark.parametrize("width", [5, 16, 40])
def test_the_cpus_kernels_agree_with_the_gpus_route(monkeypatch, count, width):
    cells = torch.randint(12, (count, 3), generator=torch.Generator().manual_seed(0))
    layer = SparseConv(7, width)

    def outputs():
        sites, _ = voxels.Voxels.occupied(torch.arange(count) % 2, cells)
        x = torch.linspace(-1, 1, 7 * len(sites)).view(-1, 7)
        rules = sites.submanifold((3, 3, 3)), sites.strided((3, 3, 3), (2, 1, 2), 1)[1]
        return [(own.inputs, own.outputs, own.counts, layer(x, own)) for own in rules]

    monkeypatch.setattr(jit, "STEPS_PER_THREAD", 1)
    fused = outputs()
    monkeypatch.setattr(voxels, "_shifted_on_cpu", voxels._shifted)
    monkeypatch.setattr(voxels, "_targets_on_cpu", voxels._targets)
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)
    torch.testing.assert_close(fused, outputs())


@on_devices
def test_ragged_clouds_never_meet(device):
    xyz = oracles.cloud("uniform", 53, seed=0)[0]
    clouds = Ragged(torch.from_numpy(xyz).to(device), [50, 3])
    distances, rows = (result.cpu().numpy() for result in clouds.nearest(clouds, 5))
    np.testing.assert_array_equal(rows[:50], oracles.knn(xyz[:50], xyz[:50], 5)[1])
    assert rows[50:].min() == 50 and np.isinf(distances[50:, 3:]).all()
    voxels = defaultdict(list)
    for row, point in enumerate(xyz):
        voxels[row >= 50, *np.floor(point / 0.5)].append(point)
    coarse = clouds.subsampled(0.5)
    means = [np.mean(voxels[key], axis=0) for key in sorted(voxels)]
    np.testing.assert_allclose(coarse.xyz.cpu(), means, atol=1e-6)
    assert coarse.sizes[1] == sum(key[0] for key in voxels)


def test_interpolation_weighs_by_inverse_distance():
    points, features = torch.tensor([[[1.0, 0, 0], [-2, 0, 0]]]), torch.tensor([[[10.0], [0]]])
    blends = [ops.interpolate(torch.zeros(1, 1, 3), points, features, p).item() for p in (1, 2)]
    assert blends == pytest.approx([20 / 3, 8])


@on_devices
def test_a_pixel_shows_its_nearest_point(device):
    points = np.random.default_rng(0).normal(size=(500, 4)) * [10, 10, 2, 1]
    points[0, :3] = 0
    image = range_image(torch.from_numpy(points).float().to(device)[None], (8, 32), (3, -25))
    expected, ranges = np.zeros((8, 32, 5)), np.linalg.norm(points[:, :3], axis=1)
    for i in np.argsort(-ranges):
        x, y, z, _ = points[i]
        row = np.clip((3 - np.degrees(np.arctan2(z, np.hypot(x, y)))) / 28 * 8, 0, 7)
        column = (180 - np.degrees(np.arctan2(y, x))) / 360 * 32
        expected[int(row), int(column)] = [ranges[i], *points[i]]
        assert image.pixels[0, i] == int(row) * 32 + int(column)
    np.testing.assert_allclose(image.values[0].cpu(), expected, atol=1e-5)
    np.testing.assert_array_equal(image.filled[0].cpu(), expected.any(-1))


def test_polar_cells_hold_far_points_too():
    points = torch.tensor([[[0, 12.0, -1.9, 0.5], [-900, -1, 99, 0]]])
    cells, features = polar_cells(points, (10, 6, 6))
    assert cells.tolist() == [[[2, 4, 2], [9, 0, 5]]]
    expected = [-0.5, 0, -0.4, 12, np.pi / 2, -1.9, 0, 12, 0.5]
    assert features[0, 0].tolist() == pytest.approx(expected, abs=1e-5)
