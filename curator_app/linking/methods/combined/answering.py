"""Choosing the answer: one concept, the parts of a composite, two facets, or none."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from curator_app.corpus.sheets.values import is_missing_value
from curator_app.linking.methods.combined.candidates import CandidateList, DocumentToRank
from curator_app.linking.methods.combined.generator import CandidateGenerator
from curator_app.linking.methods.combined.memory import SEVERAL
from curator_app.linking.methods.combined.neighbours import SIMILAR_TEXT
from curator_app.linking.methods.combined.phrase import phrase
from curator_app.linking.methods.combined.ranker.logistic import log_odds, probability
from curator_app.linking.methods.combined.ranker.model import RankerModel
from curator_app.linking.methods.combined.scoring import ScoredCandidates, score
from curator_app.linking.models.reranker import Reranker
from curator_app.linking.text.composites import readings

FEATURE_COUNTS = {"splitting": 8, "pairing": 10, "no_concept": 7, "confidence": 14}
"""The inputs of each of the model's regressions."""
_PAIRED_PLACES = 5
_LEAST_PAIR_CHANCE, _LEAST_RIVAL_CHANCE = 0.3, 0.005
_TIMES_AS_LIKELY = 2.0
"""How much likelier than the first candidate "nothing fits" must be, to be the answer."""
_PLAINLY_NOTHING = 0.9
"""The least confidence for a placeholder, and for a text that has always had no concept."""
_WHOLE = 0.999
_COORDINATED = re.compile(r"\b(?:and|or)\b|\w-\w+-\w|/", re.IGNORECASE)


@dataclass(frozen=True)
class ChosenAnswer:
    """The answer for a query, with the scored candidates that it was chosen from."""

    whole: ScoredCandidates
    parts: tuple[ScoredCandidates, ...]
    """The parts of a coordination that name different concepts, whether or not it was split."""
    picks: tuple[tuple[ScoredCandidates, int], ...]
    """The answer: each concept as a ranking and a place in it."""

    @property
    def answer(self) -> list[int]:
        return [scored.row(place) for scored, place in self.picks]


@dataclass(frozen=True)
class AnswerChooser:
    """Scores candidates, and decides how many of them make the answer."""

    generator: CandidateGenerator
    model: RankerModel
    reranker: Reranker | None

    def choose(self, state: DocumentToRank, candidates: CandidateList, number: int) -> ChosenAnswer:
        whole = self._score(state, candidates)
        if whole.settled is not None:
            return ChosenAnswer(whole, (), tuple((whole, at) for at in range(len(whole.settled))))
        if _is_placeholder(whole):
            return ChosenAnswer(whole, (), ())
        single = ChosenAnswer(whole, self._parts(state, candidates, number), ((whole, 0),))
        if single.parts and probability(self.model.splitting, self.splitting(single)) > 0.5:
            return replace(single, picks=tuple((part, 0) for part in single.parts))
        if places := _joint_precedent(whole):
            return replace(single, picks=tuple((whole, place) for place in places))
        unfit = self._nothing_fits(whole) > max(0.5, _TIMES_AS_LIKELY * whole.chance())
        if _follows_gaps(whole) or (
            unfit and not _follows_precedent(whole) and not _is_name(whole)
        ):
            return replace(single, picks=())
        for place, features in self.pairings(state, whole):
            both = probability(self.model.pairing, features)
            # By equation 4, a second concept pays once this chance outweighs the first one's lead.
            if both > max(_LEAST_PAIR_CHANCE, whole.chance() - whole.chance(place)):
                return replace(single, picks=((whole, 0), (whole, place)))
        return single

    def confidence(self, choice: ChosenAnswer) -> float:
        """The chance that the answer is exactly right, even if it is that nothing fits."""
        whole = choice.whole
        if choice.picks:
            right = float(probability(self.model.confidence, confidence_features(choice)))
            return min(right, _chance_of_being_complete(choice))
        plain = whole.settled is not None or _is_placeholder(whole)
        least = _PLAINLY_NOTHING if plain else 0.5 * _follows_gaps(whole)
        return max(self._nothing_fits(whole), least)

    def splitting(self, choice: ChosenAnswer) -> list[float]:
        whole, parts = choice.whole, choice.parts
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

    def pairings(
        self, state: DocumentToRank, whole: ScoredCandidates
    ) -> Iterator[tuple[int, list[float]]]:
        """The evidence that each runner-up is a second facet, rather than a rival."""
        said, first = phrase(whole.candidates.query.text).word_set, whole.row()
        named = phrase(self._best_name(whole, 0)).word_set & said
        ancestors = self.generator.retriever.ancestors
        for place in range(1, min(_PAIRED_PLACES, len(whole.order))):
            row = whole.row(place)
            if whole.chance(place) < _LEAST_RIVAL_CHANCE:
                break
            if self._was_named_elsewhere(whole, place):
                continue
            also = phrase(self._best_name(whole, place)).word_set & said
            together = state.decisions.votes(("with", str(first))).get(row, 0.0)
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

    def _was_named_elsewhere(self, whole: ScoredCandidates, place: int) -> bool:
        """It was chosen for a text that names it, and this one does not: "porcine" for "bovine"."""
        row = whole.row(place)
        alike = next((text for text in whole.candidates.neighbours if row in text.shares), None)
        if alike is None or whole.chosen or whole.feature("text_said_by_any_name", place):
            return False
        names = self.generator.retriever.ontology.names_of(row)
        return any(phrase(name).word_set <= alike.phrase.word_set for name in names)

    def _nothing_fits(self, whole: ScoredCandidates) -> float:
        return float(probability(self.model.no_concept, no_concept_features(whole)))

    def _score(self, state: DocumentToRank, candidates: CandidateList) -> ScoredCandidates:
        return score(
            self.generator.retriever.ontology, self.model, self.reranker, state, candidates
        )

    def _best_name(self, scored: ScoredCandidates, place: int) -> str:
        return self.generator.retriever.ontology.names[
            scored.candidates.best_names[scored.order[place]]
        ]

    def _parts(
        self, state: DocumentToRank, candidates: CandidateList, number: int
    ) -> tuple[ScoredCandidates, ...]:
        """The reading whose parts match names best."""
        best: list[CandidateList] = []
        for texts in readings(candidates.query.text) if self.generator.steps.composites else ():
            queries = (
                replace(candidates.query, text=text, written=text, stated={}) for text in texts
            )
            lists = [each for s in queries if (each := self.generator.candidates(state, s, number))]
            if len(lists) == len(texts) and _fit(lists) > _fit(best):
                best = lists
        parts = {part.row(): part for part in (self._score(state, each) for each in best)}
        return tuple(parts.values()) if len(parts) > 1 else ()


