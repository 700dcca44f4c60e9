"""From a slate's evidence to each candidate's chance."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

import numpy as np

from curator_app.linking.arrays import Floats, Ints, best_first
from curator_app.linking.methods.combined.candidates import CandidateList, Scene
from curator_app.linking.methods.combined.evidence.decisions import spread
from curator_app.linking.methods.combined.learning.network import chances_of
from curator_app.linking.methods.combined.memory import Answer, Verdicts
from curator_app.linking.methods.combined.model import Model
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


@dataclass(frozen=True)
class Scored:
    slate: CandidateList
    chances: Floats
    order: Ints
    """Positions in the slate, the best first."""
    settled: Answer | None
    """The answer that earlier decisions on this very text leave no doubt about."""

    def feature(self, name: str, place: int = 0) -> float:
        return float(self.slate.feature(name)[self.order[place]])

    def row(self, place: int = 0) -> int:
        return self.slate.rows[int(self.order[place])]

    def chance(self, place: int = 0) -> float:
        return float(self.chances[self.order[place]]) if place < len(self.order) else 0.0


def score(
    ontology: Ontology, model: Model, reranker: Reranker | None, scene: Scene, slate: CandidateList
) -> Scored:
    scores = model.scores(slate)
    if reranker and model.reranker_weight:
        scores = scores + model.reranker_weight * second_opinion(ontology, reranker, slate, scores)
    verdicts = scene.recall.verdicts(slate.sense.key)
    rejections = spread(sum((each.rejected for each in verdicts), Counter[int]()), slate.rows)
    accepts = spread(scene.recall.votes(("text", slate.sense.key)), slate.rows)
    scores = scores - _PER_REJECTION * np.log2(1 + rejections / (1 + accepts))
    scores += _FOR_THE_LIKEST_SENTENCE * slate.feature("like_decided_sentence")
    settled = _settled(scene, slate, verdicts)
    chosen = np.isin(slate.rows, settled or ())
    if chosen.any() and not chosen.all():
        scores[chosen] = np.maximum(scores[chosen], scores[~chosen].max() + _SETTLED_LEAD)
    return Scored(slate, chances_of(scores), np.argsort(-scores, kind="stable"), settled)


def second_opinion(
    ontology: Ontology, reranker: Reranker, slate: CandidateList, scores: Floats
) -> Floats:
    """The cross-encoder's scores around their mean, for a close race alone; 0 elsewhere."""
    opinion = np.zeros(len(scores))
    rivals = best_first(scores, _MOST_RERANKED)
    rivals = rivals[scores[rivals] > scores.max() - _WITHIN_REACH]
    if len(rivals) > 1 and not slate.feature("text_decided")[0]:
        text = slate.sense.text
        names = (ontology.names_of(slate.rows[at]) for at in rivals)
        logits = reranker.score([(text, concept_text(text, each)) for each in names])
        opinion[rivals] = logits - np.average(logits, weights=chances_of(scores[rivals]) + 1e-9)
    return opinion


def _settled(scene: Scene, slate: CandidateList, verdicts: list[Verdicts]) -> Answer | None:
    own = [each for each in verdicts if each.answers and each.reading.text == scene.reading.text]
    # An undefined short form may mean something else in each document.
    trusted = own if own or looks_abbreviated(slate.sense.text) else verdicts
    answers = {answer for each in trusted for answer in each.answers.values()}
    if len(answers) != 1:
        return None
    answer = answers.pop()
    disputed = any(each.rejected[row] for each in own or verdicts for row in answer)
    return None if disputed or not set(answer) <= set(slate.rows) else answer
