"""The statements, and how the proposed ones fared."""

from __future__ import annotations

from collections.abc import Iterator

from curator_app.files.text import counted
from curator_app.project.figures.report import Report
from curator_app.project.figures.statements import Matches, StatementReport
from curator_app.report.wording.section import ReportSection, ReportTable


def sections(report: Report) -> Iterator[ReportSection | None]:
    """None stands for one with nothing to show."""
    if report.statements is not None:
        yield _progress(report.statements)
        yield _proposals(report.statements)


def _progress(found: StatementReport) -> ReportSection:
    figures = [
        (f"{sum(row.accepted for row in found.by_relation):,}", "accepted"),
        (f"{found.unsettled:,}", "waiting for review"),
        (f"{found.contradictions:,}", "on which papers contradict each other"),
    ]
    rows = [
        (row.relation, *(f"{n:,}" for n in (row.accepted, row.negated, row.rejected, row.open)))
        for row in found.by_relation
    ]
    table = ReportTable(("Relation", "Accepted", "Of those, negated", "Rejected", "Open"), rows)
    text = "A proposal that nobody has touched is not counted as open."
    return ReportSection("statements", "Statements by relation", text, figures, table=table)


def _proposals(found: StatementReport) -> ReportSection | None:
    compared = {
        "Predictions against the curators' verdicts": found.proposals if found.judged else None,
        "Predictions against the reference": found.proposals_against_reference,
        "Accepted statements against the reference": found.decisions_against_reference,
    }
    if not (rows := [_row(what, matches) for what, matches in compared.items() if matches]):
        return None
    accepted, text, figures = found.proposals.wanted, "", []
    if found.judged:
        text = (
            f"Curators have judged {counted(found.judged, 'statement')}. Each prediction counts as "
            "it was at the first verdict. What nobody judged is not counted against the verdicts, "
            "so the true figures may be lower."
        )
        figures = [
            (
                f"{found.among_first_ten:,} of {accepted:,}",
                "accepted ones were among the first ten proposals",
            )
        ]
    table = ReportTable(("", "Given", "Right", "Precision", "Recall", "F1"), rows)
    title = "How often the proposed statements were right"
    return ReportSection("statement-proposals", title, text, figures, table=table, wide=True)


def _row(what: str, matches: Matches) -> tuple[str, ...]:
    shares = (matches.precision, matches.recall, matches.f1)
    shown = ("" if share is None else f"{share:.1%}" for share in shares)
    return what, f"{matches.given:,}", f"{matches.right:,}", *shown
