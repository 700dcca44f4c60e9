"""Correcting what a paper is, and attaching its full text."""

from __future__ import annotations

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFormLayout, QLineEdit

from curator_app.corpus.literature.same_paper import is_other_paper
from curator_app.corpus.model import Document
from curator_app.gui.driver import Driver
from curator_app.gui.prompts import pickers
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.prompts.messages import ask
from curator_app.gui.prompts.notices import NoticeReport
from curator_app.gui.prompts.working import watch
from curator_app.gui.widgets.plain import named, shortened
from curator_app.notices import Notice, Notices
from curator_app.project.decisions.citing import CITED, correct_citation
from curator_app.project.exchange.importing.attaching import attach_text, read_attachment
from curator_app.review.background.jobs import Job
from curator_app.review.deciding.next_screen import stay

FULL_TEXTS = "Full texts (*.pdf *.xml *.nxml *.txt);;All files (*)"
ATTACHED = "The full text is attached, with your decisions on the same words"
LONGEST_TITLE = 120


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
    if not (path := pickers.pick_file(driver.owner, "Choose the paper’s full text", FULL_TEXTS)):
        return

    def check(paper: Document, read: Notices) -> None:
        own = driver.project.document(document)
        if not is_other_paper(own, paper):
            attach(paper, read)
            return
        text = f"{path.name} seems to be {_named(paper)}.\n\nThe paper on screen is {_named(own)}."
        ask(driver.owner, "Is this the right file?", text, "Attach it", lambda: attach(paper, read))

    def attach(paper: Document, read: Notices) -> None:
        job = Job.in_thread(attach_text, driver.project, document, paper, path)
        driver.write("Attaching", job, lambda _, notices: report([*read.items, *notices.items]))

    def report(warnings: list[Notice]) -> None:
        driver.say(ATTACHED)
        if warnings:
            NoticeReport(driver.owner, "Attached", f"{ATTACHED}.", warnings).open()

    watch(driver.owner, f"Reading {path.name}", Job.in_thread(read_attachment, path), check)


def _named(paper: Document) -> str:
    cited = paper.citation
    id = f"PMID {cited.pmid}" if cited.pmid else cited.doi or cited.pmcid
    title = f"“{shortened(cited.title, LONGEST_TITLE)}”" if cited.title else ""
    return ", ".join(filter(None, (title, id))) or "a text with no title"
