"""The sheet of keys."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from curator_app.gui.keyboard.keys import HELP_SHEET, key_cap
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.widgets.layout import column, holder, row
from curator_app.gui.widgets.plain import Label, named

TOP = Qt.AlignmentFlag.AlignTop
COLUMNS = (
    ("Deciding", "Moving", "In the Documents tab"),
    ("Contexts", "The ontology", "Mentions"),
    ("The project", "The window"),
)


class KeySheet(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Keys")
        self.cancel.hide()
        sheet = named(QScrollArea(widgetResizable=True), "Keys")
        columns = (column(_topics(topics), None) for topics in COLUMNS)
        sheet.setWidget(holder(row(*columns, gap=24)))
        self.compose(sheet, grow=sheet, size=(84, 42))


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
