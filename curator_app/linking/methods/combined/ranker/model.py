"""All that the ranker has learned, and its file."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from curator_app.errors import InputError
from curator_app.linking.arrays import Floats, Groups
from curator_app.linking.method import Calibration
from curator_app.linking.methods.combined.candidates import CandidateList
from curator_app.linking.methods.combined.ranker.network import HIDDEN, Network

FILE = "ranker.npz"
FOLDS = 4
LEAST_TEXTS_TO_CALIBRATE = 50
_REGRESSIONS = ("reranking", "splitting", "pairing", "no_concept", "broader", "confidence")
_ARRAYS_PER_NETWORK = 2 * (len(HIDDEN) + 1)


@dataclass(frozen=True)
class RankerModel:
    """The networks that score candidates, and the regressions that choose the answer."""

    columns: tuple[str, ...]
    """The evidence that the networks read, by name."""
    networks: tuple[Network, ...]
    """One per fold of the documents, never trained on that fold. Their scores are averaged."""
    reranking: Floats
    """Weights for what the cross-encoder says in a close race."""
    splitting: Floats
    """Logistic weights: is a coordination better answered part by part?"""
    pairing: Floats
    """Logistic weights: are the first concept and a later one both right?"""
    no_concept: Floats
    """Logistic weights: does no concept fit at all?"""
    broader: Floats
    """Logistic weights: is the first concept an ancestor of one that the ontology lacks?"""
    confidence: Floats
    """Logistic weights: is the answer right?"""
    texts: int = 0
    """How many distinct texts of the corpus at hand it was fitted to."""

    @property
    def calibrated_on(self) -> Calibration:
        """Whose decisions its confidence was learned from."""
        return "project" if self.texts >= LEAST_TEXTS_TO_CALIBRATE else "general"

    def scores(self, lists: Sequence[CandidateList]) -> list[Floats]:
        """For each list, each candidate's log-odds against none of them."""
        if not lists:
            return []
        features = np.concatenate([candidates.in_order(self.columns) for candidates in lists])
        mean = np.mean([network.scores(features) for network in self.networks], axis=0)
        return [
            mean[part] for part in Groups([len(candidates.rows) for candidates in lists]).slices
        ]

    @cached_property
    def checksum(self) -> str:
        weights = b"".join(
            layer.tobytes() for network in self.networks for layer in network.weights
        )
        return hashlib.sha256(weights).hexdigest()

    def save(self, folder: Path) -> None:
        np.savez(
            folder / FILE,
            *(layer for network in self.networks for layer in network.weights),
            columns=np.array(self.columns),
            **{name: getattr(self, name) for name in _REGRESSIONS},
        )

    @classmethod
    def load(cls, folder: Path) -> RankerModel:
        try:
            with (folder / FILE).open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                networks = (
                    Network([arrays[f"arr_{first + at}"] for at in range(_ARRAYS_PER_NETWORK)])
                    for first in range(0, FOLDS * _ARRAYS_PER_NETWORK, _ARRAYS_PER_NETWORK)
                )
                return cls(
                    tuple(arrays["columns"].tolist()),
                    tuple(networks),
                    *(arrays[name] for name in _REGRESSIONS),
                )
        except (BadZipFile, EOFError, KeyError, ValueError) as error:
            raise InputError(
                folder / FILE, "is damaged, or from an earlier Curator. Train the ranker again."
            ) from error
