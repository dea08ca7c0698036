import copy

import pytest
import torch
from support import planned
from torch import nn

from pcbench.runner.rehearsal import rehearse


class Net(nn.Module):
    def __init__(self, change):
        super().__init__()
        self.change, self.points = change, nn.Linear(3, 3)
        self.head = nn.Sequential(nn.BatchNorm1d(3), nn.Dropout())

    def forward(self, points):
        return self.change(self.head(self.points(points).amax(1)))


@pytest.fixture
def rehearsed(tiny):
    job = planned("classification", "majority", dataset=tiny, preset="quick")
    task, split = job.task(), job.parts(training=True)[0].train
    return lambda module: rehearse(task, task.adopt(module), split)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda x: x[:, :2], r"shape \(1, 3\), not \(1, 2\)"),
        (torch.squeeze, r"shape \(1, 3\), not \(3,\)"),
        (lambda x: (x, x), "not tuple"),
        (lambda x: x / 0, "finite values, but 3 are"),
        (lambda x: x - x.mean(0), "must not depend on the others"),
        (torch.Tensor.detach, "reaches no parameter"),
        (lambda x: (x * 0).sqrt(), "those of points.weight"),
    ],
)
def test_a_broken_contract_says_what_was_expected_and_what_came(rehearsed, change, words):
    with pytest.raises(ValueError, match=words):
        rehearsed(Net(change))


def test_a_sound_method_passes_and_is_left_as_it_was(rehearsed):
    module = Net(lambda x: x + torch.randn_like(x))
    weights, state = copy.deepcopy(module.state_dict()), torch.get_rng_state()
    rehearsed(module)
    assert all(torch.equal(own, weights[name]) for name, own in module.state_dict().items())
    assert torch.equal(state, torch.get_rng_state()) and module.points.weight.grad is None
