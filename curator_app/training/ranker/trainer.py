"""Training a starting ranker for `combined`, over every state that a project passes through."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from curator_app.collector import collector_paused
from curator_app.errors import CuratorError
from curator_app.linking.methods.combined.answering import FEATURE_COUNTS
from curator_app.linking.methods.combined.generator import CandidateGenerator
from curator_app.linking.methods.combined.learning import fitting
from curator_app.linking.methods.combined.learning.replay import ReplayedDecision, cases_of, replay
from curator_app.linking.methods.combined.ranker.model import FOLDS, RankerModel
from curator_app.linking.methods.combined.ranker.network import Network, Schedule
from curator_app.linking.methods.combined.retriever import NameRetriever
from curator_app.linking.models.static_encoder import StaticEncoder, open_encoder, shipped_encoder
from curator_app.linking.retrieval.name_vectors import NameVectors
from curator_app.linking.text.preprocessing import Preprocessing
from curator_app.progress import tracked
from curator_app.training.ranker.practice import PracticeCorpus, practice_corpora
from curator_app.training.request import TrainingRequest, TrainingSource

DEFAULT_EPOCHS, DEFAULT_LEARNING_RATE = 3, 3e-3
_LEAST_LISTS_SEEN = 8000
_MOST_TEXTS = 1500
_EARLY_SHARE = 0.15
_EVERYDAY_WORDS = 6000
_RERANKER_WEIGHT = 0.5
"""Where a cross-encoder that is given as `--model` starts."""


class PracticeCase(NamedTuple):
    """A replayed decision, and where it came from."""

    field: str
    kind: str
    first_day: bool
    case: ReplayedDecision


def train(request: TrainingRequest) -> dict[str, Any]:
    """Train a starting ranker. The summary has its accuracy on each field when that is left out."""
    with collector_paused():
        return train_on(list(all_cases(request)), request)


def train_on(practice: Sequence[PracticeCase], request: TrainingRequest) -> dict[str, Any]:
    """Fit the networks to all cases, and the regressions to networks that lack a case's field."""
    if all(each.kind in ("junk", "strays") for each in practice):
        raise CuratorError("There is nothing to learn from. Give --train or --synonyms.")
    seed, progress = request.settings.seed, request.context.progress
    cases = [each.case for each in practice]
    epochs = request.epochs or max(DEFAULT_EPOCHS, _LEAST_LISTS_SEEN // len(cases))
    schedule = Schedule(epochs, request.learning_rate or DEFAULT_LEARNING_RATE, pull=0.1)
    start = untrained(tuple(cases[0].candidates.columns), seed)
    model = fitting.fit_networks(start, cases, schedule, seed, progress)
    lists = [fitting.labelled_list(case, start.columns) for case in cases]
    # There is one taxonomy, so no user brings a new one: its cases are blind to their fold alone.
    fields = {each.field for each in practice if not each.case.generator.retriever.taxa}
    without = {}
    for field in sorted(fields) if len(fields) > 1 else ():
        others = [one for one, each in zip(lists, practice, strict=True) if each.field != field]
        report = partial(progress, f"Leaving out {field}", 0, 0)
        draws = np.random.default_rng(seed)
        without[field] = start.networks[0].trained(others, schedule, draws, report)
    blind = [without.get(each.field) or model.networks[each.case.fold] for each in practice]
    model, answers = fitting.fit_answering(model, cases, blind, None, progress)
    model.save(request.out)
    right: dict[str, list[bool]] = {}
    for each, (case, _, choice) in zip(practice, answers, strict=True):
        if each.first_day:
            hit = set(choice.answer) == set(case.answer)
            right.setdefault(f"{each.field}, {each.kind}", []).append(hit)
    left_out = {name: round(float(np.mean(hits)), 3) for name, hits in sorted(right.items())}
    return {"cases": len(cases), "accuracy_when_left_out": left_out}


def untrained(columns: tuple[str, ...], seed: int) -> RankerModel:
    """A model with random networks."""
    chance = np.random.default_rng(seed)
    networks = tuple(Network.untrained(len(columns), chance) for _ in range(FOLDS))
    regressions = {name: np.zeros(count) for name, count in FEATURE_COUNTS.items()}
    # A second concept, or none, is rare until the data says otherwise.
    regressions["pairing"][0], regressions["no_concept"][0] = -5, -2
    return RankerModel(columns, networks, _RERANKER_WEIGHT, **regressions, texts=0)


def all_cases(request: TrainingRequest) -> Iterator[PracticeCase]:
    """Every source's practice corpora, replayed."""
    chance, progress = random.Random(request.settings.seed), request.context.progress
    encoder = open_encoder(request.settings.encoder)
    words = encoder if isinstance(encoder, StaticEncoder) else shipped_encoder()
    everyday = [word for word in islice(words.vocabulary, _EVERYDAY_WORDS) if len(word) > 3]
    for source in request.sources:
        others = [each for each in request.sources if _field(each) != _field(source)]
        texts = {
            m.text for each in others for document in each.documents for m in document.mentions
        }
        for corpus in practice_corpora(source, [*everyday, *sorted(texts)], chance):
            retriever = NameRetriever(corpus.ontology, words, corpus.allowed, progress)
            if encoder is not words:
                retriever.use_vectors(NameVectors(corpus.ontology, encoder, progress))
            for first_day, case in _stages(request, retriever, corpus, chance):
                yield PracticeCase(_field(source), corpus.kind, first_day, case)


def _field(source: TrainingSource) -> str:
    return source.field or source.ontology.name


def _stages(
    request: TrainingRequest,
    retriever: NameRetriever,
    corpus: PracticeCorpus,
    chance: random.Random,
) -> Iterator[tuple[bool, ReplayedDecision]]:
    """The documents as they look with no decisions, with a few, and with all the others."""
    progress, seed = request.context.progress, request.settings.seed
    steps = request.settings.preprocessing or Preprocessing()
    blank, early, late = (CandidateGenerator(retriever, steps) for _ in range(3))
    for at, document in enumerate(corpus.documents):
        late.remember(document)
        if at < len(corpus.documents) * _EARLY_SHARE:
            early.remember(document)
    texts = [[one for one in each if one.answers] for each in late.memory.by_text.values()]
    texts = [each for each in texts if each]
    texts = chance.sample(texts, min(len(texts), _MOST_TEXTS))
    if corpus.kind in ("gaps", "strays"):  # the other texts are as they are in the whole corpus
        texts = [each for each in texts if () in each[0].answers.values()]
    for verdicts in tracked(texts, f"Replaying {corpus.kind}", progress):
        state = blank.state(verdicts[0].parsed)
        yield from ((True, case) for case in cases_of(blank, state, verdicts[0], len(verdicts)))
    if corpus.kind not in ("junk", "strays", "respellings"):
        most = len(texts) if corpus.kind in ("mentions", "gaps") else len(texts) // 3
        cases = [*replay(early, seed, progress, most // 3), *replay(late, seed, progress, most)]
        yield from ((False, case) for case in cases)
