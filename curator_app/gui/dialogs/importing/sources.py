"""The first step: the files to read, and the papers that were fetched."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from curator_app.corpus import Document
from curator_app.errors import CuratorError
from curator_app.files.text import counted
from curator_app.gui.dialogs.files.paths import PathChooser
from curator_app.gui.widgets.layout import column, form
from curator_app.gui.widgets.plain import Label, button, chooser
from curator_app.notices import Notices
from curator_app.project.exchange.importing import IdsAre

IDS_ARE: dict[str, IdsAre] = {
    "Suggestions, for me to check": "suggested",
    "Decisions that are already validated": "validated",
    "Reference answers, hidden from me and used for scoring": "reference",
}
DROP_HERE = (
    "Drop files, folders or archives here.\n\n"
    "Papers: PDF, PubMed, RIS, JATS or plain text.\n"
    "Marked texts, such as PubTator, brat or BioC. Spreadsheets."
)


class SourcesStep(QWidget):
    """Where the documents come from."""

    heading = "the documents"

    def __init__(self, paths: Iterable[Path], fetch: Callable[[], object]) -> None:
        super().__init__()
        self.fetched: list[Document] = []
        self.notices = Notices()
        """What fetching had to say."""
        self.files = PathChooser("Documents", DROP_HERE, paths, button("Fetch papers…", fetch))
        self.arrived = Label(look="heading")
        self.arrived.hide()
        self.ids = chooser("What the concept ids in the files are", IDS_ARE)
        fields = form(("Any concept ids in the files are", self.ids))
        self.setLayout(column(self.files, self.arrived, fields, grow=self.files))

    @property
    def ids_are(self) -> IdsAre:
        return IDS_ARE[self.ids.currentText()]

    def take_keys(self) -> None:
        self.files.take_keys()

    def keep(self, papers: list[Document], notices: Notices) -> None:
        """Add papers that were fetched. A second try's copy replaces the first's."""
        self.fetched = list({paper.id: paper for paper in (*self.fetched, *papers)}.values())
        self.notices.items += notices.items
        self.arrived.setText(f"Fetched, and ready to add: {counted(len(self.fetched), 'paper')}")
        self.arrived.show()

    def check(self) -> None:
        """An error if there is nothing to go on with."""
        if not self.files.paths and not self.fetched:
            raise CuratorError("Add a file or a folder first, or fetch some papers.")
        if self.ids_are != "suggested" and any(paper.mentions for paper in self.fetched):
            raise CuratorError("PubTator3’s annotations can only be suggestions. Choose that.")
