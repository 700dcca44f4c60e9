"""The networks that weigh the evidence about genes. `training/genes.py` makes them."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from curator_app.linking.arrays import Floats
from curator_app.linking.methods.combined.ranker.network import HIDDEN, Network
from curator_app.linking.methods.genes.usage import Usage

FILE = "genes.npz"
_ARRAYS_PER_NETWORK = 2 * (len(HIDDEN) + 1)


class GeneModel:
    """Several networks, whose scores are averaged."""

    def __init__(self, networks: Sequence[Network], usage: Usage) -> None:
        self.usage = usage
        self._networks = networks
        self._layers = [layer for network in networks for layer in network.weights]
        self.checksum = hashlib.sha256(b"".join(map(np.ndarray.tobytes, self._layers))).hexdigest()

    def scores(self, features: Floats) -> Floats:
        """Each candidate's log-odds against none of them."""
        mean: Floats = np.mean([network.scores(features) for network in self._networks], axis=0)
        return mean

    def save(self, folder: Path) -> None:
        np.savez_compressed(folder / FILE, *self._layers, uses=np.array(self.usage.uses()))

    @classmethod
    def load(cls, folder: Path) -> GeneModel:
        with np.load(folder / FILE, allow_pickle=False) as arrays:
            layers = [arrays[f"arr_{at}"] for at in range(len(arrays.files) - 1)]
            usage = Usage(map(tuple, arrays["uses"].tolist()))
        firsts = range(0, len(layers), _ARRAYS_PER_NETWORK)
        return cls(
            [Network(layers[first : first + _ARRAYS_PER_NETWORK]) for first in firsts], usage
        )
