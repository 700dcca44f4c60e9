"""The sheet of keys."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QScrollArea, QTabWidget, QWidget

from curator_app.gui.keyboard.keys import HELP_SHEET, key_cap
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.widgets.layout import column, holder, row
from curator_app.gui.widgets.plain import Label, named

TOP = Qt.AlignmentFlag.AlignTop
PAGES = {
    "Deciding and looking up": (
        ("Deciding",),
        ("Moving", "Contexts"),
        ("The ontology", "In a sheet’s table"),
    ),
    "Papers": (("In the Documents tab",), ("Mentions",), ("Among a paper’s statements",)),
    "Project and window": (("The project",), ("The window",)),
}
"""The topics in each column of each page."""


class KeySheet(Dialog):
    """Every key, on pages that each fit a small laptop's screen."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Keys")
        self.cancel.hide()
        pages = named(QTabWidget(documentMode=True), "Keys")
        pages.tabBar().setDrawBase(False)
        for title, columns in PAGES.items():
            layout = row(margin=6, gap=24)
            for topics in columns:
                layout.addLayout(column(_topics(topics), None), 1)
            page = named(QScrollArea(widgetResizable=True), title)
            page.setWidget(holder(layout))
            pages.addTab(page, title)
        self.compose(pages, grow=pages, size=(84, 42))
        pages.setFocus()


def _topics(topics: tuple[str, ...]) -> QGridLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(2)
    grid.setColumnStretch(1, 1)
    for topic in topics:
        heading = Label(topic, "heading")
        heading.setContentsMargins(0, 0 if topic == topics[0] else 8, 0, 0)
        grid.addWidget(heading, grid.rowCount(), 0, 1, 2)
        for keys, meaning in HELP_SHEET[topic]:
            line = grid.rowCount()
            grid.addLayout(
                row(*(Label(key_cap(key), "key") for key in keys), None, gap=3), line, 0, TOP
            )
            grid.addWidget(Label(meaning, wrap=True), line, 1)
    return grid
