"""A new project: the documents, then their types and where to save."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from PySide6.QtWidgets import QWidget

from curator_app.errors import CuratorError
from curator_app.gui.dialogs.importing.steps import ImportSteps
from curator_app.gui.dialogs.mentions.offers import add_offers
from curator_app.gui.driver import Driver
from curator_app.gui.prompts import pickers
from curator_app.gui.prompts.messages import ask
from curator_app.gui.prompts.notices import NoticeReport
from curator_app.gui.prompts.working import watch
from curator_app.gui.widgets.layout import holder, row
from curator_app.gui.widgets.plain import Label, button, line_edit
from curator_app.notices import Notices
from curator_app.project.exchange.project_setup import create_project
from curator_app.project.exchange.type_setup import TypeSetup
from curator_app.review.background.jobs import Job

OpenProject = Callable[[Path, Callable[[Driver], object]], object]
ONLY_SCREENING = (
    "You can screen and search the papers without that. To have mentions found later, choose "
    "Ontology > Types and their ontologies."
)


class NewProjectDialog(ImportSteps):
    """Makes the project, and has `open_project` open it."""

    def __init__(self, parent: QWidget, paths: Sequence[Path], open_project: OpenProject) -> None:
        super().__init__(parent, "New project", paths)
        self._open_project = open_project
        self.place = line_edit("Project file")
        self._saving = holder(row(Label("Save as"), self.place, button("Browse…", self._browse)))
        self._saving.setParent(self)
        self._saving.hide()

    def documents_read(self) -> None:
        if not self.place.isModified():
            names = (path.name.partition(".")[0] for path in self.sources.files.paths)
            self.place.setText(str(_free_name(next(filter(None, names), "papers"))))
        self.ask_types([], "Create", self._create, self._saving)
        self._saving.show()

    def _browse(self) -> None:
        suggested = Path(self.place.text())
        if path := pickers.pick_new_file(self, "Save the project", suggested, confirm=False):
            self.place.setText(str(path))
            self.place.setModified(True)

    def _create(self) -> None:
        assert self.types is not None
        if not (setups := self.types.setups()):
            ask(self, "Look for nothing yet?", ONLY_SCREENING, "Create", lambda: self._make([]))
        elif any(setup.ontology for setup in setups):
            self._make(setups)
        else:
            raise CuratorError("Add an ontology first, from a file or by downloading one.")

    def _make(self, setups: Sequence[TypeSetup]) -> None:
        path = pickers.typed_path(self.place.text(), pickers.PROJECT_SUFFIX)

        def created(sentences: list[str], notices: Notices) -> None:
            self.note_use()
            owner, warnings = self.owner, [*self.notices, *notices.items]

            def report(driver: Driver) -> None:
                dialog = NoticeReport(owner, "The project is ready", "\n".join(sentences), warnings)
                add_offers(dialog, driver)
                dialog.open()

            self.leave(lambda: self._open_project(path, report))

        job = Job.in_thread(
            create_project,
            path,
            self.documents,
            self.sources.files.paths,
            self.sources.ids_are,
            {setup.name: setup.ontology for setup in setups},
            searches={setup.name: setup.search for setup in setups if setup.search},
        )
        watch(self, "Making the project", job, created, self.fail)


def _free_name(stem: str) -> Path:
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    paths = (pickers.documents_folder() / f"{name}{pickers.PROJECT_SUFFIX}" for name in names)
    return next(path for path in paths if not path.exists())
