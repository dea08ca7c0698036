import numpy as np
import pytest
from scipy import stats
from support import ROOT, classified, made_up_record

from pcbench.catalog.tasks import all_tasks
from pcbench.records import store
from pcbench.records.differences import estimate, margin_between


def test_over_samples_it_is_the_paired_t_test():
    rng = np.random.default_rng(0)
    truth = rng.integers(4, size=300)
    said = [np.where(rng.random(300) < p, truth, 0) for p in (0.8, 0.7)]
    first, second = (estimate([classified(truth, own)], "oa") for own in said)
    low, high = stats.ttest_rel(*(100.0 * (own == truth) for own in said)).confidence_interval()
    assert margin_between(first, second, 0.95) == pytest.approx((high - low) / 2)


@pytest.mark.parametrize(("offset", "test"), [(0, stats.ttest_rel), (5, stats.ttest_ind)])
def test_over_seeds_it_is_students_or_welchs(offset, test):
    a, b = [88.0, 90.5, 91.0], [87.0, 90.0, 88.5]
    first = estimate([made_up_record(oa=oa, seed=s) for s, oa in enumerate(a)], "oa")
    second = estimate([made_up_record(oa=oa, seed=s + offset) for s, oa in enumerate(b)], "oa")
    low, high = test(a, b, **({"equal_var": False} if offset else {})).confidence_interval(0.99)
    assert margin_between(first, second, 0.99) == pytest.approx((high - low) / 2)


@pytest.mark.parametrize("key", ["oa", "macc", "acc/c"])
def test_the_jackknife_is_the_score_without_each_sample(key):
    truth, said = np.random.default_rng(1).integers(4, size=(2, 40))
    naive = [classified(np.delete(truth, i), np.delete(said, i)).metrics[key] for i in range(40)]
    assert estimate([classified(truth, said)], key).jackknife == pytest.approx(naive)


@pytest.mark.parametrize("task", all_tasks().values(), ids=all_tasks())
def test_every_tasks_jackknife_centres_on_its_recorded_score(task):
    paths = (ROOT / "results/reference" / task.id).glob("*/*/*.json")
    records = [r for r in map(store.load, paths) if r.protocol.samples >= 8 and r.samples]
    keys = ["bpp/r1", "d1_psnr/r1"] if task.anchors else [task.headline]
    pairs = [(record, key) for record in records for key in keys if key in record.metrics]
    assert pairs
    for record, key in pairs:
        near = {"abs": 2.5} if key == "ap" else {"rel": 0.03}  # its thresholds are held fixed
        found = estimate([record], key).jackknife.mean()
        assert found == pytest.approx(record.metrics[key], **near)
