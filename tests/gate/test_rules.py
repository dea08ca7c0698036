"""The gate's judgements, on made-up records and timings."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from support import classified, made_up_record

from pcbench.catalog.suites import parse_suite
from pcbench.gate.findings import Finding, of_records, of_timings
from pcbench.gate.limits import rules_of
from pcbench.gate.outcome import Outcome
from pcbench.gate.timing import Timing
from pcbench.records.record import hardware_facts
from pcbench.report.markup import markdown

RUN = "runs: [{task: classification, method: pointnet}]"


def rules(text=""):
    return rules_of(parse_suite(f"{RUN}\n{text}"))["classification/pointnet"]


def verdicts(findings):
    return {finding.key: finding.verdict for finding in findings}


def answers(right, seed=0, fixed=True, **changes):
    truth = np.arange(len(right)) % 4
    changes |= {"run__checkpoint": "abc" if fixed else None, "macs": changes.get("macs", 1000)}
    return classified(truth, np.where(right, truth, (truth + 1) % 4), seed=seed, **changes)


def judged(new, old, text=""):
    return verdicts(of_records(new, old, rules(text), "main"))


@pytest.mark.parametrize("seed", range(10))
def test_20_of_1000_answers_turned_wrong_fail_wherever_they_lie(seed):
    rng = np.random.default_rng(seed)
    right = rng.random(1000) < 0.8
    rows = np.flatnonzero(right)
    spoilt = right.copy()
    spoilt[rng.choice(rows, 20, replace=False) if seed else rows[:20]] = False
    assert judged([answers(spoilt)], [answers(right)])["oa"] == "fail"
    assert judged([answers(right)], [answers(spoilt)])["oa"] == "pass"


def test_a_loss_within_the_tolerance_passes_and_one_within_the_churn_is_undecided():
    right = np.arange(1000) < 800
    assert judged([answers(np.arange(1000) < 790)], [answers(right)])["oa"] == "pass"
    churned = np.roll(np.arange(1000) < 785, 100)
    assert judged([answers(churned)], [answers(right)])["oa"] == "undecided"
    assert judged([answers(churned)], [answers(right)], "tolerances: {oa: 2%}")["oa"] == "pass"


def test_training_noise_raises_no_alarm_and_a_collapse_does():
    rng = np.random.default_rng(0)

    def seeds(level, count=3):
        levels = rng.normal(level, 0.02, count)
        return [answers(rng.random(600) < own, s, fixed=False) for s, own in enumerate(levels)]

    assert sum(judged(seeds(0.7), seeds(0.7))["oa"] == "fail" for _ in range(100)) <= 1
    assert judged(seeds(0.25), seeds(0.7))["oa"] == "fail"
    assert judged(seeds(0.25, 1), seeds(0.7, 1))["oa"] == "undecided"


def test_costs_are_gated_and_memory_only_on_one_machine():
    old = [answers(np.ones(40, bool))]
    grown = {"params": 4_000_000, "macs": 1100, "memory_mb": {"tensors": 30.0}}
    new = [answers(np.ones(40, bool), **grown)]
    assert judged(new, old) == {"oa": "pass", "memory_mb": "fail", "params": "fail", "macs": "pass"}
    loose = judged(new, old, "tolerances: {params: off, memory_mb: 60%, macs: 0}")
    assert loose == {"oa": "pass", "memory_mb": "pass", "macs": "fail"}
    other = hardware_facts("cpu", "Another CPU", 2, "fp32", "numba")
    assert "memory_mb" not in judged([answers(np.ones(40, bool), hardware=other, **grown)], old)


def test_any_key_takes_a_tolerance_or_a_budget_and_a_missing_one_fails():
    right = np.ones(400, bool)
    new, old = [answers(np.arange(400) % 8 != 0)], [answers(right)]
    found = judged(new, old, "tolerances: {oa: 20, acc/*: 1, acc/sofa: 1}\nbudgets: macc > 90")
    assert found["oa"] == found["acc/b"] == "pass"
    assert found["acc/a"] == found["acc/sofa"] == found["macc"] == "fail"
    assert judged([made_up_record(metrics={"macc": 1.0})], old)["oa"] == "fail"
    assert judged([answers(right, macs=None)], old)["macs"] == "fail"


def timings(factors, model=0.5):
    stages = {"latency_ms.model": np.full((8, 1), model), "latency_ms": np.ones((8, 1))}
    return [Timing(9.0, {key: own * f for key, own in stages.items()}) for f in factors]


@pytest.mark.parametrize(
    ("factors", "verdict"),
    [
        ([1, 1.01, 0.99], "pass"),
        ([0.5, 0.51, 0.5], "pass"),
        ([1.2, 1.21, 1.2], "fail"),
        ([1.1, 1.11, 1.09], "undecided"),
        ([0.8, 1.2, 1], "undecided"),
    ],
)
def test_latency_is_decided_only_when_its_interval_clears_the_tolerance(factors, verdict):
    found = of_timings(timings(factors), timings([1] * 3), rules(), "main")
    assert verdicts(found) == {"latency_ms": verdict, "latency_ms.model": verdict}


def test_the_models_stage_follows_the_latencys_tolerance_where_it_matters():
    def found(text, new):
        return verdicts(of_timings(new, timings([1] * 3), rules(text), "main"))

    slower = timings([1] * 3, model=0.6)
    assert found("", slower) == {"latency_ms": "pass", "latency_ms.model": "fail"}
    assert set(found("tolerances: {latency_ms: 25%}", slower).values()) == {"pass"}
    assert found("tolerances: {latency_ms: off}", slower) == {}
    assert found("", timings([1] * 3, model=0.01)) == {"latency_ms": "pass"}


@pytest.mark.parametrize(("limit", "verdict"), [(2, "pass"), (1, "undecided"), (0.5, "fail")])
def test_a_latency_budget_needs_no_other_version(limit, verdict):
    own = rules(f"budgets: ['latency_ms.p95 < {limit}']")
    assert verdicts(of_timings(timings([1, 1.01, 0.99]), [], own, "")) == {
        "latency_ms.p95": verdict
    }


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", ["no runs"]),
        ("- a", ["mapping"]),
        ("runs: []", ["no runs"]),
        ("runs: [{task: classification}]", ["run 1", "method"]),
        ("runs: [{task: clasification, method: x}]", ["did you mean classification"]),
        ("runs: [{task: detection, method: x, data-root: y}]", ["did you mean data_root"]),
        (f"{RUN}\ntolerances: {{miou: 1}}", ["unknown key 'miou'"]),
        (f"{RUN}\ntolerances: {{latency_ms: 10}}", ["percentage"]),
        (f"{RUN}\ntolerances: {{oa: -1}}", ["tolerance of oa"]),
        (f"{RUN}\nbudgets: [fast]", ["latency_ms<50"]),
        ("runs: [&a {task: detection, method: x}, *a]", ["give each a `name`"]),
        (RUN, ["no baseline", "--against"]),
    ],
)
def test_a_bad_suite_is_refused(cli, text, words):
    Path("pcbench.yaml").write_text(text)
    assert cli("check").refused(*words)


def test_options_and_settings_beside_the_runs_are_their_defaults():
    text = "threads: 2\nprotocol: {points: 8, votes: 2}\nruns: [{task: classification, %s}]"
    (entry,) = parse_suite(text % "method: a/b.py:Net, protocol.points: 9").runs.values()
    assert (entry.name, entry.threads, entry.seeds) == ("classification/Net", 2, 3)
    assert entry.overrides == {"protocol.points": 9, "protocol.votes": 2}


def test_the_verdict_in_each_form():
    found = [
        Finding(run="<a&b>", key="oa", verdict="undecided", before=1, after=2, change=1),
        Finding(run="x|y", key="run", verdict="fail", note="\x1b]]><script>"),
    ]
    assert [Outcome("main", own, "").status for own in (found[:1], found)] == [3, 1]
    outcome = Outcome("main", found, "")
    suite = ElementTree.fromstring(outcome.junit())[0]
    assert (suite.get("failures"), suite.get("skipped")) == ("1", "1")
    assert [(case.get("classname"), case[0].tag) for case in suite] == [
        ("<a&b>", "skipped"),
        ("x|y", "failure"),
    ]
    assert r"x\|y" in markdown(outcome.sheet()) and "<script>" not in markdown(outcome.sheet())
