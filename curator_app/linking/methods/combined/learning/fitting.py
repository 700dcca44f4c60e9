"""Adapting a model to decided cases. Each part is fitted on a network blind to the case."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from curator_app.linking.methods.combined.answering import AnswerChooser, ChosenAnswer, calibration
from curator_app.linking.methods.combined.learning.logistic import Observation, refitted
from curator_app.linking.methods.combined.learning.network import LabelledList, Schedule, chances_of
from curator_app.linking.methods.combined.learning.replay import ReplayedDecision
from curator_app.linking.methods.combined.ranker_model import FOLDS, RankerModel
from curator_app.linking.methods.combined.scoring import second_opinion
from curator_app.linking.models.reranker import Reranker
from curator_app.progress import Progress, tracked

ADAPTING = Schedule(epochs=12, rate=2e-3, pull=0.3, dropout=0.2)
_TASK = "Fitting the ranker"
_RERANKER_WEIGHTS = np.linspace(0, 1.5, 16)
_MOST_RACES = 500
_FIRMNESS = 2.0
"""About what eight doubtful cases tell of a weight."""


def fit(
    start: RankerModel,
    cases: Sequence[ReplayedDecision],
    reranker: Reranker | None,
    seed: int,
    progress: Progress,
    schedule: Schedule = ADAPTING,
) -> RankerModel:
    """The starting model, adapted to these decisions."""
    chance = np.random.default_rng(seed)
    labelled_lists = [_labelled(case, start.columns) for case in cases]
    networks = []
    for fold, network in enumerate(start.networks):
        others = [
            each for each, case in zip(labelled_lists, cases, strict=True) if case.fold != fold
        ]
        report = partial(progress, _TASK, fold, FOLDS)
        networks.append(network.trained(others, schedule, chance, report))
    texts = len({case.candidates.query.key for case in cases})
    model = replace(start, networks=tuple(networks), texts=texts)
    if reranker:
        weight = _reranker_weight(model, cases, reranker, progress)
        model = replace(model, reranker_weight=weight)

    def answered(
        some: Sequence[ReplayedDecision],
    ) -> list[tuple[ReplayedDecision, AnswerChooser, ChosenAnswer]]:
        return [_answered(model, case, reranker) for case in tracked(some, _TASK, progress)]

    first = answered(cases)
    model = replace(
        model,
        splitting=refitted(start.splitting, _observed(first, _splitting), _FIRMNESS / 2),
        pairing=refitted(start.pairing, _observed(first, _pairing), _FIRMNESS / 2),
    )
    answers = _observed(answered(cases), _rightness)
    return replace(model, calibration=refitted(start.calibration, answers, _FIRMNESS))


def _labelled(case: ReplayedDecision, columns: tuple[str, ...]) -> LabelledList:
    right = np.isin(case.candidates.rows, case.answer).astype(np.float32)
    return LabelledList(case.candidates.in_order(columns), right / max(right.sum(), 1), case.weight)


def _blind(model: RankerModel, case: ReplayedDecision) -> RankerModel:
    return replace(model, networks=(model.networks[case.fold],))


def _answered(
    model: RankerModel, case: ReplayedDecision, reranker: Reranker | None
) -> tuple[ReplayedDecision, AnswerChooser, ChosenAnswer]:
    fair = reranker if reranker and not reranker.has_seen(case.state.parsed.fingerprint) else None
    chooser = AnswerChooser(case.generator, _blind(model, case), fair)
    return case, chooser, chooser.choose(case.state, case.candidates, case.number)


def _reranker_weight(
    model: RankerModel, cases: Sequence[ReplayedDecision], reranker: Reranker, progress: Progress
) -> float:
    """On documents that the cross-encoder was trained on it looks better than it is: skip those."""
    losses = 10 * _FIRMNESS * (_RERANKER_WEIGHTS - model.reranker_weight) ** 2 / 2
    fair = [case for case in cases if not reranker.has_seen(case.state.parsed.fingerprint)]
    races = 0
    for at in tracked(np.random.default_rng(0).permutation(len(fair)).tolist(), _TASK, progress):
        case = fair[at]
        right = np.isin(case.candidates.rows, case.answer)
        if right.any() and races < _MOST_RACES:
            scores = _blind(model, case).scores(case.candidates)
            opinion = second_opinion(
                case.generator.retriever.ontology, reranker, case.candidates, scores
            )
            if opinion.any():
                races += 1
                chances = [chances_of(scores + w * opinion)[right].sum() for w in _RERANKER_WEIGHTS]
                losses -= case.weight * np.log(np.array(chances) + 1e-6)
    return float(_RERANKER_WEIGHTS[losses.argmin()])


_Observe = Callable[
    [ReplayedDecision, AnswerChooser, ChosenAnswer], Iterator[tuple[list[float], bool]]
]


def _observed(
    answered: list[tuple[ReplayedDecision, AnswerChooser, ChosenAnswer]], observe: _Observe
) -> list[Observation]:
    return [(*seen, each[0].weight) for each in answered for seen in observe(*each)]


def _splitting(
    case: ReplayedDecision, chooser: AnswerChooser, made: ChosenAnswer
) -> Iterator[tuple[list[float], bool]]:
    if made.parts:
        right = set(case.answer)
        split, whole = (
            len(rows & right) / max(len(rows), len(right))
            for rows in ({part.row() for part in made.parts}, {made.whole.row()})
        )
        if split != whole:
            yield chooser.splitting(made), split > whole


def _pairing(
    case: ReplayedDecision, chooser: AnswerChooser, made: ChosenAnswer
) -> Iterator[tuple[list[float], bool]]:
    if not made.parts and made.whole.settled is None:
        for place, features in chooser.pairings(case.state, made.whole):
            yield features, {made.whole.row(), made.whole.row(place)} <= set(case.answer)


def _rightness(
    case: ReplayedDecision, chooser: AnswerChooser, made: ChosenAnswer
) -> Iterator[tuple[list[float], bool]]:
    yield calibration(made), set(made.answer) == set(case.answer)
