import os
from argparse import Namespace
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn

from pcbench.errors import UsageError
from pcbench.runner import checkpoints


def saved(content):
    torch.save(content, "old.pth", _use_new_zipfile_serialization=False)
    return Path("old.pth")


def test_tensors_come_back_whatever_lies_beside_them():
    whole = torch.arange(24.0).view(4, 6)
    state = nn.Sequential(nn.Linear(2, 3), nn.BatchNorm1d(3)).state_dict()
    state |= {"view": whole[1:, 2::2].T, "whole": whole, "own": nn.Parameter(torch.rand(2))}
    state |= {"half": whole.bfloat16(), "mask": whole > 5, "empty": torch.zeros(0, 3)}
    others = {"best": np.float64(0.9), "options": Namespace(k=[1, 2]), "steps": {0: (True, None)}}
    found = checkpoints.load(saved({"state_dict": state} | others)).state
    assert list(found) == list(state)
    torch.testing.assert_close(found, dict(state), rtol=0, atol=0)


def test_no_code_runs():
    class Maker:
        def __reduce__(self):
            return os.mkdir, ("made",)

    for content in ({"weight": Maker()}, nn.Linear(2, 2)):
        with pytest.raises(UsageError, match="holds no state dict"):
            checkpoints.load(saved(content))
    assert not Path("made").exists()


def test_every_cut_is_refused():
    whole = saved({"weight": torch.ones(3), "bias": torch.ones(2)}).read_bytes()
    for length in range(20, len(whole)):
        Path("cut.pth").write_bytes(whole[:length])
        with pytest.raises(UsageError, match="cut short"):
            checkpoints.load(Path("cut.pth"))


def test_a_tensor_may_not_outgrow_the_file():
    with pytest.raises(UsageError, match="damaged"):
        checkpoints.load(saved({"weight": torch.ones(1).expand(10**6, 10**6)}))
