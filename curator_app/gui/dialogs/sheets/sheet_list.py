"""The project's sheets, each of which can be exported, replaced or removed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from curator_app.files.text import counted
from curator_app.gui.driver import Driver
from curator_app.gui.keyboard import keys
from curator_app.gui.prompts import pickers
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.prompts.messages import ask
from curator_app.gui.prompts.notices import NoticeReport
from curator_app.gui.theme import colours
from curator_app.gui.widgets.layout import panel
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import Label, button
from curator_app.gui.widgets.row_list import RowList
from curator_app.notices import Notices
from curator_app.project.exchange.sheets import SheetEntry, remove_sheets, replace_sheet
from curator_app.review.background.jobs import Job, unreported

HINT = (
    "Replace a sheet by its corrected file, and each value that is still there keeps its decision."
)


class SheetList(RowList[SheetEntry]):
    lines = 2

    def paint_row(self, row: SheetEntry, number: int, lines: list[Line]) -> None:
        muted = colours().muted
        lines[0].text(_progress(row), muted if row.open else colours().accent, at_end=True)
        lines[0].text(row.name, bold=True)
        lines[0].text(counted(row.rows, "row"), muted)
        lines[1].text(row.id, muted, small=True, at_end=True)
        lines[1].text(_columns(row), muted, small=True)

    def describe(self, row: SheetEntry) -> str:
        return f"{row.name}, {counted(row.rows, 'row')}, {_progress(row)}\n{_columns(row)}"


class SheetsDialog(Dialog):
    """`export` is given a sheet's id."""

    def __init__(
        self, driver: Driver, sheets: Sequence[SheetEntry], export: Callable[[str], object]
    ) -> None:
        super().__init__(driver.owner, "Sheets")
        self._driver = driver
        self.list = SheetList("Sheets")
        self.list.show_rows(sheets)
        self.cancel.setText("Close")
        self.buttons.insertWidget(0, button("Replace…", self._replace))
        self.buttons.insertWidget(1, button("Remove…", self._remove))
        self.offer("Export…", lambda: self.leave(partial(export, self._sheet.id)))
        listed = panel(self.list)
        self.compose(listed, Label(HINT, "muted", wrap=True), grow=listed, size=(42, 22))
        self.list.setFocus()

    @property
    def _sheet(self) -> SheetEntry:
        return self.list.rows[max(self.list.position, 0)]

    def _replace(self) -> None:
        driver, old = self._driver, self._sheet
        if (path := pickers.pick_file(self, f"Choose the file that corrects {old.name}")) is None:
            return

        def report(new: SheetEntry, notices: Notices) -> None:
            text = (
                f"{new.name} has taken the place of {old.name}: {counted(new.rows, 'row')}, "
                f"{_progress(new)}. {keys.hint('undo')} takes that back."
            )
            NoticeReport(driver.owner, "Replaced", text, notices.items).open()

        def replace() -> None:
            job = Job.in_thread(replace_sheet, driver.project, old.id, path)
            driver.write("Replacing the sheet", job, report)

        self.leave(replace)

    def _remove(self) -> None:
        driver, sheet = self._driver, self._sheet

        def remove() -> None:
            job = Job.in_thread(unreported(remove_sheets), driver.project, [sheet.id])
            told = f"Removed {sheet.name} ({keys.hint('undo')} undoes)"
            driver.write("Removing the sheet", job, lambda *_: driver.say(told))

        text = (
            f"This takes its {counted(sheet.rows, 'row')} out of the project, with their "
            f"decisions. {keys.hint('undo')} brings them back."
        )
        ask(self, f"Remove {sheet.name}?", text, "Remove", lambda: self.leave(remove))


def _progress(sheet: SheetEntry) -> str:
    if not sheet.open:
        return "all decided"
    return f"{100 * (sheet.mentions - sheet.open) // sheet.mentions}% decided"


def _columns(sheet: SheetEntry) -> str:
    types: dict[str, list[str]] = {}
    for choice in sheet.columns:
        types.setdefault(choice.name, []).append(choice.type or choice.name)
    return "; ".join(
        name if its == [name] else f"{name}: {', '.join(its)}" for name, its in types.items()
    )
