"""Adapting a model to decided cases. Each part is fitted on a network blind to the case."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from curator_app.linking.methods.combined import signs
from curator_app.linking.methods.combined.answering import ChosenAnswer, answer_from, choose
from curator_app.linking.methods.combined.learning.replay import ReplayedDecision
from curator_app.linking.methods.combined.memory import are_several
from curator_app.linking.methods.combined.ranker.logistic import (
    Observation,
    Race,
    refitted,
    refitted_for_races,
)
from curator_app.linking.methods.combined.ranker.model import FOLDS, RankerModel
from curator_app.linking.methods.combined.ranker.network import LabelledList, Network, Schedule
from curator_app.linking.methods.combined.reranking import race_features, second_opinions
from curator_app.linking.models.reranker import Reranker
from curator_app.linking.parallel import in_batches
from curator_app.progress import Progress, tracked

ADAPTING = Schedule(epochs=12, rate=2e-3, pull=0.3, dropout=0.2)
TASK = "Fitting the ranker"
_MOST_RERANKED = 1000
"""Cases that the cross-encoder is asked about when a project's ranker is fitted."""
_AT_ONCE = 16
_FIRMNESS = 2.0
"""About what eight doubtful cases tell of a weight."""


class BlindCase(NamedTuple):
    """A case, a network that never saw it, and the cross-encoder if that did not either."""

    case: ReplayedDecision
    network: Network
    reranker: Reranker | None


BlindAnswer = tuple[ReplayedDecision, ChosenAnswer]


def fit(
    start: RankerModel,
    cases: Sequence[ReplayedDecision],
    reranker: Reranker | None,
    seed: int,
    progress: Progress,
) -> RankerModel:
    """The starting model, adapted to a project's decisions."""
    cases = _with_gaps_in_proportion(cases)
    random = np.random.default_rng(seed)
    lists = [labelled_list(case, start.columns) for case in cases]
    networks = []
    for fold, network in enumerate(start.networks):
        others = [
            labelled for labelled, case in zip(lists, cases, strict=True) if case.fold != fold
        ]
        networks.append(
            network.trained(others, ADAPTING, random, partial(progress, TASK, fold, FOLDS))
        )
    texts = len({case.candidates.query.key for case in cases})
    model = replace(start, networks=tuple(networks), texts=texts)
    # On documents that the cross-encoder was trained on, it looks better than it is.
    unseen = (
        case
        for case in cases
        if reranker and not reranker.has_seen(case.candidates.state.parsed.fingerprint)
    )
    asked = set(islice(unseen, _MOST_RERANKED))
    blind = [BlindCase(c, networks[c.fold], reranker if c in asked else None) for c in cases]
    model, _ = fit_answering(model, blind, progress)
    return (
        model if model.calibrated_on == "project" else replace(model, confidence=start.confidence)
    )


def _with_gaps_in_proportion(cases: Sequence[ReplayedDecision]) -> list[ReplayedDecision]:
    """A curator who first clears away what has no concept must not teach that nothing ever fits.

    So the gaps never outweigh the links, and those of one text or paper are left out.
    """
    links = [case for case in cases if case.answer]
    gaps = [case for case in cases if not case.answer]
    if not links or not are_several(
        (case.candidates.query, case.candidates.state.parsed) for case in gaps
    ):
        return links
    share = min(1.0, sum(case.weight for case in links) / sum(case.weight for case in gaps))
    return [case if case.answer else replace(case, discount=share) for case in cases]


