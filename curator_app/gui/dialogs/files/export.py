"""Choosing what to export, in which format, and where."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox

from curator_app.corpus import WouldOverwrite
from curator_app.corpus.destinations import is_replaceable
from curator_app.errors import CuratorError
from curator_app.gui.dialogs.sheets.export_options import SheetOptionsView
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
from curator_app.project.exchange.exporting.sheet_options import SheetOptions
from curator_app.project.holdings import count_finished
from curator_app.review.background.jobs import Job

FOR_SHEETS = ("sheet", "sssom", "term-requests")
"""All that a project of sheets alone is offered."""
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
OWN_FILE = (
    "Overwrite your own file?",
    "{} is not an export as Curator left it: it is one of your own files, or you have changed it "
    "since. What it holds would be lost. Cancel to choose another name.",
)
OWN_FILES = (
    "Overwrite your own files?",
    "{} holds files of your own, or exports that you have changed since. Those with the same "
    "names as the export’s would be lost. Cancel to choose another folder.",
)


class ExportDialog(Dialog):
    """With the id of a `sheet`, it starts on giving that one back."""

    def __init__(self, driver: Driver, sheet: str = "") -> None:
        super().__init__(driver.owner, "Export")
        self._driver = driver
        self._options: SheetOptions | None = None
        index = driver.session.index
        offered = FOR_SHEETS if index.only_sheets else PROJECT_FORMATS
        self.formats = [name for name in offered if name != "sheet" or index.sheets.tables]
        self.format = chooser("Format", map(_title, self.formats))
        self.format.setCurrentIndex(self.formats.index(self._likely_format()))
        self.sheet = SheetOptionsView(driver.project, sheet, has_fields=index.sheets.has_fields)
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
        fields.setRowVisible(self.finished_only, not index.only_sheets)
        self.format.currentIndexChanged.connect(self._follow_format)
        self.sheet.file_changed.connect(self._follow_file)
        self.sheet.setParent(self)
        self._follow_format()
        self.offer("Export", self._check_place)
        self.compose(self.hint, fields, self.sheet, None, size=(40, 0))
        self.format.setFocus()

    @property
    def _format(self) -> str:
        return self.formats[self.format.currentIndex()]

    @property
    def _suffix(self) -> str:
        return (
            self.sheet.suffix if self._format == "sheet" else PROJECT_FORMATS[self._format].suffix
        )

    def _likely_format(self) -> str:
        last = Preferences().text("export format")
        session = self._driver.session
        if "sheet" in self.formats and not session.statements.active:
            return "sheet"
        if session.statements.active and "statements" in self.formats:
            return "statements"
        if not session.index.states and "screening" in self.formats:
            return "screening"
        if last in self.formats:
            return last
        return self.formats[0] if self._driver.session.index.came_marked else "summary"

    def _follow_format(self) -> None:
        index, written = self._driver.session.index, WHAT_IS_WRITTEN
        state = f"{index.decided:,} of {index.total:,} mentions are decided."
        if index.only_sheets:
            decided, total = self._driver.session.value_progress.counts
            state = f"{decided:,} of {total:,} values are decided."
        self.hint.setText(f"{state} {written.get(self._format, written[''])}")
        self.everything.setText(WHAT_ELSE.get(self._format, WHAT_ELSE[""]))
        self.everything.setEnabled(PROJECT_FORMATS[self._format].takes_everything)
        self.sheet.setVisible(self._format == "sheet")
        if not self.place.isModified():
            self._follow_file()
        self.fit_height()

    def _follow_file(self) -> None:
        """A name that was typed keeps its stem, since its ending says what is written."""
        project, typed = self._driver.project.path, Path(self.place.text().strip() or ".")
        if self.place.isModified() and typed.name:
            self.place.setText(str(typed.with_suffix(self._suffix)))
            self.place.setModified(True)
            return
        name = f"{project.stem}-{self._format}"
        if self._suffix.startswith(f".{self._format}."):
            name = project.stem
        elif self._format == "sheet" and self.sheet.name:
            name = f"{Path(self.sheet.name).stem}-mapped"
        self.place.setText(str(pickers.folder_for_results(project) / f"{name}{self._suffix}"))

    def _pick_place(self) -> None:
        if not self._suffix:
            path = pickers.pick_folder(self, "Export into a folder")
        else:
            path = pickers.pick_new_file(self, "Export", Path(self.place.text()), confirm=False)
        if path:
            self.place.setText(str(path))
            self.place.setModified(True)

    def _check_place(self) -> None:
        out = pickers.typed_path(self.place.text(), "")
        self._options = self.sheet.options() if self._format == "sheet" else None
        if is_replaceable(out):  # any other file gets the graver question below
            text = f"{out} exists already."
            ask(self, "Replace the file?", text, "Replace", lambda: self._export(out))
        else:
            self._export(out)

    def _export(self, out: Path, *, overwrite: bool = False) -> None:
        def failed(error: CuratorError) -> None:
            if isinstance(error, WouldOverwrite):
                again = partial(self._export, out, overwrite=True)
                title, text = OWN_FILES if out.is_dir() else OWN_FILE
                ask(self, title, text.format(out), "Overwrite", again)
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
            sheet=self._options,
        )
        watch(self, "Exporting", job, self._report, failed)

    def _report(self, exported: Exported, notices: Notices) -> None:
        Preferences().set("export format", self._format)
        if self._options:
            with suppress(CuratorError):  # the export itself has succeeded
                self.sheet.remember()
        self._driver.say(str(exported))
        owner = self._driver.owner
        self.leave(lambda: NoticeReport(owner, "Exported", str(exported), notices.items).open())


def _title(name: str) -> str:
    format = PROJECT_FORMATS[name]
    return format.title if name == "sheet" else f"{format.title}  ({format.suffix or 'a folder'})"
