"""All that happened to a paper's statements, and the sides of a disagreement about one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from curator_app.project.decisions.history import described
from curator_app.project.decisions.replay import replayed
from curator_app.project.storage.concepts import labels_of
from curator_app.project.storage.events import HAND_OVER, Event
from curator_app.project.storage.mentions import Opinion
from curator_app.project.storage.relations import stored_relations
from curator_app.project.storage.statements import StatementState, statements_of_documents
from curator_app.project.storage.store import Store


class StatementEntry(NamedTuple):
    """What one event did to one statement."""

    event: Event
    description: str
    state: StatementState
    """Afterwards, in the copy where the event happened."""
    words: str
    """The statement's subject, relation and object."""


def statement_history(project: Store, document: str, id: str | None = None) -> list[StatementEntry]:
    """Of a paper's statements or of one, oldest first. A blind copy leaves out what it hides."""
    states = [
        s for s in statements_of_documents(project, [document]).values() if id in (None, s.id)
    ]
    names = {key: relation.name for key, relation in stored_relations(project).items()}
    entries = []
    for _, steps, now in replayed(project, "statement", states).values():
        (subject,) = labels_of(project, [now.subject], type=now.subject_type)
        (object,) = labels_of(project, [now.object], type=now.object_type)
        words = f"{subject} {names.get(now.relation, now.relation)} {object}"
        hidden = max((s.event.number for s in steps if s.event.action == HAND_OVER), default=0)
        entries += [
            StatementEntry(event, described(event, list(_changes(event, old, new))), new, words)
            for event, old, new, _ in steps
            if event.number > hidden
        ]
    return sorted(entries, key=attrgetter("event.time"))


def opinion_in_words(opinion: Opinion) -> str:
    """`accepted`, `accepted as negated`, `rejected` or `open`."""
    return f"{opinion.status} as negated" if dict(opinion.fields).get("negated") else opinion.status


def _changes(event: Event, old: StatementState, new: StatementState) -> Iterator[str]:
    if old.present != new.present and (not new.present or not new.decided):
        yield "statement added" if new.present else "statement taken out"
    if new.present and old.event != new.event:
        whose = f", decided by {new.curator}" if new.event != event.id else ""
        yield opinion_in_words(new.opinion) + whose if new.decided else "reopened"
    if old.present and new.present and old.evidence != new.evidence:
        yield "evidence chosen"
    yield from _disputes(opinion for opinion in new.disputes if opinion not in old.disputes)
    if old.flagged != new.flagged:
        yield "flagged" if new.flagged else "flag removed"
    if old.comment != new.comment:
        yield f"comment: {new.comment}" if new.comment else "comment removed"


def _disputes(opinions: Iterable[Opinion]) -> Iterator[str]:
    return (f"{opinion.curator} disagrees: {opinion_in_words(opinion)}" for opinion in opinions)
