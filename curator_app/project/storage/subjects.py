"""The kinds of subject in the log. Undo, history, merging and checking serve them all."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, NamedTuple

from curator_app.project.storage.documents import DocumentState, document_states
from curator_app.project.storage.file.tables import Tables
from curator_app.project.storage.mention_rows import all_mentions, mentions_by_id
from curator_app.project.storage.mentions import DECISION_FIELDS, MentionState, decoded
from curator_app.project.storage.statements import (
    StatementState,
    decoded_statement,
    statement_states,
)

Kind = Literal["mention", "document", "statement"]
"""Each has a table of its plural name, with a `number`, an `id` and its state's fields."""
State = MentionState | DocumentState | StatementState


class KindOfSubject(NamedTuple):
    """How one kind is read, and what part each of its fields plays."""

    state: type[State]
    read: Callable[[Tables, Iterable[str] | None], Mapping[str, State]]
    """All, or those of these ids; absent ones included."""
    decoded: Callable[[Mapping[str, Any]], dict[str, Any]]
    decision: tuple[str, ...]
    """What a verdict sets. Colleagues can disagree about it."""
    shape: tuple[str, ...]
    """What a verdict is about, where a curator can change that too."""
    remarks: tuple[str, ...]
    """What colleagues add to, without contradicting each other."""

    @property
    def unsaid(self) -> dict[str, Any]:
        """Its fields before anybody has said anything about it."""
        names = (*self.decision, *self.remarks, "disputes")
        return {name: self.state._field_defaults[name] for name in names}


def _mention_states(project: Tables, ids: Iterable[str] | None) -> Mapping[str, MentionState]:
    if ids is not None:
        return mentions_by_id(project, ids)
    return {state.id: state for state in all_mentions(project)}


_SIGNATURE = ("curator", "time", "event")

KINDS: dict[Kind, KindOfSubject] = {
    "mention": KindOfSubject(
        MentionState,
        _mention_states,
        decoded,
        DECISION_FIELDS,
        ("spans", "text", "type"),
        ("rejected", "flagged", "comment", "quoted", "audit", "audited"),
    ),
    "document": KindOfSubject(
        DocumentState,
        document_states,
        decoded,
        ("screening", "reason", *_SIGNATURE),
        (),
        ("finished", "assigned", "corrections", "organism"),
    ),
    "statement": KindOfSubject(
        StatementState,
        statement_states,
        decoded_statement,
        ("status", "negated", "how", *_SIGNATURE),
        (),
        ("evidence", "subject_mentions", "object_mentions", "flagged", "comment"),
    ),
}
KIND_OF: dict[type[State], Kind] = {described.state: kind for kind, described in KINDS.items()}


def changed(state: Any, fields: Mapping[str, Any]) -> Any:
    """`_replace`, for a state of any kind."""
    return state._replace(**fields)
