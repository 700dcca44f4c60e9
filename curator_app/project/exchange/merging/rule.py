"""The one rule: take every person's latest standing deed on a subject.

If they agree, that is the result. If not, it is a disagreement, and all are kept. A person's deed
outranks a rule's, and what a model made is no deed.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from typing import Any, get_args

from curator_app.project.decisions.links import RELINK
from curator_app.project.decisions.log import CARRY
from curator_app.project.decisions.replay import Past, Step
from curator_app.project.exchange.merging.timeline import Timeline
from curator_app.project.storage.events import HAND_OVER, Event
from curator_app.project.storage.finds import FIND
from curator_app.project.storage.mentions import AuditMark, Opinion, fields_of
from curator_app.project.storage.subjects import KindOfSubject, changed

NO_DEEDS = (FIND, RELINK, HAND_OVER, CARRY, "merge")
"""Actions whose changes a model made, or which follow from other events."""


class Rule:
    """As seen by `curator`, who is merging, from the copy whose events are in `timeline`."""

    def __init__(self, timeline: Timeline, curator: str) -> None:
        self.timeline = timeline
        self._curator = curator

    def deeds(self, past: Past) -> list[Step]:
        """The steps that somebody took and has not undone. A blind copy ignores what it hides."""
        timeline = self.timeline
        hidden = past.hidden_until
        return [
            step
            for step in past.steps
            if step.event.number > hidden
            and timeline.stands(step.event)
            and timeline.action_of(step.event) not in NO_DEEDS
        ]

    def is_ours(self, event: Event) -> bool:
        """It happened in this copy, or is the merging curator's own."""
        return not event.merged or event.curator == self._curator

    def overrules(self, later: Event, earlier: Event) -> bool:
        """A person can take back their own deed, and in this copy anybody's that is in sight."""
        may = later.curator == earlier.curator or self.is_ours(later)
        return may and self.timeline.saw(later, earlier)

    def result(
        self,
        kind: KindOfSubject,
        past: Past,
        omissions: Sequence[Step] = (),
        rivals: Container[str] = (),
    ) -> Any:
        """The subject as its deeds leave it, but for whether it is present.

        `omissions` speak against any decision that keeps it. `rivals` are the keys of its type's
        ontologies, in which one id may be two concepts.
        """
        deeds = self.deeds(past)
        start = changed(past.now, kind.unsaid | fields_of(past.first, kind.shape))
        if renamings := [deed for deed in deeds if deed.event.action == "rename-type"]:
            deeds = [_renamed(deed, renamings) for deed in deeds if deed not in renamings]
            start = _renamed(Step(renamings[0].event, start, start), renamings).after
        remarks = {name: self._remark(name, deeds, getattr(start, name)) for name in kind.remarks}
        standing = self._standing(kind, [*map(_as_objection, deeds), *omissions])
        decisions = [
            d for d in standing if _is_verdict(d) and d.after.decided and d not in omissions
        ]
        others = [deed for deed in standing if deed not in decisions]
        candidates = [deed for deed in decisions if not deed.after.unchecked] or [
            deed for deed in decisions if not any(_opposes(kind, o, deed) for o in others)
        ]
        reshapes = [deed for deed in others if deed.changes(*kind.shape)]
        state, sides = start, []
        if reopenings := [d for d in others if _is_verdict(d) and d not in omissions]:
            state = changed(state, fields_of(reopenings[-1].after, kind.decision))
        if candidates:
            winner = max(candidates, key=lambda deed: _precedence(deed, past.now))
            source = past.now if winner.event.id == past.now.event else winner.after
            decision = fields_of(source, kind.decision) | fields_of(winner.after, kind.shape)
            state = changed(state, decision)
            sides = [d for d in candidates if not _agree(kind, state, d.after, rivals)]
            sides += self._unheard(candidates, (d for d in others if _opposes(kind, d, winner)))
        elif reshapes:
            winner = min(reshapes, key=lambda d: _shape(kind, d.after) != _shape(kind, past.now))
            state = changed(state, fields_of(winner.after, kind.shape))
            sides = [d for d in reshapes if _shape(kind, d.after) != _shape(kind, state)]
            if sides:
                state = changed(state, {"curator": winner.event.curator, "time": winner.event.time})
        if "rejected" in remarks:
            remarks["rejected"] = tuple(
                id for id in remarks["rejected"] if id not in state.concepts
            )
        disputes = tuple(_opinion(kind, deed, state) for deed in sorted(sides, key=_time))
        return changed(state, remarks | {"disputes": disputes})

    def _standing(self, kind: KindOfSubject, deeds: Sequence[Step]) -> list[Step]:
        """Verdicts, rejections and changes of shape that no later deed has replaced."""
        claims = [d for d in deeds if _is_verdict(d) or _rejected(d) or d.changes(*kind.shape)]
        standing = []
        for deed in sorted(claims, key=_time):
            later = [other for other in claims if other is not deed and self._replaces(other, deed)]
            verdicts = [other for other in later if _is_verdict(other)]
            reshapes = [other for other in later if other.changes(*kind.shape)]
            if deed.changes(*kind.shape):
                looked = (v.after for v in verdicts if v.after.decided and not v.after.unchecked)
                if reshapes or any(_shape(kind, s) != _shape(kind, deed.after) for s in looked):
                    continue
            elif verdicts:
                continue
            if reshapes:  # a mention keeps its decision when its span is corrected
                shape = fields_of(max(reshapes, key=_time).after, kind.shape)
                deed = deed._replace(before=changed(deed.before, shape))
                deed = deed._replace(after=changed(deed.after, shape))
            standing.append(deed)
        return standing

    def _replaces(self, later: Step, earlier: Step) -> bool:
        shown = (later.before.opinion, *later.before.disputes)
        named = any(opinion.event == earlier.event.id for opinion in shown)
        if not named and not self.timeline.saw(later.event, earlier.event):
            return False
        if later.event.curator == earlier.event.curator:
            return True
        if later.after.disputes:  # it left the disagreement as it was
            return self.is_ours(later.event) and later.before.event == earlier.event.id
        if self.is_ours(later.event) or self.is_ours(earlier.event):
            return self.is_ours(later.event)
        # A colleague has settled a disagreement among colleagues.
        listed = named or _answer(earlier.after.opinion) in map(_answer, shown)
        return bool(later.before.disputes) and listed

    def _unheard(self, decisions: Sequence[Step], objections: Iterable[Step]) -> list[Step]:
        """One objection for each person whose view is not among the decisions."""
        saw = self.timeline.saw
        unheard = {
            objection.event.curator: objection
            for objection in objections
            if not any(
                decision.event.curator == objection.event.curator
                and (saw(decision.event, objection.event) or saw(objection.event, decision.event))
                for decision in decisions
            )
        }
        return list(unheard.values())

    def _remark(self, name: str, deeds: Sequence[Step], unsaid: Any) -> Any:
        """All the values that nobody has written over, joined."""
        writes = sorted((deed for deed in deeds if deed.changes(name)), key=_time)

        def is_overwritten(write: Step) -> bool:
            # In a blind copy the field was empty, though the earlier event was there.
            return any(
                self.timeline.saw(later.event, write.event)
                and getattr(later.before, name) != unsaid
                for later in writes
            )

        values = [getattr(write.after, name) for write in writes if not is_overwritten(write)]
        return _joined(name, list(dict.fromkeys(values))) if values else unsaid


