"""The edits that follow when the rule is applied to the subjects that a merge has news of."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable, Mapping
from typing import Any

from curator_app.project.decisions.differences import AnyEdit, Edit
from curator_app.project.decisions.links import LinkMaker, keep_labels
from curator_app.project.decisions.log import change_types, with_fresh_meanings
from curator_app.project.decisions.mention_types import mention_types
from curator_app.project.decisions.replay import Past, replayed
from curator_app.project.exchange.merging.finished_papers import finishings, omissions
from curator_app.project.exchange.merging.presence import Removal, contested_removals, is_present
from curator_app.project.exchange.merging.rule import Rule
from curator_app.project.exchange.merging.timeline import Timeline
from curator_app.project.storage import events
from curator_app.project.storage.mention_rows import mentions_of_documents, mentions_with_type
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.settings import current_curator
from curator_app.project.storage.store import Store
from curator_app.project.storage.subjects import KINDS, Kind


class Outcome:
    """`touched` says, by kind and id, whether the other copy has the subject.

    `read` are the papers that its curator has just finished, and `had` the mentions that it has.
    """

    def __init__(
        self,
        project: Store,
        arriving: Iterable[str],
        touched: Mapping[Kind, Mapping[str, bool]],
        read: Container[str],
        had: Container[str],
    ) -> None:
        self._project, self._touched, self._read, self._had = project, touched, read, had
        timeline = Timeline(events.all_events(project), arriving)
        self._rule = Rule(timeline, current_curator(project).name)
        self._removals = contested_removals(project, self._rule)

    def edits(self, details: dict[str, Any]) -> list[AnyEdit]:
        """A type that has to come back is set up again, and noted in the event's `details`."""
        project, touched = self._project, self._touched
        dropped = {removal.name for removal in self._removals if removal.kind == "type"}
        self._restore_types(details)
        ids = {
            *touched["mention"],
            *(s.id for t in dropped for s in mentions_with_type(project, t)),
        }
        for states in mentions_of_documents(project, touched["document"]).values():
            ids.update(state.id for state in states)
        mentions = self._pasts("mention", ids)
        statements = self._pasts("statement", touched["statement"])
        holders = {past.now.document for past in (*mentions.values(), *statements.values())}
        documents = self._pasts("document", holders.union(touched["document"]))
        return [
            *self._mention_edits(mentions, documents),
            *((past.now, self._result("statement", past)) for past in statements.values()),
            *((past.now, self._result("document", past)) for past in documents.values()),
        ]

    def unsettled_removals(self) -> list[Removal]:
        """Those that nobody has answered in this copy, by going on with what was removed."""
        return [removal for removal in self._removals if not self._is_answered(removal)]

    def _is_answered(self, removal: Removal) -> bool:
        project, rule = self._project, self._rule
        if removal.kind == "type":
            ids, documents = [s.id for s in mentions_with_type(project, removal.name)], []
        else:
            documents = [removal.name]
            ids = [state.id for state in mentions_of_documents(project, documents)[removal.name]]
        pasts = (
            *self._pasts("mention", ids).values(),
            *self._pasts("document", documents).values(),
        )
        deeds = (deed for past in pasts for deed in rule.deeds(past))
        return any(rule.overrules(deed.event, removal.event) for deed in deeds)

    def _pasts(self, kind: Kind, ids: Collection[str]) -> dict[str, Past]:
        return replayed(self._project, kind, KINDS[kind].read(self._project, ids).values())

    def _result(self, kind: Kind, past: Past, *more: Any) -> Any:
        rule, id = self._rule, past.now.id
        scope = ("document", id) if kind == "document" else ("type", getattr(past.now, "type", ""))
        contested = {removal.event.id for removal in self._removals if removal[:2] == scope}
        present = is_present(rule, past, self._touched[kind].get(id, False), contested)
        state = rule.result(KINDS[kind], past, *more) if past.steps else past.now
        return state._replace(present=present)

    def _mention_edits(
        self, pasts: Mapping[str, Past], documents: Mapping[str, Past]
    ) -> list[Edit]:
        project, rule, maker = self._project, self._rule, LinkMaker(self._project)
        finished = {id: finishings(rule, past) for id, past in documents.items()}
        edits = []
        for id, past in pasts.items():
            held: MentionState = past.now
            omitted = list(omissions(rule, past, finished[held.document]))
            state = held
            if id in self._touched["mention"] or omitted or held.disputes or not held.present:
                state = self._result("mention", past, omitted, maker.keys(held.type))
            if held.document in self._read and id not in self._had and _is_bare_find(rule, past):
                state = held._replace(present=False)
            if state.links != held.links:  # they may have had no ontology for the type
                state = state._replace(links=maker.links(state.type, state.links))
            edits += [(held, state)] * (state != held)
        keep_labels(project, [(state, state.links) for _, state in edits], {}, None)
        return with_fresh_meanings(project, edits)

    def _restore_types(self, details: dict[str, Any]) -> None:
        own = [r for r in self._removals if r.kind == "type" and not r.event.merged]
        in_use = {type.name for type in mention_types(self._project)} if own else set()
        setups = {
            r.name: r.event.details["types"][r.name][::-1] for r in own if r.name not in in_use
        }
        if setups:
            details["types"] = setups
            change_types(self._project, details, undoing=False)


def _is_bare_find(rule: Rule, past: Past) -> bool:
    return past.now.origin == "finder" and not rule.deeds(past)
