"""The gate's verdict: as a status, a table, JSON and JUnit XML."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any
from xml.etree import ElementTree

from pcbench.gate.findings import LEVEL, Finding, Verdict, verdict_of
from pcbench.records.statistics import COSTS
from pcbench.report.markup import one_line
from pcbench.report.sheet import Cell, Heading, Sheet

STATUS = {"pass": 0, "fail": 1, "undecided": 3}
HEADINGS = (
    "Key",
    "Before",
    "After",
    "Change",
    f"{LEVEL:.0%} interval",
    "Limit",
    "Repeats",
    "Verdict",
)


@dataclass(frozen=True)
class Outcome:
    """All the findings. `remedy` is shown where one of them fails."""

    against: str
    findings: Sequence[Finding]
    remedy: str
    notes: Sequence[str] = ()

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.findings)

    @property
    def status(self) -> int:
        """The command's exit status."""
        return STATUS[self.verdict]

    def to_dict(self) -> dict[str, Any]:
        findings = [asdict(finding) for finding in self.findings]
        return {"verdict": self.verdict, "against": self.against, "findings": findings}

    def sheet(self) -> Sheet:
        counts = Counter(finding.verdict for finding in self.findings)
        tally = ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items()))
        title = f"pcbench check against {self.against}: {self.verdict.upper()}"
        sheet = Sheet(title + f" ({tally})" * bool(tally), headings=list(map(Heading, HEADINGS)))
        for finding in self.findings:
            verdict = finding.verdict.upper() if finding.verdict == "fail" else finding.verdict
            cells = [*map(Cell, _texts(finding)), Cell(verdict, marks=sheet.mark(finding.note))]
            sheet.sections.setdefault(finding.run, []).append(cells)
        if any(finding.repeats for finding in self.findings):
            sheet.captions += ["Repeats are seeds or, for latency, processes of each version."]
        sheet.captions += self.notes
        if self.verdict == "fail":
            sheet.captions += [self.remedy]
        return sheet

    def junit(self) -> bytes:
        """A test case a finding. An undecided one is skipped."""
        counts = Counter(finding.verdict for finding in self.findings)
        totals = {
            "tests": counts.total(),
            "failures": counts["fail"],
            "skipped": counts["undecided"],
        }
        root = ElementTree.Element("testsuites")
        attributes = {"name": "pcbench", "errors": "0"} | {k: str(v) for k, v in totals.items()}
        suite = ElementTree.SubElement(root, "testsuite", attributes)
        for finding in self.findings:
            name = one_line(f"{finding.key} {finding.limit}".strip())
            case = ElementTree.SubElement(
                suite, "testcase", classname=one_line(finding.run), name=name
            )
            facts = zip(HEADINGS[1:], [*_texts(finding)[1:], finding.verdict], strict=True)
            parts = [finding.note, *(f"{label.lower()} {text}" for label, text in facts if text)]
            message = one_line("; ".join(filter(None, parts)))
            if tag := {"fail": "failure", "undecided": "skipped"}.get(finding.verdict):
                ElementTree.SubElement(case, tag, message=message)
            ElementTree.SubElement(case, "system-out").text = message
        ElementTree.indent(root)
        return ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)


def _number(value: float | None) -> str:
    if value is None:
        return ""
    return (
        f"{value / 1e6:.5g}M"
        if value >= 1e6
        else f"{value:,.0f}"
        if value >= 1e4
        else f"{value:.4g}"
    )


def _texts(finding: Finding) -> list[str]:
    change = "{:+.1f}%" if finding.key in COSTS else "{:+.3g}"
    return [
        finding.key,
        *map(_number, (finding.before, finding.after)),
        "" if finding.change is None else change.format(finding.change),
        " to ".join(map(change.format, finding.interval or ())),
        finding.limit,
        str(finding.repeats or ""),
    ]
