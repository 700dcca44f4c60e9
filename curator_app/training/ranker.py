"""Training a starting ranker for `combined`, over every state that a project passes through."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from curator_app.corpus.model import Document
from curator_app.errors import CuratorError
from curator_app.linking.methods.combined import answering
from curator_app.linking.methods.combined.generator import CandidateGenerator
from curator_app.linking.methods.combined.learning.fitting import fit
from curator_app.linking.methods.combined.learning.network import Network, Schedule
from curator_app.linking.methods.combined.learning.replay import ReplayedDecision, cases_of, replay
from curator_app.linking.methods.combined.ranker_model import FOLDS, RankerModel
from curator_app.linking.methods.combined.retriever import NameRetriever
from curator_app.linking.models.encoder import Encoder
from curator_app.linking.models.hub import find_encoder
from curator_app.linking.models.reranker import Reranker
from curator_app.linking.retrieval.name_vectors import NameVectors
from curator_app.linking.text.preprocessing import Preprocessing
from curator_app.ontology import Ontology
from curator_app.progress import tracked
from curator_app.training.invented import invent
from curator_app.training.request import TrainingRequest

DEFAULT_EPOCHS, DEFAULT_LEARNING_RATE = 3, 3e-3
_LEAST_LISTS_SEEN = 8000
_EARLY_SHARE = 0.15
_SHARE_WITHOUT_EMBEDDINGS = 0.35


def train(request: TrainingRequest) -> dict[str, Any]:
    """Train a starting ranker, and return a summary."""
    cases = list(all_cases(request))
    if not cases:
        raise CuratorError("There is nothing to learn from. Give --train or --synonyms.")
    seed = request.settings.seed
    epochs = request.epochs or max(DEFAULT_EPOCHS, _LEAST_LISTS_SEEN // len(cases))
    schedule = Schedule(epochs, request.learning_rate or DEFAULT_LEARNING_RATE, pull=0.1)
    start = untrained(cases[0].candidates.columns, seed)
    reranker = Reranker(request.settings.model)
    model = fit(start, cases, reranker, seed, request.context.progress, schedule)
    model.save(request.out)
    return {"cases": len(cases), "reranker_weight": round(model.reranker_weight, 2)}


def untrained(columns: tuple[str, ...], seed: int) -> RankerModel:
    """A model with random networks."""
    chance = np.random.default_rng(seed)
    networks = tuple(Network.untrained(len(columns), chance) for _ in range(FOLDS))
    sizes = answering.SPLITTING_FEATURES, answering.PAIRING_FEATURES, answering.CALIBRATION_FEATURES
    splitting, pairing, calibration = map(np.zeros, sizes)
    pairing[0] = -5  # a second concept is rare until the data says otherwise
    return RankerModel(columns, networks, 0.0, splitting, pairing, calibration)


def all_cases(request: TrainingRequest) -> Iterator[ReplayedDecision]:
    """Every source's decisions, replayed."""
    chance = random.Random(request.settings.seed)
    encoder = find_encoder(request.settings.encoder, request.context)
    for source in request.sources:
        corpora = [(source.ontology, list(source.documents))]
        if source.synonyms:
            corpora.append(invent(source.ontology, source.synonyms, chance))
        for ontology, documents in corpora:
            if documents:
                chance.shuffle(documents)
                yield from _stages(request, ontology, documents, encoder)
            if documents and encoder:  # the ranker must also work where the encoder can't be had
                some = documents[: int(len(documents) * _SHARE_WITHOUT_EMBEDDINGS)]
                yield from _stages(request, ontology, some, None)


def _stages(
    request: TrainingRequest,
    ontology: Ontology,
    documents: Sequence[Document],
    encoder: Encoder | None,
) -> Iterator[ReplayedDecision]:
    """The documents as they look with no decisions, with a few, and with all the others."""
    progress, seed = request.context.progress, request.settings.seed
    retriever = NameRetriever(ontology, None, progress)
    if encoder:
        retriever.use_vectors(NameVectors(ontology, encoder, progress))
    steps = request.settings.preprocessing or Preprocessing()
    blank, early, late = (CandidateGenerator(retriever, steps) for _ in range(3))
    for at, document in enumerate(documents):
        late.remember(document)
        if at < len(documents) * _EARLY_SHARE:
            early.remember(document)
    for verdicts in tracked(list(late.memory.by_text.values()), "Replaying texts", progress):
        state = blank.state(verdicts[0].parsed)
        yield from cases_of(blank, state, verdicts[0], len(verdicts))
    yield from replay(early, seed, progress)
    yield from replay(late, seed, progress)
