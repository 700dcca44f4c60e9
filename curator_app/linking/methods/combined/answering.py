"""Choosing the answer: one concept, the parts of a composite, two facets, or none."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from curator_app.linking.methods.combined.candidates import CandidateList, Scene
from curator_app.linking.methods.combined.evidence.names import word_set
from curator_app.linking.methods.combined.knowledge import Knowledge
from curator_app.linking.methods.combined.learning.logistic import log_odds, probability
from curator_app.linking.methods.combined.model import Model
from curator_app.linking.methods.combined.phrase import phrase
from curator_app.linking.methods.combined.scoring import Scored, score
from curator_app.linking.models.reranker import Reranker
from curator_app.linking.text.composites import readings

SPLITTING_FEATURES, PAIRING_FEATURES, CALIBRATION_FEATURES = 8, 10, 8
_PAIRED_PLACES = 5
_LEAST_PAIR_CHANCE = 0.3
_COORDINATED = re.compile(r"\b(?:and|or)\b|\w-\w+-\w|/", re.IGNORECASE)


@dataclass(frozen=True)
class Judgement:
    whole: Scored
    parts: tuple[Scored, ...]
    """The parts of a coordination that name different concepts, whether or not it was split."""
    picks: tuple[tuple[Scored, int], ...]
    """The answer: each concept as a ranking and a place in it."""

    @property
    def answer(self) -> list[int]:
        return [scored.row(place) for scored, place in self.picks]


@dataclass(frozen=True)
class Judge:
    knowledge: Knowledge
    model: Model
    reranker: Reranker | None

    def judge(self, scene: Scene, slate: CandidateList, number: int) -> Judgement:
        whole = self._score(scene, slate)
        if whole.settled is not None:
            return Judgement(whole, (), tuple((whole, at) for at in range(len(whole.settled))))
        single = Judgement(whole, self._parts(scene, slate, number), ((whole, 0),))
        if single.parts and probability(self.model.splitting, self.splitting(single)) > 0.5:
            return replace(single, picks=tuple((part, 0) for part in single.parts))
        for place, features in self.pairings(scene, whole):
            both = probability(self.model.pairing, features)
            # By equation 4, a second concept pays once this chance outweighs the first one's lead.
            if both > max(_LEAST_PAIR_CHANCE, whole.chance() - whole.chance(place)):
                return replace(single, picks=((whole, 0), (whole, place)))
        return single

    def confidence(self, judgement: Judgement) -> float | None:
        if not self.model.calibrated:
            return None
        return float(probability(self.model.calibration, calibration(judgement)))

    def splitting(self, judgement: Judgement) -> list[float]:
        whole, parts = judgement.whole, judgement.parts
        name = self._best_name(whole, 0)
        return [
            1.0,
            log_odds(whole.chance()) / 2,
            3 * whole.feature("overall"),
            whole.feature("text_said"),
            float(bool(_COORDINATED.search(name))),
            log_odds(min(part.chance() for part in parts)) / 2,
            3 * min(part.feature("overall") for part in parts),
            float(whole.row() in {part.row() for part in parts}),
        ]

    def pairings(self, scene: Scene, whole: Scored) -> Iterator[tuple[int, list[float]]]:
        """The evidence that each runner-up is a second facet, rather than a rival."""
        said, first = set(phrase(whole.slate.sense.text).words), whole.row()
        named = word_set(self._best_name(whole, 0)) & said
        ancestors = self.knowledge.lookup.ancestors
        for place in range(1, min(_PAIRED_PLACES, len(whole.order))):
            row = whole.row(place)
            also = word_set(self._best_name(whole, place)) & said
            together = scene.recall.votes(("with", str(first))).get(row, 0.0)
            yield place, [
                1.0,
                float(np.log(whole.chance(place) + 1e-4)) / 2,
                whole.chance(),
                len(also - named) / max(len(said), 1),
                float(bool(also - named) and bool(named - also)),
                float(row in ancestors(first) or first in ancestors(row)),
                whole.feature("exact"),
                float(np.log1p(together)),
                2 * whole.feature("text_share", place),
                min(whole.feature("neighbour_vote"), whole.feature("neighbour_vote", place)) * 2,
            ]  # fmt: skip

    def _score(self, scene: Scene, slate: CandidateList) -> Scored:
        return score(self.knowledge.lookup.ontology, self.model, self.reranker, scene, slate)

    def _best_name(self, scored: Scored, place: int) -> str:
        return self.knowledge.lookup.ontology.names[scored.slate.best_names[scored.order[place]]]

    def _parts(self, scene: Scene, slate: CandidateList, number: int) -> tuple[Scored, ...]:
        """The reading whose parts match names best."""
        best: list[CandidateList] = []
        for texts in readings(slate.sense.text) if self.knowledge.steps.composites else ():
            senses = (replace(slate.sense, text=text, written=text) for text in texts)
            slates = [each for s in senses if (each := self.knowledge.slate(scene, s, number))]
            if len(slates) == len(texts) and _fit(slates) > _fit(best):
                best = slates
        parts = {part.row(): part for part in (self._score(scene, each) for each in best)}
        return tuple(parts.values()) if len(parts) > 1 else ()


def calibration(judgement: Judgement) -> list[float]:
    whole, picks = judgement.whole, judgement.picks
    decided = whole.feature("text_decided")
    chance = sum(whole.chance(place) for place in range(len(picks)))
    if picks and picks[0][0] is not whole:
        chance = float(np.prod([part.chance() for part, _ in picks]))
    return [
        1.0,
        log_odds(chance),
        log_odds(whole.chance(len(picks))) / 2,
        float(len(picks) != 1),
        float(whole.settled is not None),
        decided,
        whole.feature("exact"),
        whole.feature("text_said"),
    ]


def _fit(slates: list[CandidateList]) -> float:
    """Longer parts win a near tie: "breast cancer" says more than "breast"."""
    fits = [
        np.maximum(slate.feature("overall"), slate.feature("text_share") > 0).max()
        + 0.3 * slate.feature("text_words")[0]
        for slate in slates
    ]
    return float(np.mean(fits)) if fits else 0.0
