"""The report as text for a terminal, and as one HTML file that needs nothing else."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Sequence
from itertools import groupby, zip_longest
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from curator_app.corpus.destinations import exported_file
from curator_app.evaluation import tables
from curator_app.project import Store
from curator_app.project.exchange.input_files import input_paths
from curator_app.project.figures.report import Report
from curator_app.report.charts import DARK, LIGHT, chart_svg
from curator_app.report.wording import ReportSection, ReportTable, sections

TEXT_WIDTH = 96
NARROWEST_CELL = 24
CONTEXT_CHARACTERS = 60
CONTEXTS_PER_ROW = 20

_NUMBER = re.compile(r"(?:[-+\d.,% –]|to|of|h|min)+")
_COLUMNS_OF_NAMES = ("Found in", "Given to", "Ontology", "Proposed", "Comments")
"""Their cells may be all digits, and are still no amounts."""


class QuotedMention(NamedTuple):
    """A mention with the words around it."""

    document: str
    before: str
    text: str
    after: str


def as_text(report: Report) -> str:
    """The report for a terminal."""
    blocks = []
    for part, own in in_parts(sections(report)):
        blocks += [f"{part}\n{'=' * len(part)}", *map(_section_text, own)]
    return "\n\n".join(blocks)


def in_parts(found: Iterable[ReportSection]) -> list[tuple[str, list[ReportSection]]]:
    """Each part's heading, with its sections."""
    return [(part, list(own)) for part, own in groupby(found, attrgetter("part"))]


def as_html(project: Store, report: Report) -> str:
    """The report as one page, with no script and no outside file."""
    from jinja2 import Environment, StrictUndefined

    template = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(template).render(
        report=report,
        parts=in_parts(sections(report)),
        palettes={"light": LIGHT, "dark": DARK},
        chart_svg=chart_svg,
        numeric_columns=numeric_columns,
        contexts=lambda ids: _contexts(project, ids[:CONTEXTS_PER_ROW]),
    )


def write_html(project: Store, report: Report, path: Path, *, overwrite: bool = False) -> None:
    """Never over a project, and over anything but an earlier page only with `overwrite`."""
    page = as_html(project, report)
    with exported_file(path, map(str, input_paths(project)), overwrite) as temporary:
        # The project is named after its file, whose name need not be UTF-8.
        temporary.write_text(page, encoding="utf-8", errors="replace")


def _section_text(section: ReportSection) -> str:
    lines = [section.title]
    if section.figures:
        lines.append("  " + "; ".join(f"{value} {caption}" for value, caption in section.figures))
    if section.chart and section.chart.kind != "lines":
        lines.append(f"  {section.chart.description}")
    lines += textwrap.wrap(section.text, TEXT_WIDTH, initial_indent="  ", subsequent_indent="  ")
    if section.table:
        width = _widest_cell(section.table)
        rows = [line for row in section.table.rows for line in _wrapped(row, width)]
        lines.append(tables.as_text(tables.TextTable("", section.table.header, rows)).lstrip("\n"))
    return "\n".join(lines)


def _widest_cell(table: ReportTable) -> int:
    """The width at which cells must wrap for the table to fit."""
    needs = [max(map(len, column)) for column in zip(table.header, *table.rows, strict=True)]
    widths = range(TEXT_WIDTH, NARROWEST_CELL, -1)
    fitting = (w for w in widths if sum(min(need, w) + 2 for need in needs) <= TEXT_WIDTH)
    return next(fitting, NARROWEST_CELL)


def _wrapped(row: Sequence[str], width: int) -> Iterable[Sequence[str]]:
    cells = (textwrap.wrap(_one_line(cell), width, subsequent_indent="  ") for cell in row)
    return zip_longest(*cells, fillvalue="")


def _one_line(cell: str) -> str:
    """A user's text must not break the table, or send escape codes to the terminal."""
    return "".join(character if character.isprintable() else " " for character in cell)


def numeric_columns(table: ReportTable) -> list[bool]:
    """For each column, whether it holds numbers and is aligned to the right."""
    return [
        number > 0
        and title not in _COLUMNS_OF_NAMES
        and all(_NUMBER.fullmatch(row[number]) for row in table.rows)
        for number, title in enumerate(table.header)
    ]


def _contexts(project: Store, ids: tuple[str, ...]) -> list[QuotedMention]:
    found = []
    for state in project.mentions(ids):
        state = project.in_first_cell(state)
        text = project.text(state.document)
        before = text[max(0, state.start - CONTEXT_CHARACTERS) : state.start]
        after = text[state.end : state.end + CONTEXT_CHARACTERS]
        found.append(QuotedMention(state.document, before, text[state.start : state.end], after))
    return found
