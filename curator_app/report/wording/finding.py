"""How the found mentions fared."""

from __future__ import annotations

from collections.abc import Iterator

from curator_app.evaluation.finding import finding_table
from curator_app.files.text import counted
from curator_app.project.figures.report import Report
from curator_app.report.wording.section import ReportSection, ReportTable


def sections(report: Report) -> Iterator[ReportSection | None]:
    """None stands for one with nothing to show."""
    yield _finding(report)


def _finding(report: Report) -> ReportSection | None:
    if (found := report.finding) is None:
        return None
    text = (
        f"This compares what Curator found with what the curator left marked, in "
        f"{counted(found.documents, 'finished document')}. A mention that both missed is not "
        "counted, so the true recall may be lower. Concepts are scored on the mentions that were "
        "decided by hand."
    )
    figures = [
        (f"{found.kept:,}", "kept as found"),
        (f"{found.fixed:,}", "spans fixed"),
        (f"{found.removed:,}", "removed"),
        (f"{found.added:,}", "added by hand"),
    ]
    table = finding_table(found.scores)
    return ReportSection(
        "finding",
        table.title,
        text,
        figures,
        table=ReportTable(table.header, table.rows),
        wide=True,
    )
