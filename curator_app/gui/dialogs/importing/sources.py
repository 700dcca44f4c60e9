"""The first step: the files to read, and the papers that were fetched."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from curator_app.corpus import Document
from curator_app.errors import CuratorError
from curator_app.files.text import counted
from curator_app.gui.dialogs.files.paths import PathChooser
from curator_app.gui.widgets.layout import column
from curator_app.gui.widgets.plain import Label, button
from curator_app.notices import Notices
from curator_app.project.exchange.importing import IdsAre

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
        self.ids_are: IdsAre = "suggested"
        """A later step asks, if the files have any."""
        self.setLayout(column(self.files, self.arrived, grow=self.files))

    def ask_for(self, files: str) -> None:
        """Say which files are wanted, in place of all that can be read."""
        self.files.list.empty_text = files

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
