"""Naming the curators, and seeing what each would get before the copies are written."""

from __future__ import annotations

import re
from functools import partial

from PySide6.QtWidgets import QSpinBox

from curator_app.files.text import counted
from curator_app.gui.background import Background
from curator_app.gui.driver import Driver
from curator_app.gui.prompts import pickers
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.prompts.messages import tell
from curator_app.gui.widgets.layout import form, row
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import Label, button, line_edit, named
from curator_app.gui.widgets.row_list import RowList
from curator_app.notices import Notices
from curator_app.project.exchange.splitting import Share, SplitPlan, Workload, copy_paths, split
from curator_app.review.background.jobs import Job, progress_only

FIRST_OVERLAP = 10
HINT = "Each curator gets a copy of the project that opens on their share of what is left to do."
OVERLAP = "goes to everyone, to decide blind. It measures how far they agree."


class ShareList(RowList[Share]):
    """One line for each curator."""

    def paint_row(self, row: Share, number: int, lines: list[Line]) -> None:
        lines[0].text(row.size, at_end=True)
        lines[0].text(row.name, bold=True)

    def describe(self, row: Share) -> str:
        return str(row)


class SplitDialog(Dialog):
    """Shares out a `Workload`."""

    def __init__(self, driver: Driver, workload: Workload) -> None:
        super().__init__(driver.owner, "Share out the work")
        self._driver, self._workload = driver, workload
        self._planning = Background(self)
        path = driver.project.path
        folder = pickers.folder_for_results(path) / f"{path.stem} shares"
        self.names = line_edit("Curators", "Their names, with commas between them")
        self.overlap = named(QSpinBox(maximum=100, value=FIRST_OVERLAP, suffix="%"), "Overlap")
        self.overlap.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.folder = line_edit("Folder for the copies", text=str(folder))
        self.list = ShareList("What each curator gets")
        self.list.empty_text = "Type the names to see what each would get."
        self.common = Label(look="muted")
        fields = form(
            ("Curators", self.names),
            ("Overlap", row(self.overlap, Label(OVERLAP, "muted"), None)),
            ("Folder", row(self.folder, button("Choose…", self._pick_folder), grow=self.folder)),
        )
        parts = (Label(HINT, wrap=True), fields, self.list, self.common)
        self.compose(*parts, grow=self.list, size=(42, 27))
        self.offer("Write the copies", self._write)
        self.names.textChanged.connect(self._preview)
        self.overlap.valueChanged.connect(self._preview)
        self.finished.connect(self._planning.stop)
        self.names.setFocus()

    def _team(self) -> list[str]:
        return [name for name in re.split("[,;]", self.names.text()) if name.strip()]

    def _preview(self) -> None:
        plan = partial(self._workload.plan, self._team(), self.overlap.value() / 100)
        self._planning.run(plan, self._show_plan, self._show_problem)

    def _show_plan(self, plan: SplitPlan) -> None:
        self.complain("")
        self.list.show_rows(plan.shares, -1)
        self.common.setText(plan.in_common)

    def _show_problem(self, error: BaseException) -> None:
        self.complain(str(error) if self._team() else "")
        self.list.show_rows([])
        self.common.clear()

    def _pick_folder(self) -> None:
        if folder := pickers.pick_folder(self, "Choose a folder for the copies"):
            self.folder.setText(str(folder))

    def _write(self) -> None:
        driver, team, overlap = self._driver, self._team(), self.overlap.value() / 100
        folder = pickers.typed_path(self.folder.text(), "")
        copy_paths(folder, team)  # refuses while the fields can still be corrected

        def report(plan: SplitPlan, notices: Notices) -> None:
            text = (
                f"{plan}\n\nThe copies are in {folder}. Send each curator their file, with the "
                "ontology’s file to keep beside it. When they come back, choose File > Merge "
                "colleagues’ copies."
            )
            tell(driver.owner, f"The work is in {counted(len(team), 'share')}", text)

        def start() -> None:
            job = Job.in_thread(progress_only(split), driver.project, team, folder, overlap)
            driver.write("Sharing out the work", job, report)

        self.leave(start)
