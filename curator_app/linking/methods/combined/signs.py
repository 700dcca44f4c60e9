"""The signs that the ranker's regressions read in a scored list, to choose and judge an answer."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence

from curator_app.linking.methods.combined.phrase import phrase
from curator_app.linking.methods.combined.ranker.logistic import log_odds
from curator_app.linking.methods.combined.scoring import ScoredCandidates
from curator_app.linking.retrieval.ancestors import are_in_line

_PAIRED_PLACES = 5
_LEAST_RIVAL_CHANCE = 0.005
_COORDINATED = re.compile(r"\b(?:and|or)\b|\w-\w+-\w|/", re.IGNORECASE)
_OF_THE_LEADER = (
    "text_decided", "exact", "exact_label", "same_words", "same_letters", "by_loose_synonym",
    "text_said", "name_said", "text_met", "name_met", "core_met", "run_holds_core", "few_edits",
    "common_word_lacking", "number_lacking", "contradicts", "text_is_short_form", "text_unknown",
    "text_was_expanded", "is_taxon", "is_leaf", "children", "fit_below", "best_text_met_below",
)  # fmt: skip
_SHARED = 7 + len(_OF_THE_LEADER)
SIGN_COUNTS = {
    "splitting": 10,
    "pairing": 10,
    "no_concept": _SHARED + 2,
    "broader": _SHARED,
    "confidence": _SHARED + 3,
}
"""The inputs of each of the model's regressions. The first is always 1."""


def splitting_signs(whole: ScoredCandidates, parts: Sequence[ScoredCandidates]) -> list[float]:
    """That a coordination is better answered part by part."""
    return [
        1.0,
        log_odds(whole.chance()) / 2,
        3 * whole.feature("overall"),
        whole.feature("text_said"),
        float(bool(_COORDINATED.search(whole.best_name()))),
        log_odds(min(part.chance() for part in parts)) / 2,
        3 * min(part.feature("overall") for part in parts),
        whole.feature("name_said"),
        2 * whole.feature("text_share"),
        float(whole.row() in {part.row() for part in parts}),
    ]


def pairing_signs(whole: ScoredCandidates) -> Iterator[tuple[int, list[float]]]:
    """For each runner-up's place, that it is a second facet rather than a rival."""
    candidates, first = whole.candidates, whole.row()
    said = phrase(candidates.query.text).word_set
    for place in range(1, min(_PAIRED_PLACES, len(whole.order))):
        if whole.chance(place) < _LEAST_RIVAL_CHANCE:
            break
        if not whole.chosen and _was_named_elsewhere(whole, place):
            continue
        row = whole.row(place)
        named, also = (phrase(whole.best_name(at)).word_set & said for at in (0, place))
        together = candidates.state.decisions.votes(("with", str(first))).get(row, 0.0)
        yield place, [
            1.0,
            math.log(whole.chance(place) + 1e-4) / 2,
            whole.chance(),
            len(also - named) / max(len(said), 1),
            float(bool(also - named) and bool(named - also)),
            float(are_in_line(candidates.ontology, first, row)),
            whole.feature("exact"),
            math.log1p(together),
            2 * whole.feature("text_share", place),
            min(whole.feature("neighbour_vote"), whole.feature("neighbour_vote", place)) * 2,
        ]  # fmt: skip


def no_concept_signs(whole: ScoredCandidates) -> list[float]:
    """That nothing fits."""
    left_over = log_odds(1 - sum(whole.chances))
    return [
        *leader_signs(whole, whole.chance()),
        left_over,
        3 * whole.feature("neighbour_no_concept"),
    ]


def confidence_signs(whole: ScoredCandidates, chance: float, concepts: int) -> list[float]:
    """That an answer is right, given its chance by the networks and its number of concepts."""
    runner_up = log_odds(whole.chance(concepts)) / 2
    several, settled = float(concepts != 1), float(whole.settled is not None)
    return [*leader_signs(whole, chance), runner_up, several, settled]


def leader_signs(whole: ScoredCandidates, chance: float) -> list[float]:
    """How well the first candidate fits. They also tell whether it is broader than the text."""
    second_opinion = [0.0] * 5
    if (opinion := whole.opinion) and whole.order[0] in (rivals := opinion.rivals.tolist()):
        at = rivals.index(whole.order[0])
        fits, broader = float(opinion.fits[at]), float(opinion.broader[at])
        second_opinion = [1.0, log_odds(chance) / 2, fits / 4, broader / 4, opinion.fits.max() / 4]
    return [1.0, log_odds(chance), *second_opinion, *map(whole.feature, _OF_THE_LEADER)]


def _was_named_elsewhere(whole: ScoredCandidates, place: int) -> bool:
    """It was chosen for a text that names it, and this one does not: "porcine" for "bovine"."""
    named = whole.feature("named_by_neighbour", place)
    return bool(named) and not whole.feature("text_said_by_any_name", place)