def fit_answering(
    model: RankerModel, blind: Sequence[BlindCase], progress: Progress
) -> tuple[RankerModel, list[BlindAnswer]]:
    """Fit the weights of the second opinion, and then the regressions."""
    alike: dict[tuple[Network, Reranker | None], list[ReplayedDecision]] = {}
    for case, network, reranker in blind:
        alike.setdefault((network, reranker), []).append(case)
    batches = [
        (*key, batch) for key, cases in alike.items() for batch in in_batches(cases, _AT_ONCE)
    ]
    races = [
        race
        for network, reranker, cases in tracked(batches, TASK, progress)
        if reranker
        for race in _races(replace(model, networks=(network,)), reranker, cases)
    ]
    model = replace(model, reranking=refitted_for_races(model.reranking, races, 2 * _FIRMNESS))
    answers: list[BlindAnswer] = []
    for network, reranker, cases in tracked(batches, TASK, progress):
        lists = [case.candidates for case in cases]
        chosen = choose(replace(model, networks=(network,)), reranker, lists)
        answers += zip(cases, chosen, strict=True)
    model = replace(
        model,
        splitting=refitted(model.splitting, _observed(answers, _splitting), _FIRMNESS / 2),
        pairing=refitted(model.pairing, _observed(answers, _pairing), _FIRMNESS / 2),
        no_concept=refitted(model.no_concept, _observed(answers, _no_concept), 2 * _FIRMNESS),
        broader=refitted(model.broader, _observed(answers, _broader), _FIRMNESS),
    )
    answers = [
        (case, answer_from(model, choice.whole, choice.parts))
        for case, choice in tracked(answers, TASK, progress)
    ]
    confidence = refitted(model.confidence, _observed(answers, _rightness), 2 * _FIRMNESS)
    return replace(model, confidence=confidence), answers


def labelled_list(case: ReplayedDecision, columns: tuple[str, ...]) -> LabelledList:
    """The case as a network learns it."""
    right = np.array([row in case.answer for row in case.candidates.rows], np.float32)
    return LabelledList(case.candidates.in_order(columns), right, case.weight, case.any_will_do)


def _races(
    model: RankerModel, reranker: Reranker, cases: Sequence[ReplayedDecision]
) -> Iterator[Race]:
    lists = [case.candidates for case in cases]
    scores = model.scores(lists)
    opinions = second_opinions(reranker, lists, scores)
    for case, first, opinion in zip(cases, scores, opinions, strict=True):
        if opinion:
            right = np.isin(case.candidates.rows, case.answer)
            yield Race(race_features(case.candidates, first, opinion), first, right, case.weight)


_Outcomes = Iterator[tuple[list[float], bool]]


def _observed(
    answers: list[BlindAnswer], observe: Callable[[ReplayedDecision, ChosenAnswer], _Outcomes]
) -> list[Observation]:
    return [(*seen, case.weight) for case, choice in answers for seen in observe(case, choice)]


def _splitting(case: ReplayedDecision, choice: ChosenAnswer) -> _Outcomes:
    if choice.parts:
        right = set(case.answer)
        split, whole = (
            len(rows & right) / max(len(rows), len(right))
            for rows in ({part.row() for part in choice.parts}, {choice.whole.row()})
        )
        if split != whole:
            yield signs.splitting_signs(choice.whole, choice.parts), split > whole


def _pairing(case: ReplayedDecision, choice: ChosenAnswer) -> _Outcomes:
    whole = choice.whole
    if not choice.parts and whole.settled is None and not case.any_will_do:
        for place, pairing in signs.pairing_signs(whole):
            yield pairing, {whole.row(), whole.row(place)} <= set(case.answer)


def _no_concept(case: ReplayedDecision, choice: ChosenAnswer) -> _Outcomes:
    if choice.whole.settled is None:
        strays = bool(case.is_broader) and choice.whole.row() not in case.answer
        yield signs.no_concept_signs(choice.whole), strays or not case.answer


def _broader(case: ReplayedDecision, choice: ChosenAnswer) -> _Outcomes:
    whole = choice.whole
    if case.is_broader is not None and whole.row() in case.answer:
        yield signs.leader_signs(whole, whole.chance()), case.is_broader


def _rightness(case: ReplayedDecision, choice: ChosenAnswer) -> _Outcomes:
    if choice.picks:
        # A broad match is worth offering, but is not to be accepted unseen.
        yield choice.signs_of_being_right(), case.is_right(choice.answer) and not case.is_broader
