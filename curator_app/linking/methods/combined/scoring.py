"""From candidate lists' evidence to each candidate's chance."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from curator_app.linking.arrays import Floats
from curator_app.linking.methods.combined.candidates import CandidateList
from curator_app.linking.methods.combined.memory import Answer, QueryVerdicts
from curator_app.linking.methods.combined.neighbours import SIMILAR_TEXT, SimilarText
from curator_app.linking.methods.combined.ranker.model import RankerModel
from curator_app.linking.methods.combined.ranker.network import chances_of
from curator_app.linking.methods.combined.reranking import Opinion, race_features, second_opinions
from curator_app.linking.models.reranker import Reranker
from curator_app.linking.text.abbreviations import looks_abbreviated

_PER_REJECTION = 4.0
_FOR_THE_LIKEST_SENTENCE = 2.0
"""Fixed, as texts with several meanings are too few in a project for the networks to learn this."""
_SETTLED_LEAD, _GLOSS_LEAD = 2.0, 1.0
_FOR_BEING_IMPORTED = 1.5
"""Enough for the ontology's own term to win among equal names, and too little for a worse one."""
_NEVER: Counter[int] = Counter()


@dataclass(frozen=True, slots=True)
class ScoredCandidates:
    """A candidate list with each candidate's chance. A place counts from the best."""

    candidates: CandidateList
    order: list[int]
    """Positions in the candidate list, the best first."""
    chances: list[float]
    """In that order."""
    settled: Answer | None
    """The answer that the text states, or that decisions on it leave no doubt about."""
    chosen: Counter[int]
    rejected: Counter[int]
    """How often each concept was accepted, and rejected, for this very text."""
    opinion: Opinion | None

    def feature(self, name: str, place: int = 0) -> float:
        return self.candidates.features.item(self.order[place], self.candidates.columns[name])

    def row(self, place: int = 0) -> int:
        return self.candidates.rows[self.order[place]]

    def chance(self, place: int = 0) -> float:
        return self.chances[place] if place < len(self.order) else 0.0

    def best_name(self, place: int = 0) -> str:
        return self.candidates.ontology.names[self.candidates.best_names[self.order[place]]]

    def precedent(self, place: int = 0) -> SimilarText | None:
        """A decided text that got this concept, and is more like the query than its names are."""
        row = self.row(place)
        for text in self.candidates.neighbours:
            if row in text.shares:
                least = max(SIMILAR_TEXT, self.feature("overall", place))
                return text if text.likeness > least else None
        return None


def score(
    model: RankerModel, reranker: Reranker | None, lists: Sequence[CandidateList]
) -> list[ScoredCandidates]:
    """The model's chances, overruled by what a text states and by what was decided on it."""
    scores = model.scores(lists)
    opinions = second_opinions(reranker, lists, scores) if reranker else [None] * len(lists)
    return [
        _scored(model, candidates, own, opinion)
        for candidates, own, opinion in zip(lists, scores, opinions, strict=True)
    ]


def _scored(
    model: RankerModel, candidates: CandidateList, scores: Floats, opinion: Opinion | None
) -> ScoredCandidates:
    rows, query, decisions = candidates.rows, candidates.query, candidates.state.decisions
    if opinion:
        scores = scores + race_features(candidates, scores, opinion) @ model.reranking
    if candidates.ontology.imported_count:
        scores -= _FOR_BEING_IMPORTED * candidates.ontology.imported[rows]
    chosen = rejected = _NEVER
    settled = tuple(query.stated) or None
    if verdicts := decisions.verdicts(query.key):
        answers = (answer for said in verdicts for answer in said.answers.values())
        chosen = Counter(chain.from_iterable(answers))
        if rejected := sum((said.rejected for said in verdicts if said.rejected), _NEVER):
            accepts = decisions.votes(("text", query.key))
            against = np.array([rejected[row] / (1 + accepts.get(row, 0.0)) for row in rows])
            scores -= _PER_REJECTION * np.log2(1 + against)
        scores += _FOR_THE_LIKEST_SENTENCE * candidates.feature("like_decided_sentence")
        settled = _settled(candidates, verdicts)
    elif query.glosses and candidates.ontology.is_taxonomy:
        _put_the_papers_species_first(candidates, scores)
    if settled:
        leads = np.array([row in settled for row in rows])
        scores[leads] = np.maximum(scores[leads], scores[~leads].max(initial=0) + _SETTLED_LEAD)
    order = np.argsort(-scores, kind="stable")
    chances = chances_of(scores[order]).tolist()
    return ScoredCandidates(candidates, order.tolist(), chances, settled, chosen, rejected, opinion)


def _put_the_papers_species_first(candidates: CandidateList, scores: Floats) -> None:
    """Nothing learned from other texts makes "elephants" Asian in a paper on the African one."""
    usual, rank_of = candidates.query.glosses[0], candidates.ontology.rank_of
    leads = np.array([row == usual for row in candidates.rows])
    rivals = np.array([rank_of(row) == rank_of(usual) for row in candidates.rows]) & ~leads
    if rivals.any() and (best := scores[rivals].max()) >= scores.max():
        scores[leads] = best + _GLOSS_LEAD


def _settled(candidates: CandidateList, verdicts: list[QueryVerdicts]) -> Answer | None:
    document = candidates.state.parsed.text
    own = [said for said in verdicts if said.answers and said.parsed.text == document]
    # An undefined short form may mean something else in each document, unless it never meant any.
    local = looks_abbreviated(candidates.query.text) and any(
        answer for said in verdicts for answer in said.answers.values()
    )
    trusted = own if own or local else verdicts
    answers = {answer for said in trusted for answer in said.answers.values()}
    if len(answers) != 1:
        return None
    answer = answers.pop()
    disputed = any(said.rejected[row] for said in own or verdicts for row in answer)
    return None if disputed or not set(answer) <= set(candidates.rows) else answer
