"""The cross-encoder, which reads a mention and a concept's names together."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz

from curator_app.errors import InputError
from curator_app.linking.arrays import Floats
from curator_app.linking.models.onnx_model import OnnxModel
from curator_app.linking.text.spelling import normalized
from curator_app.locations import shipped_models

_MOST_REMEMBERED_PAIRS = 200_000
_LONGEST_LABEL = 60


class Reranker(OnnxModel):
    """Scores pairs of a mention and a concept, and remembers the scores."""

    def __init__(self, folder: Path | None = None) -> None:
        super().__init__(folder or shipped_models() / "reranker")
        if self.description.get("kind") != "reranker":
            raise InputError(
                self.folder, "holds no reranker. Make one with `curator train --method bm25-bert`."
            )
        self._scores: dict[tuple[str, str], float] = {}

    def score(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """The log-odds that each concept text fits its mention."""
        if len(self._scores) > _MOST_REMEMBERED_PAIRS:
            self._scores.clear()
        new = [pair for pair in dict.fromkeys(pairs) if pair not in self._scores]
        if new:
            for positions, logits, _ in self.batches(new):
                for position, logit in zip(positions, logits[:, 0].tolist(), strict=True):
                    self._scores[new[position]] = logit
        return np.array([self._scores[pair] for pair in pairs], np.float32)

    def has_seen(self, text_fingerprint: str) -> bool:
        """Its scores on a document that it was trained on say nothing about new ones."""
        return text_fingerprint in self._seen

    @cached_property
    def _seen(self) -> frozenset[str]:
        return frozenset(self.description.get("seen", "").split())


def fingerprint(text: str) -> str:
    """A short hash of a document's words."""
    return hashlib.sha256(normalized(text).encode()).hexdigest()[:10]


def nearest_name(text: str, names: Sequence[str]) -> str:
    """The name that is spelt most like the text."""
    plain = normalized(text)

    def likeness(name: str) -> float:
        other = normalized(name)
        return fuzz.ratio(plain, other) + fuzz.token_sort_ratio(plain, other)

    return names[0] if len(names) == 1 else max(names, key=likeness)


def concept_text(text: str, names: Sequence[str]) -> str:
    """A concept as the cross-encoder reads it: the name nearest the mention, then the label.

    All of a concept's names can run to hundreds of tokens, most of them beside the point.
    """
    nearest = nearest_name(text, names)
    return nearest if nearest == names[0] else f"{nearest}; {names[0][:_LONGEST_LABEL]}"
