"""Species' scientific names, as `training/tagger/species_listing.py` has listed them."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from curator_app.finding.words import WordRange
from curator_app.locations import shipped_models

SPECIES_FILE = "species.npy"
_AGENTS = frozenset(("virus", "viroid", "phytoplasma"))
"""These are named after their host and its disease, as the peach latent mosaic viroid is."""
_LONGEST_NAME = 6


def name_like_ranges(words: Sequence[str]) -> Iterator[WordRange]:
    """Those with the shape of a Latin name, or of a virus's."""
    for end, word in enumerate(words[1:], 2):
        if word in _AGENTS:
            yield from ((start, end) for start in range(max(0, end - _LONGEST_NAME), end - 1))
        elif word.islower() and words[end - 2].istitle() and len(words[end - 2]) > 2:
            yield end - 2, end


def is_latin(words: Sequence[str]) -> bool:
    """Of a name-like range."""
    return words[-1] not in _AGENTS


def checksums(names: Iterable[Sequence[str]]) -> NDArray[np.uint32]:
    """They take a third of the names' room, and are searched without being read into a set."""
    return np.array([zlib.crc32(" ".join(words).lower().encode()) for words in names], np.uint32)


def species_named(words: Sequence[str]) -> list[WordRange]:
    """Where these words hold a species' scientific name."""
    ranges, known = list(name_like_ranges(words)), _shipped()
    sought = checksums(words[start:end] for start, end in ranges)
    found = known[np.searchsorted(known, sought) % len(known)] == sought
    return [each for each, is_name in zip(ranges, found, strict=True) if is_name]


@cache
def _shipped() -> NDArray[np.uint32]:
    known: NDArray[np.uint32] = np.load(shipped_models() / "tagger" / SPECIES_FILE)
    return known
