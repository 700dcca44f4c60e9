"""From a candidate list's evidence to each candidate's chance."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from itertools import chain

import numpy as np

from curator_app.linking.arrays import Floats, Ints, best_first
from curator_app.linking.methods.combined.candidates import CandidateList, DocumentToRank
from curator_app.linking.methods.combined.evidence.decisions import spread
from curator_app.linking.methods.combined.memory import Answer, QueryVerdicts
from curator_app.linking.methods.combined.neighbours import SIMILAR_TEXT, SimilarText
from curator_app.linking.methods.combined.ranker.model import RankerModel
from curator_app.linking.methods.combined.ranker.network import chances_of
from curator_app.linking.models.reranker import Reranker, worded_pair
from curator_app.linking.text.abbreviations import looks_abbreviated
from curator_app.ontology import Ontology

_MOST_RERANKED = 6
_WITHIN_REACH = 3.0
"""Log-odds behind the leader from which the cross-encoder can still lift a candidate."""
_PER_REJECTION = 4.0
_FOR_THE_LIKEST_SENTENCE = 2.0
"""Fixed, as texts with several meanings are too few in a project for the networks to learn this."""
_SETTLED_LEAD = 2.0
_FOR_A_WRONG_DETAIL = 3.0
"""For saying the opposite, or for a symbol's other capitals. Corpora hold too few to learn from."""
_FOR_NAME_AND_KIND = 1.0
"""For "Brie" in "Brie cheese", where the rest of the text names an ancestor. That is rare too."""
_LONGEST_SYMBOL = 5
_EVERY_WORD = 0.999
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
    """The answer that the text states, or that decisions on it leave no doubt about."""
    chosen: Counter[int]
    rejected: Counter[int]
    """How often each concept was accepted, and rejected, for this very text."""

    def feature(self, name: str, place: int = 0) -> float:
        return self.candidates.features.item(self.order[place], self.candidates.columns[name])

    def row(self, place: int = 0) -> int:
        return int(self.candidates.rows[self.order[place]])

    def chance(self, place: int = 0) -> float:
        return self.chances.item(self.order[place]) if place < len(self.order) else 0.0

    def precedent(self, place: int = 0) -> SimilarText | None:
        """A decided text that got this concept, and is more like the query than its names are."""
        row, least = self.row(place), max(SIMILAR_TEXT, self.feature("overall", place))
        alike = next((each for each in self.candidates.neighbours if row in each.shares), None)
        return alike if alike and alike.likeness > least else None


def score(
    ontology: Ontology,
    model: RankerModel,
    reranker: Reranker | None,
    state: DocumentToRank,
    candidates: CandidateList,
) -> ScoredCandidates:
    """The model's chances, overruled by what the text states and by what was decided on it."""
    scores, rows = model.scores(candidates), candidates.rows
    if reranker and model.reranker_weight:
        scores += model.reranker_weight * second_opinion(ontology, reranker, candidates, scores)
    verdicts = state.decisions.verdicts(candidates.query.key)
    chosen, rejected = Counter[int](), Counter[int]()
    for each in verdicts:
        chosen.update(chain.from_iterable(each.answers.values()))
        rejected.update(each.rejected)
    if rejected:
        accepts = spread(state.decisions.votes(("text", candidates.query.key)), rows)
        scores -= _PER_REJECTION * np.log2(1 + spread(rejected, rows) / (1 + accepts))
    scores += _FOR_THE_LIKEST_SENTENCE * candidates.feature("like_decided_sentence")
    scores -= _FOR_BEING_IMPORTED * ontology.imported[rows]
    if not chosen:
        scores -= _FOR_A_WRONG_DETAIL * candidates.feature("contradicts")
        if len(candidates.query.text) <= _LONGEST_SYMBOL:
            scores -= _FOR_A_WRONG_DETAIL * candidates.feature("rival_has_capitals")
        if candidates.feature("text_said").max() < _EVERY_WORD:
            scores += _FOR_NAME_AND_KIND * candidates.feature("name_and_kind_are_text")
    settled = _settled(state, candidates, verdicts)
    if settled is None and candidates.query.stated and not verdicts:
        settled = tuple(candidates.query.stated)
    if settled:
        leads = np.array([row in settled for row in rows])
        scores[leads] = np.maximum(scores[leads], scores[~leads].max(initial=0) + _SETTLED_LEAD)
    order = np.argsort(-scores, kind="stable")
    return ScoredCandidates(candidates, chances_of(scores), order, settled, chosen, rejected)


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
        logits = reranker.scores([worded_pair(text, each) for each in names])
        opinion[rivals] = logits - np.average(logits, weights=chances_of(scores[rivals]) + 1e-9)
    return opinion


def _settled(
    state: DocumentToRank, candidates: CandidateList, verdicts: list[QueryVerdicts]
) -> Answer | None:
    own = [each for each in verdicts if each.answers and each.parsed.text == state.parsed.text]
    # An undefined short form may mean something else in each document, unless it never meant any.
    local = looks_abbreviated(candidates.query.text) and any(
        answer for each in verdicts for answer in each.answers.values()
    )
    trusted = own if own or local else verdicts
    answers = {answer for each in trusted for answer in each.answers.values()}
    if len(answers) != 1:
        return None
    answer = answers.pop()
    disputed = any(each.rejected[row] for each in own or verdicts for row in answer)
    return None if disputed or not set(answer) <= set(candidates.rows) else answer
