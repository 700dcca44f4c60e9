"""C-Norm (Ferré et al. 2020): a shallow network from words to a place in the hierarchy."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from curator_app.errors import InputError
from curator_app.linking.arrays import Floats, best_first
from curator_app.linking.method import Context, Proposal, Ranking, Settings
from curator_app.linking.methods.published import concept_space
from curator_app.linking.methods.published.dictionary import Dictionary
from curator_app.linking.methods.published.model_files import load_model, model_folder
from curator_app.linking.methods.published.word_vectors import (
    WordVectors,
    file_checksum,
    read_vectors,
)
from curator_app.linking.models.encoder import unit
from curator_app.ontology.strings import StringTable

if TYPE_CHECKING:
    from curator_app.ontology import Ontology

LAYERS = ("mean", "convolution", "pooled")


class CNorm(Dictionary):
    """Learns only in `curator train`. The dictionary serves to keep a name from being split."""

    name = "c-norm"

    def __init__(self, ontology: Ontology, settings: Settings, context: Context) -> None:
        concept_space.check_suitable(ontology)
        self._folder = model_folder(settings.model, self.name)
        self._saved = load_model(self._folder, self.name)
        super().__init__(ontology, settings, context)
        self._vectors = self._trained_vectors()
        self._layers = {
            layer: [
                self._saved.pop(f"{layer}.{part}").astype(np.float32) for part in ("weight", "bias")
            ]
            for layer in LAYERS
        }
        axes = list(StringTable.from_arrays(self._saved, "axes"))
        self._concepts = concept_space.concept_vectors(ontology, axes)
        self._lengths = np.maximum(np.sqrt(self._concepts.power(2).sum(axis=1)), 1e-9)
        self._rows = (
            np.arange(len(ontology)) if self.allowed is None else np.flatnonzero(self.allowed)
        )
        self._version = file_checksum(self._folder / f"{self.name}.npz")[:12]

    @property
    def version(self) -> str:
        return self._version

    def look_up(self, texts: Sequence[str], k: int) -> list[Ranking]:
        words = {text: concept_space.content_words(text, self._vectors) for text in texts}
        known = [text for text in texts if words[text]]
        rankings = {}
        if known:
            places = unit(self.project([self._vectors.matrix[words[text]] for text in known]))
            cosines = (self._concepts @ places.T).T / self._lengths
            rankings = {
                text: self._nearest(row, k) for text, row in zip(known, cosines, strict=True)
            }
        return [rankings.get(text, Ranking()) for text in texts]

    def project(self, mentions: Sequence[Floats]) -> Floats:
        """The mean of the two branches, for each mention's word vectors."""
        means = np.stack([words.mean(axis=0) for words in mentions])
        pooled = np.stack([self._dense("convolution", words).max(axis=0) for words in mentions])
        activated = np.maximum(pooled, concept_space.LEAK * pooled)
        return (self._dense("mean", means) + self._dense("pooled", activated)) / 2

    def _dense(self, layer: str, inputs: Floats) -> Floats:
        weight, bias = self._layers[layer]
        outputs: Floats = inputs @ weight.T + bias
        return outputs

    def _nearest(self, cosines: Floats, k: int) -> Ranking:
        best = self._rows[best_first(cosines[self._rows], k)].tolist()
        return Ranking.first_of(
            Proposal(
                self.ontology.ids[row],
                label,
                label,
                float(cosines[row]),
                self.name,
                "near where its words fall in the hierarchy",
            )
            for row, label in zip(best, map(self.ontology.label_of, best), strict=True)
        )

    def _trained_vectors(self) -> WordVectors:
        """The model's own vectors, or the very file that it was trained with."""
        if "vectors" in self._saved:
            if self.settings.vectors:
                raise InputError(
                    self._folder,
                    "was trained with word vectors of its own. Leave out --vectors, "
                    "or train again with that file.",
                )
            return WordVectors(self._saved)
        trained_with, checksum = self._saved["vectors_file"].tolist()
        path = self.settings.vectors or Path(trained_with)
        if not path.is_file() or file_checksum(path) != checksum:
            raise InputError(
                self._folder,
                f"was trained with the word vectors in {trained_with}. "
                "Give that same file with --vectors, or train again.",
            )
        return read_vectors(path, self.ontology, self.context.progress)
