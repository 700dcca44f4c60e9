"""The baseline of Ferré and Langlais (2023): exact match on stems, then the nearest name."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from curator_app.linking.method import Context, Proposal, Ranking, Settings, document_key
from curator_app.linking.methods.published.answer_counts import AnswerCounts
from curator_app.linking.methods.published.dictionary import Dictionary
from curator_app.linking.methods.published.lookup import first_for_each_concept, labelled_texts
from curator_app.linking.methods.published.names import NameScope, example_proposal
from curator_app.linking.methods.published.projection import ProjectedNames
from curator_app.linking.methods.published.word_vectors import read_vectors, train_vectors
from curator_app.linking.text.spelling import stem_key
from curator_app.progress import Progress, silent

if TYPE_CHECKING:
    from curator_app.corpus.model import Document
    from curator_app.ontology import Ontology


class Sieve(Dictionary):
    """Tries ever looser rules, and answers with the first that matches."""

    name = "sieve"

    def __init__(self, ontology: Ontology, settings: Settings, context: Context) -> None:
        super().__init__(ontology, settings, context)
        self._memory = AnswerCounts(stem_key)
        self._scope = NameScope(ontology, context.progress, self.allowed)
        self._given_vectors = settings.vectors and read_vectors(
            settings.vectors, ontology, context.progress
        )
        self._second_sieve: ProjectedNames | None = None
        self._fitting = False

    def remember(self, documents: Iterable[Document]) -> None:
        for document in documents:
            super().remember([document])
            examples = labelled_texts(document, self.preprocessing, self.ontology)
            self._memory.replace(document_key(document), examples)

    def refit(self, progress: Progress = silent) -> None:
        self._fitting = True
        try:
            vectors = self._given_vectors or train_vectors(
                self.ontology, self._scope, self.examples.values(), self.settings.seed, progress
            )
        finally:
            self._fitting = False
        self._second_sieve = ProjectedNames(
            self.ontology, self._scope, vectors, self._memory.distinct_examples(), self.allowed
        )

    def is_name(self, text: str) -> bool:
        return text in self._memory or super().is_name(text)

    def look_up(self, texts: Sequence[str], k: int) -> list[Ranking]:
        if self._second_sieve is None and not self._fitting:
            self.refit(self.context.progress)
        second = self._second_sieve.nearest(texts, k) if self._second_sieve else [[]] * len(texts)
        rankings = []
        for text, exact, nearest in zip(texts, super().look_up(texts, k), second, strict=True):
            proposals = [*self._remembered(text), *exact.proposals, *nearest]
            rankings.append(Ranking.first_of(first_for_each_concept(proposals, k)))
        return rankings

    def _remembered(self, text: str) -> list[Proposal]:
        seen, concepts = self._memory.commonest_concept(text) or ("", ())
        return [
            example_proposal(self.ontology, concept, seen, 1.0, "earlier decision")
            for concept in filter(self.may_propose, concepts)
        ]
