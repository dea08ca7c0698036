"""The segmentation operators of SCF-Net, BAAF-Net, PointASNL, CurveNet and PCT, as loops."""

import math

import pytest
import torch
from torch import nn
from torch.nn import functional as F
from torch.testing import assert_close

from pcbench import ops
from pcbench.methods.convolution import curvenet
from pcbench.methods.pointwise import baafnet, pct, pointasnl, scfnet

N, K = 9, 4


@pytest.fixture
def xyz():
    torch.manual_seed(0)
    return features(3)


def features(width, count=N):
    return torch.randn(count, width, dtype=torch.float64)


def ready(module):
    """In eval mode and float64, with no layer that is silent."""
    for norm in module.modules():
        if isinstance(norm, nn.BatchNorm1d):
            nn.init.uniform_(norm.weight, 0.5, 1.5), nn.init.normal_(norm.bias, 0, 0.3)
    return module.double().eval()


def nearest(xyz, i, k=K):
    return (xyz - xyz[i]).norm(dim=1).argsort()[:k]


def angles(offset):
    x, y, z = offset.tolist()
    return offset.new_tensor([math.atan2(y, x), math.atan2(z, math.hypot(x, y))])


def test_spatial_context_pools_polar_codes_by_two_distances(xyz):
    block, f = ready(scfnet.SpatialContext(5, 6)), features(5)

    def code(i, j):
        turned = angles(xyz[i] - xyz[j]) - angles(xyz[i] - xyz[nearest(xyz, i)].mean(0))
        return block.encode(torch.cat([turned, xyz[i].dist(xyz[j])[None], xyz[i], xyz[j]]))

    def pooled(pooling, codes, x, i):
        near = nearest(xyz, i)
        gaps = torch.stack([(xyz[near] - xyz[i]).norm(dim=1), (x[near] - x[i]).abs().mean(1)], 1)
        joined = torch.cat([x[near], codes[i]], 1)
        scores = pooling.score(torch.cat([(-gaps).exp() * gaps.new_tensor([1, 0.1]), joined], 1))
        return pooling.mix((scores.softmax(0) * joined).sum(0))

    codes = torch.stack([torch.stack([code(i, j) for j in nearest(xyz, i)]) for i in range(N)])
    x = torch.stack([pooled(block.first, codes, block.narrow(f), i) for i in range(N)])
    reach = max(point.dist(xyz.mean(0)) for point in xyz)
    for i, found in enumerate(block(xyz[None], f[None], K)[0][0]):
        local = block.widen(pooled(block.second, block.recode(codes), x, i)) + block.shortcut(f[i])
        ratio = xyz[i].dist(xyz[nearest(xyz, i)[-1]]) ** 3 / reach**3
        place = block.place(torch.cat([xyz[i], ratio[None]]))
        assert_close(found, torch.cat([F.leaky_relu(local, 0.2), place]))


def test_points_and_features_shift_each_other(xyz):
    block, f, drifts, gaps = ready(baafnet.BilateralContext(5, 6)), features(5), [], []
    x = block.narrow(f)
    for i, found in enumerate(block(xyz[None], f[None], K, drifts)[0][0]):
        near = nearest(xyz, i)
        edges = torch.cat([x[i].expand(K, -1), x[near] - x[i]], 1)
        shifted = xyz[near] + block.shift_points(edges)
        geometry = torch.cat([xyz[near] - xyz[i], shifted, xyz[i].expand(K, -1)], 1)
        meaning = block.of_features(torch.cat([edges, x[near] + block.shift_features(geometry)], 1))
        context = torch.cat([block.of_points(geometry), meaning], 1)
        mean = (block.score(context).softmax(0) * context).sum(0)
        assert_close(found, block.widen(block.mix(torch.cat([context.amax(0), mean]))))
        gaps.append(shifted.mean(0).dist(xyz[i]))
    assert_close(drifts, [sum(gaps) / N])


def test_each_point_weighs_the_resolutions_for_itself(xyz):
    fuse, maps = ready(baafnet.AdaptiveFusion(5, 3)), [features(5)[None] for _ in range(3)]
    weights = [score(x).exp() for score, x in zip(fuse.scores, maps, strict=True)]
    assert_close(fuse(maps), sum(w * x for w, x in zip(weights, maps, strict=True)) / sum(weights))


def test_a_decoding_convolves_the_interpolated_features(xyz):
    layer, skip, coarse = ready(pointasnl.Decoding(2, 5, (6, 7), K)), features(2), features(3, 4)
    below = coarse[None], features(5, 4)[None]
    x = torch.cat([xyz, ops.interpolate(xyz[None], *below)[0]], 1)
    for i, found in enumerate(layer((xyz[None], skip[None]), below)[0]):
        sums = sum(torch.outer(layer.basis(xyz[j] - xyz[i]), x[j]) for j in nearest(xyz, i))
        assert_close(found, layer.layers(torch.cat([layer.convolve.mix(sums.flatten()), skip[i]])))


def test_the_repulsion_reads_the_four_nearest_others(xyz):
    gaps = [xyz[i].dist(xyz[j]) for i in range(N) for j in nearest(xyz, i, 5)[1:]]
    expected = -sum(d * (-d * d / 4).exp() for d in gaps) / len(gaps)
    assert_close(pointasnl.repulsion(xyz[None], 2), expected)


def test_coarse_features_gate_the_skip_link(xyz):
    layer, skip = ready(curvenet.GatedPropagation(4)), features(4)[None]
    layer.of_skip.slope, below = 1, (features(3, 4)[None], features(8, 4)[None])
    x = ops.interpolate(xyz[None], *below)
    gates = layer.gate(F.leaky_relu(layer.of_skip(skip) + layer.of_coarse(x), 0.2)).sigmoid()
    layer.of_skip.slope = curvenet.SLOPE
    assert_close(layer(xyz[None], skip, *below), layer.layers(torch.cat([gates * skip, x], -1)))


def test_an_embedding_without_centres_keeps_every_point(xyz):
    layer, f = ready(pct.NeighbourEmbedding(None, K, 3)), features(3)
    (found,) = layer(xyz[None], f[None])[1]
    for i in range(N):
        edges = torch.cat([f[nearest(xyz, i)] - f[i], f[i].expand(K, -1)], 1)
        assert_close(found[i], layer.second(layer.first(edges)).amax(0))
