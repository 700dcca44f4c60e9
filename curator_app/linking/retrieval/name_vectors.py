"""The embeddings of an ontology's names, computed once per encoder."""

from __future__ import annotations

import numpy as np

from curator_app.linking.arrays import Floats, Ints, best_first
from curator_app.linking.models.encoder import Encoder, unit
from curator_app.linking.text.spelling import normalized
from curator_app.ontology import Ontology
from curator_app.ontology.concept import NameKind
from curator_app.ontology.strings import Arrays
from curator_app.progress import Progress

MOST_NAMES = 150_000
"""About two minutes of embedding, and 290 MB."""
_SKETCH_AXES, _SHORTLIST = 96, 5


class NameVectors:
    """Finds the names that are nearest to a text in meaning."""

    def __init__(self, ontology: Ontology, encoder: Encoder, progress: Progress) -> None:
        def build() -> Arrays:
            numbers = _worth_embedding(ontology)
            names = list(map(normalized, ontology.names.take(numbers)))
            return {"numbers": numbers, "vectors": unit(encoder.embed(names, progress))}

        arrays = ontology.derived(_key(encoder), build, progress)
        self._encoder = encoder
        self._numbers: Ints = arrays["numbers"]  # the names that have a vector, in rising order
        self._vectors: Floats = arrays["vectors"]
        sketch = ontology.derived(f"sketch-1-{_key(encoder)}", lambda: _sketch(self._vectors))
        self._axes, self._sketches = sketch["axes"], sketch["sketches"]

    @staticmethod
    def exist(ontology: Ontology, encoder: Encoder) -> bool:
        return ontology.has_derived(_key(encoder))

    def embed(self, text: str) -> Floats:
        """A mention's vector. It goes alone, as int8 rounding depends on a batch's other texts."""
        return unit(self._encoder.embed([normalized(text)])).ravel()

    def nearest(self, vector: Floats, k: int) -> Ints:
        """Names by cosine. Short sketches pick a shortlist, since reading every vector is slow."""
        shortlist = best_first(self._sketches @ (vector @ self._axes), _SHORTLIST * k)
        return self._numbers[shortlist[best_first(self._vectors[shortlist] @ vector, k)]]

    def similarities(self, vector: Floats, names: Ints) -> Floats:
        """The cosine with each name; 0 for a name without a vector."""
        cosines = np.zeros(len(names), np.float32)
        if len(self._numbers):
            at = np.minimum(self._numbers.searchsorted(names), len(self._numbers) - 1)
            embedded = self._numbers[at] == names
            cosines[embedded] = self._vectors[at[embedded]] @ vector
        return cosines


def _key(encoder: Encoder) -> str:
    return f"vectors-1-{encoder.checksum}-{encoder.description.get('pooling', 'mean')}"


def _sketch(vectors: Floats) -> Arrays:
    """The vectors along their principal axes."""
    axes = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -_SKETCH_AXES:]
    return {"axes": axes, "sketches": vectors @ axes}


def _worth_embedding(ontology: Ontology) -> Ints:
    if (
        ontology.is_taxonomy
    ):  # an encoder knows nothing of Latin names that their letters don't tell
        return np.flatnonzero(ontology.name_kinds == NameKind.COMMON)[:MOST_NAMES]
    return np.sort(np.argsort(ontology.name_kinds, kind="stable")[:MOST_NAMES])  # labels first
