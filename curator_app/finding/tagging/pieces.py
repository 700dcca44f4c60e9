"""Sentences as the word pieces that a BERT reads, for training and for tagging alike."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from curator_app.finding.words import WordRange, Words

SHAPES = 8
"""Four kinds of letter case, each with and without a space before the word."""
_MOST_PIECES = 500
_MOST_PIECES_OF_A_WORD = 12


@dataclass(frozen=True)
class Pieces:
    """One sentence. A lower-cased model sees each word's case in place of its segment."""

    ids: list[int]
    shapes: list[int]
    word_starts: list[int]
    """Each word's first piece, and last the closing piece."""


class PieceCutter:
    """Cuts sentences with a `tokenizers.Tokenizer`, and remembers the words it has cut."""

    def __init__(self, tokenizer: Any) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self._tokenizer = tokenizer
        self._opening, *_, self._closing = tokenizer.encode("a").ids
        self._ids = lru_cache(1 << 16)(self._cut_word)

    def cut(self, words: Words, sentence: WordRange) -> Pieces:
        """The pieces of one sentence."""
        numbers = range(*sentence)
        cut = [self._ids(words.strings[at]) for at in numbers]
        if sum(map(len, cut)) > _MOST_PIECES:
            cut = [word_pieces[: _MOST_PIECES // len(cut)] for word_pieces in cut]
        ids, shapes, word_starts = [self._opening], [0], []
        for at, word_pieces in zip(numbers, cut, strict=True):
            word_starts.append(len(ids))
            ids += word_pieces
            glued = at > sentence[0] and words.is_glued(at)
            shapes += [_letter_case(words.strings[at]) + 4 * glued] * len(word_pieces)
        return Pieces([*ids, self._closing], [*shapes, 0], [*word_starts, len(ids)])

    def commonness(self, word: str) -> float:
        """From 0 to 1. A BERT's vocabulary holds the common words whole, the commonest first."""
        ids = self._ids(word)
        return 0.0 if len(ids) > 1 else min(1.0, math.log(40_000 / min(ids[0] + 1, 40_000)) / 3)

    def _cut_word(self, word: str) -> list[int]:
        readable = word.encode(errors="replace").decode()
        ids: list[int] = self._tokenizer.encode(f" {readable}", add_special_tokens=False).ids
        return ids[:_MOST_PIECES_OF_A_WORD] or [self._closing]


def _letter_case(word: str) -> int:
    if word == word.lower():
        return 0
    if word[1:] == word[1:].lower() and word[1:].isalpha():
        return 1
    return 2 if word.isupper() else 3


def batches_by_length(lengths: Sequence[int], size: int) -> Iterator[list[int]]:
    """Positions of similar lengths, at most `size` pieces together once they are padded."""
    batch: list[int] = []
    for position in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[position] > size:
            yield batch
            batch = []
        batch.append(position)
    if batch:
        yield batch


def model_inputs(sentences: Sequence[Pieces]) -> dict[str, NDArray[np.int64]]:
    """The three inputs of a BERT, padded to the longest sentence."""
    shape = (len(sentences), max(len(sentence.ids) for sentence in sentences))
    ids, shapes, mask = (np.zeros(shape, np.int64) for _ in range(3))
    for row, sentence in enumerate(sentences):
        ids[row, : len(sentence.ids)] = sentence.ids
        shapes[row, : len(sentence.ids)] = sentence.shapes
        mask[row, : len(sentence.ids)] = 1
    return {"input_ids": ids, "attention_mask": mask, "token_type_ids": shapes}


def text_fingerprint(text: str) -> str:
    """Tells a document that a tagger has learned from, however it is spaced."""
    letters = "".join(text.split()).encode(errors="replace")
    return hashlib.sha256(letters).hexdigest()[:10]
