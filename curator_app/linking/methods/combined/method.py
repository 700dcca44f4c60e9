"""The default method: pooled candidates, ordered by a ranker that learns from every decision."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from curator_app.corpus.model import Document
from curator_app.linking.method import Context, Method, Ranking, Settings
from curator_app.linking.methods.combined import model as model_file
from curator_app.linking.methods.combined.answering import Judge
from curator_app.linking.methods.combined.candidates import Scene
from curator_app.linking.methods.combined.explaining import proposals_of
from curator_app.linking.methods.combined.knowledge import Knowledge
from curator_app.linking.methods.combined.learning.fitting import fit
from curator_app.linking.methods.combined.learning.replay import replay
from curator_app.linking.methods.combined.lookup import Lookup
from curator_app.linking.methods.combined.model import Model
from curator_app.linking.methods.combined.reading import Sense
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
        ranker = given if given and (given / model_file.FILE).exists() else None
        self._start = self._model = Model.load(ranker or shipped_models() / "ranker")
        self._reranker = Reranker(None if ranker else given)
        lookup = Lookup(ontology, ontology.rank_mask(settings.ranks), context.progress)
        self._knowledge = Knowledge(lookup, settings.preprocessing or Preprocessing())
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
            self._knowledge.remember(document)

    def refit(self, progress: Progress = silent) -> None:
        """Always from the starting ranker, so that an undone decision leaves no trace."""
        self._add_embeddings(progress)
        cases = replay(self._knowledge, self.settings.seed, progress)
        start, seed = self._start, self.settings.seed
        self._model = fit(start, cases, self._reranker, seed, progress) if cases else start

    def rank(self, document: Document, k: int = 10) -> list[Ranking]:
        return self.rank_some(document, range(len(document.mentions)), k)

    def rank_some(self, document: Document, numbers: Iterable[int], k: int = 10) -> list[Ranking]:
        scene = self._knowledge.scene(self._knowledge.read(document))
        asked = []
        for number in numbers:
            sense = scene.reading.sense_of[number]
            # Only a text that was decided in several ways is read sentence by sentence.
            ambiguous = len(scene.recall.votes(("text", sense.key))) > 1
            asked.append((sense, number if ambiguous else sense.numbers[0]))
        rankings = {each: self._rank(scene, *each, k) for each in dict.fromkeys(asked)}
        return [rankings[each] for each in asked]

    def _rank(self, scene: Scene, sense: Sense, number: int, k: int) -> Ranking:
        slate = self._knowledge.slate(scene, sense, number)
        if slate is None:
            return Ranking()
        judge = Judge(self._knowledge, self._model, self._reranker)
        judgement = judge.judge(scene, slate, number)
        confidence = judge.confidence(judgement)
        return Ranking(
            tuple(proposals_of(self.ontology, scene, judgement, k)),
            tuple(self.ontology.ids[row] for row in judgement.answer),
            None if confidence is None else round(confidence, 4),
        )

    def _add_embeddings(self, progress: Progress) -> None:
        if self._wants_embeddings:
            encoder = find_encoder(self.settings.encoder, replace(self.context, progress=progress))
            if encoder:
                self._knowledge.use_vectors(NameVectors(self.ontology, encoder, progress))
            self._encoder, self._wants_embeddings = encoder, False
