"""Choosing what to export, in which format, and where."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox

from curator_app.corpus import WouldOverwrite
from curator_app.corpus.destinations import is_replaceable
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
from curator_app.project.exchange.exporting import PROJECT_FORMATS, Exported, export_project
from curator_app.project.exchange.exporting.sheet import sheet_suffix
from curator_app.project.holdings import count_finished, has_sheets
from curator_app.review.background.jobs import Job

FORMATS = list(PROJECT_FORMATS)
WHAT_IS_WRITTEN = {
    "": "Only accepted ones are exported, unless you say otherwise.",
    "sheet": "Every row comes back as it was typed, and an open value gets no id.",
    "screening": "Every paper gets a row, with its screening and the reason.",
    "sssom": "Each distinct text gets a row for each of its concepts.",
    "statements": "Each accepted statement gets a row, with its paper and its sentence.",
    "kgx": "Each accepted statement becomes an edge, with all the papers that make it.",
}
WHAT_ELSE = {
    "": "Also the mentions that are not accepted, or not settled",
    "sheet": "Also the disputed and outdated decisions, marked",
    "summary": "Also the disputed and outdated decisions, marked",
    "statements": "Also the statements that are open, rejected or not settled",
    "sssom": "Also rejected and unsettled concepts, and texts with no term",
}


class ExportDialog(Dialog):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver.owner, "Export")
        self._driver = driver
        self._suffixes = {name: format.suffix for name, format in PROJECT_FORMATS.items()}
        self._suffixes["sheet"] = sheet_suffix(driver.project)
        titles = (
            f"{format.title}  ({self._suffixes[name] or 'a folder'})"
            for name, format in PROJECT_FORMATS.items()
        )
        self.format = chooser("Format", titles)
        self.format.setCurrentIndex(FORMATS.index(self._likely_format()))
        self.place = line_edit("Export to")
        browse = button("Browse…", self._pick_place)
        self.everything = QCheckBox()
        finished = count_finished(driver.project)
        self.finished_only = QCheckBox(f"Only the finished documents ({finished:,})")
        self.finished_only.setEnabled(finished > 0)
        self.hint = Label(wrap=True)
        fields = form(
            ("Format", self.format),
            ("To", row(self.place, browse)),
            ("", self.everything),
            ("", self.finished_only),
        )
        self.format.currentIndexChanged.connect(self._follow_format)
        self._follow_format()
        self.offer("Export", self._check_place)
        self.compose(self.hint, fields, size=(40, 0))
        self.format.setFocus()

    @property
    def _format(self) -> str:
        return FORMATS[self.format.currentIndex()]

    def _likely_format(self) -> str:
        last = Preferences().text("export format")
        if has_sheets(self._driver.project):
            return "sheet"
        if last in FORMATS and last != "sheet":
            return last
        return FORMATS[0] if self._driver.session.index.came_marked else "summary"

    def _follow_format(self) -> None:
        index, written = self._driver.session.index, WHAT_IS_WRITTEN
        state = f"{index.decided:,} of {index.total:,} mentions are decided."
        self.hint.setText(f"{state} {written.get(self._format, written[''])}")
        self.everything.setText(WHAT_ELSE.get(self._format, WHAT_ELSE[""]))
        self.everything.setEnabled(PROJECT_FORMATS[self._format].takes_everything)
        if not self.place.isModified():
            name = f"{self._driver.project.path.stem}-{self._format}"
            folder = pickers.folder_for_results(self._driver.project.path)
            self.place.setText(str(folder / f"{name}{self._suffixes[self._format]}"))

    def _pick_place(self) -> None:
        if not self._suffixes[self._format]:
            path = pickers.pick_folder(self, "Export into a folder")
        else:
            path = pickers.pick_new_file(self, "Export", Path(self.place.text()), confirm=False)
        if path:
            self.place.setText(str(path))
            self.place.setModified(True)

    def _check_place(self) -> None:
        out = pickers.typed_path(self.place.text(), "")
        if is_replaceable(out):  # any other file gets the graver question below
            text = f"{out} exists already."
            ask(self, "Replace the file?", text, "Replace", lambda: self._export(out))
        else:
            self._export(out)

    def _export(self, out: Path, *, overwrite: bool = False) -> None:
        def failed(error: CuratorError) -> None:
            if isinstance(error, WouldOverwrite):
                again = partial(self._export, out, overwrite=True)
                text = (
                    f"{out} is, or holds, a file that this project was read from, that Curator "
                    "did not write, or that was changed since. Files with the same names as the "
                    "export’s would be replaced."
                )
                ask(self, "Overwrite your own files?", text, "Overwrite", again)
            else:
                self.fail(error)

        job = Job.in_thread(
            export_project,
            self._driver.project,
            out,
            self._format,
            everything=self.everything.isEnabled() and self.everything.isChecked(),
            finished_only=self.finished_only.isChecked(),
            overwrite=overwrite,
        )
        watch(self, "Exporting", job, self._report, failed)

    def _report(self, exported: Exported, notices: Notices) -> None:
        Preferences().set("export format", self._format)
        self._driver.say(str(exported))
        owner = self._driver.owner
        self.leave(lambda: NoticeReport(owner, "Exported", str(exported), notices.items).open())