def _joined(name: str, values: Sequence[Any]) -> Any:
    if name == "audit":
        return max(values, key=get_args(AuditMark).index)
    if isinstance(values[0], bool):
        return any(values)
    if isinstance(values[0], str):
        return "\n".join(
            v for v in values if not any(v != other and v in other for other in values)
        )
    return tuple(dict.fromkeys(item for value in values for item in value))


def _time(deed: Step) -> str:
    return deed.event.time


def _precedence(deed: Step, held: Any) -> tuple[bool, bool, bool]:
    """A closer look stands before a tick in a checklist, and otherwise what was here first."""
    is_close = getattr(deed.after, "how", "") != "checklist"
    return is_close, deed.event.id == held.event, deed.event.curator == held.curator


def _is_verdict(deed: Step) -> bool:
    return bool(deed.before.event != deed.after.event)


def _rejected(deed: Step) -> list[str]:
    before, after = (getattr(state, "rejected", ()) for state in (deed.before, deed.after))
    return [id for id in after if id not in before]


def _shape(kind: KindOfSubject, state: Any) -> tuple[Any, ...]:
    return tuple(getattr(state, name) for name in kind.shape)


def _answer(opinion: Opinion) -> object:
    return opinion.status, frozenset(opinion.concepts)


def _renamed(deed: Step, renamings: Sequence[Step]) -> Step:
    """A type's new name says nothing about any one mention, so it holds for everyone's deeds."""
    for renaming in renamings:
        before, after = (
            state._replace(type=renaming.after.type)
            if state.type == renaming.before.type
            else state
            for state in (deed.before, deed.after)
        )
        deed = deed._replace(before=before, after=after)
    return deed


