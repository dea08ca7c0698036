import argparse
from pathlib import Path

import numpy as np
import pytest
import torch

from pcbench import UsageError
from pcbench.runner import checkpoints
from pcbench.runner.batches import batch_sizes
from pcbench.runner.device import choose
from pcbench.runner.plan import Request, plan
from pcbench.runner.settings import parse_overrides
from pcbench.runner.train import schedule
from pcbench.tasks.config import Recipe


def keys(tiny, *overrides, precision="fp32", **options):
    compute = choose("cpu", precision, None)
    request = Request(
        task="classification",
        methods=["dgcnn"],
        compute=compute,
        dataset=tiny,
        overrides=parse_overrides(overrides),
        **options,
    )
    record = plan(request)[0].record
    return record.protocol.key, record.run.key


def test_keys_change_with_what_they_stand_for(tiny):
    protocol, run = keys(tiny)
    for same in (
        keys(tiny, "eval.batch_size=3", "probe.repeats=9", "model.k=20"),
        keys(tiny, seeds=[5]),
    ):
        assert same == (protocol, run)
    for other in (
        keys(tiny, "model.k=5"),
        keys(tiny, "train.lr=1e-2"),
        keys(tiny, precision="bf16"),
    ):
        assert other[0] == protocol and other[1] != run
    changes = ["points=16", "sampler=random", "votes=2", "train_samples=10"]
    others = [keys(tiny, f"protocol.{change}") for change in changes]
    others += [keys(tiny, "recipe=authors"), keys(tiny, split="val")]
    assert len({protocol, *(other[0] for other in others)}) == 7


@pytest.mark.parametrize(
    ("budget", "sizes"), [(3, [3]), (4, [2, 2]), (5, [2, 3]), (1, [1])], ids=str
)
def test_no_training_batch_of_one_is_left_over(budget, sizes):
    assert batch_sizes(budget, 2) == sizes


def test_schedules():
    cosine = Recipe(optimizer="sgd", lr=1, batch_size=2, warmup=0.2, final_lr=0.1)
    assert [schedule(cosine, x) for x in (0.1, 0.2, 0.6, 1)] == pytest.approx([0.5, 1, 0.55, 0.1])
    step = Recipe(optimizer="sgd", lr=1, batch_size=2, schedule="step", steps=3, final_lr=0.25)
    assert [schedule(step, x) for x in (0.3, 0.4, 0.99)] == [1, 0.5, 0.25]


def test_scores_and_options_beside_the_weights_do_no_harm():
    extras = {"acc": np.float64(0.9), "epoch": np.int32(3), "args": argparse.Namespace(lr=1)}
    torch.save({"state_dict": {"module.w": torch.ones(1)}, **extras}, "a.pth")
    assert list(checkpoints.load(Path("a.pth")).state) == ["w"]


class Touch:
    def __reduce__(self):
        return Path.touch, (Path("ran"),)


def test_a_checkpoint_never_runs_code():
    torch.save({"net": {"w": torch.ones(1)}, "extra": Touch()}, "a.pth")
    with pytest.raises(UsageError, match="runs no code"):
        checkpoints.load(Path("a.pth"))
    assert not Path("ran").exists()


def test_a_cut_checkpoint_is_named():
    torch.save({"w": torch.ones(1000)}, "a.pth")
    Path("a.pth").write_bytes(Path("a.pth").read_bytes()[:2000])
    with pytest.raises(UsageError, match=r"a\.pth: is damaged"):
        checkpoints.load(Path("a.pth"))
