from pathlib import Path

import pytest

from pcbench.records import store

RUN = "run classification --method pointnet --json probe.repeats=0 --dataset"


def test_corrupted_runs_reuse_the_weights_and_compare_shows_the_drop(cli, tiny):
    first = cli(RUN, tiny, "protocol.corruption=[jitter,dropout] protocol.severity=5").json
    path = Path("results") / store.place_of(store.load_all(Path("results"))[-1])
    (again,) = cli("run --json --from", path).json
    clean, *others = store.load_all(Path("results"))
    assert len(others) == 3 and len(list(Path("results").rglob("*.safetensors"))) == 1
    assert {tuple(record.run.weights) for record in others} == {tuple(clean.run.weights)}
    assert len({record.protocol.key for record in (clean, *others)}) == 3
    assert (again["metrics"], again["run"]) == (first[1]["metrics"], first[1]["run"])
    rows = [row for row in cli("compare --json").json if row["corruption"]]
    assert {row["corruption"] for row in rows} == {"jitter", "dropout"}
    for row in rows:
        assert row["oa_drop"] == pytest.approx(clean.metrics["oa"] - row["oa"])
    text = cli("compare --format md").out
    assert text.count("robustness") == 1 and f"({rows[0]['oa_drop']:.1f})" in text


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("classification protocol.corruption=jiter", ["did you mean jitter"]),
        ("classification protocol.corruptoin=jitter", ["did you mean protocol.corruption"]),
        ("classification protocol.corruption=jitter protocol.severity=6", ["protocol.severity"]),
        ("classification protocol.severity=2", ["needs protocol.corruption"]),
        ("classification protocol.corruption=all --export out", ["--export"]),
    ],
)
def test_a_bad_corruption_is_refused(cli, options, words):
    assert cli("run --method majority", options).refused(*words)


def test_a_codec_takes_no_corruption(cli):
    command = "run compression --method octree-codec protocol.corruption=jitter"
    assert cli(command).refused("no corruptions")