def _as_objection(deed: Step) -> Step:
    """A colleague who undoes our verdict has reopened it. What the undo restored is not theirs."""
    if deed.event.action != "undo" or not _is_verdict(deed):
        return deed
    defaults, event = deed.after._field_defaults, deed.event
    unsaid = {
        name: defaults[name] for name in ("status", "links", "how", "screening") if name in defaults
    }
    signed = {"curator": event.curator, "time": event.time, "event": event.id}
    return deed._replace(after=changed(deed.after, unsaid | signed))


def _opposes(kind: KindOfSubject, deed: Step, decision: Step) -> bool:
    """Whether a deed that decides nothing speaks against a decision."""
    decided = decision.after.opinion
    if deed.changes(*kind.shape):
        return _shape(kind, deed.after) != _shape(kind, decision.after)
    if _is_verdict(deed) and deed.after.decided:  # an omission
        return _answer(deed.after.opinion) != _answer(decided)
    reopened = _is_verdict(deed) and deed.before.curator != deed.event.curator
    return (reopened and _answer(deed.before.opinion) == _answer(decided)) or any(
        id in decided.concepts for id in _rejected(deed)
    )


def _agree(kind: KindOfSubject, one: Any, other: Any, rivals: Container[str]) -> bool:
    """The same id in two of the type's ontologies is two concepts. Elsewhere it is one."""
    ours, theirs = one.opinion, other.opinion
    ontologies = {link.id: link.ontology for link in ours.links if link.ontology in rivals}
    return (
        (ours.status, ours.fields, _shape(kind, one))
        == (theirs.status, theirs.fields, _shape(kind, other))
        and {(k.id, k.match) for k in ours.links} == {(k.id, k.match) for k in theirs.links}
        and all(
            ontologies.get(link.id, link.ontology) == link.ontology
            for link in theirs.links
            if link.ontology in rivals
        )
    )


def _opinion(kind: KindOfSubject, deed: Step, result: Any) -> Opinion:
    """A deed as a side of a disagreement. One that is no verdict gives no answer of its own."""
    event = deed.event
    opinion = deed.after.opinion if _is_verdict(deed) else Opinion("", "open", ())
    fields = opinion.fields
    if _shape(kind, deed.after) != _shape(kind, result):
        fields += tuple(fields_of(deed.after, kind.shape).items())
    if not deed.after.decided and (rejected := _rejected(deed)):
        fields += (("rejected", tuple(rejected)),)
    return Opinion(event.curator, opinion.status, opinion.links, event.time, event.id, fields)
