"""What the project's model sees of each word."""

from __future__ import annotations

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from curator_app.finding.chain import Chances, tag_chances
from curator_app.finding.learning.crf import WordFeatures
from curator_app.finding.learning.names import NameOpinion
from curator_app.finding.learning.read_text import ReadText
from curator_app.finding.tagging.tagger import VECTOR_SCALE
from curator_app.finding.words import OUTSIDE, TAGS, WordRange, tags_of
from curator_app.linking.arrays import Ints
from curator_app.ontology import Ontology

_FLOOR = 0.01
"""No tag starts out less likely, so that the model can learn what the first day missed."""
_VECTOR_WEIGHT = 0.3
_BRANCH_DEPTHS = (1, 2, 3)


def word_features(text: ReadText, names: NameOpinion, first_day: Chances) -> WordFeatures:
    """The word, its neighbours, the names that it is in, and the tagger's output."""
    words = text.words
    spelling = np.array([_spelling(word) for word in words.strings], np.int64).reshape(-1, 6)
    key, shape, ending = spelling[:, 0], spelling[:, 1], spelling[:, 2]
    listed = np.array(tags_of(list(text.longest), len(words)), np.int64)
    use = np.array([names.word_use(word) for word in words.strings]).reshape(-1, 2)
    holding, closing = np.log2(1 + use).astype(np.int64).T // 2 + (use.T > 0)
    glued = np.array([words.is_glued(at) for at in range(len(words))], np.int64)
    columns = [
        np.zeros_like(key),
        *spelling.T,
        *(_shifted(key, by) for by in (-2, -1, 1, 2)),
        *(_shifted(feature, by) for feature in (shape, ending, listed, closing) for by in (-1, 1)),
        listed,
        listed * 8 + _shifted(listed, 1),
        key * 8 + listed,
        holding * 32 + closing,
        glued * 2 + _shifted(glued, 1),
        *_branches(text, names).T,
    ]
    hashes = np.column_stack(columns) * len(columns) + np.arange(len(columns))
    start = tag_chances(first_day, len(words))
    inside = 1 - start[:, OUTSIDE]
    values = [
        start,
        np.column_stack([_shifted(inside, by) for by in (-2, -1, 1, 2)]),
        text.tag_chances[:, :, 1:].reshape(len(words), (len(TAGS) - 1) * text.tag_chances.shape[1]),
        text.tagging.vectors * np.float32(_VECTOR_WEIGHT / VECTOR_SCALE),
    ]
    return WordFeatures(words.sentences, np.log(start + _FLOOR), hashes, np.hstack(values))


def joined(
    parts: Sequence[tuple[WordFeatures, Sequence[WordRange]]], precision: DTypeLike
) -> WordFeatures:
    """Some sentences of each of several texts, end to end, with values of this `precision`."""
    lengths = np.array([last - first for _, chosen in parts for first, last in chosen])
    ends = np.cumsum(lengths)
    rows = [(features, word_numbers(chosen)) for features, chosen in parts]
    return WordFeatures(
        list(zip((ends - lengths).tolist(), ends.tolist(), strict=True)),
        np.concatenate([features.start[at] for features, at in rows]),
        np.concatenate([features.hashes[at] for features, at in rows]),
        np.concatenate([features.values[at] for features, at in rows], dtype=precision),
    )


def word_numbers(sentences: Sequence[WordRange]) -> Ints:
    """Those of all words in these sentences."""
    return np.array([at for sentence in sentences for at in range(*sentence)], np.int64)


@lru_cache(maxsize=1 << 16)
def _spelling(word: str) -> tuple[int, ...]:
    lower = word.lower()
    shape = re.sub(r"\d", "0", re.sub("[A-Z]", "A", re.sub("[a-z]", "a", word)))
    shape = re.sub(r"(.)\1\1+", r"\1\1", shape)
    facts = (lower, shape, lower[-3:], lower[-2:], lower[-5:], lower[:4])
    return tuple(zlib.crc32(fact.encode(errors="replace")) for fact in facts)


def _shifted(column: NDArray[Any], by: int) -> NDArray[Any]:
    """Each word's neighbour `by` places on, and zero past the ends."""
    padded = np.pad(column, abs(by))
    return padded[abs(by) + by :][: len(column)]


def _branches(text: ReadText, names: NameOpinion) -> Ints:
    """For words in a name, its concept's topmost ancestors: whole branches may be unwanted."""
    branches = np.zeros((len(text.words), len(_BRANCH_DEPTHS)), np.int64)
    for words in text.longest:
        if (name := names.name_of(text.words.under(words))) is not None:
            path = _path_down(names.ontology, int(names.ontology.name_rows[name]))
            branches[slice(*words)] = [1 + path[: depth + 1][-1] for depth in _BRANCH_DEPTHS]
    return branches


def _path_down(ontology: Ontology, row: int) -> list[int]:
    path = [row]
    while len(parents := ontology.parent_rows(path[-1])):
        path.append(int(parents[ontology.depths[parents].argmin()]))
    return path[::-1]
