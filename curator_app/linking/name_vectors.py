"""The embeddings of an ontology's names, computed once per encoder."""

from __future__ import annotations

import numpy as np

from curator_app.linking.arrays import Floats, Ints
from curator_app.linking.encoder import Encoder, unit
from curator_app.linking.text import normalized
from curator_app.ontology import Ontology
from curator_app.ontology.concept import NameKind
from curator_app.ontology.strings import Arrays
from curator_app.progress import Progress

MOST_NAMES = 150_000
"""About two minutes of embedding, and 230 MB."""


class NameVectors:
    def __init__(self, ontology: Ontology, encoder: Encoder, progress: Progress) -> None:
        def build() -> Arrays:
            numbers = _worth_embedding(ontology)
            names = list(map(normalized, ontology.names.take(numbers)))
            return {"numbers": numbers, "vectors": unit(encoder.embed(names, progress))}

        arrays = ontology.derived(_key(encoder), build, progress)
        self._encoder = encoder
        self.numbers: Ints = arrays["numbers"]
        """The names that have a vector, in rising order."""
        self.vectors: Floats = arrays["vectors"]

    @staticmethod
    def exist(ontology: Ontology, encoder: Encoder) -> bool:
        return ontology.has_derived(_key(encoder))

    def embed(self, text: str) -> Floats:
        """A mention's vector. It goes alone, as int8 rounding depends on a batch's other texts."""
        return unit(self._encoder.embed([normalized(text)]))[0]

    def similarities(self, vector: Floats, names: Ints) -> Floats:
        """The cosine with each name; 0 for a name without a vector."""
        cosines = np.zeros(len(names), np.float32)
        if len(self.numbers):
            at = np.minimum(self.numbers.searchsorted(names), len(self.numbers) - 1)
            embedded = self.numbers[at] == names
            cosines[embedded] = self.vectors[at[embedded]] @ vector
        return cosines


def _key(encoder: Encoder) -> str:
    return f"vectors-1-{encoder.checksum}-{encoder.description.get('pooling', 'mean')}"


def _worth_embedding(ontology: Ontology) -> Ints:
    if (
        ontology.is_taxonomy
    ):  # an encoder knows nothing of Latin names that their letters don't tell
        return np.flatnonzero(ontology.name_kinds == NameKind.COMMON)[:MOST_NAMES]
    return np.sort(np.argsort(ontology.name_kinds, kind="stable")[:MOST_NAMES])  # labels first
