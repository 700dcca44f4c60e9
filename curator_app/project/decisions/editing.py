"""Adding a mention, and changing its spans or type. Each is one undo step."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count, pairwise
from typing import NamedTuple

from curator_app.corpus.model import Document, Mention, Span, text_under
from curator_app.errors import CuratorError
from curator_app.files.text import counted
from curator_app.project.decisions.differences import Edit
from curator_app.project.decisions.documents import present_documents
from curator_app.project.decisions.log import ActionResult, new_provenance, record
from curator_app.project.storage.documents import stored_documents
from curator_app.project.storage.grouping import meanings_in
from curator_app.project.storage.mention_rows import (
    NewMention,
    insert_mentions,
    mentions_of_documents,
)
from curator_app.project.storage.mentions import (
    SHAPE_FIELDS,
    MentionState,
    Origin,
    fields_of,
    mention_id,
)
from curator_app.project.storage.sheet_rows import table_ids
from curator_app.project.storage.store import Store


class MentionPlace(NamedTuple):
    """Where a mention is to be, and of which type."""

    spans: Sequence[Span]
    type: str
    score: float | None = None
    """How sure the finder is, if one found it."""


Marking = tuple[Sequence[Span], str] | tuple[Sequence[Span], str, float | None]
"""A `MentionPlace`, or a plain tuple of its fields."""


def add_mention(project: Store, document: str, spans: Sequence[Span], type: str) -> ActionResult:
    """Mark a mention that the file or the finder missed."""
    return add_mentions(project, {document: [(spans, type)]}, origin="curator")


def add_mentions(
    project: Store, wanted: Mapping[str, Sequence[Marking]], *, origin: Origin = "finder"
) -> ActionResult:
    """Add mentions, given by document."""
    with project.transaction():
        if table_ids(project).intersection(wanted):
            raise CuratorError("A mention is marked in one of a sheet's rows, in the Review tab.")
        for paper in present_documents(project, wanted):
            if paper.excluded:
                raise CuratorError(f"The paper {paper.id} is excluded. Include it to mark in it.")
        by_document = mentions_of_documents(project, wanted)
        edits: list[Edit] = []
        new = []
        for document in stored_documents(project, wanted):
            stored = {state.id: state for state in by_document[document.id]}
            others = [state for state in stored.values() if state.present]
            for state in shaped(project, document, others, wanted[document.id]):
                # An edited mention keeps the id of its first spans, which are then free again.
                ids = (mention_id(document.id, state.spans, state.type, n) for n in count())
                id = next(id for id in ids if id not in stored or _same(stored[id], state))
                if id not in stored:
                    stored[id] = state._replace(id=id, present=False, origin=origin)
                    new.append(NewMention(stored[id]))
                after = stored[id]._replace(present=True, origin=origin, score=state.score)
                edits.append((stored[id], after))
        insert_mentions(project, new)
        what = counted(len(edits), "mention")
        if len(edits) == 1:
            what = f"the mention “{edits[0][1].text}”"
        return record(project, new_provenance(project), "add", f"Added {what}", edits)


def edit_mention(
    project: Store, mention: str, *, spans: Sequence[Span] | None = None, type: str | None = None
) -> ActionResult:
    """The mention keeps its id, its decision and its history."""
    with project.transaction():
        state = project.mention(mention)
        if state.is_value:
            raise CuratorError("A sheet's value is changed in one row at a time.")
        others = [other for other in project.mentions_in(state.document) if other.id != mention]
        shape = (state.spans if spans is None else spans, state.type if type is None else type)
        (reshaped,) = shaped(project, project.document(state.document), others, [shape])
        if (reshaped.spans, reshaped.type) == (state.spans, state.type):
            return ActionResult()
        after = state._replace(**fields_of(reshaped, SHAPE_FIELDS))
        summary = f"Changed “{state.text}” to “{after.text}” ({after.type})"
        return record(project, new_provenance(project), "edit", summary, [(state, after)])


def fresh_states(document: Document, project: Store | None = None) -> list[MentionState]:
    """An open state, with its id and meaning, for each of the document's mentions."""
    earlier: dict[tuple[tuple[Span, ...], str], int] = {}
    states = []
    for mention, meaning in zip(document.mentions, meanings_in(document, project), strict=True):
        shape = (mention.spans, mention.type)
        earlier[shape] = occurrence = earlier.get(shape, -1) + 1
        id = mention_id(document.id, *shape, occurrence)
        described = (mention.text, mention.type, meaning.key, meaning.text, meaning.doubtful)
        states.append(MentionState(id, document.id, mention.spans, *described))
    return states


def shaped(
    project: Store, document: Document, others: Sequence[MentionState], markings: Sequence[Marking]
) -> list[MentionState]:
    """An open state for each marking. Raises `CuratorError` for one that cannot be a mention."""
    text = document.text
    mentions = [Mention(state.spans, state.text, state.type) for state in others]
    taken = {(mention.spans, mention.type) for mention in mentions}
    marked = [MentionPlace(*marking) for marking in markings]
    for given, type, _ in marked:
        spans = tuple(sorted((start, end) for start, end in given))
        inside = all(0 <= start < end <= len(text) for start, end in spans)
        if not inside or not text_under(text, spans).strip():
            raise CuratorError("Select some of the document's text for the mention.")
        if any(first[1] > second[0] for first, second in pairwise(spans)):
            raise CuratorError("The parts of a mention must not overlap.")
        if not type.strip():
            raise CuratorError("Give the mention a type.")
        if (spans, type.strip()) in taken:
            raise CuratorError(f"“{text_under(text, spans)}” is already a mention of type {type}.")
        taken.add((spans, type.strip()))
        mentions.append(Mention(spans, text_under(text, spans), type.strip()))
    states = fresh_states(replace(document, mentions=tuple(mentions)), project)[len(others) :]
    return [
        state._replace(score=None if marking.score is None else float(marking.score))
        for state, marking in zip(states, marked, strict=True)
    ]


def _same(stored: MentionState, new: MentionState) -> bool:
    return not stored.present and (stored.spans, stored.type) == (new.spans, new.type)
