import json
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binomtest
from support import DATA

import pcbench
from pcbench.catalog.benchmarks import find_benchmark

CLASSES = find_benchmark("classification", "modelnet40").classes


def scored(truth, predictions):
    """Score files given as {name: text or array}."""
    for folder, files in (("truth", truth), ("predictions", predictions)):
        for name, content in files.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode()) if type(content) is str else np.save(path, content)
    return pcbench.score(
        "classification", dataset="modelnet40", truth="truth", predictions="predictions"
    )


@pytest.mark.parametrize(
    "case", sorted((DATA / "evaluators").glob("classification-*")), ids=lambda p: p.name
)
def test_official_answers(cli, case):
    expected = json.loads((case / "expected.json").read_text())
    command = "score classification --dataset modelnet40 --json --truth"
    record = cli(command, case / "truth", "--predictions", case / "predictions").json
    wanted = {key.lower(): value for key, value in expected["metrics"].items()}
    per_class = zip(CLASSES, expected["per_class_accuracy"], strict=True)
    wanted |= {f"acc/{name}": value for name, value in per_class if value is not None}
    assert record["metrics"] == pytest.approx({k: 100 * v for k, v in wanted.items()}, abs=1e-10)
    assert record["protocol"]["subset"] == (case.name == "classification-absent")
    assert not Path("results").exists()


def test_counts_are_pooled_and_wide():
    truth = np.array([39] * 300 + [19], np.uint8)
    record = scored({"a.npy": truth}, {"a.npy": np.full(301, 39, np.uint8)})
    assert (record.metrics["oa"], record.metrics["macc"]) == (pytest.approx(100 * 300 / 301), 50)
    wilson = binomtest(300, 301).proportion_ci(method="wilson")
    assert record.intervals["oa"] == pytest.approx([100 * wilson.low, 100 * wilson.high], abs=1e-4)
    assert sorted(record.samples["truth"].array()) == sorted(truth)


TRUTH = {"labels.csv": "id,label\na,chair\nb,night_stand\nc,bed\n"}


@pytest.mark.parametrize(
    "files",
    [
        {"p.csv": "c,2\nb,23\na,0\nextra,1\n"},
        {"p.csv": "\ufeffRun 1\r\n\r\nLabel;ID\r\nBED;c\r\n;\r\nNight Stand;b\r\nairplane;a\r\n"},
        {"p.txt": "a 0\nb 23.0\nc 2\n"},
        {"p.tsv": "id\tscore\tprediction\na\t0.9\t0\nb\t0.8\t23\nc\t1\t2\n"},
        {"p.txt": "0\n23\n\n2\n"},
        {"p.npy": np.eye(40)[[0, 23, 2]]},
        {"a.txt": "airplane", "b.npy": np.array(23), "c.npy": np.eye(40)[2] / 2},
    ],
)
def test_prediction_files_as_people_write_them(files):
    metrics = scored(TRUTH, files).metrics
    assert metrics["oa"] == pytest.approx(200 / 3) and metrics["acc/chair"] == 0


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"p.csv": "a,0\nb,1\n"}, "no prediction for 1 of 3 samples: c"),
        ({"p.csv": "a,0\nb,1\nc,2\na,3\n"}, "'a' is given twice"),
        ({"p.csv": "a,0\nb,chiar\nc,2\n"}, "line 2.*did you mean chair"),
        ({"p.csv": "a,0\nb,\nc,2\n"}, "line 2"),
        ({"p.txt": "0\n1\n40\n"}, "line 3.*outside 0..39"),
        ({"p.txt": "0\n1\n"}, "2 predictions for 3 samples"),
        ({"p.npy": np.array([0, -1, 2])}, "outside 0..39"),
        ({"p.npy": np.array([0, np.nan, 2])}, "NaN"),
        ({"p.npy": np.zeros((3, 10))}, "has shape"),
        ({"p.txt": ""}, "holds no label"),
        ({"p.txt": "<html></html>"}, "HTML"),
    ],
)
def test_bad_predictions_are_errors_not_zeros(files, cause):
    with pytest.raises(pcbench.UsageError, match=cause):
        scored(TRUTH, files)


def test_lists_must_be_as_long_as_their_truth():
    with pytest.raises(pcbench.UsageError, match="more than its truth"):
        scored({"a.txt": "1\n2\n", "b.txt": "3\n4\n"}, {"a.txt": "1\n2\n3\n", "b.txt": "3\n4\n"})


def test_a_named_score_joins_the_tables(cli):
    scored(TRUTH, TRUTH)
    command = "score classification --dataset modelnet40 --truth truth --predictions predictions"
    assert "a subset" in cli(command, "--name ../theirs").out
    assert [p.parts[:3] for p in Path().rglob("*.json")] == [
        ("results", "classification", "modelnet40")
    ]
    assert pcbench.compare(method="../theirs")["oa"].tolist() == [100]
