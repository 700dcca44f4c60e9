"""Adding, renaming and dropping the types of an open project."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from curator_app.files.text import counted
from curator_app.gui.dialogs.types.type_table import TypeTable
from curator_app.gui.keyboard import keys
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.prompts.messages import ask
from curator_app.notices import Notice
from curator_app.project import Store
from curator_app.project.exchange.type_setup import TypeSetup, shared_ontology, type_setups
from curator_app.project.holdings import has_only_sheets

ApplyTypes = Callable[[list[TypeSetup], list[str], list[Notice]], object]


class TypesDialog(Dialog):
    """`then` gets the types that are wanted, those to drop, and what indexing had to say."""

    def __init__(self, parent: QWidget, project: Store, then: ApplyTypes) -> None:
        super().__init__(parent, "Types and ontologies")
        self._then = then
        setups, counts = type_setups(project), project.mention_types()
        self.types = TypeTable(
            setups,
            counts,
            {},
            editable=True,
            shared=shared_ontology(setups),
            for_sheets=has_only_sheets(project),
        )
        self.compose(self.types, grow=self.types, size=(68, 30))
        self.offer("Apply", self._apply)
        self.types.take_keys()

    def _apply(self) -> None:
        setups, notices = self.types.setups(), self.types.files.notices.items
        dropped = [
            dropped_row.setup.was for dropped_row in self.types.dropped if dropped_row.setup.was
        ]

        def apply() -> None:
            self.leave(lambda: self._then(setups, dropped, notices))

        if not (mentions := sum(dropped_row.mentions for dropped_row in self.types.dropped)):
            apply()
            return
        text = (
            f"This takes {counted(mentions, 'mention')} out of the project, with any decisions on "
            f"them. {keys.hint('undo')} brings them back."
        )
        ask(self, f"Drop {', '.join(dropped)}?", text, "Drop", apply)
