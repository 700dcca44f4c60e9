"""Recording an action in the append-only log, from which every state follows; undo and redo."""

from __future__ import annotations

import uuid
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from curator_app.project.decisions.differences import AnyEdit, Edit, difference, differences
from curator_app.project.decisions.following import followed
from curator_app.project.decisions.links import RELINK, as_relinked
from curator_app.project.storage import events
from curator_app.project.storage.documents import DocumentState, excluded_papers, take_back_ids
from curator_app.project.storage.events import HAND_OVER, Difference, Event, now
from curator_app.project.storage.grouping import regroup, with_meanings
from curator_app.project.storage.mention_rows import mentions_of_documents, save_references
from curator_app.project.storage.mention_types import (
    apply_setups,
    rename_mentions,
    show_untouched_found,
)
from curator_app.project.storage.mentions import (
    MentionState,
    count_mentions,
    same_shape,
    standing_of,
    with_standing,
)
from curator_app.project.storage.rankings import forget_rankings
from curator_app.project.storage.revisions import REVISED
from curator_app.project.storage.settings import current_curator
from curator_app.project.storage.statements import StatementState
from curator_app.project.storage.store import Store
from curator_app.project.storage.subjects import KINDS, Kind, State, changed

WITH_NEXT = "with_next"
"""In an event's details: it is undone and redone together with the step that follows it."""
WITH_LAST = "with_last"
"""The same, with the step before it."""
CARRY = "carry"
"""The action that brings the work on a paper to the fuller text that the step before it added."""

_WITHOUT_FOLLOWING = ("merge", CARRY, HAND_OVER, RELINK)
"""Actions that correct no mention themselves, so no statement moves with them."""

Changed = TypeVar("Changed", bound=State)
_shape_of = attrgetter("spans", "type")


@dataclass(frozen=True)
class ActionResult:
    """What an action, an undo or a redo did. It is false when nothing changed.

    The mentions of a document that was removed or brought back are listed as having gone or come.
    """

    summary: str = "Nothing changed"
    before: Mapping[str, MentionState] = field(default_factory=dict)
    after: Mapping[str, MentionState] = field(default_factory=dict)
    document_states: Mapping[str, DocumentState] = field(default_factory=dict)
    """The documents that were added, removed, assigned, screened or finished, as they are now."""
    action: str = ""
    """What was done, or for an undo or a redo, what that step had done."""
    needs_reload: bool = False
    """More changed than is listed here: a type, or the text under a document's id."""
    undone: bool = False
    """`action` was taken back."""
    revised: bool = False
    """The guidelines, a note or a requested term changed."""
    statements: Mapping[str, StatementState] = field(default_factory=dict)
    """Those that changed, as they are now."""

    def __bool__(self) -> bool:
        return bool(self.after or self.action)

    @property
    def mentions(self) -> list[str]:
        """The ids of the mentions that changed."""
        return list(self.after)

    @cached_property
    def reshaped(self) -> set[str]:
        """The ids of the mentions that came, went, or have another place or group."""
        pairs = ((self.before[id], after) for id, after in self.after.items())
        return {
            new.id for old, new in pairs if old.present != new.present or not same_shape(old, new)
        }

    @cached_property
    def documents(self) -> list[str]:
        """The ids of the documents that changed, or whose mentions did."""
        of_mentions = (state.document for state in self.after.values())
        return list(dict.fromkeys((*of_mentions, *self.document_states)))

    def then(self, later: ActionResult) -> ActionResult:
        """This and a later result as one, under the later one's summary and action."""
        return replace(
            later,
            before={**later.before, **self.before},
            after={**self.after, **later.after},
            document_states={**self.document_states, **later.document_states},
            statements={**self.statements, **later.statements},
            needs_reload=self.needs_reload or later.needs_reload,
            revised=self.revised or later.revised,
        )


class SharedEdit(NamedTuple):
    """Mentions that stand alike, and all get the standing of `outcome`."""

    mentions: Sequence[MentionState]
    outcome: MentionState


class Provenance(NamedTuple):
    """Who acts and when; made first, because a decision names its own event."""

    event: str
    time: str
    curator_id: str
    curator: str

    @property
    def signature(self) -> dict[str, str]:
        """The fields by which a decision names its event."""
        return {"curator": self.curator, "time": self.time, "event": self.event}


def new_provenance(project: Store) -> Provenance:
    """For an event that the current curator is about to cause."""
    return Provenance(str(uuid.uuid4()), now(), *current_curator(project))


