"""Acc@k for every method on the four benchmarks, drawn with the report's own charts."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from benchmarks.papers.corpora import BENCHMARKS, FOUR
from benchmarks.papers.plan import main_run
from benchmarks.papers.runner import stored
from curator_app.evaluation.summary import RANKS
from curator_app.report.charts import LIGHT, Chart, Series, chart_svg

METHODS = ("combined", "sieve", "bm25-bert", "bm25", "dictionary")
"""Those that run as they come, with no model to train first."""
PANEL_WIDTH, PANEL_HEIGHT = 600, 380


def draw_plot(path: Path) -> None:
    """A picture of two panels by two."""
    _application = QGuiApplication.instance() or QGuiApplication(["", "-platform", "offscreen"])
    image = QImage(2 * PANEL_WIDTH, 2 * PANEL_HEIGHT, QImage.Format.Format_RGB32)
    image.fill(QColor(LIGHT.background))
    with QPainter(image) as painter:
        for number, chart in enumerate(filter(None, map(_chart, FOUR))):
            row, column = divmod(number, 2)
            place = QRectF(column * PANEL_WIDTH, row * PANEL_HEIGHT, PANEL_WIDTH, PANEL_HEIGHT)
            svg = chart_svg(chart, width=PANEL_WIDTH, height=PANEL_HEIGHT)
            QSvgRenderer(svg.encode()).render(painter, place)
    if not image.save(str(path)):
        raise OSError(f"{path} cannot be written")


def _chart(benchmark: str) -> Chart | None:
    results = {method: stored(method, main_run(method, benchmark).name) for method in METHODS}
    lines = [
        Series(method, [(k, result["acc_at"][str(k)]) for k in RANKS])
        for method, result in results.items()
        if result and "acc_at" in result
    ]
    title = f"{BENCHMARKS[benchmark].title}: Acc@k, by the number of proposals looked at (k)"
    return Chart("lines", title, lines, title, [(k, str(k)) for k in RANKS]) if lines else None
