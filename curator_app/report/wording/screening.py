"""The report's section on which papers were included, and why the others were not."""

from __future__ import annotations

from curator_app.files.text import counted
from curator_app.project.figures.report import Report
from curator_app.report.wording.section import ReportSection, ReportTable


def screening_section(report: Report) -> ReportSection | None:
    """A project in which nothing is screened has none."""
    counts = report.screening
    if counts.unscreened == counts.papers:
        return None
    figures = [
        (f"{counts.papers - counts.unscreened:,} of {counts.papers:,}", "papers screened"),
        (f"{counts.included:,}", "included"),
        (f"{counts.maybe:,}", "maybe"),
        (f"{counts.excluded:,}", "excluded"),
    ]
    words = ["The rest of this report leaves out the excluded papers."] * bool(counts.excluded)
    if counts.unscreened and counts.excluded_in_a_row > 1:
        words.append(f"The last {counts.excluded_in_a_row:,} were all excluded.")
    if counts.disagreements:
        disputed = counted(counts.disagreements, "paper")
        words.append(f"Colleagues disagree about {disputed}; the answer that stands is counted.")
    rows = [
        (given.reason or "No reason given", given.screening, f"{given.papers:,}")
        for given in counts.reasons
    ]
    table = ReportTable(("Reason", "Screening", "Papers"), rows) if rows else None
    return ReportSection("screening", "Screening", " ".join(words), figures, table=table, wide=True)
