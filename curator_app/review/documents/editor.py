"""Finishing and removing documents, and choosing what is quoted from them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from curator_app.files.text import counted
from curator_app.project.decisions import actions
from curator_app.project.decisions.documents import finish_documents, remove_documents
from curator_app.review.deciding.next_screen import stay
from curator_app.review.documents.navigator import DocumentNavigator
from curator_app.review.redraw import Redraw


class DocumentEditor:
    """Saves each change to whole documents as one undo step."""

    def __init__(self, navigator: DocumentNavigator) -> None:
        self._navigator = navigator
        self._project = navigator.index.project

    def finish(self, documents: Sequence[str]) -> Redraw:
        """Finish these and open the next unfinished one. Asks first if mentions are still open."""
        rows = [
            row for row in map(self._navigator.documents.describe, documents) if not row.finished
        ]
        if still_open := sum(row.mentions - row.decided for row in rows):
            where = "This document" if len(rows) == 1 else f"These {len(rows):,} documents"
            return Redraw(
                heading="Finish with open mentions?",
                question=f"{where} still {'has' if len(rows) == 1 else 'have'} "
                f"{counted(still_open, 'open mention')}. Finishing decides nothing: what is open "
                "stays in the Review tab's queue.",
                verb="Finish",
                on_yes=lambda: self._finish(documents),
            )
        return self._finish(documents)

    def unfinish(self, documents: Sequence[str]) -> Redraw:
        """Say that these need reading again."""
        change = finish_documents(self._project, documents, finished=False)
        return stay(self._navigator, change) if change else Redraw("This is not finished yet")

    def quote(self) -> Redraw:
        """Have the summary quote the current mention's sentence, or stop if it does."""
        if (group := self._navigator.group) is None:
            return Redraw("Click a mention in the sentence that you want to quote")
        state = group.focused
        if not (state.links or state.quoted):
            return Redraw("A sentence is quoted for a concept. Accept one for this mention first")
        return stay(self._navigator, actions.quote(self._project, state.id, not state.quoted))

    def remove(self, documents: Sequence[str]) -> Redraw:
        """Ask whether to take these out of the project, with their mentions and decisions."""
        rows = list(map(self._navigator.documents.describe, documents))
        if not rows:
            return Redraw(self._navigator.summary())
        what = f"“{rows[0].title}”" if len(rows) == 1 else counted(len(rows), "document")
        return Redraw(
            heading=f"Remove {'this document' if len(rows) == 1 else what}?",
            question=f"{what} will leave the project, with "
            f"{counted(sum(row.mentions for row in rows), 'mention')} and "
            f"{counted(sum(row.decided for row in rows), 'decision')}. Undo brings all of it back, "
            "and your own files are not touched.",
            verb="Remove",
            on_yes=lambda: stay(self._navigator, remove_documents(self._project, documents)),
        )

    def _finish(self, documents: Sequence[str]) -> Redraw:
        navigator = self._navigator
        change = finish_documents(self._project, documents)
        redraw = stay(navigator, change) if change else Redraw("This was finished already")
        if following := navigator.documents.upcoming(navigator.document, 1):
            navigator.open_document(following[0])
        else:
            navigator.open(None)
        return replace(redraw, queue=True, group=True, choices=True)