def record(
    project: Store,
    provenance: Provenance,
    action: str,
    summary: str,
    edits: Iterable[AnyEdit] = (),
    details: Mapping[str, Any] | None = None,
    *,
    undoable: bool = True,
    even_if_empty: bool = False,
) -> ActionResult:
    """Apply the edits as one event and one undo step. Without any, what can be redone stays.

    `details["references"]` gives the hidden answers that the step changed, before and after, and
    `details["types"]` the same for the setups of types.
    """
    edits = [(before, after) for before, after in edits if before != after]
    details = dict(details or {})
    in_details = details.get("references") or "types" in details or REVISED in details
    changes_something = bool(edits or in_details)
    if not changes_something and not even_if_empty:
        return ActionResult()
    mentions = _of_kind(MentionState, edits)
    decided = count_mentions(new for old, new in mentions if new.decided and new.event != old.event)
    undoable = undoable and changes_something
    event = Event(0, *provenance, action, summary, decided, False, undoable, details)
    with project.transaction():
        if action not in _WITHOUT_FOLLOWING:
            edits += followed(
                project, mentions, provenance.signature, _of_kind(StatementState, edits)
            )
        number = _append(project, event, differences(edits))
        _forget_outdated_rankings(project, _of_kind(MentionState, edits), details)
        regrouped = _follow_organisms(project, edits)
        if undoable:
            events.push_step(project, number)
    result = _result(summary, action if changes_something else "", edits)
    return replace(result, needs_reload=regrouped or "types" in details, revised=REVISED in details)


def record_shared(
    project: Store, provenance: Provenance, action: str, summary: str, edits: Iterable[SharedEdit]
) -> ActionResult:
    """`record` for verdicts. It compares one mention of each edit, however many that has."""
    before: dict[str, MentionState] = {}
    after: dict[str, MentionState] = {}
    shared, decided = [], 0
    for mentions, outcome in edits:
        first, standing, ids = mentions[0], standing_of(outcome), [state.id for state in mentions]
        if standing != standing_of(first):
            before.update(zip(ids, mentions, strict=True))
            after.update(zip(ids, with_standing(mentions, standing), strict=True))
            shared.append(difference(first, after[first.id], ids))
            if outcome.decided and outcome.event != first.event:
                decided += count_mentions(mentions)
    if not shared:
        return ActionResult()
    event = Event(0, *provenance, action, summary, decided, False, True, {})
    with project.transaction():
        moved = followed(project, ((before[id], after[id]) for id in after), provenance.signature)
        events.push_step(project, _append(project, event, shared + differences(moved)))
    statements = {new.id: new for _, new in moved}
    return ActionResult(summary, before, after, action=action, statements=statements)


def change_types(project: Store, details: Mapping[str, Any], *, undoing: bool) -> list[Edit]:
    """Do or undo what a step does to types. Returns the edits that a new name needs logged."""
    setups = {type: old if undoing else new for type, (old, new) in details["types"].items()}
    apply_setups(project, setups)
    if "renamed" in details:
        old, new = details["renamed"][:: -1 if undoing else 1]
        return [(state, state._replace(type=new)) for state in rename_mentions(project, old, new)]
    if "joined" not in details:
        for type, setup in setups.items():
            show_untouched_found(project, type, shown=setup is not None)
    return []


def undo(project: Store) -> ActionResult:
    """Take back the last step. An audit's sample goes together with its bulk accept.

    Otherwise a sample that showed errors could be undone and drawn again.
    """
    with project.transaction():
        if (step := next_undo(project)) is None:
            return ActionResult("Nothing to undo")
        result = _retrace(project, step, "undo")
        while (earlier := next_undo(project)) and _go_together(earlier, step):
            result = replace(result.then(_retrace(project, earlier, "undo")), action=result.action)
            step = earlier
        return result


def redo(project: Store) -> ActionResult:
    """Do again what was last undone."""
    with project.transaction():
        if (step := next_redo(project)) is None:
            return ActionResult("Nothing to redo")
        result = _retrace(project, step, "redo")
        while (later := next_redo(project)) and _go_together(step, later):
            result = replace(result.then(_retrace(project, later, "redo")), summary=result.summary)
            step = later
        return result


def next_undo(project: Store) -> Event | None:
    """The step that `undo` would take back."""
    return events.top_step(project, undone=False)


def next_redo(project: Store) -> Event | None:
    """The step that `redo` would do again."""
    return events.top_step(project, undone=True)


def history(project: Store, mention: str) -> list[Event]:
    """Every event that touched a mention, here or in a merged copy, oldest first."""
    return sorted(events.events_touching(project, "mention", mention), key=attrgetter("time"))


def undone_additions(project: Store, documents: Iterable[str], *actions: str) -> set[str]:
    """Those of the absent `documents` that went because one of these actions was undone."""
    steps = {event.id for event in events.events_of_kind(project, *actions)}
    undos = {
        event.number
        for event in events.events_of_kind(project, "undo")
        if event.details["step"] in steps
    }
    changes = events.changes_to(project, "document", documents)
    last = {change.id: change.event for change in changes if "present" in change.after}
    return {id for id, event in last.items() if event in undos}


