"""The Sheet menu's work on whole sheets, and on the mappings that people already have."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from curator_app.gui.driver import Driver
from curator_app.gui.keyboard import keys
from curator_app.gui.prompts import pickers
from curator_app.gui.prompts.messages import tell
from curator_app.gui.prompts.notices import NoticeReport
from curator_app.gui.prompts.working import watch
from curator_app.notices import Notices
from curator_app.progress import Progress, silent
from curator_app.project import Store
from curator_app.review.background.jobs import Job, progress_only, unreported
from curator_app.review.queue_filter import QueueFilter

if TYPE_CHECKING:
    from curator_app.project.exchange.decision_table import Decided
    from curator_app.project.exchange.sheets import SheetEntry
    from curator_app.project.ontologies.id_checks import IdProblem

MAPPINGS = "Choose a table of values and ids, a mapped sheet, SSSOM or Usagi’s export"
NO_IDS = (
    "No sheet came with ids. To check a column of them, import the sheet again ({}), and choose "
    "that column under “Its ids are in”."
)


class SheetCommands:
    def __init__(self, driver: Driver, show_queue: Callable[[QueueFilter], object]) -> None:
        self._driver = driver
        self._show_queue = show_queue

    def handlers(self) -> dict[str, Callable[[], object]]:
        return {
            "sheets": self._list_sheets,
            "import_mappings": self._import_mappings,
            "check_ids": self._check_ids,
        }

    def _list_sheets(self) -> None:
        from curator_app.gui.dialogs.files.export import ExportDialog
        from curator_app.gui.dialogs.sheets.sheet_list import SheetsDialog
        from curator_app.project.exchange.sheets import list_sheets

        def export(sheet: str) -> None:
            ExportDialog(self._driver, sheet).open()

        def show(sheets: list[SheetEntry], notices: Notices) -> None:
            if sheets:
                SheetsDialog(self._driver, sheets, export).open()
            else:
                self._driver.say("The project has no sheet.")

        job = Job.in_thread(unreported(list_sheets), self._driver.project)
        watch(self._driver.owner, "Listing the sheets", job, show)

    def _import_mappings(self) -> None:
        owner = self._driver.owner

        def report(decided: Decided, notices: Notices) -> None:
            undo = f" {keys.hint('undo')} takes that back." if decided.change else ""
            NoticeReport(owner, "Mappings imported", f"{decided}{undo}", notices.items).open()

        if path := pickers.pick_file(owner, MAPPINGS):
            job = Job.in_thread(_take_mappings, self._driver.project, path)
            self._driver.write("Importing the mappings", job, report)

    def _check_ids(self) -> None:
        from curator_app.gui.dialogs.sheets.id_problems import IdProblemsDialog
        from curator_app.project.ontologies.id_checks import id_problems

        owner, states = self._driver.owner, self._driver.session.index.states

        def show(problems: dict[str, list[IdProblem]], notices: Notices) -> None:
            if problems:
                IdProblemsDialog(owner, problems, self._show_queue).open()
            else:
                text = "Of those that you have not decided, none is obsolete, unknown or at odds."
                tell(owner, "The ids are sound", text)

        if not any(state.given for state in states.values()):
            tell(owner, "There are no ids to check", NO_IDS.format(keys.hint("import_documents")))
            return
        job = Job.in_thread(progress_only(id_problems), self._driver.project)
        watch(owner, "Checking the ids", job, show)


def _take_mappings(project: Store, path: Path, notices: Notices, progress: Progress) -> Decided:
    from curator_app.project.exchange.decision_table import decide_from_table
    from curator_app.project.proposals.parts import follow_decisions

    decided = decide_from_table(project, path, notices=notices, progress=progress)
    # The decisions are saved by now, so stopping must not leave the window behind them.
    follow_decisions(project, silent)
    return decided
