import pytest
import torch
from torch.nn import functional as F

from pcbench.nn.losses import balanced_cross_entropy, lovasz_softmax


def test_lovasz_of_certain_predictions_is_one_less_the_mean_iou():
    targets, said = torch.tensor([0, 0, 0, 1, 1, 1]), torch.tensor([0, 0, 1, 1, 1, 2])
    assert lovasz_softmax(99.0 * F.one_hot(said, 4), targets) == pytest.approx(
        1 - (2 / 3 + 2 / 4) / 2
    )


def test_balancing_runs_from_points_alike_to_classes_alike():
    logits, targets = torch.tensor([[1.0, 0]] * 10), torch.tensor([0] * 8 + [1] * 2)
    losses = F.cross_entropy(logits, targets, reduction="none")
    assert balanced_cross_entropy(logits, targets, 0, 0) == pytest.approx(losses.mean().item())
    assert balanced_cross_entropy(logits, targets, 1, 0) == pytest.approx(
        losses[[0, -1]].mean().item(), abs=0.01
    )
