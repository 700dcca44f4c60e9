"""The File menu's work on an open project: import, export and check."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from curator_app.gui.driver import Driver
from curator_app.gui.prompts.messages import tell
from curator_app.gui.prompts.working import watch
from curator_app.notices import Notices
from curator_app.review.background.jobs import Job, unreported

if TYPE_CHECKING:
    from curator_app.gui.dialogs.importing.import_dialog import ImportDialog


class FileCommands:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver

    def handlers(self) -> dict[str, Callable[[], object]]:
        return {
            "import_documents": self.import_documents,
            "fetch_papers": self._fetch_papers,
            "export": self._export,
            "check": self._check,
        }

    def import_documents(self, paths: Sequence[Path] = ()) -> None:
        self._import_dialog(paths).open()

    def _fetch_papers(self) -> None:
        dialog = self._import_dialog(())
        dialog.open()
        dialog.fetch()

    def _import_dialog(self, paths: Sequence[Path]) -> ImportDialog:
        from curator_app.gui.dialogs.importing.import_dialog import ImportDialog

        return ImportDialog(self._driver, paths)

    def _export(self) -> None:
        from curator_app.gui.dialogs.files.export import ExportDialog

        ExportDialog(self._driver).open()

    def _check(self) -> None:
        from curator_app.project.upkeep import Checked, check

        def report(checked: Checked, notices: Notices) -> None:
            if checked.faults:
                text = "File > Restore a backup goes back to an earlier copy."
                tell(owner, "The project file has faults", text, "\n".join(checked.faults))
            else:
                tell(owner, "The project file is sound", "Every decision follows from its log.")

        owner = self._driver.owner
        watch(
            owner,
            "Checking the project",
            Job.in_thread(unreported(check), self._driver.project),
            report,
        )
