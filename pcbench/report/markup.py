"""Sheets as Markdown and LaTeX. Names and messages are escaped, so they stay text."""

import re
from collections.abc import Callable

from pcbench.report.sheet import Cell, Sheet

_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        "±": r"$\pm$",
        "×": r"$\times$",
        "–": "--",
    }
)


def one_line(text: str) -> str:
    """Text without line breaks or terminal control codes."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text)


def markdown(sheet: Sheet) -> str:
    """A GitHub-flavoured table."""

    def escape(text: str) -> str:
        return re.sub(r"([\\`*\[\]<>|&$~]|(?<!\w)_|_(?!\w))", r"\\\1", one_line(text))

    def line(cells: list[str]) -> str:
        return f"| {' | '.join(cells)} |"

    others = len(sheet.headings) - 1
    lines = [f"### {escape(sheet.title)}", ""]
    lines += [line([escape(f"{h.label} {h.unit}".strip()) for h in sheet.headings])]
    lines += [line([":--", *["--:"] * others])]
    for family, rows in sheet.sections.items():
        lines += [line([f"*{escape(family)}*", *[""] * others])] * bool(family)
        lines += [line([_cell(c, escape, "**{}**", "<sup>{}</sup>") for c in row]) for row in rows]
    lines += ["", *(f"- {escape(caption)}" for caption in sheet.captions)]
    lines += [f"- <sup>{mark}</sup> {escape(note)}" for note, mark in sheet.footnotes.items()]
    return "\n".join(lines) + "\n"


def latex(sheet: Sheet) -> str:
    """A `table` that needs the booktabs package."""

    def escape(text: str) -> str:
        return one_line(text).translate(_LATEX)

    def line(cells: list[str]) -> str:
        return " & ".join(cells) + r" \\"

    width = len(sheet.headings)
    lines = [r"\begin{table}", r"\centering\scriptsize", rf"\caption{{{escape(sheet.title)}}}"]
    lines += [r"\setlength{\tabcolsep}{3pt}", rf"\begin{{tabular}}{{l{'r' * (width - 1)}}}"]
    lines += [r"\toprule", line([escape(heading.label) for heading in sheet.headings])]
    lines += [line([escape(heading.unit) for heading in sheet.headings])]
    for family, rows in sheet.sections.items():
        lines += [r"\midrule"]
        lines += [line([rf"\multicolumn{{{width}}}{{l}}{{\emph{{{escape(family)}}}}}"])] * bool(
            family
        )
        bold, raised = r"\textbf{{{}}}", r"\textsuperscript{{{}}}"
        lines += [line([_cell(cell, escape, bold, raised) for cell in row]) for row in rows]
    notes = [escape(caption) for caption in sheet.captions]
    notes += [
        rf"\textsuperscript{{{mark}}}{escape(note)}" for note, mark in sheet.footnotes.items()
    ]
    lines += [r"\bottomrule", r"\end{tabular}", r"\par\smallskip\raggedright\tiny", *notes]
    return "\n".join([*lines, r"\end{table}"]) + "\n"


def _cell(cell: Cell, escape: Callable[[str], str], bold: str, raised: str) -> str:
    text = bold.format(escape(cell.text)) if cell.bold else escape(cell.text)
    return text + raised.format(",".join(cell.marks)) * bool(cell.marks)
