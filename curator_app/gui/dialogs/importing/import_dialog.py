"""Importing into the open project."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from curator_app.corpus.sheets.model import ColumnChoice
from curator_app.files.text import counted
from curator_app.gui.dialogs.importing.steps import ImportSteps
from curator_app.gui.dialogs.mentions.offers import add_offers
from curator_app.gui.driver import Driver
from curator_app.gui.prompts.notices import NoticeReport
from curator_app.gui.widgets.plain import button
from curator_app.notices import Notice, Notices
from curator_app.project.exchange.importing import Imported
from curator_app.project.exchange.type_setup import (
    import_with_types,
    looked_for,
    type_setups,
    with_types_of,
)
from curator_app.project.holdings import mapped_columns
from curator_app.review.background.jobs import Job


class ImportDialog(ImportSteps):
    """Asks about types only where the project cannot tell what to do with the documents."""

    def __init__(self, driver: Driver, paths: Sequence[Path]) -> None:
        super().__init__(driver.owner, "Import", paths)
        self._driver = driver

    def earlier_columns(self) -> list[ColumnChoice]:
        return mapped_columns(self._driver.project) or super().earlier_columns()

    def documents_read(self) -> None:
        known = type_setups(self._driver.project)
        new = (setup for setup in with_types_of(known, list(self.counts)) if setup not in known)
        if not self.counts and not any(setup.search for setup in known):
            self.ask_types(looked_for(known), "Import", self._import)
        elif not all(setup.ontology for setup in new):
            self.ask_types(known, "Import", self._import)
        else:
            self.types = None
            self._import()

    def _import(self) -> None:
        setups = self.types.setups() if self.types else None
        self.note_use()
        given = (self.documents, self.sources.files.paths, self.sources.ids_are)
        start = partial(Job.in_thread, import_with_types, self._driver.project, *given)
        self.leave(partial(_import, self._driver, start, self.notices, setups=setups or None))


def _import(
    driver: Driver, start: Callable[..., Job[Imported]], earlier: list[Notice], **options: object
) -> None:
    def report(imported: Imported, notices: Notices) -> None:
        dialog = NoticeReport(driver.owner, "Imported", str(imported), [*earlier, *notices.items])
        if imported.changed_documents and "keep_both" not in options:
            again = partial(_import, driver, start, [], setups=None, keep_both=True)
            changed = counted(len(imported.changed_documents), "changed text")
            dialog.buttons.insertWidget(
                0, button(f"Add {changed} as new", lambda: dialog.leave(again))
            )
        add_offers(dialog, driver)
        dialog.open()

    driver.write("Importing", start(**options), report)
