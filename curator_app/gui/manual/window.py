"""The manual's window: the list of pages or of search results, and the page."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from curator_app.gui.manual.page_view import PageView
from curator_app.gui.theme import colours
from curator_app.gui.widgets.layout import GAP, column, panel, row, split
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import button
from curator_app.gui.widgets.row_list import RowList
from curator_app.gui.widgets.search_box import SearchBox
from curator_app.review.manual import Entry, Manual, Place

FIRST_SIZE = (1120, 800)


class PageList(RowList[Entry]):
    def paint_row(self, row: Entry, number: int, lines: list[Line]) -> None:
        if not number or self.rows[number - 1].within != row.within:
            lines[0].chip(row.within, at_end=True)
        lines[0].text(row.title)

    def describe(self, row: Entry) -> str:
        return row.title


class HitList(RowList[Entry]):
    lines = 3

    def paint_row(self, row: Entry, number: int, lines: list[Line]) -> None:
        lines[0].text(row.title, bold=True)
        lines[1].text(row.within, colours().accent, small=True)
        lines[2].text(row.excerpt, colours().muted, small=True)

    def describe(self, row: Entry) -> str:
        return f"{row.title}\n{row.within}: {row.excerpt}"


class ManualWindow(QWidget):
    """It has no parent, so that it can be read beside a dialog, which blocks the main window."""

    def __init__(self, manual: Manual) -> None:
        super().__init__()
        self._manual = manual
        self._trail: list[tuple[Place, int]] = []
        """The places that were left, each with how far it was scrolled."""
        self.place: Place | None = None
        self.search = SearchBox("Search the manual", "Search the manual")
        self.pages, self.hits = PageList("Pages of the manual"), HitList("Search results")
        self.hits.empty_text = "No section has all these words."
        self.hits.hide()
        self.view = PageView()
        self.back = button("Back", self.go_back)
        left = panel(row(self.back, self.search, grow=self.search), self.pages, self.hits)
        desk = split("manual", Qt.Orientation.Horizontal, (left, 27), (panel(self.view), 73))
        self.setLayout(column(desk, margin=GAP))
        room = self.screen().availableSize() * 0.92
        self.resize(min(FIRST_SIZE[0], room.width()), min(FIRST_SIZE[1], room.height()))

        self.view.place_clicked.connect(self.go_to)
        self.pages.moved.connect(lambda number: self.go_to(self.pages.rows[number].place))
        self.hits.moved.connect(lambda number: self.go_to(self.hits.rows[number].place))
        self.search.textChanged.connect(self._search)
        self.search.stepped.connect(self._step)
        self.search.submitted.connect(self._read_hit)
        self.search.escaped.connect(self._leave_search)
        keys = QKeySequence.StandardKey
        QShortcut(keys.Back, self, self.go_back)
        QShortcut(keys.Find, self, self._start_search)
        QShortcut(keys.Close, self, self.close)

    def go_to(self, place: Place) -> None:
        if self.place not in (None, place):
            assert self.place is not None
            self._trail.append((self.place, self.view.verticalScrollBar().value()))
        self._show(place)

    def go_back(self) -> None:
        if self._trail:
            self._show_scrolled(*self._trail.pop())

    def restyle(self) -> None:
        if self.place is not None:
            self._show_scrolled(self.place, self.view.verticalScrollBar().value())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close()
        else:
            super().keyPressEvent(event)

    def _show(self, place: Place) -> None:
        page, contents = self._manual.page(place.page), self._manual.contents
        self.place = place
        self.view.show_page(page, place.anchor)
        listed = (number for number, entry in enumerate(contents) if entry.place.page == page.path)
        self.pages.show_rows(contents, next(listed, -1))
        self.back.setEnabled(bool(self._trail))
        self.setWindowTitle(f"{page.title} – Curator’s manual")

    def _show_scrolled(self, place: Place, scrolled: int) -> None:
        self._show(Place(place.page))
        self.place = place
        self.view.document().size()  # lays the whole page out, so that the bar has its range
        self.view.verticalScrollBar().setValue(scrolled)

    def _search(self, query: str) -> None:
        self.hits.show_rows(self._manual.search(query), -1)
        self.hits.setVisible(bool(query.strip()))
        self.pages.setVisible(not query.strip())

    def _step(self, by: int) -> None:
        (self.hits if self.hits.isVisible() else self.pages).step(by)

    def _read_hit(self) -> None:
        if self.hits.position < 0:
            self.hits.step(1)
        self.view.setFocus()

    def _start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _leave_search(self) -> None:
        self.search.clear()
        self.view.setFocus()
