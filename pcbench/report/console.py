"""Tables on a terminal. Numbers are never cut: columns that do not fit go to a further table."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style
from rich.table import Table
from rich.text import Text

from pcbench.records.record import Record
from pcbench.report.captions import cautions
from pcbench.report.markup import one_line
from pcbench.report.sheet import Cell, Sheet

WIDTH = 100
GAP = 2
NARROWEST_NAMES = 16
BOLD, BEST, DIM, CYAN = map(Style.parse, ("bold", "bold green", "dim", "cyan"))
Pieces = list[Segment]


def standard_output() -> Console:
    """A console of at most 100 columns, in colour only on a terminal."""
    console = Console(
        highlight=False, markup=False, emoji=False, force_terminal=sys.stdout.isatty()
    )
    known = sys.stdout.isatty() or "COLUMNS" in os.environ
    console.width = min(console.width, WIDTH) if known else WIDTH
    return console


def plain_table(*headings: str) -> Table:
    """A table in the style that all commands share."""
    return Table(
        *headings, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, GAP - 1)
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
    sections = {
        family: [[_pieces(cell, not i) for i, cell in enumerate(row)] for row in section]
        for family, section in sheet.sections.items()
    }
    rows = [row for section in sections.values() for row in section]
    widths = [
        max(len(heading.label), len(heading.unit), *(_width(row[i]) for row in rows))
        for i, heading in enumerate(sheet.headings)
    ]
    gap = min((GAP, 1), key=lambda gap: len(list(_pages(widths, console.width, gap))))
    for chosen in _pages(widths, console.width, gap):
        spans = [widths[i] + gap for i in chosen]
        first = min(max([widths[0], *map(cell_len, sections)]), console.width - sum(spans))
        line = partial(_line, max(first, 1), spans)
        headings = [sheet.headings[i] for i in (0, *chosen)]
        labels = [(h.label, h.unit) if h.unit else ("", h.label) for h in headings]
        lines = [
            line([[Segment(t, BOLD)] for t in own]) for own in zip(*labels, strict=True) if any(own)
        ]
        lines.append([Segment("─" * (first + sum(spans)) + "\n")])
        for family, section in sections.items():
            if family:
                lines.append(line([[Segment(one_line(family).upper(), CYAN)]]))
            lines += (line([row[i] for i in (0, *chosen)]) for row in section)
        console.print(Segments(chain.from_iterable(lines)), crop=False)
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


def _line(first: int, spans: Sequence[int], cells: Sequence[Pieces]) -> Pieces:
    """A name, folded if it must be, and cells set to the right. rich's tables are too slow."""
    name, rest = cells[0], []
    if _width(name) > first:
        own = Text("".join(piece.text for piece in name)).wrap(Console(), first, overflow="fold")
        name, rest = [Segment(own[0].plain, name[0].style)], [part.plain for part in own[1:]]
    pieces = [*name, Segment(" " * (first - _width(name)))]
    for span, cell in zip(spans, cells[1:], strict=False):
        pieces += Segment(" " * (span - _width(cell))), *cell
    return [*pieces, Segment("\n".join(["", *rest, ""]))]


def _width(pieces: Pieces) -> int:
    return sum([len(own.text) if own.text.isascii() else cell_len(own.text) for own in pieces])


def _pieces(cell: Cell, name: bool) -> Pieces:
    """A footnote's mark follows a name, but precedes a number so that the digits line up."""
    text = Segment(one_line(cell.text), BEST if cell.bold else None)
    if not cell.marks:
        return [text]
    mark = Segment(f"{' ' * name}({','.join(cell.marks)})", DIM)
    return [text, mark] if name else [mark, text]