def with_their_mentions(
    project: Store, result: ActionResult, edits: Sequence[AnyEdit]
) -> ActionResult:
    """Add to `result` the mentions that came or went with their documents.

    Those of a paper that stays excluded are given as absent, whatever was done to them.
    """
    documents = _of_kind(DocumentState, edits)
    moved = {new.id: new.in_play for old, new in documents if old.in_play != new.in_play}
    excluded = excluded_papers(project) - moved.keys() if result.after else set()
    before, after = (
        {id: s._replace(present=False) if s.document in excluded else s for id, s in held.items()}
        for held in (result.before, result.after)
    )
    for id, states in mentions_of_documents(project, moved).items():
        for state in states:
            earlier = before.get(state.id, state)
            before[state.id] = earlier._replace(present=earlier.present and not moved[id])
            after[state.id] = state._replace(present=state.present and moved[id])
    return replace(result, before=before, after=after)


def _go_together(earlier: Event, later: Event) -> bool:
    audited = (earlier.action, later.action) == ("accept", "audit")
    joined = audited or later.action == CARRY or bool(earlier.details.get(WITH_NEXT))
    joined = joined or bool(later.details.get(WITH_LAST))
    return later.number == earlier.number + 1 and joined


def _retrace(project: Store, step: Event, action: str) -> ActionResult:
    undoing = action == "undo"
    edits: list[AnyEdit] = []

    def restored(kind: Kind) -> dict[str, Mapping[str, Any]]:
        changes = events.changes_by(project, kind, [step.number])
        return {change.id: change.before if undoing else change.after for change in changes}

    presence = {id: to["present"] for id, to in restored("document").items() if "present" in to}
    going = {id for id, present in presence.items() if not present}
    ids_changed = take_back_ids(project, presence.keys() - going, going)
    if "types" in step.details:
        edits += change_types(project, step.details, undoing=undoing)
    for kind in () if "renamed" in step.details else KINDS:
        fields = restored(kind)
        held = KINDS[kind].read(project, fields).values() if fields else ()
        edits += [(state, changed(state, fields[state.id])) for state in held]
    if mentions := [] if "renamed" in step.details else _of_kind(MentionState, edits):
        wanted = as_relinked(project, step, (new for _, new in mentions))
        relinked = list(zip((old for old, _ in mentions), wanted, strict=True))
        edits[: len(mentions)] = with_fresh_meanings(project, relinked)
    references = step.details.get("references", {})
    save_references(project, {id: old if undoing else new for id, (old, new) in references.items()})
    summary = f"{'Undone' if undoing else 'Redone'}: {step.summary}"
    event = Event(0, *new_provenance(project), action, summary, 0, False, False, {"step": step.id})
    _append(project, event, differences(edits))
    _forget_outdated_rankings(project, _of_kind(MentionState, edits), step.details)
    regrouped = _follow_organisms(project, edits)
    events.mark_step(project, step.number, undone=undoing)
    result = with_their_mentions(project, _result(summary, step.action, edits), edits)
    needs_reload = ids_changed or regrouped or "types" in step.details or step.action == "correct"
    return replace(
        result, needs_reload=needs_reload, undone=undoing, revised=REVISED in step.details
    )


def with_fresh_meanings(project: Store, edits: list[Edit]) -> list[Edit]:
    """The log holds no group keys, so a mention whose text changes back gets today's."""
    reworded = {new.id: new for old, new in edits if old.text != new.text}
    documents = {state.document for state in reworded.values()}
    for document, states in mentions_of_documents(project, documents).items():
        around = [reworded.get(s.id, s) for s in states if s.present or s.id in reworded]
        fresh = with_meanings(project, project.document(document), around)
        reworded.update((state.id, state) for state in fresh if state.id in reworded)
    return [(old, reworded.get(new.id, new)) for old, new in edits]


def _append(project: Store, event: Event, changes: Iterable[Difference]) -> int:
    number = events.append_event(project, event)
    events.apply_differences(project, number, changes)
    return number


def _of_kind(kind: type[Changed], edits: Iterable[AnyEdit]) -> list[tuple[Changed, Changed]]:
    return [(old, new) for old, new in edits if isinstance(old, kind) and isinstance(new, kind)]


def _forget_outdated_rankings(
    project: Store, edits: Sequence[Edit], details: Mapping[str, Any]
) -> None:
    """Proposals do not hold for another span or type, but they do for a type's new name."""
    if "renamed" not in details:
        forget_rankings(project, (new.id for old, new in edits if _shape_of(old) != _shape_of(new)))


def _follow_organisms(project: Store, edits: Sequence[AnyEdit]) -> bool:
    """Group and rank afresh the mentions of papers whose organism changed. True if any did."""
    papers = [new.id for old, new in _of_kind(DocumentState, edits) if old.organism != new.organism]
    if papers:
        regroup(project, papers)
        forget_rankings(project, (state.id for id in papers for state in project.mentions_in(id)))
    return bool(papers)


def _result(summary: str, action: str, edits: Sequence[AnyEdit]) -> ActionResult:
    mentions = _of_kind(MentionState, edits)
    return ActionResult(
        summary,
        {old.id: old for old, _ in mentions},
        {new.id: new for _, new in mentions},
        {new.id: new for _, new in _of_kind(DocumentState, edits)},
        action,
        statements={new.id: new for _, new in _of_kind(StatementState, edits)},
    )
