"""The embeddings of an ontology's names, computed once per encoder and kept as bytes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from curator_app.linking.arrays import Floats, Groups, Ints, by_owner_then_score, run_starts
from curator_app.linking.models.encoder import Encoder, unit
from curator_app.linking.models.static_encoder import StaticEncoder
from curator_app.linking.name_rules import rules_for
from curator_app.linking.retrieval.name_index import canonical_names
from curator_app.linking.retrieval.parts import derived_in_parts
from curator_app.linking.retrieval.postings import Hits
from curator_app.linking.text.canonical import CANONICAL_VERSION
from curator_app.ontology import Ontology
from curator_app.ontology.strings import Arrays
from curator_app.progress import Progress

AnyEncoder = Encoder | StaticEncoder

MOST_TRANSFORMER_NAMES = 150_000
"""A few minutes of embedding."""
_PER_STATIC_PART, _PER_TRANSFORMER_PART = 60_000, 4000
_SCANNED = 5000
"""A search reads the nearest clusters, up to about this many vectors."""
_NAMES_PER_CLUSTER, _MOST_CLUSTERS, _SAMPLED_PER_CLUSTER, _ROUNDS = 200, 1024, 30, 5
_VECTORS_AT_ONCE = 8192


class Embedded(NamedTuple):
    """Unit vectors as whole numbers, whose products are exact and so alike in every batch."""

    vectors: Floats
    scales: Floats

    def take(self, positions: Ints) -> Embedded:
        return Embedded(self.vectors[positions], self.scales[positions])


class NameVectors:
    """Finds the names that are nearest to a text in meaning. Texts must be canonical."""

    def __init__(self, ontology: Ontology, encoder: AnyEncoder, progress: Progress) -> None:
        self.encoder = encoder
        static = isinstance(encoder, StaticEncoder)
        size = _PER_STATIC_PART if static else _PER_TRANSFORMER_PART
        names = canonical_names(ontology, progress)
        numbers = _worth_embedding(ontology, None if static else MOST_TRANSFORMER_NAMES)

        def embedded(part: Ints) -> Arrays:
            before = int(numbers.searchsorted(part[0])) if len(part) else 0

            def report(task: str, done: int, _: int) -> None:
                progress(task, before + done, len(numbers))

            return _as_bytes(unit(encoder.embed(names.take(part), report)))

        parts = np.array_split(numbers, len(numbers) // size + 1)
        join = partial(_clustered, numbers, len(names))
        key = _key(encoder)
        arrays = derived_in_parts(ontology, key, parts, embedded, join, "Embedding names", progress)
        self._vectors, self._scales = arrays["vectors"], arrays["scales"]
        self._centres, self._starts = arrays["centres"], arrays["starts"]
        self._names: Ints = arrays["names"]
        self._positions: Ints = arrays["positions"]

    @staticmethod
    def exist(ontology: Ontology, encoder: AnyEncoder) -> bool:
        return ontology.has_derived(_key(encoder))

    def embed(self, texts: Sequence[str]) -> Embedded:
        """The texts' vectors, whatever else is in the batch."""
        if isinstance(self.encoder, StaticEncoder):
            split = [text.split() or ["-"] for text in texts]
            words = self.encoder.word_vectors(list(chain.from_iterable(split)))
            vectors = Groups(list(map(len, split))).sum(words)
        else:  # one by one, as a transformer's rounding depends on its batch
            vectors = np.concatenate([self.encoder.embed([text]) for text in texts])
        rounded = _as_bytes(unit(vectors))
        return Embedded(rounded["vectors"].astype(np.float32), rounded["scales"])

    def nearest(self, asked: Embedded, k: int) -> Hits:
        """Names by cosine, from the clusters that are nearest to each text."""
        sizes = np.diff(self._starts)
        closest = np.argsort(-(asked.vectors @ np.rint(127 * self._centres).T), axis=1)
        before = np.cumsum(sizes[closest], axis=1) - sizes[closest]
        texts, places = np.nonzero(before < _SCANNED)
        clusters, offsets = closest[texts, places], before[texts, places]
        width = int((offsets + sizes[clusters]).max())
        cosines = np.full((len(closest), width), -np.inf, np.float32)
        order = np.argsort(clusters, kind="stable")
        for visits in np.split(order, run_starts(clusters[order])[1:]):
            run = slice(*self._starts[clusters[visits[0]] :][:2])
            block = asked.vectors[texts[visits]] @ self._vectors[run].astype(np.float32).T
            windows = sliding_window_view(cosines.ravel(), block.shape[1], writeable=True)
            windows[texts[visits] * width + offsets[visits]] = block * self._scales[run]
        k = min(k, width)
        best = np.sort(np.argpartition(cosines, -k, axis=1)[:, -k:]) if k else cosines.astype(int)
        cells = (best + width * np.arange(len(best))[:, None]).ravel()
        cells = cells[cosines.take(cells) > 0]
        cells = cells[by_owner_then_score(cells // max(width, 1), cosines.take(cells))]
        begins = texts * width + offsets
        visits = begins.searchsorted(cells, "right") - 1
        positions = self._starts[clusters[visits]] + cells - begins[visits]
        return Hits(texts[visits], self._names[positions])

    def similarities(self, asked: Embedded, texts: Ints, groups: Groups, names: Ints) -> Floats:
        """The cosines of each group of names with its row of `texts`; 0 for a name with none."""
        positions = self._positions[names]
        cosines = np.zeros((len(names), texts.shape[1]), np.float32)
        if len(self._vectors):
            rows = self._vectors[positions]
            for group, vectors in zip(groups.slices, asked.vectors[texts], strict=True):
                cosines[group] = rows[group].astype(np.float32) @ vectors.T
            cosines *= (self._scales[positions] * (positions >= 0))[:, None]
        cosines *= groups.repeat(asked.scales[texts])
        return cosines


def _key(encoder: AnyEncoder) -> str:
    pooling = encoder.description.get("pooling", "mean") if isinstance(encoder, Encoder) else "sum"
    return f"vectors-2-{CANONICAL_VERSION}-{encoder.checksum}-{pooling}"


def _as_bytes(vectors: Floats) -> Arrays:
    scales = np.maximum(np.abs(vectors).max(axis=1), 1e-9) / 127
    return {"vectors": np.rint(vectors / scales[:, None]).astype(np.int8), "scales": scales}


def _clustered(numbers: Ints, name_count: int, parts: list[Arrays]) -> Arrays:
    """The vectors in the order of their clusters, which spherical k-means finds on a sample."""
    vectors, scales = (np.concatenate([part[k] for part in parts]) for k in ("vectors", "scales"))
    centres = np.zeros((1, vectors.shape[1]), np.float32)
    if len(vectors) > _SCANNED:
        count = min(len(vectors) // _NAMES_PER_CLUSTER, _MOST_CLUSTERS)
        drawn = np.random.default_rng(0).permutation(len(vectors))[: count * _SAMPLED_PER_CLUSTER]
        sample = unit(vectors[drawn].astype(np.float32))
        centres = sample[:count].copy()
        for _ in range(_ROUNDS):
            np.add.at(centres, _nearest_centres(sample, centres), sample)
            centres = unit(centres)
    clusters = _nearest_centres(vectors, centres)
    order = np.argsort(clusters, kind="stable")
    positions = np.full(name_count, -1, np.int32)
    positions[numbers[order]] = np.arange(len(order))
    return {
        "vectors": vectors[order],
        "scales": scales[order],
        "names": numbers[order].astype(np.int32),
        "positions": positions,
        "centres": centres,
        "starts": clusters[order].searchsorted(np.arange(len(centres) + 1)),
    }


def _nearest_centres(vectors: Floats, centres: Floats) -> Ints:
    blocks = np.array_split(vectors, len(vectors) // _VECTORS_AT_ONCE + 1)
    return np.concatenate([(each.astype(np.float32) @ centres.T).argmax(axis=1) for each in blocks])


def _worth_embedding(ontology: Ontology, most: int | None) -> Ints:
    if (names := rules_for(ontology).worth_embedding()) is not None:
        return names[:most]
    if most is None:
        return np.arange(len(ontology.names))
    return np.sort(np.argsort(ontology.name_kinds, kind="stable")[:most])  # labels first
