"""One section of the report, as a card with its figures, chart and table."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFocusEvent, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QProgressBar,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from curator_app.gui import theme
from curator_app.gui.widgets.layout import Part, column, holder, row
from curator_app.gui.widgets.plain import Label, named, one_line, tip
from curator_app.report import DARK, LIGHT, Chart, ReportSection, ReportTable, RowTarget, chart_svg
from curator_app.report.pages import numeric_columns

MOST_ROWS_IN_VIEW = 25
LONGEST_SHORT_CELL = 20
BAR_WIDTH = 96
Follow = Callable[[RowTarget], object]

_WHERE_ROWS_LEAD = {
    "mentions": "review its mentions",
    "type": "review what is left",
    "curator": "review their decisions",
    "document": "open it",
    "concept": "review its mentions",
}


class ChartView(QWidget):
    """Drawn for its real width, so that its lettering stays the size of the window's."""

    def __init__(self, chart: Chart) -> None:
        super().__init__(accessibleName=chart.description)
        self._chart = chart
        self._scale = theme.text_scale()
        self.setFixedHeight(round(chart.height * self._scale))

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = DARK if theme.colours() is theme.DARK else LIGHT
        picture = chart_svg(self._chart, palette, width=round(self.width() / self._scale))
        with QPainter(self) as painter:
            QSvgRenderer(picture.encode()).render(painter, QRectF(self.rect()))


class TableView(QTreeWidget):
    """As high as its rows, so that the page scrolls and not the table."""

    def __init__(self, name: str, table: ReportTable, follow: Follow) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAccessibleName(name)
        self.setAlternatingRowColors(True)
        self.setProperty("look", "figures")
        self.setHeaderLabels([*table.header, *([""] if table.bars else ())])
        items = [QTreeWidgetItem([one_line(cell) for cell in cells]) for cells in table.rows]
        header = self.header()
        header.setStretchLastSection(False)
        mode = QHeaderView.ResizeMode
        for number, numeric in enumerate(numeric_columns(table)):
            short = numeric or all(len(cells[number]) <= LONGEST_SHORT_CELL for cells in table.rows)
            fitted = short and number > 0
            header.setSectionResizeMode(number, mode.ResizeToContents if fitted else mode.Stretch)
            side = Qt.AlignmentFlag.AlignRight if numeric else Qt.AlignmentFlag.AlignLeft
            for item in (self.headerItem(), *items):
                item.setTextAlignment(number, side | Qt.AlignmentFlag.AlignVCenter)
                item.setToolTip(number, "" if numeric else tip(item.text(number)))
        self.addTopLevelItems(items)
        if table.bars:
            header.setSectionResizeMode(len(table.header), mode.Fixed)
            header.resizeSection(len(table.header), BAR_WIDTH)
            for item, share in zip(items, table.bars, strict=True):
                self.setItemWidget(item, len(table.header), _bar(share))
        if table.targets:
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
            for chosen in (self.activated, self.clicked):
                chosen.connect(lambda index: follow(table.targets[index.row()]))
        else:
            self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
            self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.ensurePolished()
        rows = min(len(items), MOST_ROWS_IN_VIEW) * max(self.sizeHintForRow(0), 0)
        self.setFixedHeight(header.sizeHint().height() + rows + 6)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.setCurrentIndex(self.currentIndex())  # Qt marks a row, but does not highlight it


def card(section: ReportSection, follow: Follow) -> QFrame:
    """A panel with all that the section holds."""
    parts: list[Part] = [Label(section.title, "heading", wrap=True)]
    if section.figures:
        figures = (
            column(Label(value, "figure"), Label(caption, "muted"), gap=0)
            for value, caption in section.figures
        )
        parts.append(row(*figures, None, gap=28))
    if section.text:
        parts.append(Label(section.text, "muted", wrap=True))
    if section.chart:
        parts.append(ChartView(section.chart))
    if section.table:
        parts.append(TableView(section.title, section.table, follow))
        if targets := section.table.targets:
            where = _WHERE_ROWS_LEAD[targets[0].kind]
            hint = f"Click a row, or Tab to it and press Enter, to {where}."
            parts.append(Label(hint, "muted", wrap=True))
    return holder(column(*parts, None, margin=16), "panel")


def _bar(share: float) -> QWidget:
    bar = QProgressBar(textVisible=False, maximum=1000, value=round(1000 * share))
    framed = holder(row(named(bar, "Share decided"), margin=6))
    framed.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    return framed
