"""One sense's pooled candidates, with all the evidence about each."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from heapq import nlargest

import numpy as np

from curator_app.linking.arrays import Floats, Ints
from curator_app.linking.methods.combined.evidence.decisions import (
    context_evidence,
    cues_of,
    decision_evidence,
    neighbour_votes,
    spread,
)
from curator_app.linking.methods.combined.evidence.document import (
    Anchors,
    document_evidence,
    document_support,
)
from curator_app.linking.methods.combined.evidence.hierarchy import (
    hierarchy_evidence,
    kingdom_share,
)
from curator_app.linking.methods.combined.evidence.names import Evidence, name_evidence
from curator_app.linking.methods.combined.lookup import Lookup
from curator_app.linking.methods.combined.memory import Recall
from curator_app.linking.methods.combined.neighbours import Neighbour, Neighbours
from curator_app.linking.methods.combined.reading import Reading, Sense
from curator_app.linking.text.abbreviations import looks_abbreviated


@dataclass(frozen=True, eq=False)
class CandidateList:
    sense: Sense
    rows: list[int]
    sources: list[str]
    best_names: Ints
    neighbours: list[Neighbour]
    columns: tuple[str, ...]
    features: Floats
    """A row per candidate, and a column per name in `columns`."""

    def feature(self, name: str) -> Floats:
        return self.features[:, self.columns.index(name)]

    def in_order(self, columns: tuple[str, ...]) -> Floats:
        """The features that a model reads; one saved earlier may know fewer."""
        if columns == self.columns:
            return self.features
        return self.features[:, list(map(self.columns.index, columns))]


@dataclass(frozen=True)
class Scene:
    """A document, and what may be remembered while reading it."""

    reading: Reading
    recall: Recall
    anchors: Anchors


def make_slate(
    lookup: Lookup, decided: Neighbours, scene: Scene, sense: Sense, number: int
) -> CandidateList | None:
    """None where nothing at all resembles the sense. `number` gives the sentence."""
    reading, recall = scene.reading, scene.recall
    found = lookup.find(sense.text)
    neighbours = decided.of(found.phrase, recall)
    voted = neighbour_votes(neighbours)
    support = document_support(scene.anchors, sense)
    by_written = lookup.rows_of(lookup.exact.find(sense.written))
    remembered = [row for cue in cues_of(sense).values() for row in _best(recall.votes(cue), 6)]
    nearby = [row for kind in support.values() for row in _best(kind, 3)]
    sources = dict(found.sources)
    for source, offered in (
        ("decisions", remembered + _best(voted, 8)),
        ("exact name", by_written),
        ("document", nearby + _best(support["share"], 6)),
    ):
        sources = (
            dict.fromkeys(lookup.permitted(row for row in offered if row >= 0), source) | sources
        )
    if not sources:
        return None
    rows = sorted(sources)
    row_array = np.array(rows)
    evidence, best_names = name_evidence(lookup, found, row_array)
    names = lookup.ontology.names.take(best_names)
    evidence |= _text_evidence(lookup, sense, len(found.phrase.words))
    evidence["exact_as_written"] = np.isin(row_array, by_written)
    evidence |= decision_evidence(recall, sense, neighbours, rows)
    evidence |= context_evidence(recall, reading, sense, number, rows)
    evidence |= document_evidence(support, reading, sense, number, names, rows)
    backing = {
        "vote": spread(voted, rows),
        "head": np.asarray(evidence["head_share"]),
        "document": spread(support["share"], rows),
    }
    evidence |= hierarchy_evidence(lookup, row_array, np.asarray(evidence["overall"]), backing)
    evidence["document_kingdom"] = kingdom_share(lookup, rows, support["share"])
    features = np.empty((len(rows), len(evidence)), np.float32)
    for column, values in enumerate(evidence.values()):
        features[:, column] = values
    listed = [sources[row] for row in rows]
    return CandidateList(sense, rows, listed, best_names, neighbours, tuple(evidence), features)


def _best(values: Mapping[int, float], count: int) -> list[int]:
    # Rounding and the row keep the choice the same whatever order decisions came in.
    best = nlargest(count, values, key=lambda row: (round(values[row], 6), -row))
    return [row for row in best if values[row] > 0]


def _text_evidence(lookup: Lookup, sense: Sense, word_count: int) -> Evidence:
    return {
        "has_embeddings": float(lookup.vectors is not None),
        "text_words": float(np.log1p(word_count)) / 2,
        "text_is_short_form": float(looks_abbreviated(sense.text)),
        "text_has_digit": float(any(map(str.isdigit, sense.text))),
        "text_is_capitalized": float(sense.text[:1].isupper()),
        "text_was_expanded": float(sense.key != sense.written_key),
    }
