"""Training a starting ranker for `combined`, over every state that a project passes through."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from random import Random
from typing import Any, NamedTuple

import numpy as np

from curator_app.collector import collector_paused
from curator_app.errors import CuratorError
from curator_app.files.atomic import atomic_file
from curator_app.linking.methods.combined.generator import BATCH_SIZE, CandidateGenerator
from curator_app.linking.methods.combined.learning.fitting import (
    BlindCase,
    fit_answering,
    labelled_list,
)
from curator_app.linking.methods.combined.learning.replay import (
    ReplayedDecision,
    answers_of,
    replay,
    replayed,
)
from curator_app.linking.methods.combined.name_vectors import NameVectors
from curator_app.linking.methods.combined.ranker.model import FOLDS, RankerModel
from curator_app.linking.methods.combined.ranker.network import LabelledList, Network, Schedule
from curator_app.linking.methods.combined.reranking import RACE_FEATURES
from curator_app.linking.methods.combined.retriever import NameRetriever
from curator_app.linking.methods.combined.signs import SIGN_COUNTS
from curator_app.linking.models.reranker import Reranker, is_held_out
from curator_app.linking.models.static_encoder import StaticEncoder, open_encoder, shipped_encoder
from curator_app.linking.parallel import in_batches
from curator_app.linking.text.preprocessing import Preprocessing
from curator_app.locations import cache_folder
from curator_app.progress import tracked
from curator_app.training.ranker.practice import PracticeCorpus, practice_corpora
from curator_app.training.request import TrainingRequest, TrainingSource

DEFAULT_EPOCHS, DEFAULT_LEARNING_RATE, DEFAULT_LISTS_PER_STEP = 3, 3e-3, 16
_LEAST_LISTS_SEEN = 8000
_MOST_TEXTS = 1500
_EARLY_SHARE = 0.15
_EVERYDAY_WORDS = 6000
_REAL = ("mentions", "values", "gaps")
_WITH_DECISIONS = {"mentions": 1.0, "gaps": 1.0, "values": 0.25, "phrases": 0.33, "synonyms": 0.33}
"""The kinds that are also replayed with decisions, and for what share of their texts."""
_NEVER_BROADER = ("mentions", "synonyms", "respellings", "typed", "directions")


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
    if all(kind in ("junk", "strays") for _, kind, _, _ in practice):
        raise CuratorError("There is nothing to learn from. Give --train or --synonyms.")
    columns = tuple(practice[0].case.candidates.columns)
    teacher = _Teacher([labelled_list(case, columns) for *_, case in practice], request)
    networks = tuple(
        teacher.network(f"fold {fold + 1} of {FOLDS}", [case.fold != fold for *_, case in practice])
        for fold in range(FOLDS)
    )
    # There is one taxonomy, so no user brings a new one: its cases are blind to their fold alone.
    fields = {field for field, *_, case in practice if not case.candidates.ontology.is_taxonomy}
    without = {
        field: teacher.network(field, [other != field for other, *_ in practice])
        for field in (sorted(fields) if len(fields) > 1 else ())
    }
    reranker = Reranker(request.settings.model)
    blind = [
        BlindCase(case, without.get(field) or networks[case.fold], _if_fair(reranker, kind, case))
        for field, kind, _, case in practice
    ]
    model, answers = fit_answering(_unfitted(columns, networks), blind, request.context.progress)
    model.save(request.out)
    teacher.forget()
    choices = dict(answers)
    right: dict[str, list[bool]] = {}
    for field, kind, first_day, case in practice:
        if first_day:
            answer = choices[case].answer
            hit = case.is_right(answer) or bool(case.is_broader and not answer)
            right.setdefault(f"{field}, {kind}", []).append(hit)
    left_out = {name: round(float(np.mean(hits)), 3) for name, hits in sorted(right.items())}
    return {"cases": len(practice), "accuracy_when_left_out": left_out}


class _Teacher:
    """Trains networks, and keeps each in the cache, so that the same command resumes."""

    def __init__(self, lists: Sequence[LabelledList], request: TrainingRequest) -> None:
        self._lists, self._seed, self._progress = (
            lists,
            request.settings.seed,
            request.context.progress,
        )
        self._schedule = Schedule(
            request.epochs or max(DEFAULT_EPOCHS, _LEAST_LISTS_SEEN // len(lists)),
            request.learning_rate or DEFAULT_LEARNING_RATE,
            pull=0.2,
            dropout=0.25,
            lists_per_step=request.batch_size or DEFAULT_LISTS_PER_STEP,
        )
        recipe = hashlib.sha256(repr((self._schedule, self._seed)).encode())
        for labelled in lists:
            recipe.update(labelled.features.tobytes() + labelled.target.tobytes())
        self._folder, self._recipe = cache_folder() / "training", recipe.hexdigest()[:20]

    def network(self, left_out: str, taught: Sequence[bool]) -> Network:
        """A network that learns from the flagged lists."""
        part = hashlib.sha256(left_out.encode() + bytes(taught)).hexdigest()[:8]
        path = self._folder / f"{self._recipe}-{part}.npz"
        if path.exists():
            with np.load(path) as arrays:
                return Network(list(arrays.values()))
        random = np.random.default_rng([self._seed, int(part, 16)])
        lists = [labelled for labelled, kept in zip(self._lists, taught, strict=True) if kept]
        report = partial(self._progress, f"Training without {left_out}", 0, 0)
        start = Network.untrained(self._lists[0].features.shape[1], random)
        network = start.trained(lists, self._schedule, random, report)
        self._folder.mkdir(parents=True, exist_ok=True)
        with atomic_file(path) as temporary, temporary.open("wb") as file:
            np.savez(file, *network.weights)
        return network

    def forget(self) -> None:
        for path in self._folder.glob(f"{self._recipe}-*"):
            path.unlink()


def _unfitted(columns: tuple[str, ...], networks: tuple[Network, ...]) -> RankerModel:
    regressions = {name: np.zeros(count) for name, count in SIGN_COUNTS.items()}
    # A second concept, a broader one or none is rare until the data says otherwise.
    regressions["pairing"][0], regressions["no_concept"][0], regressions["broader"][0] = -5, -2, -2
    return RankerModel(columns, networks, np.zeros(RACE_FEATURES), **regressions, texts=0)


def _if_fair(reranker: Reranker, kind: str, case: ReplayedDecision) -> Reranker | None:
    """The cross-encoder, for a text that it was kept from, or one made from such a concept."""
    candidates = case.candidates
    made_up = kind not in _REAL and case.answer
    text = candidates.ontology.label_of(case.answer[0]) if made_up else candidates.query.text
    return reranker if is_held_out(text) else None


def all_cases(request: TrainingRequest) -> Iterator[PracticeCase]:
    """Every source's practice corpora, replayed."""
    progress = request.context.progress
    encoder = open_encoder(request.settings.encoder)
    words = encoder if isinstance(encoder, StaticEncoder) else shipped_encoder()
    everyday = [word for word in islice(words.vocabulary, _EVERYDAY_WORDS) if len(word) > 3]
    for number, source in enumerate(request.sources):
        random = Random(f"{request.settings.seed} {number}")
        others = [other for other in request.sources if _field(other) != _field(source)]
        documents = chain.from_iterable(other.documents for other in others)
        texts = {mention.text for document in documents for mention in document.mentions}
        for corpus in practice_corpora(source, [*everyday, *sorted(texts)], random):
            retriever = NameRetriever(corpus.ontology, words, corpus.allowed, progress)
            if encoder is not words:
                retriever.vectors = NameVectors(corpus.ontology, encoder, progress)
            for first_day, case in _stages(request, retriever, corpus, random):
                yield PracticeCase(_field(source), corpus.kind, first_day, case)


