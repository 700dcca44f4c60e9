"""The commands that share out the work, and bring it back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from curator_app.gui.driver import Driver
from curator_app.gui.prompts import pickers
from curator_app.gui.prompts.notices import NoticeReport
from curator_app.gui.prompts.working import watch
from curator_app.notices import Notices
from curator_app.review.background.jobs import Job, unreported
from curator_app.review.documents.document_list import DocumentFilter
from curator_app.review.queue_filter import QueueFilter


class TeamCommands:
    """The File menu's commands for a team's lead."""

    def __init__(
        self,
        driver: Driver,
        show_queue: Callable[[QueueFilter], object],
        show_tab: Callable[[str], object],
    ) -> None:
        self._show_tab = show_tab
        self._driver = driver
        self._show_queue = show_queue

    def handlers(self) -> dict[str, Callable[[], object]]:
        """By the name of the command."""
        return {"split": self._split, "merge": self._pick_copies}

    def merge(self, copies: Sequence[Path]) -> None:
        """Merge them, say what came, and open the disagreements if there are any."""
        from curator_app.project.exchange.merging import Merged, merge

        def report(merged: Merged, notices: Notices) -> None:
            if merged.disagreements:
                self._show_queue(QueueFilter("disagreements"))
            elif merged.screening_disagreements:
                self._show_tab("documents")
                papers = self._driver.session.documents
                self._driver.do(lambda: papers.show_documents(DocumentFilter("disputed")))
            NoticeReport(self._driver.owner, "Merged", str(merged), notices.items).open()

        self._driver.write("Merging", Job.in_thread(merge, self._driver.project, *copies), report)

    def _pick_copies(self) -> None:
        title = "Choose your colleagues’ copies"
        if copies := pickers.pick_files(self._driver.owner, title, pickers.PROJECTS):
            self.merge(copies)

    def _split(self) -> None:
        from curator_app.gui.team.split_dialog import SplitDialog
        from curator_app.project.exchange.splitting import Workload

        def ask_how(workload: Workload, notices: Notices) -> None:
            workload.require_work()
            SplitDialog(self._driver, workload).open()

        job = Job.in_thread(unreported(Workload), self._driver.project)
        watch(self._driver.owner, "Counting what is left to do", job, ask_how)
