"""One section of the report, as a card with its figures, chart and table."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFocusEvent, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from curator_app.gui import theme
from curator_app.gui.widgets.layout import Part, column, holder, row
from curator_app.gui.widgets.plain import Label, one_line, tip
from curator_app.report import DARK, LIGHT, Chart, ReportTable, Section, chart_svg
from curator_app.report.pages import numeric_columns

MOST_ROWS_IN_VIEW = 25
ShowMentions = Callable[[tuple[str, ...]], object]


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
    def __init__(self, name: str, table: ReportTable, show_mentions: ShowMentions) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAccessibleName(name)
        self.setAlternatingRowColors(True)
        self.setProperty("look", "figures")
        self.setHeaderLabels(list(table.header))
        items = [QTreeWidgetItem([one_line(cell) for cell in cells]) for cells in table.rows]
        header = self.header()
        header.setStretchLastSection(False)
        for number, numeric in enumerate(numeric_columns(table)):
            mode = QHeaderView.ResizeMode
            header.setSectionResizeMode(number, mode.ResizeToContents if numeric else mode.Stretch)
            side = Qt.AlignmentFlag.AlignRight if numeric else Qt.AlignmentFlag.AlignLeft
            for item in (self.headerItem(), *items):
                item.setTextAlignment(number, side | Qt.AlignmentFlag.AlignVCenter)
                item.setToolTip(number, "" if numeric else tip(item.text(number)))
        self.addTopLevelItems(items)
        if table.mentions:
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
            for chosen in (self.activated, self.clicked):
                chosen.connect(lambda index: show_mentions(table.mentions[index.row()]))
        else:
            self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
            self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.ensurePolished()
        rows = min(len(items), MOST_ROWS_IN_VIEW) * max(self.sizeHintForRow(0), 0)
        self.setFixedHeight(header.sizeHint().height() + rows + 6)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.setCurrentIndex(self.currentIndex())  # Qt marks a row, but does not highlight it


def card(section: Section, show_mentions: ShowMentions) -> QFrame:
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
        if section.table.mentions:
            parts.append(
                Label("Click a row, or Tab to it and press Enter, to review its mentions.", "muted")
            )
        parts.append(TableView(section.title, section.table, show_mentions))
    return holder(column(*parts, None, margin=16), "panel")
