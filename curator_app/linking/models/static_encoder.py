"""The shipped encoder: a text's vector is the sum of its words' and its letter runs' vectors."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from itertools import chain, pairwise
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from curator_app.errors import InputError
from curator_app.linking.arrays import Floats, Ints
from curator_app.linking.models.encoder import Encoder, unit
from curator_app.linking.text.spelling import singular
from curator_app.locations import shipped_models
from curator_app.progress import Progress, silent

FILE = "encoder.npz"
NGRAM_ROWS = 85_000
_NGRAM_LENGTHS = (3, 4, 5)
_MOST_WORDS_KEPT = 50_000
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class StaticEncoder:
    """Embeds canonical texts with no network of layers, so a million names take seconds."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            with (folder / FILE).open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                self._rows, self._scales = arrays["rows"], arrays["scales"]
                words = arrays["words"].tobytes().decode().split()
        except (BadZipFile, EOFError, KeyError, ValueError) as error:
            raise InputError(folder / FILE, "is damaged. Train the encoder again.") from error
        self.vocabulary = {word: row for row, word in enumerate(words, NGRAM_ROWS)}
        """The words that have a row of their own."""
        self._word_vectors: dict[str, Floats] = {}

    @cached_property
    def checksum(self) -> str:
        return hashlib.sha256(self._scales.tobytes()).hexdigest()

    def table(self) -> Floats:
        """The embedding table, which is stored as bytes with a scale for each row."""
        table: Floats = self._rows * self._scales[:, None]
        return table

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> Floats:
        """A unit vector for each text, whatever else is in the batch."""
        counts, features = bags(texts, self.vocabulary)
        return unit(counts @ (features @ self.table()))

    def word_vectors(self, words: Sequence[str]) -> Floats:
        """Each word's vector, whose length is its weight. This is the quick way for a few words."""
        known = self._word_vectors
        if len(known) > _MOST_WORDS_KEPT:
            known = self._word_vectors = {}  # another thread may be reading the old one
        if new := [word for word in dict.fromkeys(words) if word not in known]:
            owners, rows, weights = _word_rows(new, self.vocabulary)
            order = np.argsort(owners, kind="stable")
            weights, parts = (weights * self._scales[rows])[order], self._rows[rows[order]]
            ends = np.cumsum(np.bincount(owners)).tolist()
            for word, (start, end) in zip(new, pairwise([0, *ends]), strict=True):
                known[word] = weights[start:end] @ parts[start:end].astype(np.float32)
        return np.array([known[word] for word in words], np.float32).reshape(
            -1, self._rows.shape[1]
        )


@cache
def shipped_encoder() -> StaticEncoder:
    """The encoder in `models/`, loaded once."""
    return StaticEncoder(shipped_models() / "encoder")


def open_encoder(folder: Path | None) -> Encoder | StaticEncoder:
    """The static encoder or the transformer in a folder; with no folder, the shipped encoder."""
    if folder is None:
        return shipped_encoder()
    return StaticEncoder(folder) if (folder / FILE).exists() else Encoder(folder)


def save_encoder(folder: Path, table: Floats, vocabulary: Mapping[str, int]) -> None:
    """Write the file that `StaticEncoder` reads."""
    scales = np.maximum(np.abs(table).max(axis=1), 1e-9).astype(np.float32) / 127
    np.savez(
        folder / FILE,
        rows=np.rint(table / scales[:, None]).astype(np.int8),
        scales=scales,
        words=np.frombuffer(" ".join(vocabulary).encode(), np.uint8),
    )


def bags(texts: Sequence[str], vocabulary: Mapping[str, int]) -> tuple[Any, Any]:
    """Two sparse matrices: texts by their words, and those words by the table's rows."""
    from scipy.sparse import csr_array

    split = [sorted(text.split()) for text in texts]  # one order, so one rounding
    numbers = {word: at for at, word in enumerate(dict.fromkeys(chain.from_iterable(split)))}
    columns = np.fromiter(map(numbers.__getitem__, chain.from_iterable(split)), np.int32)
    starts = np.cumsum([0, *map(len, split)])
    ones = np.ones(len(columns), np.float32)
    counts = csr_array((ones, columns, starts), shape=(len(texts), len(numbers)))
    owners, rows, weights = _word_rows(list(numbers), vocabulary)
    shape = len(numbers), NGRAM_ROWS + len(vocabulary)
    return counts, csr_array((weights, (owners, rows)), shape=shape)


def _word_rows(words: Sequence[str], vocabulary: Mapping[str, int]) -> tuple[Ints, Ints, Floats]:
    """The rows that add up to each word: the word's position, the row, and its weight."""
    singulars = list(map(singular, words))
    owners, rows = _ngram_rows(singulars)
    weights = np.bincount(owners)[owners].astype(np.float32) ** -0.5
    own = np.array([vocabulary.get(word, -1) for word in singulars], np.int64)
    known = np.flatnonzero(own >= 0)
    weights = np.concatenate([weights, np.ones(len(known), np.float32)])
    return np.concatenate([owners, known]), np.concatenate([rows, own[known]]), weights


def _ngram_rows(words: Sequence[str]) -> tuple[Ints, Ints]:
    """For each run of letters in each word, the word's position and the run's hashed row."""
    letters = np.frombuffer("".join(f"<{word}>" for word in words).encode("utf-32-le"), np.uint32)
    owner = np.repeat(np.arange(len(words)), [len(word) + 2 for word in words])
    hashes = letters * _MULTIPLIER
    owners, rows = [], []
    for length in range(2, max(_NGRAM_LENGTHS) + 1):
        hashes = (hashes[:-1] ^ letters[length - 1 :]) * _MULTIPLIER
        if length in _NGRAM_LENGTHS:
            inside = np.flatnonzero(owner[: len(hashes)] == owner[length - 1 :])
            owners.append(owner[inside])
            rows.append((hashes[inside] >> np.uint64(32)).astype(np.int64) % NGRAM_ROWS)
    return np.concatenate(owners), np.concatenate(rows)
