"""Marking a new mention, and changing the span or type of one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from curator_app.corpus.model import Span, text_under
from curator_app.project.decisions import editing
from curator_app.project.decisions.documents import set_organism
from curator_app.review.deciding.next_screen import show_reshaped, stay
from curator_app.review.navigator import Navigator
from curator_app.review.redraw import Redraw

LONGEST_NAME = 100


class MentionEditor:
    """Saves each change as one undo step, and follows the mention to its new group."""

    def __init__(self, navigator: Navigator) -> None:
        self._navigator = navigator
        self._project = navigator.index.project

    def edit_mention(self, spans: Sequence[Span] | None = None, type: str | None = None) -> Redraw:
        """Change the focused mention."""
        group = self._navigator.group
        if group is None:
            return Redraw(self._navigator.summary())
        mention = group.single_out(group.focus)
        change = editing.edit_mention(self._project, mention, spans=spans, type=type)
        return show_reshaped(self._navigator, change)

    def evident_type(self, document: str, spans: Sequence[Span]) -> str | None:
        """The one type that a new mention can have, if there is no need to ask.

        That is the project's only type, else the type of the same words in this document, else the
        type whose ontology alone has them as a name.
        """
        index, worker = self._navigator.index, self._navigator.rankings.worker
        words = text_under(index.text(document), tuple(spans)).casefold()

        def has_name(type: str) -> bool:
            ontology = index.ontology_for(type) if worker.can_search(type) else None
            hits = ontology.search(words, 1) if ontology and len(words) < LONGEST_NAME else []
            return any(hit.matched.casefold() == words for hit in hits)

        types = index.types()
        if len(types) > 1:
            same = [
                state for state in index.mentions_in(document) if state.text.casefold() == words
            ]
            taken = {state.type for state in same if state.spans == tuple(spans)}
            types = [*({state.type for state in same} or filter(has_name, types))]
            types = [type for type in types if type not in taken]
        return types[0] if len(types) == 1 else None

    def set_organism(self, taxon: int) -> Redraw:
        """Make it that of the paper on screen, or take that back if it is already."""
        index, paper = self._navigator.index, self._navigator.document
        if taxon <= 0 or paper is None or index.sheets.is_row(paper):
            return Redraw("Highlight a gene of the organism that this paper is about")
        species = "" if index.document(paper).organism == taxon else str(taxon)
        return stay(self._navigator, set_organism(self._project, [paper], species))

    def add_mention(self, document: str, spans: Sequence[Span], type: str) -> Redraw:
        change = editing.add_mention(self._project, document, spans, type)
        if self._navigator.index.sheets.is_row(document):  # whose cells have been set apart
            change = replace(change, needs_reload=True)
        return show_reshaped(self._navigator, change)
