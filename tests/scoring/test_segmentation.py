import json
from pathlib import Path

import numpy as np
import pytest
from support import DATA

import pcbench
from pcbench.catalog.benchmarks import find_benchmark
from pcbench.types import Sample

KEYS = {"mIoU": "miou", "mAcc": "macc", "OA": "oa"}


def check(cli, case, options, section=None):
    expected = json.loads((case / "expected.json").read_text())
    answers = expected["metrics"][section] if section else expected["metrics"]
    wanted = {ours: answers[theirs] for theirs, ours in KEYS.items() if theirs in answers}
    wanted |= {f"iou/{name}": value for name, value in answers["iou"].items()}
    if "OA" not in answers:
        wanted["oa_official"] = answers["accuracy"]
    folders = "--truth", case / "truth", "--predictions", case / "predictions"
    metrics = cli("score segmentation --json", options, *folders).json["metrics"]
    assert {key: metrics[key] / 100 for key in wanted} == pytest.approx(
        wanted, abs=expected["tolerance"]
    )


@pytest.mark.parametrize(
    ("case", "options", "section"),
    [
        ("s3dis-6fold", "--dataset s3dis-6fold", "six_fold"),
        ("s3dis-6fold", "--dataset s3dis", "six_fold"),
        ("s3dis-6fold", "--dataset s3dis --split test", "area_5"),
        ("s3dis-absent", "--dataset s3dis", None),
        ("semantickitti", "--dataset semantickitti", None),
    ],
)
def test_official_answers(cli, case, options, section):
    check(cli, DATA / "evaluators" / f"segmentation-{case}", options, section)


@pytest.mark.parametrize("dataset", ["s3dis", "semantickitti"])
def test_official_answers_on_real_labels(cli, samples, dataset):
    check(cli, samples.parent / f"evaluators/segmentation-{dataset}-real", f"--dataset {dataset}")


def kitti(truth, predictions):
    for folder, scans in (("labels", truth), ("predictions", predictions)):
        Path("sequences/08", folder).mkdir(parents=True)
        for frame, ids in scans.items():
            np.uint32(ids).tofile(f"sequences/08/{folder}/{frame:06}.label")
    return pcbench.score("segmentation", dataset="semantickitti", truth=".", predictions=".")


def test_predicting_the_ignored_class_is_a_miss_except_officially():
    record = kitti({0: [10, 10, 0]}, {0: [10, 0, 40]})
    metrics = record.metrics
    assert (metrics["oa"], metrics["oa_official"], metrics["iou/car"]) == (50, 100, 50)
    assert metrics["miou"] == pytest.approx(50 / 19) and "all 19 classes" in record.notes[0]
    assert (record.protocol.split, record.protocol.subset) == ("val", True)


def test_scenes_are_pooled_not_averaged_and_resampled_for_intervals():
    truth = {frame: [81] * (1000 if frame == 0 else 10) for frame in range(11)}
    record = kitti(truth, truth | {0: [80] * 1000})
    assert record.metrics["iou/traffic-sign"] == pytest.approx(100 / 11)
    low, high = record.intervals["oa"]
    assert low < record.metrics["oa"] < high == 100


@pytest.mark.parametrize(
    ("predictions", "cause"),
    [
        ({1: [10, 40]}, "no prediction for 1 of 1 scenes: 08/000000"),
        ({0: [10]}, "1 labels for 2 points"),
        ({0: [1, 9]}, "probably class indices"),
        ({0: [10, 359]}, "outside"),
    ],
)
def test_bad_predictions_are_errors_not_zeros(predictions, cause):
    with pytest.raises(pcbench.UsageError, match=cause):
        kitti({0: [10, 40]}, predictions)


@pytest.mark.parametrize(
    ("dataset", "scene", "file", "last"),
    [
        ("semantickitti", "11/000004", "sequences/11/predictions/000004.label", 81),
        ("s3dis", "Area_5_WC_1", "Area_5_WC_1.npy", 12),
        ("scannet", "scene0707_00", "scene0707_00.txt", 39),
        ("semantic3d", "a-reduced", "a-reduced.labels", 8),
    ],
)
def test_exports_hold_the_data_sets_own_ids(dataset, scene, file, last, tmp_path):
    from pcbench.data.dataset import Split
    from pcbench.data.point_ids import read_ids

    evaluator = find_benchmark("segmentation", dataset).evaluator()
    sample = Sample(scene, None, np.arange(len(evaluator.classes), dtype=np.uint8))
    evaluator.export(tmp_path, sample, sample.target)
    assert read_ids(tmp_path / file)[-1] == last
    ((_, again),) = evaluator.read_predictions(tmp_path, Split({scene: ""}, lambda _: sample))
    np.testing.assert_array_equal(again, sample.target)


def test_a_numbered_folder_is_not_taken_for_a_sequence():
    for folder in ("truth", "runs/3/predictions"):
        Path(folder).mkdir(parents=True)
        np.save(f"{folder}/Area_5_WC_1.npy", [0, 1])
    record = pcbench.score(
        "segmentation", dataset="s3dis", truth="truth", predictions="runs/3/predictions"
    )
    assert record.metrics["oa"] == 100