def _field(source: TrainingSource) -> str:
    return source.field or source.ontology.name


def _stages(
    request: TrainingRequest, retriever: NameRetriever, corpus: PracticeCorpus, random: Random
) -> Iterator[tuple[bool, ReplayedDecision]]:
    """The documents as they look with no decisions, with a few, and with all the others."""
    progress, seed = request.context.progress, request.settings.seed
    steps = request.settings.preprocessing or Preprocessing()
    blank, early, late = (CandidateGenerator(retriever, steps) for _ in range(3))
    for at, document in enumerate(corpus.documents):
        late.remember(document)
        if at < len(corpus.documents) * _EARLY_SHARE:
            early.remember(document)
    texts = [[said for said in own if said.answers] for own in late.memory.by_text.values()]
    texts = [own for own in random.sample(texts, len(texts)) if own]
    # Those that the cross-encoder can be weighed on come first.
    texts = sorted(texts, key=lambda own: not is_held_out(own[0].query.text))[:_MOST_TEXTS]
    if corpus.kind in ("gaps", "strays"):  # the other texts are as they are in the whole corpus
        texts = [own for own in texts if () in own[0].answers.values()]
    decided = (answers_of(blank.state(own[0].parsed), own[0], len(own)) for own in texts)
    batches = list(in_batches(chain.from_iterable(decided), BATCH_SIZE))
    for batch in tracked(batches, f"Replaying {corpus.kind}", progress):
        yield from ((True, _on_the_first_day(case, corpus)) for case in replayed(blank, batch))
    if most := int(len(texts) * _WITH_DECISIONS.get(corpus.kind, 0)):
        for case in chain(
            replay(early, seed, progress, most // 3), replay(late, seed, progress, most)
        ):
            yield False, replace(case, any_will_do=corpus.kind == "values")


def _on_the_first_day(case: ReplayedDecision, corpus: PracticeCorpus) -> ReplayedDecision:
    """With no decisions to go by, a missing concept's parent is worth offering."""
    if case.answer:
        is_broader = False if corpus.kind in _NEVER_BROADER else None
        return replace(case, any_will_do=corpus.kind == "values", is_broader=is_broader)
    stand_ins = corpus.stand_ins.get(case.candidates.query.written, ())
    if offered := tuple(sorted(set(stand_ins) & set(case.candidates.rows))):
        return replace(case, answer=offered, any_will_do=True, is_broader=True)
    return case
