"""All that happened to a mention or a document: who did what, and when."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from operator import attrgetter
from typing import Any, NamedTuple

from curator_app.corpus.sheets.model import place_of
from curator_app.files.text import excerpt
from curator_app.ontology.organisms import organism_of
from curator_app.project.decisions.differences import differing
from curator_app.project.decisions.replay import replayed
from curator_app.project.storage.cells import mentions_of_row
from curator_app.project.storage.concepts import labels_of, link_labels
from curator_app.project.storage.documents import document_states
from curator_app.project.storage.events import Event
from curator_app.project.storage.mention_rows import mentions_of_documents
from curator_app.project.storage.mentions import MentionState, Opinion
from curator_app.project.storage.sheet_rows import table_ids
from curator_app.project.storage.store import Store

_STATUS_WORDS = {"open": "open", "no-concept": "no concept", "not-an-entity": "not an entity"}
_HOW_WORDS = {
    "group": "with its group",
    "checklist": "among the rows in view",
    "bulk": "in bulk",
    "imported": "imported",
    "reused": "as decided earlier",
    "exact": "by its exact name",
}
_MOST_NAMES = 3
_AUDIT_WORDS = {
    "drawn": "drawn for an audit",
    "right": "confirmed in an audit",
    "wrong": "corrected in an audit",
    "": "no longer in an audit",
}
_PREFIXES = {"undo": "undo: ", "redo": "redo: ", "merge": "merge: "}


class HistoryEntry(NamedTuple):
    """What one event did to one mention, or to the document itself."""

    event: Event
    description: str
    state: MentionState | None = None
    """The mention afterwards, in the copy where the event happened."""


def mention_history(project: Store, states: Sequence[MentionState]) -> list[HistoryEntry]:
    """Here and in merged copies, oldest first. A blind copy leaves out what it hides."""
    entries = []
    for past in replayed(project, "mention", states).values():
        hidden = past.hidden_until
        entries += [
            HistoryEntry(event, _describe(project, event, before, after), after)
            for event, before, after, _ in past.steps
            if event.number > hidden
        ]
    return sorted(entries, key=attrgetter("event.time"))


def whole_history(project: Store, document: str) -> list[HistoryEntry]:
    """Of a document and of every mention that it has had, oldest first."""
    table = place_of(document)[0]
    is_row = table != document and table in table_ids(project)
    stored = document_states(project, [document]) or document_states(project, [table] * is_row)
    pasts = replayed(project, "document", stored.values())
    own = [
        HistoryEntry(step.event, _describe_document(step.event, differing(*step[1:3])[1]))
        for past in pasts.values()
        for step in past.steps
        if step.event.number > past.hidden_until or step.before.event == step.after.event
    ]
    if is_row:
        states = mentions_of_row(project, document)
    else:
        states = mentions_of_documents(project, [document])[document]
    return sorted([*own, *mention_history(project, states)], key=attrgetter("event.time"))


def all_opinions(project: Store, state: MentionState) -> list[Opinion]:
    """The decision and its disputes, then the colleagues who agreed with one of those."""
    opinions = [state.opinion, *state.disputes]
    last = {
        entry.event.curator: entry.state
        for entry in mention_history(project, [state])
        if entry.event.merged and entry.event.action != "merge" and entry.state
    }
    heard, sides = {o.curator for o in opinions}, {(o.status, o.links) for o in opinions}
    return opinions + [
        theirs.opinion
        for name, theirs in last.items()
        if name not in heard and name == theirs.curator and (theirs.status, theirs.links) in sides
    ]


def answer_in_words(project: Store, answer: MentionState | Opinion) -> str:
    """The concepts' labels, with a match that is not exact; or else the status."""
    named = (
        label if link.match == "exact" else f"{label} ({link.match} match)"
        for link, label in zip(answer.links, link_labels(project, answer.links), strict=True)
    )
    words = _STATUS_WORDS.get(answer.status) or " + ".join(named)
    fields = dict(answer.fields) if isinstance(answer, Opinion) else {}
    if "rejected" in fields:
        words = f"not {', '.join(labels_of(project, fields['rejected']))}"
    return f"{excerpt(fields['text'])} ({fields['type']}), {words}" if "text" in fields else words


def sides_in_words(project: Store, state: MentionState) -> list[str]:
    """Each answer of a disagreement, with everyone who gave it. The one that stands is first."""
    sides: dict[object, list[Opinion]] = {}
    for opinion in all_opinions(project, state):
        sides.setdefault((opinion.status, frozenset(opinion.links), opinion.fields), []).append(
            opinion
        )
    return [
        f"{answer_in_words(project, side[0])}: {' and '.join(signature([one]) for one in side)}"
        for side in sides.values()
    ]


