"""Training the static encoder: it copies a transformer's vectors, then learns from synonyms."""

from __future__ import annotations

import json
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from curator_app.errors import CuratorError
from curator_app.linking.arrays import Floats, Ints
from curator_app.linking.models.encoder import Encoder, unit
from curator_app.linking.models.hub import fetch_encoder
from curator_app.linking.models.onnx_model import TOKENIZER
from curator_app.linking.models.static_encoder import (
    NGRAM_ROWS,
    StaticEncoder,
    bags,
    save_encoder,
)
from curator_app.linking.text.canonical import canonical
from curator_app.linking.text.spelling import singular
from curator_app.progress import tracked
from curator_app.training.encoder.synonyms import SynonymPair, SynonymSets
from curator_app.training.request import TrainingRequest

DIMENSIONS, MOST_WORDS = 192, 45_000
DEFAULT_BATCH_SIZE, DEFAULT_LEARNING_RATE = 512, 0.05
_SHARPNESS = 16.0
_MOST_TAUGHT_NAMES = 40_000
_COPYING_EPOCHS = 8
_COPIES_PER_STEP = 128
"""Texts of the teacher's in each later step, so that everyday words keep their meaning."""


class EmbeddingTable:
    """The table in training, with Adagrad's running size of each row's gradients."""

    def __init__(self, rows: Floats, texts: Sequence[str], vocabulary: dict[str, int]) -> None:
        self.rows = rows
        self._squares = np.full(len(rows), 1e-3, np.float32)
        counts, features = bags(texts, vocabulary)
        self._features = (counts @ features).tocsr()

    def step(
        self, pairs: Sequence[SynonymPair], copied: Ints, targets: Floats, rate: float
    ) -> float:
        """Draw each pair together and the `copied` texts to their targets; returns the loss."""
        queries, names, concepts = np.array(pairs, np.int64).reshape(-1, 3).T
        used, features = _used_columns(self._features[np.concatenate([queries, names, copied])])
        rows = self.rows[used]
        sums = features @ rows
        lengths = np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-6)
        vectors = sums / lengths
        loss, pulls = _contrast(
            vectors[: len(pairs)], vectors[len(pairs) :][: len(pairs)], concepts
        )
        pulls = np.concatenate([pulls, -_SHARPNESS / 4 * targets])
        pulls = (pulls - vectors * (pulls * vectors).sum(axis=1, keepdims=True)) / lengths
        gradient = features.T @ pulls
        self._squares[used] += np.einsum("ij,ij->i", gradient, gradient) / DIMENSIONS
        gradient *= (rate / np.sqrt(self._squares[used]))[:, None]
        rows -= gradient
        self.rows[used] = rows
        return loss


def train(request: TrainingRequest) -> dict[str, Any]:
    """With a `base`, go on from that encoder, and learn the reserved concepts too."""
    progress, seed = request.context.progress, request.settings.seed
    rng, draws = random.Random(seed), np.random.default_rng(seed)
    size = request.batch_size or DEFAULT_BATCH_SIZE
    rate = request.learning_rate or DEFAULT_LEARNING_RATE
    texts: dict[str, int] = {}
    sources = [
        SynonymSets(source, texts, not request.base, rng).batches(size)
        for source in tracked(request.sources, "Reading synonyms", progress)
    ]
    order = [
        at for at, source in enumerate(request.sources) for _ in range(source.synonyms // size)
    ]
    if not texts or not order:
        raise CuratorError(f"There is too little to learn from. Give --synonyms {size} or more.")
    order *= request.epochs or 1
    rng.shuffle(order)
    if request.base:
        base = StaticEncoder(Path(request.base))
        vocabulary = base.vocabulary
        taught = np.array([texts.setdefault(word, len(texts)) for word in vocabulary])
        targets = base.embed(list(vocabulary))
        table = EmbeddingTable(base.table(), list(texts), vocabulary)
    else:
        teacher = Encoder(request.settings.encoder or fetch_encoder(progress))
        everyday = _whole_words(teacher)
        vocabulary = _vocabulary(everyday, list(texts))
        some = rng.sample(list(texts), min(len(texts), _MOST_TAUGHT_NAMES))
        lesson = list(dict.fromkeys([*everyday, *some]))
        targets = _main_axes(teacher.embed(lesson, progress))
        taught = np.array([texts.setdefault(text, len(texts)) for text in lesson])
        noise = draws.normal(0, 0.03, (NGRAM_ROWS + len(vocabulary), DIMENSIONS))
        table = EmbeddingTable(noise.astype(np.float32), list(texts), vocabulary)
        for _ in tracked(range(_COPYING_EPOCHS), "Copying the teacher", progress):
            for part in np.array_split(draws.permutation(len(taught)), len(taught) // size + 1):
                table.step([], taught[part], targets[part], rate)
    losses = []
    for step, at in enumerate(tracked(order, "Learning synonyms", progress)):
        part = draws.integers(len(taught), size=_COPIES_PER_STEP)
        slowing = min(1.0, 2 * (1 - step / len(order)))
        losses.append(
            table.step(next(sources[at], []), taught[part], targets[part], rate * slowing)
        )
    save_encoder(request.out, table.rows, vocabulary)
    by_tenth = [
        round(float(part.mean()), 3) for part in np.array_split(losses, min(10, len(losses)))
    ]
    return {"texts": len(texts), "steps": len(order), "losses": by_tenth}


def _used_columns(matrix: Any) -> tuple[Ints, Any]:
    """The columns of a sparse matrix that hold anything, and the matrix of those alone."""
    used, columns = np.unique(matrix.indices, return_inverse=True)
    shape = matrix.shape[0], len(used)
    return used, type(matrix)((matrix.data, columns, matrix.indptr), shape=shape)


def _contrast(queries: Floats, names: Floats, concepts: Ints) -> tuple[float, Floats]:
    """The cross-entropy of finding each text's partner in the batch, and its gradient."""
    if not len(concepts):
        return 0.0, queries
    odds = np.exp(_SHARPNESS * (queries @ names.T - 1))
    own = np.eye(len(concepts), dtype=bool)
    odds[(concepts[:, None] == concepts) & ~own] = 0
    forward, backward = odds / odds.sum(axis=1, keepdims=True), odds / odds.sum(axis=0)
    error = _SHARPNESS * ((forward + backward) / 2 - own)
    return float(-np.log(forward[own]).mean()), np.concatenate([error @ names, error.T @ queries])


def _whole_words(teacher: Encoder) -> list[str]:
    pieces = json.loads((teacher.folder / TOKENIZER).read_bytes())["model"]["vocab"]
    return [canonical(piece) for piece in pieces if piece.isascii() and piece.isalpha()]


def _vocabulary(everyday: Sequence[str], texts: Sequence[str]) -> dict[str, int]:
    counts = Counter(" ".join(texts).split())
    ranked = [*" ".join(everyday).split(), *(word for word, _ in counts.most_common())]
    words = list(dict.fromkeys(map(singular, ranked)))[:MOST_WORDS]
    return {word: row for row, word in enumerate(words, NGRAM_ROWS)}


def _main_axes(vectors: Floats) -> Floats:
    """The vectors along their principal axes, padded where the teacher has fewer."""
    centred = vectors - vectors.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred).eigenvectors[:, -DIMENSIONS:]
    return unit(np.pad(centred @ axes, ((0, 0), (0, DIMENSIONS - axes.shape[1]))))
