"""Adapting a model to decided cases. Each part is fitted on a network blind to the case."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from curator_app.linking.methods.combined.answering import (
    AnswerChooser,
    ChosenAnswer,
    confidence_features,
    no_concept_features,
)
from curator_app.linking.methods.combined.learning.replay import ReplayedDecision
from curator_app.linking.methods.combined.memory import are_several
from curator_app.linking.methods.combined.ranker.logistic import Observation, refitted
from curator_app.linking.methods.combined.ranker.model import FOLDS, RankerModel
from curator_app.linking.methods.combined.ranker.network import (
    LabelledList,
    Network,
    Schedule,
    chances_of,
)
from curator_app.linking.methods.combined.scoring import second_opinion
from curator_app.linking.models.reranker import Reranker
from curator_app.progress import Progress, tracked

ADAPTING = Schedule(epochs=12, rate=2e-3, pull=0.3, dropout=0.2)
TASK = "Fitting the ranker"
_RERANKER_WEIGHTS = np.linspace(0, 1.5, 16)
_MOST_RACES = 500
_FIRMNESS = 2.0
"""About what eight doubtful cases tell of a weight."""


class BlindAnswer(NamedTuple):
    """What a network that never saw a case answers to it."""

    case: ReplayedDecision
    chooser: AnswerChooser
    choice: ChosenAnswer


def fit(
    start: RankerModel,
    cases: Sequence[ReplayedDecision],
    reranker: Reranker | None,
    seed: int,
    progress: Progress,
) -> RankerModel:
    """The starting model, adapted to a project's decisions."""
    cases = _with_gaps_in_proportion(cases)
    texts = len({case.candidates.query.key for case in cases})
    model = replace(fit_networks(start, cases, ADAPTING, seed, progress), texts=texts)
    if reranker:
        model = replace(model, reranker_weight=_reranker_weight(model, cases, reranker, progress))
    blind = [model.networks[case.fold] for case in cases]
    model, _ = fit_answering(model, cases, blind, reranker, progress)
    return (
        model if model.calibrated_on == "project" else replace(model, confidence=start.confidence)
    )


def _with_gaps_in_proportion(cases: Sequence[ReplayedDecision]) -> list[ReplayedDecision]:
    """A curator who first clears away what has no concept must not teach that nothing ever fits.

    So the gaps never outweigh the links, and those of one text or paper are left out.
    """
    links = [case for case in cases if case.answer]
    gaps = [case for case in cases if not case.answer]
    if not links or not are_several((case.candidates.query, case.state.parsed) for case in gaps):
        return links
    share = min(1.0, sum(case.weight for case in links) / sum(case.weight for case in gaps))
    return [case if case.answer else replace(case, discount=share) for case in cases]


def fit_networks(
    start: RankerModel,
    cases: Sequence[ReplayedDecision],
    schedule: Schedule,
    seed: int,
    progress: Progress,
) -> RankerModel:
    """Train each network on the documents outside its fold."""
    chance = np.random.default_rng(seed)
    lists = [labelled_list(case, start.columns) for case in cases]
    networks = []
    for fold, network in enumerate(start.networks):
        others = [each for each, case in zip(lists, cases, strict=True) if case.fold != fold]
        report = partial(progress, TASK, fold, FOLDS)
        networks.append(network.trained(others, schedule, chance, report))
    return replace(start, networks=tuple(networks))


def fit_answering(
    model: RankerModel,
    cases: Sequence[ReplayedDecision],
    blind: Sequence[Network],
    reranker: Reranker | None,
    progress: Progress,
) -> tuple[RankerModel, list[BlindAnswer]]:
    """Fit the regressions, given a network for each case that never saw it."""

    def answered() -> list[BlindAnswer]:
        pairs = zip(tracked(cases, TASK, progress), blind, strict=True)
        return [_answer(replace(model, networks=(each,)), case, reranker) for case, each in pairs]

    first = answered()
    model = replace(
        model,
        splitting=refitted(model.splitting, _observed(first, _splitting), _FIRMNESS / 2),
        pairing=refitted(model.pairing, _observed(first, _pairing), _FIRMNESS / 2),
        no_concept=refitted(model.no_concept, _observed(first, _no_concept), _FIRMNESS),
    )
    answers = answered()
    confidence = refitted(model.confidence, _observed(answers, _rightness), _FIRMNESS)
    return replace(model, confidence=confidence), answers


def labelled_list(case: ReplayedDecision, columns: tuple[str, ...]) -> LabelledList:
    """The case as a network learns it."""
    right = np.array([row in case.answer for row in case.candidates.rows], np.float32)
    return LabelledList(case.candidates.in_order(columns), right / max(right.sum(), 1), case.weight)


def _answer(model: RankerModel, case: ReplayedDecision, reranker: Reranker | None) -> BlindAnswer:
    fair = reranker if reranker and not reranker.has_seen(case.state.parsed.fingerprint) else None
    chooser = AnswerChooser(case.generator, model, fair)
    return BlindAnswer(case, chooser, chooser.choose(case.state, case.candidates, case.number))


def _reranker_weight(
    model: RankerModel, cases: Sequence[ReplayedDecision], reranker: Reranker, progress: Progress
) -> float:
    """On documents that the cross-encoder was trained on it looks better than it is: skip those."""
    losses = 10 * _FIRMNESS * (_RERANKER_WEIGHTS - model.reranker_weight) ** 2 / 2
    fair = [case for case in cases if not reranker.has_seen(case.state.parsed.fingerprint)]
    races = 0
    for at in tracked(np.random.default_rng(0).permutation(len(fair)).tolist(), TASK, progress):
        case = fair[at]
        right = np.isin(case.candidates.rows, case.answer)
        if right.any() and races < _MOST_RACES:
            ontology = case.generator.retriever.ontology
            scores = replace(model, networks=(model.networks[case.fold],)).scores(case.candidates)
            opinion = second_opinion(ontology, reranker, case.candidates, scores)
            if opinion.any():
                races += 1
                chances = [chances_of(scores + w * opinion)[right].sum() for w in _RERANKER_WEIGHTS]
                losses -= case.weight * np.log(np.array(chances) + 1e-6)
    return float(_RERANKER_WEIGHTS[losses.argmin()])


_Outcomes = Iterator[tuple[list[float], bool]]


def _observed(
    answers: list[BlindAnswer], observe: Callable[[BlindAnswer], _Outcomes]
) -> list[Observation]:
    return [(*seen, each.case.weight) for each in answers for seen in observe(each)]


def _splitting(answer: BlindAnswer) -> _Outcomes:
    case, chooser, choice = answer
    if choice.parts:
        right = set(case.answer)
        split, whole = (
            len(rows & right) / max(len(rows), len(right))
            for rows in ({part.row() for part in choice.parts}, {choice.whole.row()})
        )
        if split != whole:
            yield chooser.splitting(choice), split > whole


def _pairing(answer: BlindAnswer) -> _Outcomes:
    case, chooser, choice = answer
    if not choice.parts and choice.whole.settled is None:
        for place, features in chooser.pairings(case.state, choice.whole):
            yield features, {choice.whole.row(), choice.whole.row(place)} <= set(case.answer)


def _no_concept(answer: BlindAnswer) -> _Outcomes:
    if answer.choice.whole.settled is None:
        yield no_concept_features(answer.choice.whole), not answer.case.answer


def _rightness(answer: BlindAnswer) -> _Outcomes:
    case, _, choice = answer
    if choice.picks:
        yield confidence_features(choice), set(choice.answer) == set(case.answer)
