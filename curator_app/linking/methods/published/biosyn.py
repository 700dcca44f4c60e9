"""BioSyn (Sung et al. 2020): an encoder's inner product plus weighted character TF-IDF."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from curator_app.linking.arrays import Floats, best_first
from curator_app.linking.method import Context, Proposal, Ranking, Settings, document_key
from curator_app.linking.methods.published.answer_counts import AnswerCounts
from curator_app.linking.methods.published.characters import Characters
from curator_app.linking.methods.published.lookup import (
    LabelledText,
    TextLookup,
    first_for_each_concept,
    labelled_texts,
)
from curator_app.linking.methods.published.model_files import load_model, model_folder
from curator_app.linking.methods.published.names import (
    NameScope,
    example_proposal,
    nearest_proposals,
)
from curator_app.linking.models.encoder import Encoder
from curator_app.linking.retrieval.exact import ExactNames
from curator_app.linking.text.preprocessing import Preprocessing
from curator_app.ontology.strings import Arrays

if TYPE_CHECKING:
    from curator_app.corpus.model import Document
    from curator_app.ontology import Ontology

Embedded = tuple[Floats, Any]
"""Texts as the encoder's vectors and as sparse character vectors."""


class BioSyn(TextLookup):
    """Examples join the ontology's names, each standing for all the concepts it was given."""

    name = "biosyn"
    published_preprocessing = Preprocessing()

    def __init__(self, ontology: Ontology, settings: Settings, context: Context) -> None:
        super().__init__(ontology, settings, context)
        folder = model_folder(settings.model, self.name)
        saved = load_model(folder, self.name)
        self._encoder = Encoder(folder)
        self._characters = Characters(saved)
        self._weight = float(saved["weight"])
        self._highest_score = 1 + abs(self._weight)
        self._scope = NameScope(ontology, context.progress, self.allowed)
        self._exact = ExactNames(ontology, context.progress)
        self._memory = AnswerCounts(str)
        self._vectors: dict[str, Floats] = {}
        self._all_names = self._embed_all_names() if self._scope.whole else None

    @property
    def version(self) -> str:
        return self._encoder.checksum[:12]

    def remember(self, documents: Iterable[Document]) -> None:
        for document in documents:
            super().remember([document])
            examples = labelled_texts(document, self.preprocessing, self.ontology)
            self._memory.replace(document_key(document), examples)
        self.__dict__.pop("_answers", None)

    def is_name(self, text: str) -> bool:
        return text in self._memory or len(self._exact.find(text)) > 0

    def look_up(self, texts: Sequence[str], k: int) -> list[Ranking]:
        queries = self._embed(texts)
        to_answers = self._scores(queries, self._answers[1])
        to_names = self._scores(queries, self._all_names) if self._all_names else None
        rankings = []
        for at, text in enumerate(texts):
            numbers = self._scope.numbers([text])
            if to_names is None:
                names = self._embed(list(map(self.preprocessing.clean, self._scope.texts(numbers))))
                scores = self._scores((queries[0][[at]], queries[1][[at]]), names)[0]
            else:
                scores = to_names[at]
            named = nearest_proposals(self.ontology, numbers, scores, k, self.name, self.allowed)
            rankings.append(self._ranking(text, to_answers[at], named, k))
        return rankings

    def _ranking(self, text: str, to_answers: Floats, named: list[Proposal], k: int) -> Ranking:
        """Merge the nearest examples with the nearest names; the best of them all answers."""
        entries = []
        for best in best_first(to_answers, 5 * k):
            seen, concepts = self._answers[0][best]
            # The encoder's rounding must not put a name above an example with the very text.
            score = self._highest_score if seen == text else float(to_answers[best])
            entries.append(
                [
                    example_proposal(self.ontology, concept, seen, score, self.name)
                    for concept in concepts
                ]
            )
        entries += [[proposal] for proposal in named]
        entries.sort(key=lambda entry: -round(entry[0].score, 4))
        predicted = tuple(proposal.id for entry in entries[:1] for proposal in entry)
        return Ranking(first_for_each_concept(chain.from_iterable(entries), k), predicted)

    @cached_property
    def _answers(self) -> tuple[list[LabelledText], Embedded]:
        answers = [
            (text, usable)
            for text, concepts in self._memory.commonest_answers()
            if (usable := tuple(filter(self.may_propose, concepts)))
        ]
        return answers, self._embed([text for text, _ in answers])

    def _scores(self, queries: Embedded, names: Embedded) -> Floats:
        sparse = (names[1] @ queries[1].toarray().T).T
        scores: Floats = queries[0] @ names[0].T + self._weight * sparse
        return np.minimum(scores, self._highest_score)  # a rounded vector may be longer than 1

    def _embed(self, texts: Sequence[str]) -> Embedded:
        if new := sorted(set(texts) - self._vectors.keys()):
            self._vectors.update(zip(new, self._encoder.embed(new), strict=True))
        dense = (
            np.stack([self._vectors[text] for text in texts]) if texts else self._encoder.embed([])
        )
        return dense, self._characters.embed(texts)

    def _embed_all_names(self) -> Embedded:
        names = list(map(self.preprocessing.clean, self.ontology.names))

        def build() -> Arrays:
            # Equal names are embedded once, and so tie exactly.
            places = {name: place for place, name in enumerate(dict.fromkeys(names))}
            vectors = self._encoder.embed(list(places), self.context.progress)
            return {"vectors": vectors[[places[name] for name in names]].astype(np.float16)}

        key = f"biosyn-{self._encoder.checksum}-{self.preprocessing.case_and_punctuation}"
        vectors = self.ontology.derived(key, build, self.context.progress)["vectors"]
        return vectors.astype(np.float32), self._characters.embed(names)
