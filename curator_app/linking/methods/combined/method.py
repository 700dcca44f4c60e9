"""The default method: pooled candidates, ordered by a ranker that learns from every decision."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from curator_app.corpus.model import Document
from curator_app.linking.method import Context, MentionsToRank, Method, Ranking, Settings
from curator_app.linking.methods.combined.answering import (
    AnswerChooser,
    confidence_without_candidates,
)
from curator_app.linking.methods.combined.candidates import DocumentToRank
from curator_app.linking.methods.combined.explaining import proposals_of
from curator_app.linking.methods.combined.generator import CandidateGenerator
from curator_app.linking.methods.combined.learning.fitting import fit
from curator_app.linking.methods.combined.learning.replay import replay
from curator_app.linking.methods.combined.queries import Query
from curator_app.linking.methods.combined.ranker.model import FILE, OutdatedRanker, RankerModel
from curator_app.linking.methods.combined.retriever import NameRetriever
from curator_app.linking.models.encoder import Encoder
from curator_app.linking.models.reranker import Reranker
from curator_app.linking.models.static_encoder import StaticEncoder, open_encoder, shipped_encoder
from curator_app.linking.parallel import on_cores, one_thread
from curator_app.linking.retrieval.name_vectors import NameVectors
from curator_app.linking.text.preprocessing import Preprocessing
from curator_app.locations import shipped_models
from curator_app.ontology import Ontology
from curator_app.progress import Progress, silent

_MENTIONS_PER_BATCH, _FEWEST_BATCHES_TO_SHARE = 60, 4


class Combined(Method):
    """`settings.model` may hold another starting ranker, or a cross-encoder for close races."""

    name = "combined"

    def __init__(self, ontology: Ontology, settings: Settings, context: Context) -> None:
        super().__init__(ontology, settings, context)
        given = settings.model
        ranker = given if given and (given / FILE).exists() else None
        self._start = self._model = self._starting_ranker(ranker)
        self._reranker = Reranker(given) if given and not ranker and settings.rerank else None
        encoder = open_encoder(settings.encoder)
        # A transformer takes minutes to embed the names, so the shipped encoder goes first.
        self._slow_encoder = encoder if isinstance(encoder, Encoder) else None
        words = encoder if isinstance(encoder, StaticEncoder) else shipped_encoder()
        allowed = ontology.rank_mask(settings.ranks)
        retriever = NameRetriever(ontology, words, allowed, context.progress)
        self._generator = CandidateGenerator(retriever, settings.preprocessing or Preprocessing())
        if context.wait_for_embeddings or NameVectors.exist(ontology, encoder):
            self._change_to_slow_encoder(context.progress)

    @property
    def version(self) -> str:
        reranker = f"reranker {self._reranker.checksum[:8]}, " if self._reranker else ""
        encoder = self._generator.retriever.vectors.encoder
        return f"ranker {self._model.checksum[:8]}, {reranker}encoder {encoder.checksum[:8]}"

    def remember(self, documents: Iterable[Document]) -> None:
        for document in documents:
            self._generator.remember(document)

    def refit(self, progress: Progress = silent) -> None:
        """Always from the starting ranker, so that an undone decision leaves no trace."""
        self._change_to_slow_encoder(progress)
        start, seed = self._start, self.settings.seed
        with one_thread():
            cases = replay(self._generator, seed, progress)
            self._model = fit(start, cases, self._reranker, seed, progress) if cases else start

    def rank(self, document: Document, k: int = 10) -> list[Ranking]:
        return self.rank_some(document, range(len(document.mentions)), k)

    def rank_batch(
        self, batch: Sequence[MentionsToRank], k: int = 10, progress: Progress = silent
    ) -> list[list[Ranking]]:
        listed = list(batch)
        mentions = sum(len(numbers) for _, numbers in listed)
        count = mentions // _MENTIONS_PER_BATCH + 1
        batches = np.array_split(np.arange(len(listed)), count)
        # onnxruntime's threads do not survive a fork.
        uses_onnx = self._reranker or isinstance(self._generator.retriever.vectors.encoder, Encoder)
        cores = 1 if uses_onnx or count < _FEWEST_BATCHES_TO_SHARE else self.context.cores

        def ranked(batch: int) -> list[list[Ranking]]:
            return [self.rank_some(*listed[at], k) for at in batches[batch]]

        rankings: list[list[Ranking]] = []
        with one_thread():
            for done in on_cores(ranked, count, cores):
                rankings += done
                progress("Ranking", len(rankings), len(listed))
        return rankings

    def rank_some(self, document: Document, numbers: Iterable[int], k: int = 10) -> list[Ranking]:
        state = self._generator.state(self._generator.read(document))
        asked = []
        for number in numbers:
            query = state.parsed.query_of[number]
            # Only a text that was decided in several ways is read sentence by sentence.
            ambiguous = len(state.decisions.votes(("text", query.key))) > 1
            asked.append((query, number if ambiguous else query.numbers[0]))
        with one_thread():
            rankings = {each: self._rank(state, *each, k) for each in dict.fromkeys(asked)}
        return [rankings[each] for each in asked]

    def _rank(self, state: DocumentToRank, query: Query, number: int, k: int) -> Ranking:
        candidates = self._generator.candidates(state, query, number)
        if candidates is None:
            confidence = round(confidence_without_candidates(self._model), 4)
            return Ranking((), (), confidence, self._model.calibrated_on)
        chooser = AnswerChooser(self._generator, self._model, self._reranker)
        choice = chooser.choose(state, candidates, number)
        return Ranking(
            tuple(proposals_of(self.ontology, state, choice, k)),
            tuple(self.ontology.ids[row] for row in choice.answer),
            round(chooser.confidence(choice), 4),
            self._model.calibrated_on,
        )

    def _starting_ranker(self, folder: Path | None) -> RankerModel:
        try:
            return RankerModel.load(folder or shipped_models() / "ranker")
        except OutdatedRanker as error:
            self.context.notices.note(str(error))
            return RankerModel.load(shipped_models() / "ranker")

    def _change_to_slow_encoder(self, progress: Progress) -> None:
        if self._slow_encoder:
            self._generator.use_vectors(NameVectors(self.ontology, self._slow_encoder, progress))
            self._slow_encoder = None
