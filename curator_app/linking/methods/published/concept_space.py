"""C-Norm's space, with an axis for each concept, and the words that are mapped into it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array

from curator_app.errors import CuratorError
from curator_app.linking.methods.published.word_vectors import WordVectors
from curator_app.linking.text.spelling import tokens

if TYPE_CHECKING:
    from curator_app.ontology import Ontology

ANCESTOR_DECAY = 0.65
LEAK = 0.3
MOST_CONCEPTS = 20_000
MOST_WORDS = 15
STOP_WORDS = frozenset(
    ("an", "and", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "with")
)


def check_suitable(ontology: Ontology) -> None:
    """Refuse an ontology that these methods cannot work with."""
    if len(ontology) > MOST_CONCEPTS:
        raise CuratorError(
            f"{ontology.name} is too large for c-norm, which has one output for each concept: "
            f"{len(ontology):,} concepts, where {MOST_CONCEPTS:,} is the most it takes. "
            "Keep one branch with --root, or choose another method."
        )
    if not ontology.has_hierarchy:
        raise CuratorError(
            f"c-norm needs a hierarchy, and {ontology.name} has none. "
            "For MEDIC, use CTD's file, CTD_diseases.tsv.gz."
        )


def concept_vectors(ontology: Ontology, axes: Sequence[str]) -> Any:
    """A sparse row for each concept: 1 for itself and 0.65^d for an ancestor d steps up."""
    columns = {concept: column for column, concept in enumerate(axes)}
    cells = [
        (row, columns[concept], ANCESTOR_DECAY**steps)
        for row, own in enumerate(ontology.ids)
        for concept, steps in {**ontology.ancestors(own), own: 0}.items()
        if concept in columns
    ]
    if not cells:
        raise CuratorError(
            f"This c-norm model knows no concept of {ontology.name}. Train one on that ontology."
        )
    rows, used, values = zip(*cells, strict=True)
    return csr_array((values, (rows, used)), shape=(len(ontology), len(axes)), dtype=np.float32)


def content_words(text: str, vectors: WordVectors) -> list[int]:
    """The words of a text that get a vector."""
    kept = " ".join(word for word in tokens(text) if word not in STOP_WORDS)
    return vectors.numbers(kept)[:MOST_WORDS]
