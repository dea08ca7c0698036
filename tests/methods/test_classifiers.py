"""What every classifier must do. A new card is picked up without new test code."""

import pytest
import torch
from support import devices
from torch.nn import functional as F

import pcbench
from pcbench.catalog.cards import runnable

pytestmark = [
    pytest.mark.parametrize("device", devices()),
    pytest.mark.parametrize("method", runnable("classification")),
]


def build(method, device, **args):
    torch.manual_seed(0)
    return pcbench.load_model(method, "classification", num_classes=7, num_points=64, **args).to(
        device
    )


def test_a_sample_is_unaffected_by_its_batch(method, device):
    model = build(method, device)
    points = (
        torch.rand(3, 64, 3, device=device)
        * torch.tensor([1, 5, 0.1], device=device)[:, None, None]
    )
    with torch.no_grad():
        together, alone = model(points), torch.cat([model(cloud[None]) for cloud in points])
        assert torch.equal(model(points), together)
    assert together.shape == (3, 7)
    torch.testing.assert_close(together, alone, atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize("size", [1, 5])
def test_tiny_and_degenerate_clouds_give_finite_scores(method, device, size):
    points = torch.stack([torch.rand(size, 3), torch.zeros(size, 3)]).to(device)
    assert build(method, device)(points).isfinite().all()


@pytest.mark.parametrize("half", [False, True])
def test_the_loss_reaches_every_parameter(method, device, half):
    model = build(method, device, in_channels=6).train()
    points, targets = torch.rand(4, 64, 6, device=device), torch.arange(4, device=device)
    points[0] = 0
    with torch.autocast(device, torch.bfloat16, half):
        loss = model.loss(points, targets, F.cross_entropy)
    assert loss.isfinite()
    if loss.requires_grad:
        loss.backward()
    assert all(p.grad is not None and p.grad.isfinite().all() for p in model.parameters())
