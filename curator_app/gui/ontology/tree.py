"""An ontology's hierarchy, read one level at a time."""

from __future__ import annotations

from math import isqrt

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from curator_app.gui.ontology.concept_list import by_label, rank_shown
from curator_app.gui.widgets.plain import one_line
from curator_app.ontology import Ontology

MOST_SIBLINGS = 200
"""More are put into alphabetical ranges, so that no level is slow to open or to read."""

MOST_LEVELS = 10
"""Taxa lie thirty levels deep, so the upper ones leave the view to make room for the labels."""

LABEL, RANK, CHILDREN, ID = range(4)


class _Node(QTreeWidgetItem):
    """A concept, or with no row a range of siblings."""

    def __init__(self, texts: list[str], row: int | None, members: list[tuple[str, int]]) -> None:
        super().__init__(texts)
        self.row = row
        self.members = members
        self.setTextAlignment(CHILDREN, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        if texts[CHILDREN]:
            self.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)


class ConceptTree(QTreeWidget):
    concept_highlighted = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.setAccessibleName("Ontology tree")
        self.ontology: Ontology | None = None
        self.setHeaderLabels(["Concept", "Rank", "Children", "Id"])
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(LABEL, QHeaderView.ResizeMode.Stretch)
        self.header().setResizeContentsPrecision(0)
        self.itemExpanded.connect(self._fill)
        self.currentItemChanged.connect(self._announce)

    def show_ontology(self, ontology: Ontology | None) -> None:
        self._show_below(None)
        self.clear()
        self.ontology = ontology
        if ontology is not None:
            self.setColumnHidden(RANK, len(ontology.rank_names) <= 1)
            roots = self._nodes(by_label(ontology, ontology.root_rows.tolist()))
            self.addTopLevelItems(list(roots))
            roots[0].setExpanded(len(roots) == 1)
            self.setCurrentItem(roots[0])

    def reveal(self, concept_id: str) -> None:
        if self.ontology is None or concept_id not in self.ontology:
            return
        item = self.invisibleRootItem()
        for step in self.ontology.lineage(concept_id):
            item = self._descend(item, self.ontology.row(step))
        self.setCurrentItem(item)
        self.scrollToItem(item, QTreeWidget.ScrollHint.PositionAtCenter)

    def _descend(self, parent: QTreeWidgetItem, row: int | None) -> QTreeWidgetItem:
        self._fill(parent)
        parent.setExpanded(True)
        for child in map(parent.child, range(parent.childCount())):
            assert isinstance(child, _Node)
            if child.row == row:
                return child
            if any(member == row for _, member in child.members):
                return self._descend(child, row)
        return parent

    def _fill(self, item: QTreeWidgetItem) -> None:
        if isinstance(item, _Node) and not item.childCount() and self.ontology is not None:
            members = item.members
            if item.row is not None:
                members = by_label(self.ontology, self.ontology.child_rows(item.row).tolist())
            item.addChildren(list(self._nodes(members)))

    def _nodes(self, members: list[tuple[str, int]]) -> list[_Node]:
        if len(members) <= MOST_SIBLINGS:
            return [self._concept(label, row) for label, row in members]
        size = max(MOST_SIBLINGS, isqrt(len(members)))
        return [_range(members[first : first + size]) for first in range(0, len(members), size)]

    def _concept(self, label: str, row: int) -> _Node:
        ontology = self.ontology
        assert ontology is not None
        children = len(ontology.child_rows(row))
        count = f"{children:,}" if children else ""
        return _Node(
            [one_line(label), rank_shown(ontology, row), count, ontology.ids[row]], row, []
        )

    def _announce(self, item: QTreeWidgetItem | None) -> None:
        if item is not None:
            self._keep_room_for(item)
            if item.text(ID):
                self.concept_highlighted.emit(item.text(ID))

    def _keep_room_for(self, item: QTreeWidgetItem) -> None:
        above = [item]
        while (parent := above[-1].parent()) is not None:
            above.append(parent)
        top = self.itemFromIndex(self.rootIndex())
        if top is None:
            fits = len(above) <= MOST_LEVELS
        else:  # at the top level, Left must find a parent to go to
            fits = any(ancestor is top for ancestor in above[2 : MOST_LEVELS + 1])
        if not fits:
            self._show_below(above[MOST_LEVELS - 3] if len(above) > MOST_LEVELS else None)
            self.scrollToItem(item, QTreeWidget.ScrollHint.PositionAtCenter)

    def _show_below(self, top: QTreeWidgetItem | None) -> None:
        self.setRootIndex(QModelIndex() if top is None else self.indexFromItem(top))
        within = "" if top is None else f" within {top.text(LABEL)} (Left goes up)"
        self.headerItem().setText(LABEL, f"Concept{within}")


def _range(members: list[tuple[str, int]]) -> _Node:
    title = one_line(f"{members[0][0][:32]} … {members[-1][0][:32]}")
    node = _Node([title, "", f"{len(members):,}", ""], None, members)
    font = node.font(LABEL)
    font.setItalic(True)
    node.setFont(LABEL, font)
    return node
