"""Which mentions a report scores, with which ranking, against which answer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from curator_app.evaluation.scored import ScoredMention, surface_form
from curator_app.project.storage.concepts import known_concepts
from curator_app.project.storage.mention_rows import has_reference as has_reference
from curator_app.project.storage.mention_rows import reference_answers
from curator_app.project.storage.mentions import How, MentionState
from curator_app.project.storage.rankings import (
    DatedRanking,
    all_frozen_rankings,
    first_verdict_times,
    rankings_before_verdict,
)
from curator_app.project.storage.settings import method_choice
from curator_app.project.storage.store import Store

if TYPE_CHECKING:
    from curator_app.linking.method import Calibration, Ranking
    from curator_app.ontology import Ontology

Against = Literal["decisions", "reference"]
LEFT_OUT = ("imported", "unaudited_bulk", "not_an_entity", "no_ranking")
BY_RULE: tuple[How, ...] = ("reused", "exact")
"""Ways of deciding that a report names only if the project has used them."""


class ScoredRanking(NamedTuple):
    """What scoring needs of a ranking."""

    method: str
    made: str
    confidence: float | None
    predicted: tuple[str, ...]
    proposed: tuple[str, ...]
    calibration: Calibration | None


class ScoredDecision(NamedTuple):
    """A mention with the ranking and the answer that it is scored on."""

    state: MentionState
    method: str
    scored: ScoredMention
    calibration: Calibration | None = None


class Scoring:
    """Scores only rankings that were made before their mention's first verdict."""

    def __init__(
        self, project: Store, states: Sequence[MentionState], ontologies: Mapping[str, Ontology]
    ) -> None:
        self._project = project
        self._ontologies = ontologies
        self._types = {state.id: state.type for state in states}
        # By type, since the ontologies of two types may use the same id.
        self._labels: dict[str, dict[str, str]] = {}
        self._successors: dict[str, dict[str, str]] = {}
        for type in set(self._types.values()):
            known = known_concepts(project, type=type).values()
            self._labels[type] = {concept.id: concept.label for concept in known if concept.label}
            self._successors[type] = {c.id: c.replacement for c in known if c.replacement}
        self._first_verdict = first_verdict_times(project)
        self._frozen = dict(self._read(all_frozen_rankings(project)))
        # In the order of first verdicts; "~" sorts after any time.
        self._states = sorted(states, key=lambda state: self._first_verdict.get(state.id, "~"))
        self._text_known: dict[str, str] = {}
        self._concept_known: dict[str, str] = {}
        for state in self._states:
            if state.status in ("accepted", "no-concept"):
                time = self._first_verdict.get(state.id, state.time)
                self._text_known.setdefault(surface_form(state.text), time)
                for id in self.current(state.concepts, state.type):
                    self._concept_known.setdefault(id, time)

    def against_decisions(self) -> tuple[list[ScoredDecision], Counter[str]]:
        """The cases, and how many decided mentions were left out for each reason."""
        cases = []
        left_out: Counter[str] = Counter()
        for state in self._states:
            if not state.decided:
                continue
            if state.status == "not-an-entity":
                left_out["not_an_entity"] += state.rows
            elif state.how == "imported":
                left_out["imported"] += state.rows
            elif state.how in BY_RULE:
                left_out[state.how] += state.rows
            elif state.unchecked:
                left_out["unaudited_bulk"] += state.rows
            elif state.id not in self._frozen:
                left_out["no_ranking"] += state.rows
            else:
                cases += [self._case(state, self._frozen[state.id], state.concepts)] * state.rows
        return cases, left_out

    def against_reference(
        self,
    ) -> tuple[list[ScoredDecision], Counter[str], dict[str, list[ScoredDecision]]]:
        """The cases, the number with no ranking, and every method's own cases."""
        references = reference_answers(self._project)
        stored: dict[str, dict[str, ScoredRanking]] = {}
        for id, ranked in self._read(rankings_before_verdict(self._project)):
            stored.setdefault(ranked.method, {})[id] = ranked
        for id, ranked in self._frozen.items():
            stored.setdefault(ranked.method, {})[id] = ranked

        def cases(rankings: Mapping[str, ScoredRanking]) -> list[ScoredDecision]:
            return [
                case
                for state in self._states
                if state.id in references and state.id in rankings
                for case in [self._case(state, rankings[state.id], references[state.id])]
                * state.rows
            ]

        scored = cases({**stored.get(method_choice(self._project).method, {}), **self._frozen})
        by_method = {method: cases(stored[method]) for method in sorted(stored)}
        answered = sum(state.rows for state in self._states if state.id in references)
        return scored, Counter(no_ranking=answered - len(scored)), by_method

    def current(self, ids: Iterable[str], type: str) -> tuple[str, ...]:
        """A new release that merged two concepts must not turn right proposals into wrong ones."""
        return tuple(self._successors[type].get(id, id) for id in ids)

    def labels(self, ids: Iterable[str], type: str) -> list[tuple[str, str]]:
        """Those of `ids` whose label is known, each with it."""
        return [(id, self._labels[type][id]) for id in ids if id in self._labels[type]]

    def _read(self, rankings: Sequence[DatedRanking]) -> Iterable[tuple[str, ScoredRanking]]:
        answers: dict[tuple[int, str], tuple[tuple[str, ...], tuple[str, ...]]] = {}
        for mention, method, _, made, ranking in rankings:
            if (type := self._types.get(mention)) is None:
                continue
            if (key := (id(ranking), type)) not in answers:  # a group shares one ranking
                self._note_labels(ranking, type)
                proposed = (proposal.id for proposal in ranking.proposals)
                answers[key] = self.current(ranking.predicted, type), self.current(proposed, type)
            confidence, calibration = ranking.confidence, ranking.calibration
            yield mention, ScoredRanking(method, made, confidence, *answers[key], calibration)

    def _note_labels(self, ranking: Ranking, type: str) -> None:
        """An id without a prefix may be known only as another ontology's, so the proposal wins."""
        for proposal in ranking.proposals[:3]:
            if ":" not in proposal.id or proposal.id not in self._labels[type]:
                self._labels[type][proposal.id] = proposal.label

    def _case(
        self, state: MentionState, ranked: ScoredRanking, answer: tuple[str, ...]
    ) -> ScoredDecision:
        gold = self.current(answer, state.type)
        scored = ScoredMention(
            state.example,  # intervals must not take a value's rows as separate evidence
            state.text,
            gold,
            ranked.predicted,
            ranked.proposed,
            ranked.confidence,
            seen_text=self._text_known.get(surface_form(state.text), "~") < ranked.made,
            seen_concept=all(self._concept_known.get(id, "~") < ranked.made for id in gold),
            ontology=self._ontologies.get(state.type),
        )
        return ScoredDecision(state, ranked.method, scored, ranked.calibration)
