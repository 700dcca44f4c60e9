"""Making one correction again wherever the same text stands, as one undo step."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import count
from typing import Literal, NamedTuple

from curator_app.corpus.model import Document, SectionKind, Span
from curator_app.files.text import counted
from curator_app.finding.finder import FinderSettings
from curator_app.finding.phrases import phrase_key, places_of
from curator_app.finding.stretches import searched_stretches
from curator_app.progress import Progress, silent
from curator_app.project.decisions.actions import not_an_entity
from curator_app.project.decisions.differences import Edit
from curator_app.project.decisions.editing import shaped
from curator_app.project.decisions.log import ActionResult, new_provenance, record
from curator_app.project.storage.bindings import binding_for, list_bindings
from curator_app.project.storage.documents import stored_documents
from curator_app.project.storage.mention_rows import (
    NewMention,
    insert_mentions,
    mentions_of_documents,
)
from curator_app.project.storage.mentions import SHAPE_FIELDS, MentionState, fields_of, mention_id
from curator_app.project.storage.searches import searches
from curator_app.project.storage.store import Store

_DOCUMENTS_PER_READ = 50


class Fix(NamedTuple):
    """A correction that a curator has made to one mention."""

    kind: Literal["add", "span", "refuse"]
    before: MentionState
    after: MentionState


class FixPlace(NamedTuple):
    """Where the same correction could be made."""

    document: str
    span: Span
    mentions: tuple[MentionState, ...]
    """The open ones that it would change or replace."""


def fix_in(change: ActionResult) -> Fix | None:
    """The correction that an action made, if it can be made elsewhere too."""
    if not change.after:
        return None
    after = next(iter(change.after.values()))
    before = change.before[after.id]
    if not after.present or len(after.spans) > 1:
        return None
    if change.action == "not-an-entity" and after.status == "not-an-entity":
        return Fix("refuse", before, after)
    if change.action == "add" and len(change.after) == 1:
        return Fix("add", before, after)
    if change.action == "edit" and before.spans != after.spans:
        return Fix("span", before, after)
    return None


def fix_places(
    project: Store, fix: Fix, documents: Sequence[str], progress: Progress = silent
) -> list[FixPlace]:
    """In the unfinished papers of `documents`. No decided mention is in the way of any."""
    binding_of = cache(partial(binding_for, list_bindings(project)))
    type = fix.after.type
    places: list[FixPlace] = []
    kinds = searches(project).get(type, FinderSettings()).sections

    def is_alike(other: str) -> bool:
        return other == type or (binding_of(other) is binding_of(type) is not None)

    for at in range(0, len(documents), _DOCUMENTS_PER_READ):
        progress("Looking for the same text", at, len(documents))
        for document in stored_documents(project, documents[at : at + _DOCUMENTS_PER_READ]):
            is_open = not (document.finished or document.cells)
            if is_open and (spans := _searched_places(fix.after.text, document, kinds)):
                states = [s for s in project.mentions_in(document.id) if is_alike(s.type)]
                places += _fitting(fix, document.id, spans, states)
    return places


def repeat_fix(project: Store, fix: Fix, documents: Sequence[str]) -> ActionResult:
    """Make the correction at all its places in these documents."""
    with project.transaction():
        places = fix_places(project, fix, documents)
        if fix.kind == "refuse":
            ids = [state.id for place in places for state in place.mentions]
            return not_an_entity(project, ids) if ids else ActionResult()
        by_document: dict[str, list[FixPlace]] = {}
        for place in places:
            by_document.setdefault(place.document, []).append(place)
        edits = [
            edit
            for id, stored in mentions_of_documents(project, by_document).items()
            for edit in _marked(project, project.document(id), stored, by_document[id], fix)
        ]
        summary = f"Marked “{fix.after.text}” in {counted(len(places), 'more place')}"
        return record(project, new_provenance(project), "fix", summary, edits)


def _searched_places(text: str, document: Document, kinds: Sequence[SectionKind]) -> list[Span]:
    stretches = searched_stretches(document, kinds)
    return [
        (start, end)
        for start, end in places_of(text, document.text)
        if any(first <= start and end <= last for first, last in stretches)
    ]


def _fitting(
    fix: Fix, document: str, spans: Iterable[Span], states: Sequence[MentionState]
) -> Iterator[FixPlace]:
    old, used = phrase_key(fix.before.text), set[str]()
    for start, end in spans:
        here = tuple(s for s in states if any(a < end and start < b for a, b in s.spans))
        same = tuple(state for state in here if state.spans == ((start, end),))
        if fix.kind == "refuse":
            here = tuple(s for s in same if not s.decided and s.meaning == fix.after.meaning)
            fits = bool(here)
        else:
            here = tuple(state for state in here if state.status != "not-an-entity")
            like_the_old = [phrase_key(state.text) == old for state in here]
            inside = [start <= state.start and state.end <= end for state in here]
            fits = (
                not same
                and not any(state.decided or state.id in used for state in here)
                and all(map(max, like_the_old, inside))
                and (fix.kind == "add" or any(like_the_old))
            )
        if fits:
            used.update(state.id for state in here)
            yield FixPlace(document, (start, end), here)


def _marked(
    project: Store,
    document: Document,
    stored: Sequence[MentionState],
    places: Sequence[FixPlace],
    fix: Fix,
) -> Iterator[Edit]:
    """A place's first mention takes the new span, and its others are taken back."""
    changing = {state.id for place in places for state in place.mentions}
    others = [state for state in stored if state.present and state.id not in changing]
    types = [place.mentions[0].type if place.mentions else fix.after.type for place in places]
    markings = [([place.span], type) for place, type in zip(places, types, strict=True)]
    taken = {state.id for state in stored}
    for place, state in zip(places, shaped(project, document, others, markings), strict=True):
        if place.mentions:
            first, *rest = place.mentions
            yield first, first._replace(**fields_of(state, SHAPE_FIELDS))
            yield from ((state, state._replace(present=False)) for state in rest)
        else:
            ids = (mention_id(document.id, state.spans, state.type, n) for n in count())
            new = state._replace(id=next(id for id in ids if id not in taken), origin="curator")
            insert_mentions(project, [NewMention(new._replace(present=False))])
            yield new._replace(present=False), new