def local_time(time: str) -> str:
    """A time of the log as the clock here showed it. Its first ten characters are the day."""
    return f"{datetime.fromisoformat(time).astimezone():%Y-%m-%d %H:%M}" if time else ""


def signature(decisions: Iterable[MentionState | Opinion]) -> str:
    """Who made these decisions, and on which days: "Ana, Ben (2026-03-02 to 2026-03-05)"."""
    made = dict.fromkeys(
        (decision.curator, decision.time) for decision in decisions if decision.curator
    )
    names = list(dict.fromkeys(name for name, _ in made))
    if len(names) > _MOST_NAMES:
        names[_MOST_NAMES - 1 :] = [f"{len(names) - _MOST_NAMES + 1} others"]
    times = sorted(time for _, time in made if time)
    days = dict.fromkeys(local_time(time)[:10] for time in times[:1] + times[-1:])
    return ", ".join(names) + (f" ({' to '.join(days)})" if days else "")


def credit(state: MentionState) -> str:
    """Who decided a mention, when and how: "Ana (2026-03-02), in bulk"."""
    return ", ".join(filter(None, (signature([state]), _HOW_WORDS.get(state.how))))


def described(event: Event, parts: Sequence[str]) -> str:
    """What an event did to one subject, from a phrase for each change."""
    text = _PREFIXES.get(event.action, "") + "; ".join(parts) if parts else event.summary
    return text[:1].upper() + text[1:]


def _describe(project: Store, event: Event, old: MentionState, new: MentionState) -> str:
    parts = [*_shape_changes(old, new), *_decision_changes(project, event, old, new)]
    if rejected := [id for id in new.rejected if id not in old.rejected]:
        parts.append(f"rejected {', '.join(rejected)}")
    if restored := [id for id in old.rejected if id not in (*new.rejected, *new.concepts)]:
        parts.append(f"no longer rejects {', '.join(restored)}")
    if old.flagged != new.flagged:
        parts.append("flagged" if new.flagged else "flag removed")
    if old.comment != new.comment:
        parts.append(f"comment: {new.comment}" if new.comment else "comment removed")
    if old.quoted != new.quoted:
        parts.append("quoted as evidence" if new.quoted else "no longer quoted")
    if old.audit != new.audit:
        parts.append(_AUDIT_WORDS[new.audit])
    return described(event, parts)


def _shape_changes(old: MentionState, new: MentionState) -> Iterator[str]:
    if old.present != new.present:
        yield f"marked as {new.type}" if new.present else "mention removed"
    if old.spans != new.spans:
        yield f"span changed from {excerpt(old.text)} to {excerpt(new.text)}"
    if old.type != new.type:
        yield f"type changed from {old.type} to {new.type}"


def _decision_changes(
    project: Store, event: Event, old: MentionState, new: MentionState
) -> Iterator[str]:
    if (old.status, old.links, old.event) != (new.status, new.links, new.event):
        answer = answer_in_words(project, new)
        verb = "accepted " if new.links else ""
        whose = f"decided by {new.curator}" if new.event != event.id else _HOW_WORDS.get(new.how)
        yield ", ".join(filter(None, (verb + answer, whose))) if new.decided else "reopened"
    for opinion in new.disputes:
        if opinion not in old.disputes:
            yield f"{opinion.curator} disagrees: {answer_in_words(project, opinion)}"
    if old.disputes and not new.disputes and event.action != "undo":
        yield "disagreement settled"


def _describe_document(event: Event, after: Mapping[str, Any]) -> str:
    parts = []
    if "present" in after:
        parts.append("document added" if after["present"] else "document removed")
    if "assigned" in after:
        parts.append(f"assigned to {', '.join(after['assigned']) or 'nobody'}")
    if "screening" in after:
        parts.append(after["screening"])
    if after.get("reason"):
        parts.append(f"reason: {after['reason']}")
    parts += (f"{said.curator} disagrees: {said.status}" for said in after.get("disputes", ()))
    if "corrections" in after:
        parts.append(
            f"corrected: {', '.join(f'{n} {v}' for n, v in after['corrections']) or 'nothing'}"
        )
    if "organism" in after:
        taxon = after["organism"]
        parts.append(f"organism: {organism_of(taxon).title if taxon else 'not set'}")
    if "finished" in after:
        parts.append("finished" if after["finished"] else "marked as unfinished")
    return described(event, parts)
