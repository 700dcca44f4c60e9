"""Running a tagger: `model.onnx`, `tokenizer.json` and `model.json` in a folder."""

from __future__ import annotations

import hashlib
from collections import OrderedDict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from curator_app.errors import InputError
from curator_app.finding.tagging.pieces import (
    PieceCutter,
    batches_by_length,
    model_inputs,
    text_fingerprint,
)
from curator_app.finding.words import TAGS, Words
from curator_app.linking.models.onnx_model import OnnxModel
from curator_app.locations import shipped_models

VECTOR_SCALE = 32
"""A word's vector is kept in bytes, as this many times its value."""
_PIECES_PER_BATCH = 192
_WORDS_KEPT = 200_000


@dataclass(frozen=True)
class Tagging:
    """What a tagger makes of each word of a text."""

    logits: NDArray[np.float16]
    """By word, class and tag."""
    vectors: NDArray[np.int8]
    """The word's meaning in its sentence."""


class Tagger:
    """Tags all its classes in one reading, and remembers the texts it has read lately."""

    def __init__(self, folder: Path) -> None:
        self._model = OnnxModel(folder)
        description = self._model.description
        if description.get("kind") != "tagger":
            raise InputError(folder, "holds no tagger. Make one: `curator train --method finder`.")
        self.classes: list[str] = description["classes"]
        self.main_class_count: int = description.get("main_classes", len(self.classes))
        """The classes after these were learned only in passing."""
        self._seen = frozenset(description["seen"].split())
        self._recent: OrderedDict[str, Tagging] = OrderedDict()
        self._words_kept = 0
        self._lock = Lock()

    @property
    def checksum(self) -> str:
        return self._model.checksum

    def has_seen(self, text: str) -> bool:
        """Whether it was trained on this text, so that it tags it better than it will a new one."""
        return text_fingerprint(text) in self._seen

    def tag(self, words: Words) -> Tagging:
        """Tag a text, unless that was done lately."""
        key = hashlib.sha256(repr((words.text, words.sentences)).encode()).hexdigest()
        with self._lock:
            if key not in self._recent:
                self._recent[key] = self.read(words)
                self._words_kept += len(words)
            self._recent.move_to_end(key)
            while self._words_kept > _WORDS_KEPT and len(self._recent) > 1:
                self._words_kept -= len(self._recent.popitem(last=False)[1].logits)
            return self._recent[key]

    def read(self, words: Words) -> Tagging:
        """Run the model. A text is batched by itself, as int8 results depend on the batch."""
        sentences = [self.cutter.cut(words, sentence) for sentence in words.sentences]
        logits = np.zeros((len(words), len(self.classes), len(TAGS)), np.float16)
        vectors = np.zeros((len(words), self._model.description["width"]), np.int8)
        for batch in batches_by_length(
            [len(sentence.ids) for sentence in sentences], _PIECES_PER_BATCH
        ):
            outputs = self.run(model_inputs([sentences[at] for at in batch]))
            for row, at in enumerate(batch):
                starts, where = sentences[at].word_starts, slice(*words.sentences[at])
                sizes = np.diff(starts)[:, None]
                tags, meaning = (
                    np.add.reduceat(output[row], starts)[:-1] / sizes for output in outputs
                )
                logits[where] = tags.reshape(len(sizes), -1, len(TAGS))
                vectors[where] = np.clip(np.rint(meaning * VECTOR_SCALE), -127, 127)
        return Tagging(logits, vectors)

    def run(self, inputs: dict[str, NDArray[np.int64]]) -> list[NDArray[np.float32]]:
        """Each piece's logits and vector."""
        session = self._model.session
        wanted = {entry.name: inputs[entry.name] for entry in session.get_inputs()}
        return list(session.run(None, wanted))

    @cached_property
    def cutter(self) -> PieceCutter:
        return PieceCutter(self._model.tokenizer)


@lru_cache(maxsize=2)
def open_tagger(folder: Path | None = None) -> Tagger:
    """The tagger in `folder`, or the shipped one. All types share it, so a text is read once."""
    return Tagger(folder or shipped_models() / "tagger")
