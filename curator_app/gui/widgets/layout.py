"""Short ways to put widgets side by side, one above the other, or in a panel."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

GAP = 8

Part = QWidget | QLayout | None
"""None is empty space that stretches."""


def row(*parts: Part, grow: Part = None, margin: int = 0, gap: int = GAP) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts, grow, margin, gap)


def column(*parts: Part, grow: Part = None, margin: int = 0, gap: int = GAP) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, grow, margin, gap)


def form(*fields: tuple[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout()
    layout.setSpacing(GAP)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields:
        layout.addRow(name, field)
    return layout


def holder(layout: QLayout, look: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("look", look)
    frame.setLayout(layout)
    return frame


def panel(*parts: Part, grow: Part = None, margin: int = GAP) -> QFrame:
    return holder(column(*parts, grow=grow, margin=margin, gap=6), "panel")


def split(name: str, direction: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    """Widgets with their shares of the room. The window remembers a splitter by its name."""
    splitter = QSplitter(direction, childrenCollapsible=False, handleWidth=GAP)
    splitter.setObjectName(name)
    for widget, _ in parts:
        splitter.addWidget(widget)
    splitter.setSizes([share * 100 for _, share in parts])
    return splitter


def empty(layout: QLayout) -> None:
    """Delete the widgets that a layout holds directly."""
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()


def _fill(
    layout: QBoxLayout, parts: tuple[Part, ...], grow: Part, margin: int, gap: int
) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is grow))
        else:
            layout.addWidget(part, int(part is grow))
    return layout
