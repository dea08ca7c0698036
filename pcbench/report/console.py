"""Tables on a terminal. Numbers are never cut: columns that do not fit go to a further table."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from pcbench.records.record import Record
from pcbench.report.captions import cautions
from pcbench.report.markup import one_line
from pcbench.report.sheet import Cell, Sheet

WIDTH = 100
GAP = 2
NARROWEST_NAMES = 16


def standard_output() -> Console:
    """A console of at most 100 columns, in colour only on a terminal."""
    console = Console(
        highlight=False, markup=False, emoji=False, force_terminal=sys.stdout.isatty()
    )
    known = sys.stdout.isatty() or "COLUMNS" in os.environ
    console.width = min(console.width, WIDTH) if known else WIDTH
    return console


def plain_table(*headings: str, gap: int = GAP) -> Table:
    """A table in the style that all commands share."""
    return Table(
        *headings, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, gap - 1)
    )


def show_rows(rows: Sequence[Mapping[str, str]]) -> None:
    """Print mappings of text as a table under their keys."""
    table = plain_table(*(rows[0] if rows else ["Nothing to list"]))
    for column in table.columns:
        column.overflow = "fold"
    for row in rows:
        table.add_row(*(Text(one_line(value)) for value in row.values()))
    standard_output().print(table)


def show_metrics(record: Record) -> None:
    """Print every metric of one record."""
    rows = []
    for key, value in record.metrics.items():
        interval = "–".join(f"{bound:.2f}" for bound in record.intervals.get(key, []))
        rows.append({"Metric": key, "Value": f"{value:.4f}", "95% interval": interval})
    show_rows(rows)
    print(f"\n{record.protocol.samples:,} samples scored.", *record.notes)
    if found := cautions(record):
        print(f"Caution: {'; '.join(found)}.")


def show_sheets(sheets: Sequence[Sheet]) -> None:
    """Print tables, one after another."""
    console = standard_output()
    for number, sheet in enumerate(sheets):
        console.line(2 * bool(number))
        _show(sheet, console)


def _show(sheet: Sheet, console: Console) -> None:
    """Print the title, the table, the captions and the footnotes."""
    console.print(Text(one_line(sheet.title), style="bold"))
    rows = [row for section in sheet.sections.values() for row in section]
    widths = [
        max(len(heading.label), len(heading.unit), *(len(_text(row[i])) for row in rows))
        for i, heading in enumerate(sheet.headings)
    ]
    gap = min((GAP, 1), key=lambda gap: len(list(_pages(widths, console.width, gap))))
    for chosen in _pages(widths, console.width, gap):
        table = plain_table(gap=gap)
        room = console.width - sum(widths[i] + gap for i in chosen)
        table.add_column(sheet.headings[0].label, max_width=room, overflow="fold")
        for heading in (sheet.headings[i] for i in chosen):
            label = Text(f"{heading.label}\n{heading.unit}".strip())
            table.add_column(label, justify="right", no_wrap=True)
        for family, section in sheet.sections.items():
            if family:
                table.add_row(Text(one_line(family).upper(), style="cyan"))
            for row in section:
                table.add_row(*(_text(row[i], name=not i) for i in (0, *chosen)))
        console.print(table)
    console.print()
    for caption in sheet.captions:
        console.print(Text(one_line(caption), style="yellow" * caption.startswith("Caution")))
    for note, mark in sheet.footnotes.items():
        console.print(Text(f"({mark}) {one_line(note)}", style="dim"))


def _pages(widths: Sequence[int], total: int, gap: int) -> Iterator[list[int]]:
    """The columns after the first, in runs that fit beside it."""
    room = total - min(widths[0], NARROWEST_NAMES)
    page: list[int] = []
    for index in range(1, len(widths)):
        if page and sum(widths[i] + gap for i in (*page, index)) > room:
            yield page
            page = []
        page.append(index)
    yield page


def _text(cell: Cell, name: bool = False) -> Text:
    """A footnote's mark follows a name, but precedes a number so that the digits line up."""
    text = Text(one_line(cell.text), style="bold green" * cell.bold)
    if not cell.marks:
        return text
    mark = Text(f"({','.join(cell.marks)})", style="dim")
    return Text.assemble(text, " ", mark) if name else Text.assemble(mark, text)
