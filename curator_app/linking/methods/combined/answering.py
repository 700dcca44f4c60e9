"""Choosing the answer: one concept, the parts of a composite, two facets, or none."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import prod

from curator_app.corpus.sheets.values import is_missing_value
from curator_app.linking.methods.combined import signs
from curator_app.linking.methods.combined.candidates import CandidateList
from curator_app.linking.methods.combined.evidence.names import WHOLE
from curator_app.linking.methods.combined.memory import SEVERAL
from curator_app.linking.methods.combined.neighbours import SIMILAR_TEXT
from curator_app.linking.methods.combined.phrase import phrase
from curator_app.linking.methods.combined.ranker.logistic import probability
from curator_app.linking.methods.combined.ranker.model import RankerModel
from curator_app.linking.methods.combined.scoring import ScoredCandidates, score
from curator_app.linking.models.reranker import Reranker

_LEAST_PAIR_CHANCE = 0.3
_TIMES_AS_LIKELY = 2.0
"""How much likelier than the first candidate "nothing fits" must be, to be the answer."""
PLAINLY_NOTHING = 0.9
"""The least confidence for a text that is a placeholder, like no name, or always a gap."""
_PLAINLY_BROADER = 0.7
"""The chance from which the answer is called broader than its text."""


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

    def signs_of_being_right(self) -> list[float]:
        """What the confidence in an answer with a concept is computed from."""
        if self.picks[0][0] is self.whole:
            chance = sum(self.whole.chance(place) for _, place in self.picks)
        else:
            chance = prod(part.chance() for part, _ in self.picks)
        return signs.confidence_signs(self.whole, chance, len(self.picks))


def choose(
    model: RankerModel, reranker: Reranker | None, lists: Sequence[CandidateList]
) -> list[ChosenAnswer]:
    """Score the lists, and decide how many of each one's candidates make its answer."""
    parts = iter(score(model, None, [part for whole in lists for part in whole.parts]))
    return [
        answer_from(model, whole, list(islice(parts, len(whole.candidates.parts))))
        for whole in score(model, reranker, lists)
    ]


def answer_from(
    model: RankerModel, whole: ScoredCandidates, parts: Sequence[ScoredCandidates]
) -> ChosenAnswer:
    """The answer for a scored list, and for the scored parts of its text."""
    if whole.settled is not None:
        return ChosenAnswer(whole, (), tuple((whole, at) for at in range(len(whole.settled))))
    if _is_placeholder(whole):
        return ChosenAnswer(whole, (), ())
    parts = tuple({part.row(): part for part in parts}.values())
    single = ChosenAnswer(whole, parts if len(parts) > 1 else (), ((whole, 0),))
    if single.parts and probability(model.splitting, signs.splitting_signs(whole, parts)) > 0.5:
        return replace(single, picks=tuple((part, 0) for part in parts))
    if places := _joint_precedent(whole):
        return replace(single, picks=tuple((whole, place) for place in places))
    if _follows_gaps(whole) or _is_unfit(model, whole):
        return replace(single, picks=())
    for place, pairing in () if _is_name(whole) else signs.pairing_signs(whole):
        both = probability(model.pairing, pairing)
        # By equation 4, a second concept pays once this chance outweighs the first one's lead.
        if both > max(_LEAST_PAIR_CHANCE, whole.chance() - whole.chance(place)):
            return replace(single, picks=((whole, 0), (whole, place)))
    return single


def confidence(model: RankerModel, choice: ChosenAnswer) -> float:
    """The chance that the answer is exactly right, even if it is that nothing fits."""
    whole = choice.whole
    if choice.picks:
        right = probability(model.confidence, choice.signs_of_being_right())
        return min(right, _chance_of_being_complete(choice))
    plain = whole.settled is not None or _is_placeholder(whole)
    least = PLAINLY_NOTHING if plain else 0.5 * _follows_gaps(whole)
    return max(probability(model.no_concept, signs.no_concept_signs(whole)), least)


def is_broader(model: RankerModel, choice: ChosenAnswer) -> bool:
    """The answer is an ancestor of what the text names, which the ontology seems to lack."""
    whole = choice.whole
    if len(choice.picks) != 1 or whole.settled is not None or whole.chosen or _is_name(whole):
        return False
    return probability(model.broader, signs.leader_signs(whole, whole.chance())) > _PLAINLY_BROADER


def _is_unfit(model: RankerModel, whole: ScoredCandidates) -> bool:
    least = max(0.5, _TIMES_AS_LIKELY * whole.chance())
    if least >= 1 or _is_name(whole) or _follows_precedent(whole):
        return False
    return probability(model.no_concept, signs.no_concept_signs(whole)) > least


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
    if len(likest := whole.candidates.neighbours[:SEVERAL]) < SEVERAL:
        return False
    least = max(SIMILAR_TEXT, float(whole.candidates.feature("overall").max()))
    gaps = [text for text in likest if text.gap > WHOLE and text.likeness > least]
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
    if whole.settled or len(choice.picks) > 1 or whole.feature("text_said") > WHOLE:
        return 1.0
    said = phrase(whole.candidates.query.text).word_set
    alike = [
        text
        for text in whole.candidates.neighbours
        if whole.row() in text.shares and said & text.phrase.word_set
    ]
    return 1 - sum(text.joint for text in alike) / (len(alike) + 1)