def no_concept_features(whole: ScoredCandidates) -> list[float]:
    """The features from which the chance that nothing fits is computed."""
    return [
        1.0,
        log_odds(1 - float(whole.chances.sum())),
        log_odds(whole.chance()) / 2,
        3 * whole.feature("neighbour_no_concept"),
        whole.feature("exact"),
        2 * whole.feature("text_met"),
        whole.feature("text_decided"),
    ]


def confidence_without_candidates(model: RankerModel) -> float:
    """The chance that nothing fits a text that resembles no name at all."""
    features = np.zeros(FEATURE_COUNTS["no_concept"])
    features[:3] = 1.0, log_odds(1), log_odds(0) / 2
    return float(probability(model.no_concept, features))


def confidence_features(choice: ChosenAnswer) -> list[float]:
    """The features from which confidence is computed."""
    whole, picks = choice.whole, choice.picks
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
        whole.feature("same_words"),
        whole.feature("exact_label"),
        whole.feature("name_met"),
        whole.feature("text_is_short_form"),
        whole.feature("text_was_expanded"),
        whole.feature("is_taxon"),
    ]


def _is_placeholder(whole: ScoredCandidates) -> bool:
    """As "NA" and "missing" are, unless they were decided or are a concept's very name."""
    text = whole.candidates.query.text
    named = whole.feature("same_capitals") and (len(text) > 2 or whole.feature("by_label"))
    return is_missing_value(text) and not named and not whole.chosen


def _follows_precedent(whole: ScoredCandidates) -> bool:
    """The likest decided text got the first candidate, and nothing was rejected for this one."""
    alike = whole.precedent()
    return alike is not None and alike is whole.candidates.neighbours[0] and not whole.rejected


def _is_name(whole: ScoredCandidates) -> bool:
    """The text is the first candidate's name. Only verdicts on that very text can undo that."""
    plain = whole.feature("exact") and whole.feature("same_words")
    judged = whole.feature("text_decided") or whole.rejected
    return bool(plain and not judged and not whole.feature("text_is_short_form"))


def _follows_gaps(whole: ScoredCandidates) -> bool:
    """The likest decided texts had no concept, and are more like this one than any name is."""
    likest = whole.candidates.neighbours[:SEVERAL]
    least = max(SIMILAR_TEXT, float(whole.candidates.feature("overall").max()))
    gaps = [text for text in likest if text.gap > _WHOLE and text.likeness > least]
    return len(gaps) == SEVERAL and not _is_name(whole)


def _joint_precedent(whole: ScoredCandidates) -> list[int]:
    """The places of the concepts that were always given together to words that this text holds."""
    if whole.chosen or whole.rejected or _is_name(whole):
        return []
    said = phrase(whole.candidates.query.text).word_set
    for text in whole.candidates.neighbours[:1]:
        words, rows = text.phrase.word_set, text.shares
        holds = words == said or (words < said and whole.row() in rows)
        if holds and text.joint:
            places = [place for place in range(len(whole.order)) if whole.row(place) in rows]
            return places if len(places) == len(rows) else []
    return []


def _chance_of_being_complete(choice: ChosenAnswer) -> float:
    """Where similar texts got a second concept beside this one, words left unsaid may name one."""
    whole = choice.whole
    if whole.settled or len(choice.picks) > 1 or whole.feature("text_said") > _WHOLE:
        return 1.0
    said = phrase(whole.candidates.query.text).word_set
    alike = [
        text
        for text in whole.candidates.neighbours
        if whole.row() in text.shares and said & text.phrase.word_set
    ]
    return 1 - sum(text.joint for text in alike) / (len(alike) + 1)


def _fit(lists: list[CandidateList]) -> float:
    """Longer parts win a near tie: "breast cancer" says more than "breast"."""
    fits = [
        np.maximum(candidates.feature("overall"), candidates.feature("text_share") > 0).max()
        + 0.3 * candidates.feature("text_words")[0]
        for candidates in lists
    ]
    return float(np.mean(fits)) if fits else 0.0
