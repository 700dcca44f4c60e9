"""The cross-encoder, which reads a mention and a concept's names together."""

from __future__ import annotations

import hashlib
import re
import zlib
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.utils import default_process

from curator_app.errors import InputError
from curator_app.linking.arrays import Floats
from curator_app.linking.models.onnx_model import OnnxModel
from curator_app.linking.text.canonical import canonical
from curator_app.linking.text.spelling import normalized, singular
from curator_app.locations import shipped_models

Pair = tuple[str, str]
"""A mention and a concept, as `worded_pair` puts them."""

_MOST_REMEMBERED_PAIRS = 200_000
_LONGEST_LABEL = 60
_HELD_OUT_ONE_IN = 5
_DIVIDER = re.compile(r"((?<=\s)\((?![+-])|(?<![+-])\)(?!\S)|(?<=\s)>(?=\s\D)|[,;](?=\s))")
"""Brackets, commas and the steps of a path, which tell a name from what is said beside it."""


class Reranker(OnnxModel):
    """Scores pairs of a mention and a concept, and remembers the scores."""

    def __init__(self, folder: Path | None = None) -> None:
        super().__init__(folder or shipped_models() / "reranker")
        if self.description.get("kind") != "reranker":
            raise InputError(
                self.folder, "holds no reranker. Make one with `curator train --method bm25-bert`."
            )
        self._outputs: dict[Pair, list[float]] = {}

    def scores(self, pairs: Sequence[Pair]) -> Floats:
        """The log-odds that each concept is the answer. Many pairs at once are quicker."""
        return self._read(pairs)[:, 0]

    def broader(self, pairs: Sequence[Pair]) -> Floats:
        """The log-odds that each concept is broader than its mention. Free after `scores`."""
        return self._read(pairs)[:, 1]

    def has_seen(self, text_fingerprint: str) -> bool:
        """Its scores on a document that it was trained on say nothing about new ones."""
        return text_fingerprint in self._seen

    def _read(self, pairs: Sequence[Pair]) -> Floats:
        known = self._outputs if len(self._outputs) < _MOST_REMEMBERED_PAIRS else {}
        self._outputs = known
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in known]:
            for positions, logits, _ in self.batches(new):
                for position, outputs in zip(positions, logits.tolist(), strict=True):
                    known[new[position]] = [*outputs, 0.0][:2]  # a model may have only the first
        return np.array([known[pair] for pair in pairs], np.float32).reshape(-1, 2)

    @cached_property
    def _seen(self) -> frozenset[str]:
        return frozenset(self.description.get("seen", "").split())


def worded_pair(text: str, names: Sequence[str]) -> Pair:
    """A spelt-out mention, and a concept's nearest name with its label, which is `names[0]`.

    All of a concept's names can run to hundreds of tokens, most of them beside the point.
    """
    nearest, label = _worded(nearest_name(text, names)), _worded(names[0])
    if len(label) > _LONGEST_LABEL or _singulars(label) <= _singulars(nearest):
        return _worded(text), nearest
    return _worded(text), f"{nearest} = {label}"


def nearest_name(text: str, names: Sequence[str]) -> str:
    """The name that is spelt most like the text."""
    if len(names) == 1:
        return names[0]
    plain = default_process(text)

    def likeness(name: str) -> float:
        other = default_process(name)
        return fuzz.ratio(plain, other) + fuzz.token_set_ratio(plain, other)

    return max(names, key=likeness)


def is_held_out(text: str) -> bool:
    """The shipped cross-encoder never learns from this spelt-out mention, value or label.

    The ranker weighs its scores on these, where they are no better than on a user's texts.
    """
    return zlib.crc32(normalized(text).encode()) % _HELD_OUT_ONE_IN == 0


def fingerprint(text: str) -> str:
    """A short hash of a document's words."""
    return hashlib.sha256(normalized(text).encode()).hexdigest()[:10]


def _singulars(text: str) -> set[str]:
    return {singular(word) for word in text.split() if word.isalnum()}


@lru_cache(maxsize=1 << 16)
def _worded(text: str) -> str:
    pieces = _DIVIDER.split(text)
    pieces[::2] = map(canonical, pieces[::2])
    return " ".join(filter(None, pieces))
