"""Saving the finder's finds bit by bit, by the rule that nothing moves while it is on screen."""

from __future__ import annotations

import time
from collections.abc import Callable, Container, Iterable, Sequence

from curator_app.errors import CuratorError
from curator_app.files.text import counted
from curator_app.finding.finder import ScoredSpan
from curator_app.project.decisions.found import refresh_found
from curator_app.project.decisions.log import ActionResult
from curator_app.project.proposals.find_schedule import UP_TO_DATE, Found
from curator_app.review.background.client import WorkerClient
from curator_app.review.documents.navigator import DocumentNavigator
from curator_app.review.navigator import Navigator
from curator_app.review.redraw import Redraw, Update

DOCUMENTS_AHEAD = 3
SECONDS_BETWEEN_SAVES = 0.25
MENTIONS_PER_SAVE, DOCUMENTS_PER_SAVE = 150, 25
"""They are saved between two key presses, so no save may be long."""


class Finds:
    """`current` gives the navigator that is in sight: `documents`, or the Review tab's."""

    def __init__(
        self, worker: WorkerClient, documents: DocumentNavigator, current: Callable[[], Navigator]
    ) -> None:
        self._worker, self._documents, self._current = worker, documents, current
        self._index, self._project = documents.index, documents.index.project
        self._unsaved: dict[str, dict[str, Sequence[ScoredSpan]]] = {}
        self._saved_at = 0.0
        self._upcoming: Sequence[str] = ()
        self._was_finding = False
        self._asked_for: str | None = None
        """A document whose next finds the curator wants, even while it is on screen."""
        self._awaited: str | None = None
        """The document on screen, until the finder has reported on it."""
        documents.document_followers.append(self._look_ahead)
        self._index.load_followers.append(self._unsaved.clear)  # a text may have changed

    def expect_new(self, withdrawn: Iterable[tuple[str, str]]) -> None:
        """Other types are looked for now. Take back the finds of these documents and types."""
        for document, type in withdrawn:
            self._unsaved.setdefault(document, {})[type] = ()
        self._asked_for = self._current().document

    def refresh_here(self) -> Redraw:
        """Let in what the finder has learned since the document on screen was opened."""
        change = self._save([self._current().document or ""])
        self._index.apply(change)
        self._move_on()
        coming = sum(s.present and not change.before[id].present for id, s in change.after.items())
        going = sum(not state.present for state in change.after.values())
        if not (coming or going):
            return Redraw("These are the latest found mentions", group=True)
        message = f"Added {counted(coming, 'mention')} here, and withdrew {going:,}"
        return Redraw(message, saved=True, queue=True, group=True, choices=True)

    def take_in(self, arrived: Iterable[Found], update: Update) -> None:
        """Keep the finds that have arrived, and let in those that can be shown now."""
        for document, finds in arrived:
            self._unsaved.setdefault(document, {}).update(finds)
        was_finding, self._was_finding = self._was_finding, self._worker.is_finding
        navigator = self._current()
        shown = navigator.document
        try:
            change = self._save_what_is_due(navigator)
        except CuratorError as error:
            update.errors.append(f"Finding mentions has stopped. {error}")
            return
        if change:
            self._index.apply(change)
        awaited = shown if shown and self._worker.is_searching(shown) else None
        update.mentions = self._move_on() or bool(change) or awaited != self._awaited
        update.mentions |= not self._index.states and was_finding != self._was_finding
        self._awaited = awaited

    def close(self, knowledge: str | None) -> None:
        """Save what is left. With the `knowledge` that found it all, the next sitting can rest."""
        if self._unsaved:
            self._save(list(self._unsaved))
        if knowledge and knowledge != self._project.setting(UP_TO_DATE):
            self._project.set_setting(UP_TO_DATE, knowledge)

    def _save_what_is_due(self, navigator: Navigator) -> ActionResult:
        shown = navigator.document or ""
        group = navigator.group.mentions if navigator.group else ()
        if shown == self._asked_for and self._unsaved.get(shown):
            self._asked_for = shown if self._worker.is_searching(shown) else None
            return self._save([shown])
        if types := self._types_yet_to_show(shown):
            return self._save([shown], set(group), types)
        due = self._due(shown)
        return self._save(due, set(group)) if due else ActionResult()

    def _due(self, shown: str) -> list[str]:
        """The documents whose finds to save now, those that come up next first."""
        if time.monotonic() - self._saved_at < SECONDS_BETWEEN_SAVES:
            return []
        soon = [id for id in self._upcoming if id in self._unsaved]
        chosen: dict[str, None] = {}
        size = 0
        for document in (*soon, *self._unsaved):
            if size >= MENTIONS_PER_SAVE or len(chosen) >= DOCUMENTS_PER_SAVE:
                break
            if document != shown:
                chosen[document] = None
                size += sum(map(len, self._unsaved[document].values()))
        return list(chosen)

    def _save(
        self, documents: Sequence[str], keep: Container[str] = (), types: Container[str] = ()
    ) -> ActionResult:
        """Write these documents' finds, of `types` if any are given. Those in `keep` stay."""
        finds = {id: self._unsaved.pop(id) for id in documents if id in self._unsaved}
        for id, found in finds.items():
            if later := {type: found.pop(type) for type in [*found] if types and type not in types}:
                self._unsaved[id] = later
        self._saved_at = time.monotonic()
        try:
            return refresh_found(self._project, finds, keep=keep)
        except CuratorError:
            self._unsaved.clear()
            if "finding" in self._worker.tasks:
                self._worker.stop("finding")
            raise

    def _types_yet_to_show(self, shown: str) -> set[str]:
        """A type's first finds may appear under the curator's eyes, as they move nothing."""
        if not (types := set(self._unsaved.get(shown, ()))):
            return types
        states = self._index.mentions_in(shown)
        if shown == self._awaited:  # a full text comes with the decided finds of its abstract
            return types - {s.type for s in states if s.origin == "finder" and not s.decided}
        return types - {state.type for state in states if state.origin != "file"}

    def _move_on(self) -> bool:
        """Leave an empty screen for a mention that has been found meanwhile."""
        navigator = self._current()
        if navigator.group or navigator.resting or not navigator.queue.waiting:
            return False
        if navigator is self._documents:
            navigator.advance()
        else:
            navigator.show(navigator.queue.filter)
        return True

    def _look_ahead(self, document: str | None) -> None:
        self._asked_for = None
        self._awaited = document if document and self._worker.is_searching(document) else None
        if document is not None:
            ahead = self._documents.documents.upcoming(document, DOCUMENTS_AHEAD)
            self._upcoming = [document, *ahead]
            self._worker.search_first(self._upcoming)
