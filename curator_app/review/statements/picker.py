"""Picking the two mentions of a statement that was not proposed."""

from __future__ import annotations

from collections.abc import Sequence

from curator_app.corpus.model import Relation
from curator_app.project import MentionState
from curator_app.project.statements.grounds import Grounds


class Picker:
    """Moves among the mentions that could be the next end, from the one nearest to `start`."""

    def __init__(self, grounds: Grounds, relations: Sequence[Relation], start: int) -> None:
        self.grounds, self._relations = grounds, relations
        self.first: MentionState | None = None
        types = {type for relation in relations for pair in relation.joins for type in pair}
        linked = (grounds.states[id] for id, concepts in grounds.concepts.items() if concepts)
        self.offered = [state for state in linked if state.type in types]
        self._number = _nearest(self.offered, start)

    @property
    def current(self) -> MentionState:
        return self.offered[self._number]

    @property
    def ends(self) -> tuple[MentionState, ...]:
        return (self.first, self.current) if self.first else (self.current,)

    def step(self, by: int) -> None:
        self._number = (self._number + by) % len(self.offered)

    def go_to(self, mention: str) -> bool:
        """To that mention, or to one that overlaps it. False if none such is offered."""
        wanted = self.grounds.states[mention]
        under = [s for s in self.offered if s.start < wanted.end and wanted.start < s.end]
        if under:
            self._number = self.offered.index(wanted if wanted in under else under[0])
        return bool(under)

    def take_first(self) -> bool:
        """False if the paper has nothing that a relation could join it to."""
        first, concepts = self.current, self.grounds.concepts
        partners = [
            state
            for state in self.offered
            if concepts[state.id] != concepts[first.id]
            if joining(self._relations, first.type, state.type)
        ]
        if partners:
            self.first, self.offered, self._number = first, partners, _nearest(partners, first.end)
        return bool(partners)


def joining(relations: Sequence[Relation], one: str, other: str) -> list[Relation]:
    """Those that join two types, in either order."""
    return [r for r in relations if r.allows(one, other) or r.allows(other, one)]


def _nearest(states: Sequence[MentionState], offset: int) -> int:
    return min(range(len(states)), key=lambda n: abs(states[n].start - offset), default=0)
