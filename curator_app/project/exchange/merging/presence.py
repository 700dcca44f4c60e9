"""The rule for what is in the project. Removing a document and dropping a type are deeds too.

Where somebody else has work or a share in what was removed, that is a disagreement, and it stays.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from curator_app.project.decisions.replay import Past, Step, replayed
from curator_app.project.exchange.merging.rule import NO_DEEDS, Rule
from curator_app.project.storage.documents import document_states
from curator_app.project.storage.events import Event, changes_by
from curator_app.project.storage.mention_rows import all_mentions, mentions_of_documents
from curator_app.project.storage.statements import statement_states
from curator_app.project.storage.store import Store


class Removal(NamedTuple):
    """A document that somebody removed, or a type that they dropped, and that others still need."""

    kind: str
    name: str
    event: Event


def is_present(rule: Rule, past: Past, is_theirs: bool, contested: Container[str]) -> bool:
    """`is_theirs` says that the other copy has it. `contested` are ids of removals that fail."""
    deeds = rule.deeds(past)
    if removals := _removals(rule, deeds):
        events = [removal.event for removal in removals]
        return all(event.id in contested for event in events) or _outlasts(rule, deeds, events)
    if _outlasts(rule, deeds, ()) or any(map(_adds, deeds)):
        return True
    additions = (step.event for step in past.steps if _adds(step))
    counting = (event for event in additions if event.id in rule.timeline.events)
    was_undone = any(e.action not in (*NO_DEEDS, "undo", "redo") for e in counting)
    return bool(past.first.present) if was_undone else past.now.present or is_theirs


def contested_removals(project: Store, rule: Rule) -> list[Removal]:
    """All that stand in the log."""
    standing = [event for event in rule.timeline.events.values() if rule.timeline.stands(event)]
    return [*_of_documents(project, rule, standing), *_of_types(project, rule, standing)]


def _of_documents(project: Store, rule: Rule, standing: Sequence[Event]) -> Iterable[Removal]:
    removing = (event.number for event in standing if event.action in ("remove", "undo"))
    ids = {change.id for change in changes_by(project, "document", removing)}
    pasts = replayed(project, "document", document_states(project, ids).values())
    removals = {id: _removals(rule, rule.deeds(past)) for id, past in pasts.items()}
    deeds = {id: rule.deeds(pasts[id]) for id in pasts if removals[id]}
    mentions = (state for held in mentions_of_documents(project, deeds).values() for state in held)
    statements = (state for state in statement_states(project).values() if state.document in deeds)
    for inside in (
        replayed(project, "mention", mentions),
        replayed(project, "statement", statements),
    ):
        for past in inside.values():
            deeds[past.now.document] += rule.deeds(past)
    for id in deeds:
        events = [removal.event for removal in removals[id]]
        if _outlasts(rule, deeds[id], events) or _is_anothers(rule, pasts[id].now.assigned, events):
            yield from (Removal("document", id, event) for event in events)


def _of_types(project: Store, rule: Rule, standing: Sequence[Event]) -> Iterable[Removal]:
    drops: dict[str, list[Event]] = {}
    for event in standing:
        for type in event.details["types"] if event.action == "drop-type" else ():
            added = (e for e in standing if e.action == "add-type" and type in e.details["types"])
            if not any(rule.timeline.saw(later, event) for later in added):
                drops.setdefault(type, []).append(event)
    mentions = [state for state in all_mentions(project) if state.type in drops] if drops else []
    documents = document_states(project, {state.document for state in mentions})
    for type, events in drops.items():
        states = [state for state in mentions if state.type == type]
        deeds = [
            d for past in replayed(project, "mention", states).values() for d in rule.deeds(past)
        ]
        shares = {name for state in states for name in documents[state.document].assigned}
        if _outlasts(rule, deeds, events) or _is_anothers(rule, shares, events):
            yield from (Removal("type", type, event) for event in events)


def _adds(step: Step) -> bool:
    return bool(step.after.present and not step.before.present)


def _removals(rule: Rule, deeds: Sequence[Step]) -> list[Step]:
    """Those that nobody has answered by adding it again."""
    return [
        deed
        for deed in deeds
        if deed.before.present
        and not deed.after.present
        and not any(_adds(later) and rule.timeline.saw(later.event, deed.event) for later in deeds)
    ]


def _outlasts(rule: Rule, deeds: Iterable[Step], removals: Sequence[Event]) -> bool:
    """Whether any of these is a person's work that no remover could set aside."""
    return any(
        _is_work(deed) and not any(rule.overrules(removal, deed.event) for removal in removals)
        for deed in deeds
    )


def _is_work(deed: Step) -> bool:
    if deed.before.event != deed.after.event:
        return not deed.after.unchecked
    housekeeping = ("import", "assign", "audit", "add-type", "rename-type")
    return bool(deed.after.present) and deed.event.action not in housekeeping


def _is_anothers(rule: Rule, assigned: Iterable[str], removals: Sequence[Event]) -> bool:
    removers = {event.curator for event in removals}
    return not any(map(rule.is_ours, removals)) and not removers.issuperset(assigned)
