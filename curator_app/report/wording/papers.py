"""The measures that the two papers define, for comparing with published systems."""

from __future__ import annotations

from collections.abc import Iterator

from curator_app.evaluation.tables import indicator_table, percent, summary_tables
from curator_app.files.text import counted
from curator_app.project.figures.report import Report
from curator_app.report.charts import Chart, Series
from curator_app.report.wording.section import ReportSection, ReportTable

_MOST_COLUMNS_IN_A_NARROW_SECTION = 4


def sections(report: Report) -> Iterator[ReportSection | None]:
    """They are those of `curator evaluate`, taken on this project."""
    for number, summary_table in enumerate(summary_tables(report.summary)):
        table = ReportTable(summary_table.header, summary_table.rows)
        wide = len(summary_table.header) > _MOST_COLUMNS_IN_A_NARROW_SECTION
        yield ReportSection(
            f"measures-{number}", summary_table.title, summary_table.note, table=table, wide=wide
        )
    yield _seen(report)
    yield _indicators(report)


def _seen(report: Report) -> ReportSection | None:
    names = {"seen_text": "Seen", "unseen_text": "Unseen"}
    bars = [
        Series(
            f"{name}: {counted(group['mentions'], 'mention')}",
            [(0, group["measures"]["accuracy"]["value"] or 0.0)],
        )
        for key, name in names.items()
        if (group := report.summary["breakdown"].get(key))
    ]
    if not bars:
        return None
    text = (
        "A text is seen if it had been decided in this project before the proposals were made; "
        "other corpora that the method learned from do not count. Remembering is easy, so the "
        "unseen figure says more about new material."
    )
    description = "; ".join(f"{bar.name}, accuracy {percent(bar.points[0][1])}" for bar in bars)
    return ReportSection(
        "seen", "Seen and unseen texts", text, chart=Chart("bars", description, bars)
    )


def _indicators(report: Report) -> ReportSection | None:
    indicators = indicator_table(report.indicators)
    rows = [row for row in indicators.rows if row[1] != percent(None)]
    text = (
        "The decisions so far, seen as a corpus to train on. "
        "The indicators are those of Ferré and Langlais (2023)."
    )
    table = ReportTable(indicators.header, rows)
    return ReportSection("indicators", indicators.title, text, table=table) if rows else None
