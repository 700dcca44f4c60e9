"""Which of an ontology's names a text is compared with, and which come out best."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from curator_app.linking.arrays import Flags, Floats, Ints, best_first, gather
from curator_app.linking.method import Proposal
from curator_app.linking.retrieval.bm25_index import Bm25Index
from curator_app.linking.text.spelling import normalized
from curator_app.progress import Progress

if TYPE_CHECKING:
    from curator_app.ontology import Ontology

MOST_NAMES_TO_EMBED = 200_000
SHORTLIST = 30


class NameScope:
    """Every name of a small ontology; in a large one, those of the concepts BM25 ranks first."""

    def __init__(
        self, ontology: Ontology, progress: Progress, allowed: Flags | None = None
    ) -> None:
        self._ontology = ontology
        self._allowed = allowed
        large = len(ontology.names) > MOST_NAMES_TO_EMBED
        self._bm25 = Bm25Index(ontology, progress) if large else None

    @property
    def whole(self) -> bool:
        return self._bm25 is None

    def numbers(self, texts: Iterable[str], concepts: Iterable[str] = ()) -> Ints:
        """The names that matter to any of the texts or belong to the concepts, in order."""
        if self._bm25 is None:
            return np.arange(len(self._ontology.names))
        rows = {
            int(row) for text in texts for row in self._bm25.top(text, SHORTLIST, self._allowed)[0]
        }
        rows.update(row for row in map(self._ontology.row, concepts) if row is not None)
        return gather(self._ontology.name_starts, np.array(sorted(rows), dtype=np.int64))[0]

    def texts(self, numbers: Ints) -> list[str]:
        return self._ontology.names.take(numbers)


def name_proposal(ontology: Ontology, number: int, score: float, source: str) -> Proposal:
    """The proposal for a matched name of the ontology."""
    row, name = int(ontology.name_rows[number]), ontology.names[number]
    return Proposal(
        ontology.ids[row], ontology.label_of(row), name, score, source, f"named “{name}”"
    )


def example_proposal(
    ontology: Ontology, concept: str, text: str, score: float, source: str
) -> Proposal:
    """The proposal for a matched training mention."""
    return Proposal(concept, ontology.label(concept), text, score, source, f"chosen for “{text}”")


def exact_proposals(
    ontology: Ontology, numbers: Iterable[int], text: str, allowed: Flags | None
) -> list[Proposal]:
    """Names equal to the text by some key: the closest spelling first, own terms, labels."""
    plain = normalized(text)

    def order(number: int) -> tuple[bool, bool, int, bool, int]:
        name, kind = ontology.names[number], int(ontology.name_kinds[number])
        imported = bool(ontology.imported[ontology.name_rows[number]])
        return normalized(name) != plain, imported, kind, name != text, number

    usable = (
        int(number) for number in numbers if allowed is None or allowed[ontology.name_rows[number]]
    )
    return [
        name_proposal(ontology, number, 1.0, "exact name") for number in sorted(usable, key=order)
    ]


def nearest_proposals(
    ontology: Ontology, numbers: Ints, scores: Floats, k: int, source: str, allowed: Flags | None
) -> list[Proposal]:
    """The k concepts with the best-scored names. `numbers` is in order, as a scope gives it."""
    rows = ontology.name_rows[numbers]
    if allowed is not None:
        kept = allowed[rows]
        numbers, scores, rows = numbers[kept], scores[kept], rows[kept]
    if not len(rows):
        return []
    bounds = np.flatnonzero(np.diff(rows, prepend=-1, append=-1))
    proposals = []
    for group in best_first(np.maximum.reduceat(scores, bounds[:-1]), k):
        best = bounds[group] + scores[bounds[group] : bounds[group + 1]].argmax()
        proposals.append(name_proposal(ontology, int(numbers[best]), float(scores[best]), source))
    return proposals
