"""Which answers and spans two copies arrived at without seeing each other's.

The merge's event keeps them, so that settling a disagreement later does not raise the agreement.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

from curator_app.project.decisions.shares import read_shares, value_of
from curator_app.project.exchange.agreement import Answer, Pair, Reading, answer_of, marks_of
from curator_app.project.exchange.merging.other_copy import OtherCopy
from curator_app.project.storage import events
from curator_app.project.storage.documents import document_states
from curator_app.project.storage.events import HAND_OVER
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.sheet_rows import sheet_documents
from curator_app.project.storage.store import Store
from curator_app.project.storage.values import to_json

Both = tuple[MentionState, MentionState]
"""A mention here, and in the other copy."""


def independent_work(
    project: Store, other: OtherCopy, touched: Sequence[Both], alike: set[str]
) -> dict[str, Any]:
    """The details for the merge's event. Call it before the merge changes any mention.

    Spans can be compared only in the documents that are `alike` in both copies.
    """
    shares, rows = read_shares(other.copy), sheet_documents(other.copy)
    new = [
        (ours, theirs)
        for ours, theirs in touched
        if theirs.decided and theirs.event not in other.known and not other.had_seen(theirs, ours)
    ]
    twice = [(ours, theirs) for ours, theirs in new if ours.decided]
    # The overlap's first answer has nothing to be compared with yet, but others will come.
    wanted = [(o, t) for o, t in new if o.decided or len(shares.of(t)) > 1]
    our_blind = _blind(project, [ours for ours, _ in twice])
    their_blind = _blind(other.copy, [theirs for _, theirs in wanted])

    def their_name(ours: str, theirs: str) -> str:
        return f"{theirs} ({other.copy.path.stem})" if ours == theirs else theirs

    answers: dict[tuple[str, str], Answer] = {}
    for ours, theirs in wanted:
        unit = to_json(value_of(theirs)) if theirs.document in rows else ours.id
        if ours.id in our_blind:
            answers.setdefault((unit, ours.curator), Answer(unit, ours.curator, answer_of(ours)))
        if theirs.id in their_blind:
            name = their_name(ours.curator if ours.decided else "", theirs.curator)
            answers.setdefault((unit, name), Answer(unit, name, answer_of(theirs)))

    overlap = {id for id, names in shares.documents.items() if len(names) > 1}
    by_both = {ours.document for ours, _ in twice}
    theirs_read = _readings(other.copy, (overlap | by_both) & alike - rows, other.known)
    ours_read = _readings(project, theirs_read, other.events)
    readings = list(ours_read.values())
    for id, reading in theirs_read.items():
        ours_by = ours_read[id].curator if id in ours_read else ""
        readings.append(reading._replace(curator=their_name(ours_by, reading.curator)))
    pairs = [Pair.of(ours, theirs) for ours, theirs in twice]
    return {"pairs": pairs, "answers": list(answers.values()), "readings": readings}


def _blind(project: Store, states: Sequence[MentionState]) -> set[str]:
    """Those that were decided with nobody else's decision in sight."""
    by_id, blind = {state.id: state for state in states}, set()
    hand_overs = {event.number for event in events.events_of_kind(project, HAND_OVER)}
    seen: dict[str, bool] = {}
    for event, id, _, after in events.changes_to(project, "mention", by_id):
        state = by_id[id]
        if event in hand_overs:
            seen[id] = False
        elif after.get("event") == state.event and not seen.get(id):
            blind.add(id)
        elif after.get("disputes") or after.get("curator") not in (None, "", state.curator):
            seen[id] = True
    return blind


def _readings(
    project: Store, documents: Iterable[str], shared: Container[str]
) -> Mapping[str, Reading]:
    """The documents that one curator went right through, by events that are not `shared`."""
    own = {
        event.number: event
        for event in events.all_events(project)
        if event.id not in shared and not event.merged and event.action not in (HAND_OVER, "assign")
    }
    found = {}
    for id, document in document_states(project, documents).items():
        states = project.mentions_in(id)
        if document.finished or (states and all(state.decided for state in states)):
            changes = events.changes_to(project, "mention", (state.id for state in states))
            changes += events.changes_to(project, "document", [id])
            work = [own[change.event] for change in changes if change.event in own]
            if work and all(event.action != "merge" for event in work):
                ((curator, _),) = Counter(event.curator for event in work).most_common(1)
                found[id] = Reading(id, curator, marks_of(states))
    return found
