"""Adding to the project the subjects and the history that it lacks. Nothing present changes yet."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from typing import Any

from curator_app.project.decisions.differences import differing
from curator_app.project.decisions.replay import Past, Step, replayed
from curator_app.project.exchange.merging.finished_papers import MARKED, was_marked
from curator_app.project.exchange.merging.other_copy import OtherCopy
from curator_app.project.exchange.merging.pairing import Pairing
from curator_app.project.exchange.merging.rule import NO_DEEDS
from curator_app.project.exchange.merging.timeline import FOLLOWS, Timeline
from curator_app.project.storage import events, mention_rows
from curator_app.project.storage.events import Difference
from curator_app.project.storage.grouping import regroup
from curator_app.project.storage.mention_rows import NewMention
from curator_app.project.storage.mentions import fields_of
from curator_app.project.storage.rankings import copy_frozen_rankings
from curator_app.project.storage.statements import insert_statements
from curator_app.project.storage.store import Store
from curator_app.project.storage.subjects import KINDS, Kind, changed

Pasts = Mapping[str, Past]
"""By their ids in the source, and translated."""
Touched = dict[Kind, dict[str, bool]]
"""The subjects that there is news of, and whether each is present in the source."""


def deed_steps(past: Past, timeline: Timeline) -> list[Step]:
    """What people did to a subject, with their undos and redos."""
    return [
        step
        for step in past.steps
        if step.event.id in timeline.events and timeline.action_of(step.event) not in NO_DEEDS
    ]


def bring_events(project: Store, other: OtherCopy, mentions: Pasts) -> None:
    """Each notes which event it followed, and a `finish` which mentions its papers had."""
    stored = {event.id for event in events.all_events(project)}
    finished = defaultdict(list)
    for id, past in other.pasts["document"].items():
        for step in past.steps:
            if step.after.finished and not step.before.finished:
                finished[step.event.id].append(id)
    by_document = defaultdict(list)
    for id, past in other.pasts["mention"].items():
        if id in mentions and past.now.origin != "file":
            by_document[past.now.document].append(past)
    for event in other.news:
        if event.id not in stored:
            details = event.details | {FOLLOWS: other.timeline.follows[event.id]}
            if event.id in finished and (not event.merged or MARKED in details):
                held = (past for id in finished[event.id] for past in by_document[id])
                details[MARKED] = [mentions[p.now.id].now.id for p in held if was_marked(p, event)]
            events.append_event(project, event._replace(merged=True, details=details))


def bring_all(
    project: Store,
    source: Store,
    theirs: Mapping[Kind, Pasts],
    timeline: Timeline,
    pairing: Pairing,
    news: Container[str] = (),
) -> Touched:
    """The subjects, their steps, and the rankings that their verdicts froze."""
    touched: Touched = {}
    for kind, pasts in theirs.items():
        if kind != "document":
            _bring_subjects(project, source, kind, pasts, pairing.new)
        logged = _bring_steps(project, kind, pasts.values(), timeline)
        ours = KINDS[kind].read(project, (past.now.id for past in pasts.values()))
        touched[kind] = {
            now.id: now.present
            for _, steps, now in pasts.values()
            if now.id in logged
            or (now.present and not ours[now.id].present)
            or any(step.event.id in news for step in steps)
        }
    mentions = theirs["mention"].items()
    ids = {id: past.now.id for id, past in mentions if deed_steps(past, timeline)}
    copy_frozen_rankings(source, project, ids)
    regroup(project, (pairing.ids[id] for id in pairing.moves))
    return touched


def _bring_subjects(
    project: Store, source: Store, kind: Kind, pasts: Pasts, new_documents: Container[str]
) -> None:
    """Store those that are missing as they first were, and absent unless their document is new."""
    described = KINDS[kind]
    held = described.read(project, (past.now.id for past in pasts.values()))
    missing = {
        id: changed(
            past.now,
            described.unsaid
            | fields_of(past.first, described.shape)
            | {"present": past.first.present and past.now.document in new_documents},
        )
        for id, past in pasts.items()
        if past.now.id not in held
    }
    if kind == "statement":
        insert_statements(project, missing.values())
    elif missing:
        references = mention_rows.reference_answers(source)
        extras = mention_rows.mention_extras(source)
        new = (
            NewMention(state, references.get(id), extras.get(id)) for id, state in missing.items()
        )
        mention_rows.insert_mentions(project, new)


def _bring_steps(project: Store, kind: Kind, pasts: Iterable[Past], timeline: Timeline) -> set[str]:
    """Log the steps that are missing, and return the ids of their subjects."""
    steps = {past.now.id: (past, deed_steps(past, timeline)) for past in pasts if past.steps}
    ours = replayed(project, kind, KINDS[kind].read(project, steps).values())
    numbers = {event.id: event.number for event in events.all_events(project)}
    alike: dict[tuple[Any, ...], list[str]] = defaultdict(list)
    for id, (past, theirs) in steps.items():
        logged = {step.event.id for step in ours[id].steps}
        for step in theirs:
            if step.event.id not in logged and step.before != step.after:
                alike[numbers[step.event.id], *_whole_sides(kind, past, step)].append(id)
    for (number, before, after), ids in alike.items():
        events.log_as_history(project, number, [Difference(kind, dict(before), dict(after), ids)])
    return {id for ids in alike.values() for id in ids}


def _whole_sides(kind: Kind, past: Past, step: Step) -> list[tuple[tuple[str, Any], ...]]:
    """With all that was said of the subject, since this copy cannot replay the other's states."""
    described, sides = KINDS[kind], (step.before, step.after)
    first = fields_of(past.first, described.shape)
    reshaped = any(fields_of(state, described.shape) != first for state in sides)
    names = ["present", *described.unsaid, *(first if reshaped else ()), *differing(*sides)[0]]
    return [tuple(fields_of(state, names).items()) for state in sides]
