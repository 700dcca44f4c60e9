"""Bringing in a colleague's copy: what is new in its log, weighed against what changed here."""

from __future__ import annotations

import json
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from curator_app.errors import InputError
from curator_app.files.text import counted, excerpt
from curator_app.notices import Notices
from curator_app.progress import Progress, silent
from curator_app.project.decisions.editing import insert_mentions
from curator_app.project.decisions.log import (
    ActionResult,
    Edit,
    Event,
    append_event,
    events,
    events_in_force,
    new_stamp,
    record,
)
from curator_app.project.exchange.agreement import Agreement, Pair, agreement
from curator_app.project.exchange.destinations import note_inputs
from curator_app.project.ontologies.bindings import list_bindings
from curator_app.project.storage.concepts import known_concepts, save_concepts
from curator_app.project.storage.mentions import (
    DECISION_FIELDS,
    SHAPE_FIELDS,
    MentionState,
    Opinion,
    decoded,
    to_json,
)
from curator_app.project.storage.store import Project
from curator_app.project.storage.tables import AMONG


@dataclass(frozen=True)
class Merged:
    documents: int
    mentions: int
    decisions: int
    """Theirs that were taken, for mentions open here."""
    disagreements: int
    """All that now wait in the project."""
    agreement: Agreement
    change: ActionResult = field(compare=False)

    def __str__(self) -> str:
        return (
            f"Brought in {counted(self.decisions, 'decision')}, "
            f"{counted(self.mentions, 'mention')} and {counted(self.documents, 'document')}. "
            f"{self.agreement} Disagreements to settle: {self.disagreements:,}."
        )


def merge(
    project: Project, other: Path, *, notices: Notices | None = None, progress: Progress = silent
) -> Merged:
    """One undo step. A decision made here is never replaced, only disputed."""
    notices = notices or Notices()
    if other.exists() and project.path.exists() and other.samefile(project.path):
        raise InputError(other, "this is the project itself. Give a colleague's copy.")
    progress("Merging", 0, 0)
    with Project.read(other) as copy, project.transaction():
        _compare_ontologies(project, copy, notices)
        known = _known_events(project)
        their_events = {event.id: event for event in events(copy)}
        news = [event for id, event in their_events.items() if id not in known]
        documents, shared = _bring_documents(project, copy, notices)
        theirs = {s.id: s for s in copy.mentions_where("1") if s.document in shared}
        bases = _bases(copy, theirs, news)
        added = _bring_mentions(project, copy, (bases.get(id, theirs[id]) for id in theirs))
        edits: list[Edit] = []
        pairs = []
        for ours in project.mentions(bases):
            their = theirs[ours.id]
            edits.append((ours, _merged(ours, their, bases[ours.id], known, copy.path, notices)))
            unseen = their.event not in known and not _had_seen(their, ours, their_events)
            if ours.decided and their.decided and unseen:
                pairs.append(Pair.of(ours, their))
        _bring_evidence(project, copy, edits)
        _bring_history(project, copy, news, theirs)
        details = {"brought": [event.id for event in news], "pairs": pairs}
        summary = f"Merged {other.name}"
        change = record(
            project, new_stamp(project), "merge", summary, edits, details, even_if_empty=bool(news)
        )
        note_inputs(project, [other])
        return Merged(
            documents,
            added + sum(after.present and not before.present for before, after in edits),
            sum(after.decided and not before.decided for before, after in edits),
            len(disagreements(project)),
            agreement(project, their_events),
            change,
        )


def disagreements(project: Project) -> list[MentionState]:
    """Each has the colleague's answer in `dispute`. Any verdict settles it."""
    return project.mentions_where("present AND dispute != ''")


def _had_seen(theirs: MentionState, ours: MentionState, their_events: dict[str, Event]) -> bool:
    """Whether our decision was in their copy when they made theirs, and not merged in later."""
    seen, made = their_events.get(ours.event), their_events.get(theirs.event)
    return seen is not None and (made is None or seen.number <= made.number)


def _known_events(project: Project) -> set[str]:
    """What an undone merge brought stays as history, but counts as news again."""
    known = {id for (id,) in project.rows("SELECT id FROM events WHERE NOT merged")}
    merges = (event for event in events_in_force(project, "merge") if not event.merged)
    return known.union(*(event.details["brought"] for event in merges))


def _bases(
    copy: Project, theirs: dict[str, MentionState], news: list[Event]
) -> dict[str, MentionState]:
    """The mentions that the news touched, as they stood before it."""
    bases: dict[str, MentionState] = {}
    for id, before in copy.rows(
        f"SELECT mention, before FROM changes WHERE event {AMONG} ORDER BY event DESC",
        to_json([event.number for event in news if not event.merged]),
    ):
        if id in theirs:
            bases[id] = bases.get(id, theirs[id])._replace(**decoded(json.loads(before)))
    return bases


