"""The report's sections in words, tables and charts, for a terminal, a page or a window."""

from __future__ import annotations

from dataclasses import replace

from curator_app.project.figures.report import Report
from curator_app.report.wording import checks, finding, papers, proposals, statements, work
from curator_app.report.wording.section import ReportSection, ReportTable, RowTarget

__all__ = ["ReportSection", "ReportTable", "RowTarget", "sections"]

_PARTS = {
    "What is done and what is left": work.sections,
    "How far the decisions can be trusted": checks.sections,
    "How good the finding was": finding.sections,
    "How good the proposals were": proposals.sections,
    "What the papers state": statements.sections,
    "The measures of Ferré and Langlais (2023) and Awan et al. (2023)": papers.sections,
}


def sections(report: Report) -> list[ReportSection]:
    """Part by part. Those with nothing to show are left out."""
    return [
        replace(section, part=part)
        for part, make in _PARTS.items()
        for section in make(report)
        if section is not None
    ]
