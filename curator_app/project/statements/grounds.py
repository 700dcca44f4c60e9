"""What a statement rests on: the concepts that mentions stand for so far, and where they are."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from curator_app.corpus.model import Span
from curator_app.corpus.sentences import sentence_span
from curator_app.corpus.statements import lying_in, nearest_pair
from curator_app.project.storage.mention_rows import mentions_of_documents
from curator_app.project.storage.mentions import MentionState, reading_place
from curator_app.project.storage.rankings import stored_predictions
from curator_app.project.storage.settings import method_choice
from curator_app.project.storage.statements import StatementState
from curator_app.project.storage.store import Store

Answers = Mapping[str, Sequence[str]]
"""By an open mention's id, the concepts that the screen proposes for it."""


class Grounds:
    """One document's mentions. An open one stands for what is suggested or predicted for it."""

    def __init__(self, states: Iterable[MentionState], predicted: Answers) -> None:
        self.states = {state.id: state for state in sorted(states, key=reading_place)}
        """Absent ones included."""
        self.concepts: dict[str, tuple[str, ...]] = {}
        """By the id of each mention that is present."""
        self.holders: dict[str, list[MentionState]] = defaultdict(list)
        for id, state in self.states.items():
            if state.present:
                self.concepts[id] = _stands_for(state, predicted.get(id, ()))
                for concept in self.concepts[id]:
                    self.holders[concept].append(state)
        self.holders = dict(self.holders)

    def mentions_of(
        self, concept: str, type: str, within: Sequence[Span] = ()
    ) -> list[MentionState]:
        """Of that type and within those spans, as far as there are any such."""
        held = self.holders.get(concept, [])
        held = [state for state in held if state.type == type] or held
        return lying_in(within, held) or held

    def nearest_pair(
        self, state: StatementState, within: Sequence[Span] = ()
    ) -> tuple[MentionState, MentionState] | None:
        """A mention of its subject and one of its object, in its evidence or `within` these."""
        subjects = self.mentions_of(state.subject, state.subject_type)
        objects = self.mentions_of(state.object, state.object_type)
        return nearest_pair(subjects, objects, within or state.evidence)

    def anchored(self, state: StatementState) -> StatementState:
        """Resting on the mentions in its evidence, or on the decided ones among those."""

        def resting(concept: str, type: str) -> tuple[str, ...]:
            held = self.mentions_of(concept, type, state.evidence)
            decided = [mention for mention in held if mention.decided and state.evidence]
            return tuple(mention.id for mention in decided or held)

        return state._replace(
            subject_mentions=resting(state.subject, state.subject_type),
            object_mentions=resting(state.object, state.object_type),
        )


def grounds_of(
    project: Store, documents: Iterable[str], shown: Answers | None = None
) -> dict[str, Grounds]:
    """By document. `shown` goes before the stored predictions."""
    by_document = mentions_of_documents(project, list(documents))
    waiting = [s.id for states in by_document.values() for s in states if not s.decided]
    stored = stored_predictions(project, method_choice(project).method, waiting)
    predicted = {**{id: answer.predicted for id, answer in stored.items()}, **(shown or {})}
    return {id: Grounds(states, predicted) for id, states in by_document.items()}


def sentences_of(text: str, mentions: Iterable[MentionState]) -> tuple[Span, ...]:
    """Each once, in reading order."""
    return tuple(sorted({sentence_span(text, (state.start, state.end)) for state in mentions}))


def _stands_for(state: MentionState, predicted: Sequence[str]) -> tuple[str, ...]:
    if state.decided:
        return state.concepts
    given = tuple(id for id in state.given if id not in state.rejected)
    return given or tuple(id for id in predicted if id not in state.rejected)