def _merged(
    ours: MentionState,
    theirs: MentionState,
    base: MentionState,
    known: Container[str],
    source: Path,
    notices: Notices,
) -> MentionState:
    after = _with_their_decision(ours, theirs, base, known)
    shape = ("present", *SHAPE_FIELDS)
    if _values(theirs, shape) not in (_values(base, shape), _values(ours, shape)):
        decided_since = ours.decided and ours.event != base.event
        if _values(ours, shape) == _values(base, shape) and not decided_since:
            after = after._replace(**_values(theirs, shape))
        else:
            notices.set_aside(
                f"{excerpt(ours.text)} at {ours.start} in {ours.document} was changed here too, so "
                f"it does not become the colleague's {excerpt(theirs.text)} ({theirs.type}).",
                source,
            )
    withdrawn = set(base.rejected) - set(theirs.rejected)
    rejected = (*ours.rejected, *(id for id in theirs.rejected if id not in base.rejected))
    return after._replace(
        rejected=tuple(
            id for id in dict.fromkeys(rejected) if id not in withdrawn and id not in after.concepts
        ),
        flagged=theirs.flagged if ours.flagged == base.flagged else ours.flagged,
        comment=_joined(ours.comment, theirs.comment, base.comment),
    )


def _with_their_decision(
    ours: MentionState, theirs: MentionState, base: MentionState, known: Container[str]
) -> MentionState:
    audit = _values(theirs, ("audit", "audited"))
    if ours.verdict == theirs.verdict:
        if ours.dispute and theirs.event != base.event and ours.dispute.curator == theirs.curator:
            ours = ours._replace(dispute=None)
        checked_there = theirs.audit and ours.how == "bulk" and ours.audit in ("", "drawn")
        return ours._replace(**audit) if checked_there else ours
    if theirs.event == base.event or theirs.event in known:
        return ours
    if not ours.decided:
        return ours._replace(**_values(theirs, DECISION_FIELDS), **audit)
    if not theirs.decided and ours.event != base.event:  # what they reopened is not what we hold
        return ours
    if theirs.audit == "wrong" and ours.how == "bulk":
        ours = ours._replace(**audit)
    return ours._replace(dispute=Opinion(theirs.curator, theirs.status, theirs.concepts))


def _joined(ours: str, theirs: str, base: str) -> str:
    if theirs == base:
        return ours
    if ours == base or ours in theirs:
        return theirs
    return ours if theirs in ours else f"{ours}\n{theirs}"


def _values(state: MentionState, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(state, name) for name in names}


def _compare_ontologies(project: Project, copy: Project, notices: Notices) -> None:
    ours = {binding.checksum for binding in list_bindings(project)}
    for binding in list_bindings(copy):
        if binding.checksum not in ours:
            notices.note(
                f"this copy uses {binding.name} {binding.version}, which the project does not. "
                "Its decisions keep their ids.",
                copy.path,
            )


def _bring_documents(project: Project, copy: Project, notices: Notices) -> tuple[int, set[str]]:
    """Returns how many were new, and the ids whose text the two copies now share."""
    texts = dict(project.rows("SELECT id, text FROM documents"))
    rows = copy.rows("SELECT id, source, extras, text FROM documents ORDER BY number")
    new = [row for row in rows if row[0] not in texts]
    project.write("INSERT INTO documents (id, source, extras, text) VALUES (?, ?, ?, ?)", new)
    changed = [id for id, *_, text in rows if texts.get(id, text) != text]
    for id in changed:
        notices.set_aside(
            f"the document {id} has another text here, so it was left out.", copy.path
        )
    return len(new), {row[0] for row in rows}.difference(changed)


def _bring_mentions(project: Project, copy: Project, states: Iterable[MentionState]) -> int:
    ours = {id for (id,) in project.rows("SELECT id FROM mentions")}
    new = [state for state in states if state.id not in ours]
    hidden = {id: rest for id, *rest in copy.rows("SELECT id, reference, extras FROM mentions")}
    insert_mentions(project, [(s, hidden[s.id][0], json.loads(hidden[s.id][1])) for s in new])
    return sum(state.present for state in new)


def _bring_evidence(project: Project, copy: Project, edits: list[Edit]) -> None:
    """Their concepts' labels, and the rankings that their verdicts froze."""
    known = known_concepts(project)
    theirs = known_concepts(copy).values()
    save_concepts(
        project, [c for c in theirs if c.id not in known or (c.label and not known[c.id].label)]
    )
    changed = to_json([after.id for before, after in edits if before != after])
    project.write(
        "INSERT OR IGNORE INTO frozen_rankings VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        copy.rows(f"SELECT * FROM frozen_rankings WHERE mention {AMONG}", changed),
    )


def _bring_history(
    project: Project, copy: Project, news: list[Event], mentions: Container[str]
) -> None:
    stored = {id for (id,) in project.rows("SELECT id FROM events")}
    for event in news:
        if event.id not in stored:
            number = append_event(project, event._replace(merged=True))
            rows = copy.rows(
                "SELECT mention, before, after FROM changes WHERE event = ?", event.number
            )
            project.write(
                "INSERT INTO changes VALUES (?, ?, ?, ?)",
                [(number, *row) for row in rows if row[0] in mentions],
            )
