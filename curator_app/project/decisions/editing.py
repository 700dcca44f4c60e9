"""Adding a mention, and changing its spans or type. Each is one undo step."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import count, pairwise
from typing import Any

from curator_app.corpus.model import Document, Mention, Span, text_under
from curator_app.errors import CuratorError
from curator_app.files.text import counted
from curator_app.project.decisions.log import ActionResult, new_stamp, record
from curator_app.project.storage.mentions import (
    COLUMNS,
    SHAPE_FIELDS,
    MentionState,
    encoded,
    mention_id,
    to_json,
)
from curator_app.project.storage.store import Project

NewMention = tuple[MentionState, str | None, Mapping[str, Any]]
"""A state, its reference answer as JSON, and what its file format keeps beside it."""


def add_mention(project: Project, document: str, spans: Sequence[Span], type: str) -> ActionResult:
    return add_mentions(project, {document: [(spans, type)]})


def add_mentions(
    project: Project, wanted: Mapping[str, Sequence[tuple[Sequence[Span], str]]]
) -> ActionResult:
    """Add (spans, type) pairs, given by document."""
    with project.transaction():
        added: list[MentionState] = []
        for document, shapes in wanted.items():
            stored = {each.id: each for each in project.mentions_where("document = ?", document)}
            others = [state for state in stored.values() if state.present]
            for state in _shaped(project, document, others, shapes):
                # An edited mention keeps the id of its first spans, which are then free again.
                ids = (mention_id(document, state.spans, state.type, n) for n in count())
                id = next(id for id in ids if id not in stored or _same(stored[id], state))
                if id not in stored:
                    stored[id] = state._replace(id=id, present=False)
                    insert_mentions(project, [(stored[id], None, {})])
                added.append(stored[id])
        what = (
            f"the mention “{added[0].text}”" if len(added) == 1 else counted(len(added), "mention")
        )
        edits = [(state, state._replace(present=True)) for state in added]
        return record(project, new_stamp(project), "add", f"Added {what}", edits)


def edit_mention(
    project: Project, mention: str, *, spans: Sequence[Span] | None = None, type: str | None = None
) -> ActionResult:
    """The mention keeps its id, its decision and its history."""
    with project.transaction():
        state = project.mention(mention)
        others = [each for each in project.mentions_in(state.document) if each.id != mention]
        shape = (state.spans if spans is None else spans, state.type if type is None else type)
        (shaped,) = _shaped(project, state.document, others, [shape])
        after = state._replace(**{name: getattr(shaped, name) for name in SHAPE_FIELDS})
        summary = f"Changed “{state.text}” to “{after.text}” ({after.type})"
        return record(project, new_stamp(project), "edit", summary, [(state, after)])


def fresh_states(document: Document) -> list[MentionState]:
    """An open state, with its id and meaning, for each of the document's mentions."""
    from curator_app.linking.text.meaning import meanings

    occurrences: dict[tuple[object, str], int] = {}
    states = []
    for mention, meaning in zip(document.mentions, meanings(document), strict=True):
        shape = (mention.spans, mention.type)
        occurrences[shape] = occurrences.get(shape, -1) + 1
        id = mention_id(document.id, *shape, occurrences[shape])
        described = (mention.text, mention.type, meaning.key, meaning.text, meaning.doubtful)
        states.append(MentionState(id, document.id, mention.spans, *described))
    return states


def insert_mentions(project: Project, mentions: Iterable[NewMention]) -> None:
    """A group's rows are put side by side, so that deciding it rewrites few pages of the file."""
    mentions = sorted(mentions, key=lambda mention: mention[0].meaning)
    marks = ", ".join("?" * (len(MentionState._fields) + 2))
    project.write(
        f"INSERT INTO mentions ({COLUMNS}, reference, extras) VALUES ({marks})",
        [
            (*encoded(state._asdict()).values(), reference, to_json(extras))
            for state, reference, extras in mentions
        ],
    )


def _shaped(
    project: Project,
    document: str,
    others: Sequence[MentionState],
    shapes: Sequence[tuple[Sequence[Span], str]],
) -> list[MentionState]:
    text = project.text(document)
    mentions = [Mention(state.spans, state.text, state.type) for state in others]
    taken = {(mention.spans, mention.type) for mention in mentions}
    for given, type in shapes:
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
    return fresh_states(Document(document, text, tuple(mentions)))[len(others) :]


def _same(stored: MentionState, new: MentionState) -> bool:
    return not stored.present and (stored.spans, stored.type) == (new.spans, new.type)
