"""The decisions that wait for a curator, which no export may pass off as validated."""

from __future__ import annotations

from curator_app.project.storage.concepts import concepts_by_key
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.store import Store


class Unsettled:
    """Tells them from the others."""

    def __init__(self, project: Store) -> None:
        concepts = concepts_by_key(project)
        self._outdated = {key for key, concept in concepts.items() if concept.is_outdated}

    def why(self, state: MentionState) -> str:
        """`disputed`, `outdated`, or nothing."""
        if state.disputes and state.decided:
            return "disputed"
        if self._outdated and any(link[:2] in self._outdated for link in state.links):
            return "outdated"
        return ""

    def withheld(self, state: MentionState) -> MentionState:
        """An unsettled mention as if nothing had been said of it."""
        if not self.why(state):
            return state
        return state._replace(status="open", links=(), given=(), rejected=(), how="", disputes=())
