"""`pcbench.check`: hold a suite's runs to a commit, or to their baseline records."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from fnmatch import fnmatchcase
from os import PathLike
from pathlib import Path

from pcbench.catalog.suites import Entry, Suite, parse_suite
from pcbench.errors import UsageError, blaming, require
from pcbench.files import read_text
from pcbench.gate import baseline, trees
from pcbench.gate.findings import Finding, verdict_of
from pcbench.gate.git import ACCEPT, Repository
from pcbench.gate.limits import Rules, rules_of
from pcbench.gate.outcome import Outcome
from pcbench.gate.processes import Process, SideFailed, started
from pcbench.gate.trial import Trial
from pcbench.terminal import say

DEFAULT_SUITE = "pcbench.yaml"
BASELINE = "the baseline"


def check(
    suite: str | PathLike[str] = DEFAULT_SUITE, *, against: str | None = None, update: bool = False
) -> Outcome:
    """Gate a suite, as `pcbench check` does. Bad usage raises `UsageError` before any run."""
    require(against is None or not update, "--update rewrites the baseline; drop --against")
    require(against != "", "--against is empty; name a commit, branch or tag")
    with blaming(suite):
        path = Path(suite).expanduser().absolute()
        path = path.parent.resolve() / path.name
        runs = _gated(Path(suite).expanduser())
        rules = rules_of(runs)
    with tempfile.TemporaryDirectory(prefix="pcbench-") as folder:
        scratch = Path(folder).resolve()
        if against is None:
            return _against_baseline(runs, rules, trees.alone(path, scratch), update)
        return _against_commit(runs, rules, path, scratch, against)


def _gated(path: Path) -> Suite:
    """A gate runs on one thread unless told otherwise, and passes no run over."""
    suite = parse_suite(read_text(path), path.parent)
    require(not any(own.optional for own in suite.runs.values()), "name the methods to check")
    runs = {
        name: replace(own, threads=1 if own.threads is None else own.threads)
        for name, own in suite.runs.items()
    }
    return replace(suite, runs=runs)


def _against_commit(
    suite: Suite, rules: dict[str, Rules], path: Path, scratch: Path, ref: str
) -> Outcome:
    repository = Repository.around(path.parent)
    commit, methods = repository.commit(ref), [entry.method for entry in suite.runs.values()]
    new_tree, old_tree = trees.pair(path, scratch, repository, ref, commit, methods)
    earlier, found = _earlier_runs(old_tree), list[Finding]()
    with ExitStack() as stack:
        new, old = (stack.enter_context(started(tree, {})) for tree in (new_tree, old_tree))
        for trial, protocol in _planned(suite, rules, new, ref):
            entry = trial.entry
            then = replace(
                earlier.get(entry.name, entry), device=entry.device, threads=entry.threads
            )
            try:
                planned = old.ask("plan", run=trial.number, options=old_tree.request(then))
                old.check_imports()
                obstacles = _changed(protocol, planned["protocol"], ref)
            except SideFailed as failure:
                obstacles = [_absent(f"{ref} cannot run it: {failure}")]
            trial.sides += [] if obstacles else [old]
            found += _judged(trial, obstacles)
    found += _dropped(list(earlier), suite, ref)
    accepted = repository.accepted(commit)
    found = [_excused(finding, accepted) for finding in found]
    remedy = f"If a change is intended, say so in a commit's message: `{ACCEPT}: RUN KEY`."
    return Outcome(f"{ref} ({commit[:7]})", found, remedy)


def _against_baseline(
    suite: Suite, rules: dict[str, Rules], tree: trees.Tree, update: bool
) -> Outcome:
    folder = baseline.folder_of(tree.suite)
    stored = {} if update else baseline.read(folder)
    require(
        stored or update,
        f"{folder} holds no baseline: give --against GIT_REF, or write one with --update",
    )
    found, records = [], {}
    with started(tree, {}) as process:
        for trial, protocol in _planned(suite, rules, process, BASELINE):
            old = stored.get(trial.entry.name, [])
            obstacles = [] if update else [_absent(f"{BASELINE} lacks this run")]
            if old:
                obstacles = _changed(protocol, old[0].protocol.key, BASELINE)
                trial.old = [] if obstacles else old
            found += _judged(trial, obstacles)
            records[trial.entry.name] = trial.new
    found += _dropped(list(stored), suite, BASELINE)
    notes = ["Latency is compared only with --against, and memory only on the baseline's machine."]
    if update and verdict_of(found) != "fail":
        baseline.write(folder, records)
        return Outcome("its budgets", found, "", [f"Wrote {folder.name}/; commit it."])
    if update:
        return Outcome("its budgets", found, "The baseline is left as it was.")
    return Outcome(BASELINE, found, "If a change is intended, run `pcbench check --update`.", notes)


def _planned(
    suite: Suite, rules: dict[str, Rules], process: Process, label: str
) -> list[tuple[Trial, str]]:
    """Each run with its protocol's key. What the working tree cannot plan is bad usage."""
    planned = []
    for number, (name, entry) in enumerate(suite.runs.items()):
        try:
            facts = process.ask("plan", run=number, options=process.tree.request(entry))
        except SideFailed as failure:
            raise UsageError(f"{name}: {failure}") from failure
        trial = Trial(number, entry, rules[name], facts["device"], [process], label)
        planned.append((trial, facts["protocol"]))
    return planned


def _earlier_runs(tree: trees.Tree) -> dict[str, Entry]:
    """The commit's own suite, so that a changed checkpoint or setting is compared too."""
    path = tree.mapped(tree.suite)
    with blaming(f"{tree.suite.name} in {tree.label}"):
        return _gated(path).runs if path.is_file() else {}


def _judged(trial: Trial, obstacles: Sequence[Finding]) -> list[Finding]:
    say(trial.entry.name)
    found = list(obstacles)
    try:
        found += trial.accuracy()
        found += trial.latency()
    except SideFailed as failure:
        ours = failure.tree is trial.sides[0].tree
        found.append(_absent(f"{failure.tree.label} failed: {failure}", acceptable=not ours))
        if not ours:  # the working tree must still run, and keep its budgets
            return _judged(replace(trial, sides=trial.sides[:1], new=[], old=[]), found[-1:])
    return [replace(finding, run=trial.entry.name) for finding in found]


def _absent(note: str, acceptable: bool = True) -> Finding:
    return Finding(key="run", verdict="fail", note=note, acceptable=acceptable)


def _changed(new: str, old: str, label: str) -> list[Finding]:
    note = f"the data, split, protocol settings, recipe or metric differ from those of {label}"
    return [Finding(key="protocol", verdict="fail", note=note)] * (new != old)


def _dropped(names: Sequence[str], suite: Suite, label: str) -> Iterator[Finding]:
    for name in (name for name in names if name not in suite.runs):
        yield replace(_absent(f"{label} has this run, and the suite no longer does"), run=name)


def _excused(finding: Finding, accepted: Sequence[Sequence[str]]) -> Finding:
    """A line names a run and then its keys, or none for all; each may hold `*`."""
    for run, *keys in accepted if finding.acceptable and finding.verdict != "pass" else ():
        names = finding.key, finding.key.partition(".")[0]
        covered = any(fnmatchcase(name, key) for key in keys or "*" for name in names)
        if covered and fnmatchcase(finding.run.lower(), run.lower()):
            return replace(finding, verdict="accepted")
    return finding
