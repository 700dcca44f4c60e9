"""The list of ontologies to download. An ontology's terms are shown before it is fetched."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from curator_app.errors import CuratorError
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.prompts.working import watch
from curator_app.gui.theme import colours
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import line_edit, named
from curator_app.gui.widgets.row_list import RowList
from curator_app.ontology.downloads import Download, catalogue, download, find_download
from curator_app.review.background.jobs import Job, progress_only


class DownloadList(RowList[Download]):
    lines = 2

    def paint_row(self, row: Download, number: int, lines: list[Line]) -> None:
        lines[0].chip("needs your key" if row.needs_key else "", at_end=True)
        lines[0].chip("has terms of use" if row.terms else "", at_end=True)
        lines[0].text(row.title, bold=True)
        lines[1].text(row.description, colours().muted, small=True)

    def describe(self, row: Download) -> str:
        return f"{row.title}. {row.description}"


class DownloadDialog(Dialog):
    def __init__(self, parent: QWidget, then: Callable[[Path], object]) -> None:
        super().__init__(parent, "Download an ontology")
        self._then = then
        self.list = DownloadList("Ontologies to download")
        self.list.show_rows(catalogue())
        self.other = line_edit("Another ontology", "Or any OBO Foundry ontology by its short name")
        self.about = named(QPlainTextEdit(readOnly=True), "Address and terms")
        self.about.setFixedHeight(9 * self.fontMetrics().height())
        self.agreed = QCheckBox("I have read these terms and accept them")
        self.key = line_edit("Your API key", "Your API key, which is not stored")
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self.list.moved.connect(self.other.clear)
        self.list.moved.connect(self._show_entry)
        self.other.textEdited.connect(self._show_entry)
        self.offer("Download", self._download)
        parts = (self.list, self.other, self.about, self.agreed, self.key)
        self.compose(*parts, grow=self.list, size=(50, 42))
        self._show_entry()
        self.list.setFocus()

    def _entry(self) -> Download:
        name = self.other.text().strip()
        return find_download(name) if name else self.list.rows[self.list.position]

    def _show_entry(self) -> None:
        self.agreed.setChecked(False)
        try:
            entry = self._entry()
        except CuratorError as error:
            self.about.setPlainText(str(error))
            return
        self.complain("")
        key = f"Your key is at {entry.key_page}" if entry.needs_key else ""
        self.about.setPlainText("\n\n".join(filter(None, (entry.terms, f"From {entry.url}", key))))
        self.agreed.setVisible(bool(entry.terms))
        self.key.setVisible(entry.needs_key)

    def _download(self) -> None:
        entry = self._entry()
        if entry.terms and not self.agreed.isChecked():
            self.agreed.setFocus()
            raise CuratorError("Read the terms, and tick the box if you accept them.")
        key = self.key.text().strip() if entry.needs_key else ""
        job = Job.in_process(progress_only(download), entry, api_key=key or None)
        watch(self, f"Downloading {entry.title}", job, lambda path, _: self._finish(path))

    def _finish(self, path: Path) -> None:
        self.leave(lambda: self._then(path))
