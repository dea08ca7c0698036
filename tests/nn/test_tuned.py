"""The tuned CPU route against the same modules in float64, which take plain torch."""

import copy

import numpy as np
import pytest
import torch
from torch import nn
from torch.utils.checkpoint import checkpoint

from pcbench import ops
from pcbench.kernels import jit, products, threads
from pcbench.nn import Conv, Dense, convolution, mlp, norm, pooling, winograd
from pcbench.nn.attention import attend
from pcbench.nn.detection.maps import MapConv
from pcbench.nn.tuned import is_tuned
from pcbench.runner.memory import tensor_peak

pytestmark = pytest.mark.skipif(not is_tuned(torch.ones(1)), reason="the route is for x86")
modes = pytest.mark.parametrize("mode", ["train", "eval", "inference"])


@pytest.fixture(autouse=True)
def small_inputs_take_every_shortcut(monkeypatch):
    monkeypatch.setattr(jit, "STEPS_PER_THREAD", 1)
    for module in (norm, pooling):
        monkeypatch.setattr(module, "FEWEST", 16)
    monkeypatch.setattr(convolution, "_WORTH_REMAKING", 1)
    monkeypatch.setattr(pooling, "AT_ONCE", 5000)
    monkeypatch.setattr(winograd, "FEWEST_TILES", 1)
    monkeypatch.setattr(winograd, "AT_ONCE", 7)
    torch.manual_seed(0)


def close(found, expected, tolerance=1e-4):
    scale = max(float(expected.detach().abs().max()), 1)
    torch.testing.assert_close(found.double(), expected.double(), atol=tolerance * scale, rtol=0)


def agree(block, mode, call, x):
    """In outputs, running statistics and all gradients."""
    for name, tensor in block.state_dict().items():
        if "norm." in name and tensor.ndim:
            tensor.uniform_(0.5, 2) if "var" in name else tensor.normal_()
    results = []
    for own, given in ((block, x), (copy.deepcopy(block).double(), x.double())):
        own.train(mode == "train")
        given = given.clone().requires_grad_(mode != "inference")
        with torch.inference_mode(mode == "inference"):
            y = call(own, given)
        wanted = [given, *own.parameters()]
        pull = torch.arange(y.numel()).view(y.shape).sin().to(y.dtype)
        gradients = torch.autograd.grad(y, wanted, pull) if y.requires_grad else []
        results.append([y, given, *own.buffers(), *gradients])
    for found, expected in zip(*results, strict=True):
        close(found, expected)


@modes
@pytest.mark.parametrize("widths", [(3, 16, 32), (5, 3, 48), (80, 196, 7), (112, 160, 64)])
@pytest.mark.parametrize("slope", [0, 0.2, 1])
def test_layers_in_a_row(mode, widths, slope):
    agree(mlp(widths, slope=slope), mode, nn.Module.__call__, torch.randn(2, 88, widths[0]) + 3)


@modes
@pytest.mark.parametrize("slope", [0, 0.2, 1])
def test_a_residual_sum(mode, slope):
    layers = mlp([24, 40, 24], slope=slope)
    agree(layers, mode, lambda own, x: own[1](own[0](x), x), torch.randn(2, 24, 66).mT)


@modes
@pytest.mark.parametrize("shape", [(2, 20, 9), (1, 200)])
@pytest.mark.parametrize("options", [{}, {"bias": False, "slope": 0.2}, {"norm": False}])
@pytest.mark.parametrize("widths", [(3, 32, 50), (16, 16), (5, 40)])
def test_pooled_layers(mode, shape, options, widths):
    x = torch.randn(*shape, widths[0]) + 3
    agree(mlp(widths, **options), mode, lambda own, x: own.pooled(x), x)


@modes
@pytest.mark.parametrize("size", [(4, 4), (9, 14), (16, 21)])
@pytest.mark.parametrize("ring", [False, True])
def test_convolutions(mode, size, ring):
    block = nn.Sequential(
        Conv(5, 32, slope=1),
        Conv(32, 48, ring=ring, slope=1),
        MapConv(48, 128, slope=1),
        Conv(128, 16, stride=2, slope=1),
        MapConv(16, 16, 2, 2, up=True),
    )
    agree(block, mode, nn.Module.__call__, torch.randn(3, 5, *size))


