"""Everything that is known before scoring: the ontology's indexes, the documents, the decisions."""

from __future__ import annotations

from collections.abc import Iterable

from curator_app.corpus.model import Document
from curator_app.linking.method import document_key
from curator_app.linking.methods.combined.candidates import CandidateList, Scene, make_slate
from curator_app.linking.methods.combined.evidence.document import anchors_of
from curator_app.linking.methods.combined.lookup import Lookup
from curator_app.linking.methods.combined.memory import DecisionMemory, Recall, Verdicts
from curator_app.linking.methods.combined.neighbours import Neighbours
from curator_app.linking.methods.combined.reading import Reading, Sense
from curator_app.linking.retrieval.name_vectors import NameVectors
from curator_app.linking.text.preprocessing import Preprocessing

_READINGS_KEPT = 2000


class Knowledge:
    def __init__(self, lookup: Lookup, steps: Preprocessing) -> None:
        self.lookup = lookup
        self.steps = steps
        self.memory = DecisionMemory(lookup.ontology)
        self._decided = Neighbours(lookup)
        self._unindexed: dict[str, str] = {}
        self._readings: dict[object, Reading] = {}

    def remember(self, document: Document) -> None:
        judged = any(mention.labelled or mention.rejected for mention in document.mentions)
        key = document_key(document)
        self.memory.replace(key, document, self.read(document) if judged else None)
        for verdicts in self.memory.by_document.get(key, ()):
            self._unindexed.setdefault(verdicts.sense.key, verdicts.sense.text)

    def use_vectors(self, vectors: NameVectors) -> None:
        self.lookup.use_vectors(vectors)
        self._decided = Neighbours(self.lookup)
        self._unindexed = {key: each[0].sense.text for key, each in self.memory.by_text.items()}

    def read(self, document: Document) -> Reading:
        key = (document_key(document), tuple(mention.spans for mention in document.mentions))
        if key not in self._readings:
            if len(self._readings) >= _READINGS_KEPT:
                del self._readings[next(iter(self._readings))]
            self._readings[key] = Reading(document, self.steps, self.lookup)
        return self._readings[key]

    def scene(self, reading: Reading, hidden: Iterable[Verdicts] = ()) -> Scene:
        recall = Recall(self.memory, hidden)
        return Scene(reading, recall, anchors_of(self.lookup, recall, reading))

    def slate(self, scene: Scene, sense: Sense, number: int) -> CandidateList | None:
        self._decided.add(self._unindexed)
        self._unindexed = {}
        return make_slate(self.lookup, self._decided, scene, sense, number)
