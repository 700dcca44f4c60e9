"""The curator's say over the finder, and the rule that nothing moves while it is on screen."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from curator_app.errors import CuratorError
from curator_app.files.text import counted
from curator_app.finding.finder import FinderSettings
from curator_app.project.decisions.log import ActionResult
from curator_app.project.proposals.choices import choose_finders, chosen_finders
from curator_app.project.proposals.finding import types_to_find
from curator_app.review.documents.navigator import DocumentNavigator
from curator_app.review.finding.client import FinderClient
from curator_app.review.navigator import Navigator
from curator_app.review.redraw import Redraw, Update

DOCUMENTS_AHEAD = 3


class FindingControl:
    """Saves what is looked for in the project, and lets the finds in at the right moment.

    `current` gives the navigator that is in sight: `documents`, or the Review tab's.
    """

    def __init__(
        self, finder: FinderClient, documents: DocumentNavigator, current: Callable[[], Navigator]
    ) -> None:
        self._finder = finder
        self._documents = documents
        self._current = current
        self._index = documents.index
        self._project = documents.index.project
        self._asked_for: str | None = None
        """A document whose next finds the curator wants, even while it is on screen."""
        self._awaited: str | None = None
        """The document on screen, until the finder has reported on it."""
        documents.document_followers.append(self._look_ahead)

    def choices(self) -> dict[str, FinderSettings | None]:
        """The types that can be looked for, each with its settings if it is."""
        saved = chosen_finders(self._project)
        return dict.fromkeys(types_to_find(self._project)) | saved

    def look_for(self, wanted: Mapping[str, FinderSettings]) -> Redraw:
        """Look for these types. The untouched finds of those no longer wanted are withdrawn."""
        unwanted = choose_finders(self._project, wanted)
        self._finder.start()
        self._finder.withdraw(unwanted)
        self._asked_for = self._current().document
        names = ", ".join(wanted)
        return Redraw(f"Looking for {names}" if wanted else "Looking for nothing", saved=True)

    def cancel(self) -> Redraw:
        """Stop the finder until `look_for`, or the next sitting."""
        self._finder.stop()
        return Redraw("Finding is stopped. The mentions found so far stay")

    def refresh_here(self) -> Redraw:
        """Let in what the finder has learned since the document on screen was opened."""
        change = self._finder.save([self._current().document or ""])
        self._index.apply(change)
        self._move_on()
        coming = sum(s.present and not change.before[id].present for id, s in change.after.items())
        going = sum(not state.present for state in change.after.values())
        if not (coming or going):
            return Redraw("These are the latest found mentions", group=True)
        message = f"Added {counted(coming, 'mention')} here, and withdrew {going:,}"
        return Redraw(message, saved=True, queue=True, group=True, choices=True)

    def poll(self, update: Update) -> None:
        """Take in the finds that can be shown now."""
        was_busy = self._finder.activity is not None
        self._finder.receive(update)
        navigator = self._current()
        shown = navigator.document
        try:
            change = self._save_what_is_due(navigator)
        except CuratorError as error:
            update.errors.append(f"Finding mentions has stopped. {error}")
            return
        if change:
            self._index.apply(change)
        awaited = shown if shown and self._finder.is_searching(shown) else None
        update.mentions = self._move_on() or bool(change) or awaited != self._awaited
        update.mentions |= not self._index.states and was_busy != bool(self._finder.activity)
        self._awaited = awaited
        update.activity = self._finder.activity or update.activity

    def _save_what_is_due(self, navigator: Navigator) -> ActionResult:
        finder, shown = self._finder, navigator.document or ""
        group = navigator.group.mentions if navigator.group else ()
        if shown == self._asked_for and finder.unsaved_types(shown):
            self._asked_for = shown if finder.is_searching(shown) else None
            return finder.save([shown])
        if types := self._types_yet_to_show(shown):
            return finder.save([shown], set(group), types)
        due = finder.due(shown)
        return finder.save(due, set(group)) if due else ActionResult()

    def _types_yet_to_show(self, shown: str) -> set[str]:
        """A type's first finds may appear under the curator's eyes, as they move nothing."""
        if not (types := set(self._finder.unsaved_types(shown))):
            return types
        origins = ("finder",) if shown == self._awaited else ("finder", "curator")
        return types - {s.type for s in self._index.mentions_in(shown) if s.origin in origins}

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
        self._awaited = document if document and self._finder.is_searching(document) else None
        if document is not None:
            self._finder.want(
                [document, *self._documents.documents.upcoming(document, DOCUMENTS_AHEAD)]
            )
