"""An ontology's hierarchy, read one level at a time."""

from __future__ import annotations

from math import isqrt

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from curator_app.gui.ontology.concept_list import by_label
from curator_app.gui.widgets.plain import one_line
from curator_app.ontology import Ontology

MOST_SIBLINGS = 200
"""More are put into alphabetical ranges, so that no level is slow to open or to read."""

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
        super().__init__(uniformRowHeights=True, indentation=14, accessibleName="Ontology tree")
        self.ontology: Ontology | None = None
        self.setHeaderLabels(["Concept", "Rank", "Children", "Id"])
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(LABEL, QHeaderView.ResizeMode.Stretch)
        self.header().setResizeContentsPrecision(0)
        self.itemExpanded.connect(self._fill)
        self.currentItemChanged.connect(self._announce)

    def show_ontology(self, ontology: Ontology | None) -> None:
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
        return _Node([one_line(label), ontology.rank_of(row), count, ontology.ids[row]], row, [])

    def _announce(self, item: QTreeWidgetItem | None) -> None:
        if item is not None and item.text(ID):
            self.concept_highlighted.emit(item.text(ID))


def _range(members: list[tuple[str, int]]) -> _Node:
    title = one_line(f"{members[0][0][:32]} … {members[-1][0][:32]}")
    node = _Node([title, "", f"{len(members):,}", ""], None, members)
    font = node.font(LABEL)
    font.setItalic(True)
    node.setFont(LABEL, font)
    return node
