"""Writing the guidelines and the notes on concepts, and changing the requests for terms."""

from __future__ import annotations

from curator_app.project import KnownConcept, RequestedTerm
from curator_app.project.ontologies import guidelines, term_requests
from curator_app.review.deciding.next_screen import keep_place, stay
from curator_app.review.navigator import Navigator
from curator_app.review.redraw import Redraw


class Guide:
    """Saves each change as one undo step. None of them decides a mention."""

    def __init__(self, navigator: Navigator) -> None:
        self._navigator = navigator
        self._project = navigator.index.project

    def set_guidelines(self, text: str) -> Redraw:
        return stay(self._navigator, guidelines.set_guidelines(self._project, text))

    def set_note(self, concept: KnownConcept, text: str) -> Redraw:
        """An empty text removes the note."""
        return stay(self._navigator, guidelines.set_note(self._project, concept, text))

    def save_term(self, term: RequestedTerm) -> Redraw:
        """Ask for a `checked_term`, or change the request for it."""
        return keep_place(self._navigator, term_requests.request_term(self._project, term))

    def withdraw_term(self, id: str) -> Redraw:
        return keep_place(self._navigator, term_requests.withdraw_term(self._project, id))
