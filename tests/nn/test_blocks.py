"""The blocks' shortcuts against their plain formulas, in values and gradients."""

import pytest
import torch
from torch import nn
from torch.nn import functional as F

from pcbench import ops
from pcbench.nn import Ball, Dense, EdgeConv, SetAbstraction

modes = pytest.mark.parametrize("mode", ["train", "eval", "inference"])


def scrambled(block):
    """Norms that are far from the identity, with scales of both signs."""
    torch.manual_seed(0)
    for norm in block.modules():
        if isinstance(norm, nn.BatchNorm1d):
            for tensor in (norm.weight, norm.bias, norm.running_mean):
                nn.init.normal_(tensor)
            nn.init.uniform_(norm.running_var, 0.5, 2)
    return block


def plain(layers, x, residual=0):
    for layer in (m for m in layers.modules() if isinstance(m, Dense)):
        y, norm = F.linear(x, layer.linear.weight, layer.linear.bias), layer.norm
        statistics = (None, None) if norm.training else (norm.running_mean, norm.running_var)
        rows = F.batch_norm(y.flatten(0, -2), *statistics, norm.weight, norm.bias, norm.training)
        x = F.leaky_relu(rows.view_as(y) + residual, layer.slope)
    return x


def agree(block, mode, ours, naive):
    block.train(mode == "train")
    with torch.inference_mode(mode == "inference"):
        found, expected = ours(), naive()
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)
    if mode != "inference":
        weights = [p for p in block.parameters() if p.ndim == 2]
        gradients = [torch.autograd.grad(y.square().mean(), weights) for y in (found, expected)]
        torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-3)


@modes
@pytest.mark.parametrize("rows", [2, 20, 300])
@pytest.mark.parametrize("slope", [0, 0.2, 1])
@pytest.mark.parametrize("bias", [False, True])
def test_dense(mode, rows, slope, bias):
    layer, x = scrambled(Dense(8, 8, bias=bias, slope=slope)), torch.randn(2, 8, rows).mT
    agree(layer, mode, lambda: layer(x), lambda: plain(layer, x))
    agree(layer, mode, lambda: layer(x, residual=x), lambda: plain(layer, x, x))


def test_dense_sees_weights_changed_in_place():
    layer, x = scrambled(Dense(4, 4)).eval(), torch.randn(64, 4)
    with torch.no_grad():
        layer(x)
        layer.linear.weight.data.mul_(-2)
        torch.testing.assert_close(layer(x), plain(layer, x))


@modes
@pytest.mark.parametrize("widths", [[16], [16, 8]])
def test_edge_conv(mode, widths):
    block, x = scrambled(EdgeConv(5, widths)), torch.randn(2, 40, 5)
    rows = ops.knn(x, x, 6)[1]
    centres = x[:, :, None].expand(-1, -1, 6, -1)
    edges = torch.cat([ops.group(x, rows) - centres, centres], -1)
    agree(block, mode, lambda: block(x, rows), lambda: plain(block, edges).amax(2))


@modes
@pytest.mark.parametrize("channels", [0, 7])
def test_set_abstraction(mode, channels):
    block = scrambled(SetAbstraction(10, channels, [Ball(0.3, 12, (8, 16))]))
    xyz, features = torch.rand(2, 60, 3), torch.randn(2, 60, channels)
    centres = ops.group(xyz, ops.farthest_points(xyz, 10))
    rows = ops.ball_query(centres, xyz, 0.3, 12)
    groups = torch.cat([ops.group(xyz, rows) - centres[:, :, None], ops.group(features, rows)], -1)
    agree(block, mode, lambda: block(xyz, features)[1], lambda: plain(block, groups).amax(2))
