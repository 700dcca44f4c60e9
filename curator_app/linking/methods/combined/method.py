"""The default method: pooled candidates, ordered by a ranker that learns from every decision."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from curator_app.corpus.model import Document
from curator_app.linking.method import Context, Method, Ranking, Settings
from curator_app.linking.methods.combined import ranker_model
from curator_app.linking.methods.combined.answering import AnswerChooser
from curator_app.linking.methods.combined.candidates import DocumentState
from curator_app.linking.methods.combined.explaining import proposals_of
from curator_app.linking.methods.combined.generator import CandidateGenerator
from curator_app.linking.methods.combined.learning.fitting import fit
from curator_app.linking.methods.combined.learning.replay import replay
from curator_app.linking.methods.combined.queries import Query
from curator_app.linking.methods.combined.ranker_model import RankerModel
from curator_app.linking.methods.combined.retriever import NameRetriever
from curator_app.linking.models.encoder import Encoder
from curator_app.linking.models.hub import cached_encoder, find_encoder
from curator_app.linking.models.reranker import Reranker
from curator_app.linking.retrieval.name_vectors import NameVectors
from curator_app.linking.text.preprocessing import Preprocessing
from curator_app.locations import shipped_models
from curator_app.ontology import Ontology
from curator_app.progress import Progress, silent


class Combined(Method):
    """`settings.model` may hold a starting ranker or a reranker; the other is the shipped one."""

    name = "combined"

    def __init__(self, ontology: Ontology, settings: Settings, context: Context) -> None:
        super().__init__(ontology, settings, context)
        given = settings.model
        ranker = given if given and (given / ranker_model.FILE).exists() else None
        self._start = self._model = RankerModel.load(ranker or shipped_models() / "ranker")
        self._reranker = Reranker(None if ranker else given)
        retriever = NameRetriever(ontology, ontology.rank_mask(settings.ranks), context.progress)
        self._generator = CandidateGenerator(retriever, settings.preprocessing or Preprocessing())
        self._encoder: Encoder | None = None
        self._wants_embeddings = True
        folder = settings.encoder or cached_encoder()
        at_hand = folder and NameVectors.exist(ontology, Encoder(folder))
        if at_hand or context.wait_for_embeddings:
            self._add_embeddings(context.progress)

    @property
    def version(self) -> str:
        encoder = self._encoder.checksum[:8] if self._encoder else "none"
        return (
            f"ranker {self._model.checksum[:8]}, reranker {self._reranker.checksum[:8]}, "
            f"encoder {encoder}"
        )

    def remember(self, documents: Iterable[Document]) -> None:
        for document in documents:
            self._generator.remember(document)

    def refit(self, progress: Progress = silent) -> None:
        """Always from the starting ranker, so that an undone decision leaves no trace."""
        self._add_embeddings(progress)
        cases = replay(self._generator, self.settings.seed, progress)
        start, seed = self._start, self.settings.seed
        self._model = fit(start, cases, self._reranker, seed, progress) if cases else start

    def rank(self, document: Document, k: int = 10) -> list[Ranking]:
        return self.rank_some(document, range(len(document.mentions)), k)

    def rank_some(self, document: Document, numbers: Iterable[int], k: int = 10) -> list[Ranking]:
        state = self._generator.state(self._generator.read(document))
        asked = []
        for number in numbers:
            query = state.parsed.query_of[number]
            # Only a text that was decided in several ways is read sentence by sentence.
            ambiguous = len(state.decisions.votes(("text", query.key))) > 1
            asked.append((query, number if ambiguous else query.numbers[0]))
        rankings = {each: self._rank(state, *each, k) for each in dict.fromkeys(asked)}
        return [rankings[each] for each in asked]

    def _rank(self, state: DocumentState, query: Query, number: int, k: int) -> Ranking:
        candidates = self._generator.candidates(state, query, number)
        if candidates is None:
            return Ranking()
        chooser = AnswerChooser(self._generator, self._model, self._reranker)
        choice = chooser.choose(state, candidates, number)
        confidence = chooser.confidence(choice)
        return Ranking(
            tuple(proposals_of(self.ontology, state, choice, k)),
            tuple(self.ontology.ids[row] for row in choice.answer),
            None if confidence is None else round(confidence, 4),
            None if confidence is None else "project",
        )

    def _add_embeddings(self, progress: Progress) -> None:
        if self._wants_embeddings:
            encoder = find_encoder(self.settings.encoder, replace(self.context, progress=progress))
            if encoder:
                self._generator.use_vectors(NameVectors(self.ontology, encoder, progress))
            self._encoder, self._wants_embeddings = encoder, False
