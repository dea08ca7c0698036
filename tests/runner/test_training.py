"""Going on from a snapshot, and making batches ahead."""

import threading
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from support import planned

from pcbench.catalog.cards import runnable
from pcbench.data.transforms import rng_for
from pcbench.errors import UsageError
from pcbench.runner import snapshots, train
from pcbench.runner.batches import ahead

TASKS = "classification", "segmentation", "detection", "scene-flow", "completion", "compression"
QUICK = {("classification", "pointnet"), ("compression", "3daae"), ("segmentation", "randlanet")}


class Interrupted(Exception):
    pass


@pytest.mark.parametrize(
    ("task", "method"),
    [
        pytest.param(task, method, marks=[pytest.mark.slow] * ((task, method) not in QUICK))
        for task in TASKS
        for method in runnable(task)
    ],
)
def test_training_goes_on_exactly(task, method, monkeypatch):
    try:
        job = planned(task, method, dataset="synthetic-drive" if task == "segmentation" else None)
    except UsageError as error:
        pytest.skip(str(error))
    config, save = job.config, snapshots.Snapshots.save
    protocol, recipe = (
        replace(config.protocol, train_samples=8),
        replace(config.train, batch_size=2),
    )
    job = replace(job, config=replace(config, protocol=protocol, train=recipe))

    def trained(seed, snapshot):
        torch.manual_seed(0)
        own, split = job.task(), job.parts(training=True)[0].train.spread(3)
        method = own.adopt(job.module(None))
        train.train(own, method, split, job.compute, rng_for(seed), snapshot=snapshot)
        return method.state_dict()

    def interrupt(self, steps, position):
        save(self, steps, position)
        raise Interrupted

    monkeypatch.setattr(torch.utils.deterministic, "fill_uninitialized_memory", False)
    torch.use_deterministic_algorithms(True, warn_only=True)
    try:
        expected = trained(0, None)
        monkeypatch.setattr(snapshots.Snapshots, "due", True)
        monkeypatch.setattr(snapshots.Snapshots, "save", interrupt)
        for attempt in range(5):  # a step each; only the first one's generator may matter
            try:
                found = trained(attempt, Path("snapshot"))
                break
            except Interrupted:
                continue
    finally:
        torch.use_deterministic_algorithms(False)
    torch.testing.assert_close(found, expected, rtol=0, atol=0)


def test_batches_are_made_ahead_and_in_order():
    makers = set()

    def make(size):
        makers.add(threading.get_ident())
        return 10 // size

    assert list(ahead(make, [1, 2, 5, 10], lambda: None)) == [10, 5, 2, 1]
    assert len(makers) == 1 and threading.get_ident() not in makers
    with pytest.raises(ZeroDivisionError):
        list(ahead(make, [1, 0, 1, 1], lambda: None))
