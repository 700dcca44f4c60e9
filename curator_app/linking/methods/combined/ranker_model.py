"""All that the ranker has learned, and its file."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from curator_app.errors import InputError
from curator_app.linking.arrays import Floats
from curator_app.linking.methods.combined.candidates import CandidateList
from curator_app.linking.methods.combined.learning.network import HIDDEN, Network

FILE = "ranker.npz"
FOLDS = 4
LEAST_TEXTS_TO_CALIBRATE = 50
_PLAIN_LIKENESS = {"spelling": 3.0, "meaning": 6.0, "head_meaning": 1.5}
_TEXTS_TO_HALVE_CAUTION = 50
_ARRAYS_PER_NETWORK = 2 * (len(HIDDEN) + 1)


@dataclass(frozen=True)
class RankerModel:
    """The networks that score candidates, and the regressions that choose the answer."""

    columns: tuple[str, ...]
    """The evidence that the networks read, by name."""
    networks: tuple[Network, ...]
    """One per fold of the documents, never trained on that fold. Their scores are averaged."""
    reranker_weight: float
    splitting: Floats
    """Logistic weights: is a coordination better answered part by part?"""
    pairing: Floats
    """Logistic weights: are the first concept and a later one both right?"""
    calibration: Floats
    """Logistic weights: is the answer right?"""
    texts: int = 0
    """How many distinct texts of the corpus at hand it was fitted to."""

    @property
    def calibrated(self) -> bool:
        return self.texts >= LEAST_TEXTS_TO_CALIBRATE

    def scores(self, candidates: CandidateList) -> Floats:
        features = candidates.in_order(self.columns)
        mean: Floats = np.mean([network.scores(features) for network in self.networks], axis=0)
        if candidates.feature("is_taxon")[0] or candidates.feature("text_decided")[0]:
            return mean
        # What the networks know of other fields may not hold here, so plain likeness weighs in
        # until decisions have taught them this one. It says little about Latin names.
        likeness = np.sum(
            [w * candidates.feature(name) for name, w in _PLAIN_LIKENESS.items()], axis=0
        )
        caution = _TEXTS_TO_HALVE_CAUTION / (_TEXTS_TO_HALVE_CAUTION + self.texts)
        mean += caution * (likeness - likeness[mean.argmax()])
        return mean

    @cached_property
    def checksum(self) -> str:
        weights = b"".join(each.tobytes() for network in self.networks for each in network.weights)
        return hashlib.sha256(weights).hexdigest()

    def save(self, folder: Path) -> None:
        np.savez(
            folder / FILE,
            *(each for network in self.networks for each in network.weights),
            columns=np.array(self.columns),
            reranker_weight=self.reranker_weight,
            splitting=self.splitting,
            pairing=self.pairing,
            calibration=self.calibration,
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
                    float(arrays["reranker_weight"]),
                    *(arrays[name] for name in ("splitting", "pairing", "calibration")),
                )
        except (BadZipFile, EOFError, KeyError, ValueError) as error:
            raise InputError(folder / FILE, "is damaged. Train the ranker again.") from error
