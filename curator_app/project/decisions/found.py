"""Keeping a finder's mentions up to date as it learns, without touching a curator's work."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from curator_app.corpus.model import Document, Span
from curator_app.files.text import counted
from curator_app.finding.finder import ScoredSpan
from curator_app.project.decisions.differences import Edit
from curator_app.project.decisions.editing import MentionPlace, shaped
from curator_app.project.decisions.log import ActionResult, new_provenance, record
from curator_app.project.storage.documents import document_states, stored_documents
from curator_app.project.storage.finds import FIND, FindHistory, find_histories
from curator_app.project.storage.mention_rows import (
    NewMention,
    delete_mentions,
    insert_mentions,
    mentions_of_documents,
    save_unlogged,
)
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.store import Store

Finds = Mapping[str, Mapping[str, Sequence[ScoredSpan]]]
"""By document and then by type, all that the finder now finds there."""


class ChangedText(NamedTuple):
    """The finds of one text that were all withdrawn, or all added."""

    text: str
    withdrawn: bool
    mentions: tuple[MentionState, ...]

    @property
    def change(self) -> str:
        return "withdrawn" if self.withdrawn else "added"


def changed_texts(states: Iterable[MentionState]) -> list[ChangedText]:
    """Finds that came or went, by text: the withdrawn first, and the most frequent of each."""
    groups: dict[tuple[bool, str, str], list[MentionState]] = {}
    for state in states:
        groups.setdefault((state.present, state.type, state.meaning), []).append(state)
    texts = (
        ChangedText(" ".join(group[0].text.split()), not group[0].present, tuple(group))
        for group in groups.values()
    )
    return sorted(texts, key=lambda text: (not text.withdrawn, -len(text.mentions), text.text))


@dataclass
class _Changes:
    added: list[MentionState] = field(default_factory=list)
    restored: list[MentionState] = field(default_factory=list)
    withdrawn: list[MentionState] = field(default_factory=list)
    rescored: list[MentionState] = field(default_factory=list)


def add_found(project: Store, finds: Finds) -> ActionResult:
    """Make `finds` the finder's mentions, as one undo step. See `refresh_found`."""
    return _apply(project, finds, (), as_step=True)


def refresh_found(project: Store, finds: Finds, *, keep: Container[str] = ()) -> ActionResult:
    """Make `finds` the finder's mentions, in the background: undo and redo stay as they are.

    A mention that is no longer found is withdrawn, unless a curator has touched it or it is in
    `keep`. Finished and removed documents are left alone.
    """
    return _apply(project, finds, keep, as_step=False)


def _apply(project: Store, finds: Finds, keep: Container[str], as_step: bool) -> ActionResult:
    with project.transaction():
        states = document_states(project, finds).values()
        unfinished = [
            document.id for document in states if document.in_play and not document.finished
        ]
        histories = {
            id: history
            for id, history in find_histories(project, unfinished).items()
            if id not in keep and (as_step or history != "undone")
        }
        stored, changes = mentions_of_documents(project, unfinished), _Changes()
        for document in stored_documents(project, unfinished):
            _compare(project, document, stored[document.id], finds[document.id], histories, changes)
        before = {state.id: state for states in stored.values() for state in states}
        return _write(project, changes, before, histories, as_step)


def _compare(
    project: Store,
    document: Document,
    stored: Sequence[MentionState],
    finds: Mapping[str, Sequence[ScoredSpan]],
    untouched: Container[str],
    changes: _Changes,
) -> None:
    scores: dict[tuple[tuple[Span, ...], str], float | None] = {}
    for type, found in finds.items():
        # The curator may have marked something there since the finder read the document.
        fixed = (s for s in stored if s.present and s.type == type and s.id not in untouched)
        taken = [span for state in fixed for span in state.spans]
        standing = {state.spans for state in stored if state.present and state.id in untouched}
        scores |= {
            (((start, end),), type): score
            for (start, end), score in found
            if ((start, end),) in standing or not any(a < end and start < b for a, b in taken)
        }
    staying = []
    for state in stored:
        shape = (state.spans, state.type)
        present = state.present
        if state.id in untouched and state.type in finds:
            present = shape in scores
            if present != state.present:
                (changes.restored if present else changes.withdrawn).append(state)
            if present and scores[shape] != state.score:
                changes.rescored.append(state._replace(score=scores[shape]))
        scores.pop(shape, None)
        staying += [state] if present else []
    # A mention whose spans a curator has fixed keeps its id, and is not found again.
    ids = {state.id for state in stored}
    markings = [MentionPlace(*shape, score) for shape, score in scores.items()]
    fresh = shaped(project, document, staying, markings) if markings else []
    changes.added += [state._replace(origin="finder") for state in fresh if state.id not in ids]


def _write(
    project: Store,
    changes: _Changes,
    before: Mapping[str, MentionState],
    histories: Mapping[str, FindHistory],
    as_step: bool,
) -> ActionResult:
    """What the log has never heard of, a refresh writes and deletes without it."""
    absent = [state._replace(present=False) for state in changes.added]
    insert_mentions(project, map(NewMention, absent if as_step else changes.added))
    save_unlogged(project, changes.rescored, ["score"])
    rescored = {state.id: state for state in changes.rescored}
    flipped = [rescored.get(s.id, s) for s in (*absent, *changes.restored, *changes.withdrawn)]
    edits: list[Edit] = [(state, state._replace(present=not state.present)) for state in flipped]
    logged = [edit for edit in edits if as_step or histories.get(edit[0].id, "none") != "none"]
    if not as_step:
        delete_mentions(project, (s.id for s in changes.withdrawn if histories[s.id] == "none"))
        hidden = (s._replace(present=True) for s in changes.restored if histories[s.id] == "none")
        save_unlogged(project, hidden, ["present"])  # they had gone with a dropped type
    summary = f"Added {counted(len(edits) - len(changes.withdrawn), 'mention')}"
    if changes.withdrawn:
        summary += f", and withdrew {len(changes.withdrawn):,}"
    step = record(project, new_provenance(project), FIND, summary, logged, undoable=as_step)
    if as_step or not (edits or rescored):
        return step
    after = rescored | {new.id: new for _, new in edits}
    earlier = {state.id: state for state in absent} | dict(before)
    return replace(
        step, summary=summary, before={id: earlier[id] for id in after}, after=after, action=FIND
    )
