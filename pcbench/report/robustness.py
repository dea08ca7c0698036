"""Tables under corruption, folded into one sheet a protocol: a column for each severity."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from pcbench.data.corruptions import Kind
from pcbench.files import key_of
from pcbench.report import captions
from pcbench.report.columns import Column
from pcbench.report.rows import Row, corruption_of
from pcbench.report.sheet import Cell, Heading, Sheet, name_of, sheet_of
from pcbench.report.standings import leaders
from pcbench.report.tables import Table

_UNCORRUPTED = {"corruption": None, "severity": None}


def sheets_of(tables: Sequence[Table]) -> list[Sheet]:
    """The sheets of all tables, with those of a task's corruptions after its others."""
    groups = defaultdict(list)
    for number, table in enumerate(tables):
        corrupted = table.record and corruption_of(table.record)
        groups[_clean_protocol(table) if corrupted else number].append(table)
    return [
        _folded(own) if isinstance(key, str) else sheet_of(own[0]) for key, own in groups.items()
    ]


def _clean_protocol(table: Table) -> str:
    assert table.record
    protocol = table.record.protocol
    facts = protocol.data, protocol.split, protocol.recipe, protocol.metric_version
    return key_of(table.task.id, table.dataset, facts, protocol.settings | _UNCORRUPTED)


def _folded(tables: Sequence[Table]) -> Sheet:
    record, column = tables[0].record, tables[0].columns[0]
    assert record
    data = captions.dataset_name(record.task, record.dataset, record.protocol.split)
    sheet = Sheet(f"{record.task.capitalize()}, robustness: measured on {data}")
    cells: dict[tuple[Kind, Cell, str], dict[int, Cell]] = defaultdict(dict)
    for table in tables:
        corruption, best = table.record and corruption_of(table.record), leaders(table.rows, column)
        assert corruption
        for row in table.rows:
            clean = column.text(row.clean[column.key].mean) if column.key in row.clean else ""
            line = corruption.corruption, name_of(sheet, row, several_machines=False), clean
            cells[line][corruption.severity] = Cell(_text(row, column), bold=row in best)
    severities = sorted({severity for own in cells.values() for severity in own})
    sheet.headings = [Heading("Method"), Heading("Clean", column.label)]
    sheet.headings += [Heading(f"Severity {severity}", "(drop)") for severity in severities]
    for line in sorted(cells, key=lambda line: (get_args(Kind).index(line[0]), line[1].text)):
        own = [cells[line].get(severity, Cell()) for severity in severities]
        sheet.sections.setdefault(line[0], []).append([line[1], Cell(line[2]), *own])
    protocol = replace(record.protocol, settings=record.protocol.settings | _UNCORRUPTED)
    sheet.captions += captions.protocol_lines(replace(record, protocol=protocol), keyed=False)
    unit = f" ({column.unit})" * bool(column.unit)
    sheet.captions += [f"{column.label}{unit}, and how much worse it is than on clean data."]
    if any(len(row.records) > 1 for table in tables for row in table.rows):
        sheet.captions += ["Several seeds show as their mean."]
    return sheet


def _text(row: Row, column: Column) -> str:
    if column.key not in row.values:
        return ""
    drop = row.drop(column)
    return column.text(row.values[column.key].mean) + (
        "" if drop is None else f" ({column.text(drop)})"
    )
