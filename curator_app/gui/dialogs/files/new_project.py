"""A new project in two steps: the documents, then their ontologies and where to save."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import count, pairwise
from pathlib import Path

from PySide6.QtWidgets import QWidget

from curator_app.corpus import Document, read_documents
from curator_app.errors import CuratorError
from curator_app.files.text import counted
from curator_app.gui.dialogs.files.documents import DocumentChooser
from curator_app.gui.dialogs.ontologies.type_table import TypeTable
from curator_app.gui.prompts import pickers
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.prompts.notices import NoticeReport
from curator_app.gui.prompts.working import watch
from curator_app.gui.widgets.layout import column, empty, holder, row
from curator_app.gui.widgets.plain import Label, button, line_edit
from curator_app.notices import Notices
from curator_app.project.exchange.project_setup import EVERY_TYPE, create_project, sample_ids
from curator_app.review.background.jobs import Job

OpenProject = Callable[[Path, Callable[[], object]], object]


class NewProjectDialog(Dialog):
    def __init__(self, parent: QWidget, paths: Sequence[Path], open_project: OpenProject) -> None:
        super().__init__(parent, "New project")
        self._owner = parent
        self._open_project = open_project
        self._read: list[Document] = []
        self._notices = Notices()
        self.documents = DocumentChooser(paths)
        self.types: TypeTable | None = None
        self.found = Label()
        self.place = line_edit("Project file")
        self._table = column()
        saving = row(Label("Save as"), self.place, button("Browse…", self._pick_place))
        self._second = holder(column(self.found, self._table, saving, grow=self._table, gap=12))
        self.back = button("Back", self._show_first_step)
        self.buttons.insertWidget(0, self.back)
        steps = column(self.documents, self._second)
        self._second.hide()
        self.compose(steps, grow=steps, size=(60, 32))
        self._show_first_step()

    def _show_first_step(self) -> None:
        self._show_step("New project, 1 of 2: the documents", first=True)
        self.offer("Next", self._read_documents)
        self.documents.files.take_keys()

    def _show_step(self, heading: str, *, first: bool) -> None:
        self.heading.setText(heading)
        self.complain("")
        self.documents.setVisible(first)
        self._second.setVisible(not first)
        self.back.setVisible(not first)

    def _read_documents(self) -> None:
        job = Job.in_thread(read_documents, self.documents.choice()[0])
        watch(self, "Reading the documents", job, self._show_second_step, self.fail)

    def _show_second_step(self, documents: list[Document], notices: Notices) -> None:
        self._read, self._notices = documents, notices
        counts = Counter(mention.type for document in documents for mention in document.mentions)
        earlier = self.types.chosen if self.types else {}
        types = [type for type, _ in counts.most_common()] or [EVERY_TYPE]
        self.types = TypeTable(
            counts, {type: earlier.get(type) for type in types}, sample_ids(documents)
        )
        empty(self._table)
        self._table.addWidget(self.types)
        self._put_in_tab_order(self.types)
        self.found.setText(
            f"{counted(len(documents), 'document')} with {counted(counts.total(), 'mention')}."
        )
        if not self.place.isModified():
            self.place.setText(str(_free_name(self.documents.choice()[0][0])))
        self._show_step("New project, 2 of 2: the ontologies", first=False)
        self.offer("Create", self._create)
        self.types.buttons[0].setFocus()

    def _put_in_tab_order(self, table: TypeTable) -> None:
        """The table was made after the fields below it, and so would come last."""
        cells = (cell for cells in table.rows.values() for cell in cells)
        for first, second in pairwise((self.documents.ids, *cells, *table.buttons, self.place)):
            QWidget.setTabOrder(first, second)

    def _pick_place(self) -> None:
        suggested = Path(self.place.text())
        if path := pickers.pick_new_file(self, "Save the project", suggested, confirm=False):
            self.place.setText(str(path))
            self.place.setModified(True)

    def _create(self) -> None:
        assert self.types is not None
        if not any(self.types.chosen.values()):
            raise CuratorError("Add an ontology first, from a file or by downloading one.")
        path = pickers.typed_path(self.place.text(), pickers.PROJECT_SUFFIX)
        earlier = [*self._notices.items, *self.types.notices.items]

        def created(sentences: list[str], notices: Notices) -> None:
            owner, warnings = self._owner, [*earlier, *notices.items]

            def report() -> None:
                NoticeReport(owner, "The project is ready", "\n".join(sentences), warnings).open()

            self.leave(lambda: self._open_project(path, report))

        paths, ids_are = self.documents.choice()
        job = Job.in_thread(create_project, path, self._read, paths, ids_are, self.types.chosen)
        watch(self, "Making the project", job, created, self.fail)


def _free_name(first_input: Path) -> Path:
    folder, stem = pickers.documents_folder(), first_input.name.partition(".")[0] or "project"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    paths = (folder / f"{name}{pickers.PROJECT_SUFFIX}" for name in names)
    return next(path for path in paths if not path.exists())
