"""A sentence encoder: texts in, vectors out."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from curator_app.errors import InputError
from curator_app.linking.arrays import Floats
from curator_app.linking.models.onnx_model import OnnxModel
from curator_app.progress import Progress, silent


class Encoder(OnnxModel):
    """Pools the token vectors as `model.json` says: by default their mean, at unit length."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        if self.description.get("kind", "encoder") != "encoder":
            raise InputError(folder, "holds no encoder. Make one with `curator export-encoder`.")

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> Floats:
        if not texts:
            return self.embed([""])[:0]
        vectors: Floats | None = None
        for positions, states, inputs in self.batches(texts, "Embedding names", progress):
            if vectors is None:
                vectors = np.empty((len(texts), states.shape[-1]), np.float32)
            if self.description.get("pooling") == "cls":
                pooled = states[:, 0]
            else:
                mask = inputs["attention_mask"]
                shares = (mask / mask.sum(axis=1, keepdims=True)).astype(np.float32)
                pooled = (shares[:, None, :] @ states)[:, 0]
            vectors[positions] = unit(pooled) if self.description.get("normalize", True) else pooled
        assert vectors is not None
        return vectors


def unit(vectors: Floats) -> Floats:
    """The vectors at length 1; a zero vector stays zero."""
    lengths: Floats = np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return vectors / lengths
