"""Choosing what to export, in which format, and where."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox

from curator_app.corpus import EXPORT_FORMATS, WouldOverwrite
from curator_app.errors import CuratorError
from curator_app.gui.driver import Driver
from curator_app.gui.preferences import Preferences
from curator_app.gui.prompts import pickers
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.prompts.messages import ask
from curator_app.gui.prompts.notices import NoticeReport
from curator_app.gui.prompts.working import watch
from curator_app.gui.widgets.layout import form, row
from curator_app.gui.widgets.plain import Label, button, chooser, line_edit
from curator_app.notices import Notices
from curator_app.project.exchange.exporting import Exported, export_project
from curator_app.review.background.jobs import Job

FORMATS = list(EXPORT_FORMATS)


class ExportDialog(Dialog):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver.owner, "Export")
        self._driver = driver
        titles = (
            f"{each.title}  ({each.suffix or 'a folder'})" for each in EXPORT_FORMATS.values()
        )
        self.format = chooser("Format", titles)
        last = Preferences().text("export format")
        self.format.setCurrentIndex(FORMATS.index(last) if last in FORMATS else 0)
        self.place = line_edit("Export to")
        browse = button("Browse…", self._pick_place)
        self.everything = QCheckBox("Also the mentions that are not accepted")
        session = driver.session
        state = f"{session.index.decided:,} of {session.index.total:,} mentions are decided."
        hint = Label(
            f"{state} Only accepted ones are exported, unless you tick the box.", wrap=True
        )
        fields = form(
            ("Format", self.format), ("To", row(self.place, browse)), ("", self.everything)
        )
        self.format.currentIndexChanged.connect(self._suggest_place)
        self._suggest_place()
        self.offer("Export", self._check_place)
        self.compose(hint, fields, size=(40, 0))
        self.format.setFocus()

    @property
    def _format(self) -> str:
        return FORMATS[self.format.currentIndex()]

    def _suggest_place(self) -> None:
        if not self.place.isModified():
            name = f"{self._driver.project.path.stem}-{self._format}"
            folder = pickers.folder_for_results(self._driver.project.path)
            self.place.setText(str(folder / f"{name}{EXPORT_FORMATS[self._format].suffix}"))

    def _pick_place(self) -> None:
        if EXPORT_FORMATS[self._format].is_folder:
            path = pickers.pick_folder(self, "Export into a folder")
        else:
            path = pickers.pick_new_file(self, "Export", Path(self.place.text()), confirm=False)
        if path:
            self.place.setText(str(path))
            self.place.setModified(True)

    def _check_place(self) -> None:
        out = pickers.typed_path(self.place.text(), "")
        if out.is_file():
            text = f"{out} exists already."
            ask(self, "Replace the file?", text, "Replace", lambda: self._export(out))
        else:
            self._export(out)

    def _export(self, out: Path, *, overwrite: bool = False) -> None:
        def failed(error: CuratorError) -> None:
            if isinstance(error, WouldOverwrite):
                again = partial(self._export, out, overwrite=True)
                text = (
                    f"{out} is, or holds, a file that this project was read from or that Curator "
                    "did not write. Files with the same names as the export’s would be replaced."
                )
                ask(self, "Overwrite your own files?", text, "Overwrite", again)
            else:
                self.fail(error)

        everything = self.everything.isChecked()
        project = self._driver.project
        job = Job.in_thread(
            export_project, project, out, self._format, everything=everything, overwrite=overwrite
        )
        watch(self, "Exporting", job, self._report, failed)

    def _report(self, exported: Exported, notices: Notices) -> None:
        Preferences().set("export format", self._format)
        self._driver.say(str(exported))
        owner = self._driver.owner
        self.leave(lambda: NoticeReport(owner, "Exported", str(exported), notices.items).open())
