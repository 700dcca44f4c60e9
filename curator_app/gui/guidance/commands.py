"""The commands for guidelines and new terms, and those on the concept that is highlighted."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from curator_app.errors import CuratorError
from curator_app.files.text import counted
from curator_app.gui.deciding.page import DecidingPage, Handlers
from curator_app.gui.driver import Driver
from curator_app.gui.guidance.guidelines import GuidelinesDialog, NoteDialog
from curator_app.gui.guidance.terms import RequestedTermsDialog, TermDialog
from curator_app.gui.ontology.concept_menu import copy, open_page
from curator_app.gui.widgets.plain import one_line
from curator_app.project.ontologies.term_requests import TermWish
from curator_app.review.choices import Choice
from curator_app.review.deciding.guiding import Guide

PROVISIONAL = "It gets a provisional id, and is proposed from now on."

ConceptInSight = tuple[str, str]
"""A mention type, and the id of the highlighted concept among its ontologies, if any."""


class GuidanceCommands:
    """`deciding` gives the tab in sight, if mentions are decided in it."""

    def __init__(
        self,
        driver: Driver,
        in_sight: Callable[[], ConceptInSight],
        deciding: Callable[[], DecidingPage | None],
    ) -> None:
        self._driver = driver
        self._in_sight = in_sight
        self._deciding = deciding

    def handlers(self) -> Handlers:
        return {
            "guidelines": lambda: GuidelinesDialog(self._driver).open(),
            "requested_terms": self._list_terms,
            "request_term": self._request_term,
            "note": partial(self._on_concept, self._write_note),
            "copy_id": partial(self._on_concept, self._copy_id),
            "concept_page": partial(self._on_concept, open_page),
        }

    def _on_concept(self, command: Callable[[str], object]) -> None:
        if id := self._in_sight()[1]:
            command(id)
        else:
            self._driver.say("Highlight a concept first.")

    def _copy_id(self, id: str) -> None:
        copy(id)
        self._driver.say(f"Copied {id}")

    def _write_note(self, id: str) -> None:
        concept = self._driver.session.index.concepts.sources(self._in_sight()[0]).concept(id)
        if concept is None:
            raise CuratorError(f"No ontology that is loaded has {id}, so it cannot have a note.")
        NoteDialog(self._driver.owner, self._driver, concept).open()

    def _list_terms(self) -> None:
        RequestedTermsDialog(self._driver, self._in_sight()[1], self._export_terms).open()

    def _export_terms(self) -> None:
        from curator_app.gui.dialogs.files.export import ExportDialog

        dialog = ExportDialog(self._driver)
        dialog.format.setCurrentIndex(dialog.formats.index("term-requests"))
        dialog.open()

    def _request_term(self) -> None:
        """For the ticked mentions, if there are any on screen."""
        driver, page, (type, id) = self._driver, self._deciding(), self._in_sight()
        sources = driver.session.index.concepts.sources(type)
        ids, label, hint = [id], "", PROVISIONAL
        then = Guide(driver.session.current).save_term
        if page is not None and (group := page.navigator.group) and group.ticked_count:
            ids += (choice.id for choice in group.choices)
            label = one_line(group.lead.meaning_text or group.lead.text)
            hint += f" It is accepted for the {counted(group.ticked_count, 'ticked mention')}."
            then = page.choices.decider.request_term
        parents = [
            Choice(id, sources.label(id)) for id in dict.fromkeys(ids) if sources.concept(id)
        ]
        TermDialog(driver.owner, driver, type, TermWish(label), parents, then, hint=hint).open()
