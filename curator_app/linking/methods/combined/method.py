"""The default method: pooled candidates, ordered by a ranker that learns from every decision."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from curator_app.corpus.model import Document
from curator_app.linking.method import Context, MentionsToRank, Method, Ranking, Settings
from curator_app.linking.methods.combined.answering import PLAINLY_NOTHING, choose
from curator_app.linking.methods.combined.candidates import Question
from curator_app.linking.methods.combined.explaining import ranking_of
from curator_app.linking.methods.combined.generator import BATCH_SIZE, CandidateGenerator
from curator_app.linking.methods.combined.learning.fitting import fit
from curator_app.linking.methods.combined.learning.replay import replay
from curator_app.linking.methods.combined.name_vectors import NameVectors
from curator_app.linking.methods.combined.queries import Query
from curator_app.linking.methods.combined.ranker.model import FILE, RankerModel
from curator_app.linking.methods.combined.retriever import NameRetriever
from curator_app.linking.models.encoder import Encoder
from curator_app.linking.models.reranker import Reranker
from curator_app.linking.models.static_encoder import StaticEncoder, open_encoder, shipped_encoder
from curator_app.linking.parallel import in_batches, on_cores, one_thread
from curator_app.linking.text.preprocessing import Preprocessing
from curator_app.locations import shipped_models
from curator_app.ontology import Ontology
from curator_app.progress import Progress, silent


class Combined(Method):
    """`settings.model` may hold another starting ranker, or another cross-encoder."""

    name = "combined"

    def __init__(self, ontology: Ontology, settings: Settings, context: Context) -> None:
        super().__init__(ontology, settings, context)
        given = settings.model
        ranker = given if given and (given / FILE).exists() else None
        self._start = self._model = RankerModel.load(ranker or shipped_models() / "ranker")
        self._reranker = Reranker(None if ranker else given) if settings.rerank else None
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

    def rank_some(self, document: Document, numbers: Iterable[int], k: int = 10) -> list[Ranking]:
        return self.rank_batch([(document, list(numbers))], k)[0]

    def rank_batch(
        self, batch: Sequence[MentionsToRank], k: int = 10, progress: Progress = silent
    ) -> list[list[Ranking]]:
        places: list[list[int]] = []
        mentions = sum(len(numbers) for _, numbers in batch)
        cores = self.context.cores if mentions > BATCH_SIZE else 1
        batches = in_batches(self._questions(batch, places), BATCH_SIZE)
        rankings: list[Ranking] = []
        with one_thread():
            for ranked in on_cores(partial(self._rankings, k=k), batches, cores):
                rankings += ranked
                progress("Ranking", len(places), len(batch))
        return [[rankings[place] for place in own] for own in places]

    def _questions(
        self, batch: Sequence[MentionsToRank], places: list[list[int]]
    ) -> Iterator[Question]:
        """The distinct questions. `places` gets, for each document, which each mention asks."""
        count = 0
        for document, numbers in batch:
            state = self._generator.state(self._generator.read(document))
            asked: dict[tuple[Query, int], int] = {}
            places.append([])
            for number in numbers:
                query = state.parsed.query_of[number]
                # Only a text that was decided in several ways is read sentence by sentence.
                ambiguous = len(state.decisions.votes(("text", query.key))) > 1
                question = query, number if ambiguous else query.numbers[0]
                places[-1].append(asked.setdefault(question, count + len(asked)))
            count += len(asked)
            yield from (Question(state, *question) for question in asked)

    def _rankings(self, questions: Sequence[Question], k: int) -> list[Ranking]:
        model, lists = self._model, self._generator.candidates(questions)
        choices = iter(choose(model, self._reranker, list(filter(None, lists))))
        nothing = Ranking((), (), PLAINLY_NOTHING, model.calibrated_on)
        return [ranking_of(model, next(choices), k) if found else nothing for found in lists]

    def _change_to_slow_encoder(self, progress: Progress) -> None:
        if self._slow_encoder:
            self._generator.use_vectors(NameVectors(self.ontology, self._slow_encoder, progress))
            self._slow_encoder = None
