"""Tables of `profile`'s records: one for each benchmark, preset and machine."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from pcbench.catalog.tasks import find_task
from pcbench.records.profiles import growth_exponent, points_of, series_of
from pcbench.records.record import Record
from pcbench.records.statistics import values_of
from pcbench.report import captions
from pcbench.report.columns import column_for
from pcbench.report.sheet import Cell, Heading, Sheet

STAGES = ("prepare", "model", "finish", "encode", "decode")
KEYS = ("latency_ms", *(f"latency_ms.{stage}" for stage in STAGES), "memory_mb", "macs")


@dataclass(frozen=True)
class Scaling:
    """Curves that can stand side by side, by their labels."""

    curves: dict[str, list[Record]]

    @property
    def record(self) -> Record:
        """Any of them, preferring one that succeeded."""
        return max((r for own in self.curves.values() for r in own), key=lambda r: not r.error)

    @property
    def title(self) -> str:
        record = self.record
        data = captions.dataset_name(record.task, record.dataset, record.protocol.split)
        return f"{record.task.capitalize()}, profile: inputs from {data}"

    def sheet(self) -> Sheet:
        record, records = self.record, [r for own in self.curves.values() for r in own]
        present = {key for own in records for key in values_of(own)}
        columns = [column_for(find_task(record.task), key) for key in KEYS if key in present]
        headings = [Heading("Method"), Heading("Points")]
        headings += [*(Heading(c.label, c.unit) for c in columns), Heading("Samples", "a second")]
        sheet = Sheet(self.title, headings=[*headings, Heading("Growth", "exponent")])
        for label, curve in self.curves.items():
            exponent = growth_exponent(curve)
            for own in curve:
                values = {} if own.error else values_of(own)
                name = Cell(label, marks=sheet.mark(f"Failed: {own.error}" if own.error else ""))
                cells = [f"{points_of(own):,}"]
                cells += [c.text(values[c.key]) if c.key in values else "" for c in columns]
                cells += [f"{values['throughput']:.1f}" if "throughput" in values else ""]
                cells += ["" if exponent is None or own is not curve[-1] else f"{exponent:.2f}"]
                sheet.sections.setdefault("", []).append([name, *map(Cell, cells)])
        where = f", on {captions.hardware_text(record.hardware)}" if record.hardware else ""
        sheet.captions += [
            f"Median latency, peak of tensors and multiply-adds of a whole batch{where}.",
            f"Other sizes are from the preset {record.preset}. Latency grows as points^exponent.",
        ]
        if any(not own.run.checkpoint for own in records):
            sheet.captions += ["Weights are untrained, which moves any time that depends on them."]
        return sheet


def scalings(records: Iterable[Record]) -> list[Scaling]:
    """Group the profiles among the records."""
    groups = defaultdict(list)
    for curve in series_of(records):
        first, hardware = curve[0], curve[0].hardware
        place = hardware and (hardware.name, hardware.threads, hardware.precision)
        groups[first.task, first.dataset, first.preset, place].append(curve)
    return [Scaling(_labelled(curves)) for curves in groups.values()]


def _labelled(curves: list[list[Record]]) -> dict[str, list[Record]]:
    """A label names the changed settings and the batch size, and is unique."""
    labelled = {}
    for curve in curves:
        run, hardware = curve[0].run, curve[0].hardware
        facts = [f"{key}={value}" for key, value in run.changes.items()]
        facts += [f"batch {hardware.batch}"] if hardware and hardware.batch > 1 else []
        label = run.name + f" [{', '.join(facts)}]" * bool(facts)
        labelled[label + f" [run {run.key[:6]}]" * (label in labelled)] = curve
    return labelled
