"""From a candidate list's evidence to each candidate's chance."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

import numpy as np

from curator_app.linking.arrays import Floats, Ints, best_first
from curator_app.linking.methods.combined.candidates import CandidateList, DocumentState
from curator_app.linking.methods.combined.evidence.decisions import spread
from curator_app.linking.methods.combined.learning.network import chances_of
from curator_app.linking.methods.combined.memory import Answer, QueryVerdicts
from curator_app.linking.methods.combined.ranker_model import RankerModel
from curator_app.linking.models.reranker import Reranker, concept_text
from curator_app.linking.text.abbreviations import looks_abbreviated
from curator_app.ontology import Ontology

_MOST_RERANKED = 6
_WITHIN_REACH = 3.0
"""Log-odds behind the leader from which the cross-encoder can still lift a candidate."""
_PER_REJECTION = 4.0
_FOR_THE_LIKEST_SENTENCE = 2.0
"""Fixed, as texts with several meanings are too few in a project for the networks to learn this."""
_SETTLED_LEAD = 2.0
_FOR_BEING_IMPORTED = 1.5
"""Enough for the ontology's own term to win among equal names, and too little for a worse one."""


@dataclass(frozen=True)
class ScoredCandidates:
    """A candidate list with each candidate's chance. A place counts from the best."""

    candidates: CandidateList
    chances: Floats
    order: Ints
    """Positions in the candidate list, the best first."""
    settled: Answer | None
    """The answer that earlier decisions on this very text leave no doubt about."""

    def feature(self, name: str, place: int = 0) -> float:
        return float(self.candidates.feature(name)[self.order[place]])

    def row(self, place: int = 0) -> int:
        return self.candidates.rows[int(self.order[place])]

    def chance(self, place: int = 0) -> float:
        return float(self.chances[self.order[place]]) if place < len(self.order) else 0.0


def score(
    ontology: Ontology,
    model: RankerModel,
    reranker: Reranker | None,
    state: DocumentState,
    candidates: CandidateList,
) -> ScoredCandidates:
    """The model's chances, overruled by what was decided on this very text."""
    scores = model.scores(candidates)
    if reranker and model.reranker_weight:
        scores = scores + model.reranker_weight * second_opinion(
            ontology, reranker, candidates, scores
        )
    verdicts = state.decisions.verdicts(candidates.query.key)
    rejections = spread(sum((each.rejected for each in verdicts), Counter[int]()), candidates.rows)
    accepts = spread(state.decisions.votes(("text", candidates.query.key)), candidates.rows)
    scores = scores - _PER_REJECTION * np.log2(1 + rejections / (1 + accepts))
    scores += _FOR_THE_LIKEST_SENTENCE * candidates.feature("like_decided_sentence")
    scores -= _FOR_BEING_IMPORTED * ontology.imported[candidates.rows]
    settled = _settled(state, candidates, verdicts)
    chosen = np.isin(candidates.rows, settled or ())
    if chosen.any() and not chosen.all():
        scores[chosen] = np.maximum(scores[chosen], scores[~chosen].max() + _SETTLED_LEAD)
    return ScoredCandidates(
        candidates, chances_of(scores), np.argsort(-scores, kind="stable"), settled
    )


def second_opinion(
    ontology: Ontology, reranker: Reranker, candidates: CandidateList, scores: Floats
) -> Floats:
    """The cross-encoder's scores around their mean, for a close race alone; 0 elsewhere."""
    opinion = np.zeros(len(scores))
    rivals = best_first(scores, _MOST_RERANKED)
    rivals = rivals[scores[rivals] > scores.max() - _WITHIN_REACH]
    if len(rivals) > 1 and not candidates.feature("text_decided")[0]:
        text = candidates.query.text
        names = (ontology.names_of(candidates.rows[at]) for at in rivals)
        logits = reranker.score([(text, concept_text(text, each)) for each in names])
        opinion[rivals] = logits - np.average(logits, weights=chances_of(scores[rivals]) + 1e-9)
    return opinion


def _settled(
    state: DocumentState, candidates: CandidateList, verdicts: list[QueryVerdicts]
) -> Answer | None:
    own = [each for each in verdicts if each.answers and each.parsed.text == state.parsed.text]
    # An undefined short form may mean something else in each document.
    trusted = own if own or looks_abbreviated(candidates.query.text) else verdicts
    answers = {answer for each in trusted for answer in each.answers.values()}
    if len(answers) != 1:
        return None
    answer = answers.pop()
    disputed = any(each.rejected[row] for each in own or verdicts for row in answer)
    return None if disputed or not set(answer) <= set(candidates.rows) else answer
