"""Finding mentions in the project's texts, and adding them once their number is known."""

from __future__ import annotations

from PySide6.QtWidgets import QCheckBox

from curator_app.files.text import counted
from curator_app.gui.driver import Driver
from curator_app.gui.keyboard import keys
from curator_app.gui.prompts.messages import TypeDialog, ask
from curator_app.gui.prompts.working import watch
from curator_app.gui.widgets.plain import Label
from curator_app.notices import Notices
from curator_app.project.proposals.finding import FoundSpans, find_spans
from curator_app.review.background.jobs import Job, progress_only

HINT = "Curator looks for the ontology’s names, and for texts that you have accepted before."


class FindDialog(TypeDialog):
    def __init__(self, driver: Driver) -> None:
        types = driver.session.index.types() or ["Entity"]
        self.everywhere = QCheckBox("Also in documents that have such mentions already")
        parts = (Label(HINT, wrap=True), self.everywhere)
        super().__init__(driver.owner, "Find mentions", types, types[0], *parts)
        self._driver = driver
        self.offer("Find", self._find)

    def _find(self) -> None:
        everywhere = self.everywhere.isChecked()
        job = Job.on_copy(
            self._driver.project.path,
            progress_only(find_spans),
            self.type(),
            everywhere=everywhere,
        )
        watch(self, "Finding mentions", job, self._offer_found, self.fail)

    def _offer_found(self, found: FoundSpans, notices: Notices) -> None:
        if not found:
            self.complain("No new mention was found.")
            return
        driver = self._driver
        text = (
            f"Found {counted(sum(map(len, found.values())), 'mention')} in "
            f"{counted(len(found), 'document')}. They join the queue as open mentions; "
            f"D marks one that is not an entity, and {keys.hint('undo')} takes them all back."
        )

        def add() -> None:
            driver.do(lambda: driver.session.add_found(found))

        self.leave(lambda: ask(driver.owner, "Add these mentions?", text, "Add", add))
