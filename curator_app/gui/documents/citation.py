"""Correcting what a paper is, and attaching its full text."""

from __future__ import annotations

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFormLayout, QLineEdit

from curator_app.gui.driver import Driver
from curator_app.gui.prompts import pickers
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.prompts.notices import NoticeReport
from curator_app.gui.widgets.plain import named
from curator_app.notices import Notices
from curator_app.project.decisions.citing import CITED, correct_citation
from curator_app.project.exchange.importing import Imported
from curator_app.project.exchange.importing.attaching import attach_file
from curator_app.review.background.jobs import Job
from curator_app.review.deciding.next_screen import stay

FULL_TEXTS = "Full texts (*.pdf *.xml *.nxml *.txt);;All files (*)"


class CitationDialog(Dialog):
    """The title, year, journal and ids of a document."""

    def __init__(self, driver: Driver, document: str) -> None:
        super().__init__(driver.owner, "Correct the paper’s details")
        self._driver, self._document = driver, document
        cited, form = driver.project.document(document).citation, QFormLayout()
        self.boxes = {
            name: named(QLineEdit(str(getattr(cited, name) or ""), cursorPosition=0), label)
            for name, label in CITED.items()
        }
        for name, box in self.boxes.items():
            form.addRow(CITED[name], box)
        self.compose(form, size=(44, 0))
        self.offer("Save", self._save)
        title = self.boxes["title"]
        title.setFocus()
        # Qt selects it on opening, where one stray key would replace a title that needs a letter.
        QTimer.singleShot(0, title, lambda: title.home(False))

    def _save(self) -> None:
        driver, typed = self._driver, {name: box.text() for name, box in self.boxes.items()}
        change = correct_citation(driver.project, self._document, typed)
        self.leave(lambda: driver.do(lambda: stay(driver.session.documents, change)))


def attach_full_text(driver: Driver, document: str) -> None:
    """Ask for the file, and let its text take the document's place."""

    def report(imported: Imported, notices: Notices) -> None:
        if notices.items:
            NoticeReport(driver.owner, "Attached", str(imported), notices.items).open()
        else:
            driver.say("The full text is attached, with your decisions on the same words")

    if path := pickers.pick_file(driver.owner, "Choose the paper’s full text", FULL_TEXTS):
        driver.write(
            "Attaching", Job.in_thread(attach_file, driver.project, document, path), report
        )