@modes
@pytest.mark.parametrize(("scores", "channels"), [(16, 16), (4, 32), (8, 64), (3, 6), (48, 96)])
def test_attention(mode, scores, channels):
    x = 20 * torch.randn(2, 30, 7, scores + channels)
    agree(nn.Identity(), mode, lambda _, x: attend(x[..., :scores], x[..., scores:]), x)


@pytest.mark.parametrize("channels", [1, 16, 35])
def test_gathering_and_pooling(channels):
    x, rows = torch.randn(3, 20, channels, requires_grad=True), torch.randint(20, (3, 9, 5))
    plain = x[torch.arange(3)[:, None, None], rows].amax(2)
    ours = ops.max_pool(ops.group(x, rows))
    assert torch.equal(ours, plain)
    close(*(torch.autograd.grad(y.square().sum(), x)[0] for y in (ours, plain)))


@pytest.mark.parametrize("shape", [(1, 1, 16), (130, 7, 48), (300, 64, 112), (2570, 13, 128)])
def test_outer_sum(shape):
    rows, channels, width = shape
    a, b = (torch.randn(rows, n).numpy() for n in (channels, width))
    np.testing.assert_allclose(products.outer_sum(a, b, threads.team(3)), a.T @ b, atol=3e-4)


@pytest.mark.parametrize("pooled", [False, True])
def test_statistics_far_from_zero_or_of_a_constant(pooled):
    layer, x = Dense(16, 16, slope=1), torch.randn(64, 64, 16) + 300
    nn.init.eye_(layer.linear.weight)
    x[..., 0], x[0, 0, 1] = 7, 5000
    (layer.pooled if pooled else layer)(x)
    expected = 0.9 + 0.1 * x.double().flatten(0, 1).var(0)
    torch.testing.assert_close(layer.norm.running_var.double(), expected, atol=0, rtol=1e-4)


@modes
def test_a_nan_reaches_the_output(mode):
    layers, x = mlp([16, 16, 32]).train(mode == "train"), torch.randn(4, 40, 16)
    x[1, 17, 3] = torch.nan
    with torch.inference_mode(mode == "inference"):
        assert layers.pooled(x)[1].isnan().all() and layers[0](x, x)[1, 17].isnan().all()


def test_an_activation_that_was_changed_is_not_made_again():
    def call(own, x):
        y = own[0](x)
        y.detach().mul_(2)
        return own[1](y)

    agree(mlp([16, 16, 16], slope=1), "train", call, torch.randn(200, 16))


@pytest.mark.parametrize("count", [1, 3])
def test_inputs_that_are_spread_over_threads(count):
    def call(own, x):
        return own.pooled(ops.group(x, (torch.arange(9000) * 7 % 500).view(3, 250, 12)))

    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        agree(mlp([20, 48, 64], slope=1), "train", call, torch.randn(3, 500, 20))
    finally:
        torch.set_num_threads(before)


def test_one_layer_on_both_routes():
    agree(Dense(5, 5), "train", lambda own, x: own(x[:7]).sum() + own(x), torch.randn(160, 5))


def test_checkpointing_and_a_second_backward_pass():
    layers, x = mlp([16, 32, 32]), torch.randn(4, 64, 16, requires_grad=True)
    loss = layers.pooled(x).square().sum()
    first, second = (torch.autograd.grad(loss, x, retain_graph=True)[0] for _ in range(2))
    third = torch.autograd.grad(checkpoint(layers.pooled, x, use_reentrant=False).square().sum(), x)
    assert torch.equal(first, second) and torch.equal(first, third[0])


def test_a_second_derivative_is_right_or_refused():
    def penalty(own, x):
        y = ops.max_pool(ops.group(own(x), torch.arange(150).view(1, 30, 5))).square().sum()
        return torch.autograd.grad(y, x, create_graph=True)[0]

    agree(mlp([16, 32, 8], norm=False), "train", penalty, torch.randn(1, 150, 16))
    x = torch.randn(1, 150, 16, requires_grad=True)
    with pytest.raises(RuntimeError, match="no second derivative"):
        penalty(mlp([16, 32]), x)


def test_a_layer_holds_one_tensor_and_a_pooled_one_none():
    layers, x = mlp([64] * 12 + [512]), torch.randn(64, 64, 64)
    assert tensor_peak(lambda: layers.pooled(x).sum().backward()) < 16 * x.nbytes
