"""The project's guidelines beside its notes, and the note on one concept."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from curator_app.gui.driver import Driver
from curator_app.gui.guidance.writing import TextBox, WritingDialog
from curator_app.gui.keyboard import keys
from curator_app.gui.theme import colours
from curator_app.gui.widgets.layout import panel, row, split
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import Label, OneLine, button, shortened
from curator_app.gui.widgets.row_list import RowList
from curator_app.project import KnownConcept
from curator_app.project.decisions.history import local_time
from curator_app.project.ontologies.guidelines import Guidance, Note, guidelines, note_text
from curator_app.review.deciding.guiding import Guide

EMPTY_PAGE = (
    "Write here what your team has agreed on: what counts as a mention, how specific a concept "
    "should be, and what to do in doubt. The page travels with every copy of the project."
)
JOINED = (
    "Two people changed this at the same time, and the lines of both are kept. "
    "Save it once it reads well."
)


class NoteList(RowList[Note]):
    """Each note under the label of its concept."""

    lines = 3

    def paint_row(self, row: Note, number: int, lines: list[Line]) -> None:
        title, first, second = lines
        title.text(row.concept.id, colours().muted, small=True, at_end=True)
        title.text(row.concept.label, bold=True)
        second.text(first.wrapped(row.guidance.text))

    def describe(self, row: Note) -> str:
        return (
            f"{row.concept.label}, {row.concept.id}\n{row.guidance.text}\n{_signed(row.guidance)}"
        )


class GuidelinesDialog(WritingDialog):
    """The page can be read and changed in the same place."""

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver.owner, driver, "Guidelines")
        page = guidelines(driver.project)
        self.page = TextBox("Guidelines", page.text, EMPTY_PAGE, long=True)
        self.notes = NoteList("Notes on concepts")
        self.notes.empty_text = (
            f"No concept has a note yet.\nHighlight a proposal and press {keys.hint('note')}."
        )
        self._change = button("Change…", self._change_note)
        title = OneLine("Notes on concepts", "heading")
        notes = panel(row(title, self._change, grow=title), self.notes, grow=self.notes)
        both = split("guidelines", Qt.Orientation.Horizontal, (self.page, 62), (notes, 38))
        saving = f"{keys.key_cap(keys.SAVE_LONG_TEXT)} saves."
        status = Label(
            JOINED if page.joined else f"{_signed(page)} {saving}".strip(), "muted", wrap=True
        )
        self.offer("Save", self._save)
        self.cancel.setText("Close")
        self.compose(both, status, grow=both, size=(60, 34))
        self.notes.doubleClicked.connect(self._change_note)
        driver.changed.connect(self._show_notes)
        self._show_notes()
        self.page.setFocus()

    def _save(self) -> None:
        guide = Guide(self.driver.session.current)
        self.save(lambda: guide.set_guidelines(self.page.toPlainText()))

    def _show_notes(self) -> None:
        notes = self.driver.session.index.concepts.notes.all
        self.notes.show_rows(sorted(notes, key=lambda note: note.concept.label.casefold()))
        self._change.setEnabled(bool(notes))

    def _change_note(self) -> None:
        if note := self.notes.highlighted:
            NoteDialog(self, self.driver, note.concept).open()


class NoteDialog(WritingDialog):
    """Write, change or remove the note on a concept."""

    def __init__(self, parent: QWidget, driver: Driver, concept: KnownConcept) -> None:
        super().__init__(parent, driver, f"Note on {shortened(concept.label, 60)}")
        notes = driver.session.index.concepts.notes.on(
            concept.id, concept.label, [concept.ontology]
        )
        self.text = TextBox("Note", note_text(notes), "For farm animals, use…")
        hint = "Everyone sees it whenever this concept is proposed. An empty note removes it."
        signed = _signed(notes[-1].guidance) if notes else ""
        guide = Guide(driver.session.current)
        self.offer(
            "Save", lambda: self.save(lambda: guide.set_note(concept, self.text.toPlainText()))
        )
        hints = Label(f"{hint} {signed}".strip(), "muted", wrap=True)
        self.compose(hints, self.text, grow=self.text, size=(34, 16))
        self.text.setFocus()


def _signed(guidance: Guidance) -> str:
    day = local_time(guidance.time)[:10]
    return f"Last changed by {guidance.curator}, {day}." if guidance.time else ""
