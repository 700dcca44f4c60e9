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
from curator_app.linking.method import Calibration
from curator_app.linking.methods.combined.candidates import CandidateList
from curator_app.linking.methods.combined.ranker.network import HIDDEN, Network

FILE = "ranker.npz"
FOLDS = 4
LEAST_TEXTS_TO_CALIBRATE = 50
_REGRESSIONS = ("splitting", "pairing", "no_concept", "confidence")
_ARRAYS_PER_NETWORK = 2 * (len(HIDDEN) + 1)


class OutdatedRanker(InputError):
    """A ranker that reads evidence which is no longer gathered."""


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
    no_concept: Floats
    """Logistic weights: does no concept fit at all?"""
    confidence: Floats
    """Logistic weights: is the answer right?"""
    texts: int = 0
    """How many distinct texts of the corpus at hand it was fitted to."""

    @property
    def calibrated_on(self) -> Calibration:
        """Whose decisions its confidence was learned from."""
        return "project" if self.texts >= LEAST_TEXTS_TO_CALIBRATE else "general"

    def scores(self, candidates: CandidateList) -> Floats:
        """Each candidate's log-odds against none of them."""
        features = candidates.in_order(self.columns)
        mean: Floats = sum(each.scores(features) for each in self.networks) / len(self.networks)  # type: ignore[assignment]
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
            **{name: getattr(self, name) for name in _REGRESSIONS},
        )

    @classmethod
    def load(cls, folder: Path) -> RankerModel:
        try:
            with (folder / FILE).open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                if "calibration" in arrays:
                    raise OutdatedRanker(
                        folder / FILE,
                        "was trained by an earlier Curator, so the shipped ranker is used. "
                        "Train it again.",
                    )
                networks = (
                    Network([arrays[f"arr_{first + at}"] for at in range(_ARRAYS_PER_NETWORK)])
                    for first in range(0, FOLDS * _ARRAYS_PER_NETWORK, _ARRAYS_PER_NETWORK)
                )
                return cls(
                    tuple(arrays["columns"].tolist()),
                    tuple(networks),
                    float(arrays["reranker_weight"]),
                    *(arrays[name] for name in _REGRESSIONS),
                )
        except (BadZipFile, EOFError, KeyError, ValueError) as error:
            raise InputError(folder / FILE, "is damaged. Train the ranker again.") from error
