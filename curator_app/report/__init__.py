"""The report: its figures, the words and charts for them, and the page that holds it all."""

from curator_app.project.figures.report import Report, as_json, build_report
from curator_app.project.figures.scoring import Against, has_reference
from curator_app.report.charts import DARK, LIGHT, Chart, Palette, chart_svg
from curator_app.report.pages import as_html, as_text, write_html
from curator_app.report.wording import ReportSection, ReportTable, RowTarget, sections

__all__ = [
    "DARK",
    "LIGHT",
    "Against",
    "Chart",
    "Palette",
    "Report",
    "ReportSection",
    "ReportTable",
    "RowTarget",
    "as_html",
    "as_json",
    "as_text",
    "build_report",
    "chart_svg",
    "has_reference",
    "sections",
    "write_html",
]
