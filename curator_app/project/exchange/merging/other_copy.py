"""A copy as a merge reads it: the past of each subject, and which events are news."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Mapping
from functools import cached_property

from curator_app.project.decisions.replay import Past, replayed
from curator_app.project.exchange.merging.pairing import Spans
from curator_app.project.exchange.merging.rule import Rule
from curator_app.project.exchange.merging.timeline import Timeline
from curator_app.project.storage import events
from curator_app.project.storage.events import HAND_OVER
from curator_app.project.storage.mention_rows import mentions_of_documents
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.statements import statements_of_documents
from curator_app.project.storage.store import Store
from curator_app.project.storage.subjects import KINDS, Kind


class OtherCopy:
    """`known` are the ids of the events that count in the project already."""

    def __init__(self, copy: Store, known: Container[str]) -> None:
        self.copy = copy
        self.known = known
        self.timeline = Timeline(events.all_events(copy))
        self.events = self.timeline.events
        unknown = [event for id, event in self.events.items() if id not in known]
        self.news = [event for event in unknown if event.action != HAND_OVER]
        hand_overs = [event.number for event in unknown if event.action == HAND_OVER]
        self._hidden_at = {c.id: c.event for c in events.changes_by(copy, "mention", hand_overs)}

    @cached_property
    def pasts(self) -> dict[Kind, dict[str, Past]]:
        """Of all its subjects, present or not."""
        return {
            kind: replayed(self.copy, kind, described.read(self.copy, None).values())
            for kind, described in KINDS.items()
        }

    def had_seen(self, theirs: MentionState, ours: MentionState) -> bool:
        """Whether our decision was in the copy, and not hidden, when they made theirs."""
        seen, made = self.events.get(ours.event), self.events.get(theirs.event)
        if seen is None or seen.number < self._hidden_at.get(theirs.id, 0):
            return False
        return made is None or seen.number <= made.number


def places_in(
    copy: Store, timeline: Timeline, document: str, but: Container[str] = ()
) -> Mapping[Spans, bool]:
    """The spans that a document's mentions have had, and whether any event `but` these was work."""
    rule, places = Rule(timeline, ""), defaultdict[Spans, bool](bool)
    states = mentions_of_documents(copy, [document])[document]

    def is_worked_on(past: Past) -> bool:
        deeds = (deed for deed in rule.deeds(past) if deed.event.id not in but)
        return any(deed.event.action != "import" or deed.changes("event") for deed in deeds)

    statements = replayed(copy, "statement", statements_of_documents(copy, [document]).values())
    worked = (past.now for past in statements.values() if is_worked_on(past))
    supporting = {id for state in worked for _, ids in state.ends for id in ids}
    for id, past in replayed(copy, "mention", states).items():
        worked_on = id in supporting or is_worked_on(past)
        for state in (past.first, *(step.after for step in past.steps)):
            places[state.spans] |= worked_on
    return places
