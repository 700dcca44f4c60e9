"""Millions of strings as plain arrays, so that they can be memory-mapped."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Mapping
from hashlib import blake2b
from itertools import islice, pairwise
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]

_BATCH = 65_536


class StringTable:
    """A read-only list of strings: their UTF-8 bytes end to end, and where each starts."""

    def __init__(self, data: NDArray[np.uint8], starts: NDArray[np.int64]) -> None:
        self.data = data
        self.starts = starts
        # A memoryview is several times quicker than numpy to index one item at a time.
        self._data = data.data
        self._starts = starts.data

    @classmethod
    def from_strings(cls, strings: Iterable[str]) -> StringTable:
        data = bytearray()
        lengths = array("q", [0])
        remaining = iter(strings)
        while batch := [text.encode("utf-8", "replace") for text in islice(remaining, _BATCH)]:
            data += b"".join(batch)
            lengths.extend(map(len, batch))
        return cls(np.frombuffer(data, np.uint8), np.cumsum(lengths, dtype=np.int64))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], prefix: str) -> StringTable:
        return cls(arrays[f"{prefix}.data"], arrays[f"{prefix}.starts"])

    def to_arrays(self, prefix: str) -> Arrays:
        return {f"{prefix}.data": self.data, f"{prefix}.starts": self.starts}

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, position: SupportsIndex) -> str:
        at = range(len(self._starts) - 1)[position]
        return str(self._data[self._starts[at] : self._starts[at + 1]], "utf-8")

    def __iter__(self) -> Iterator[str]:
        for first in range(0, len(self), _BATCH):
            starts = self.starts[first : first + _BATCH + 1]
            data = self.data[starts[0] : starts[-1]].tobytes()
            yield from [data[a:b].decode() for a, b in pairwise((starts - starts[0]).tolist())]

    def take(self, positions: NDArray[Any]) -> list[str]:
        """The strings at these positions."""
        data, starts = self._data, self._starts
        return [str(data[starts[at] : starts[at + 1]], "utf-8") for at in positions.tolist()]


class StringLookup:
    """Finds a string's positions in a list by its 64-bit hash, without keeping the list.

    Among ten million strings, a query matches the wrong one about once in 10^12.
    """

    def __init__(self, hashes: NDArray[np.uint64], positions: NDArray[np.int32]) -> None:
        self.hashes = hashes
        self.positions = positions

    @classmethod
    def from_strings(cls, strings: Iterable[str]) -> StringLookup:
        hashes = _hashes(strings)
        order = np.argsort(hashes, kind="stable")
        return cls(hashes[order], order.astype(np.int32))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], prefix: str) -> StringLookup:
        return cls(arrays[f"{prefix}.hashes"], arrays[f"{prefix}.positions"])

    def to_arrays(self, prefix: str) -> Arrays:
        return {f"{prefix}.hashes": self.hashes, f"{prefix}.positions": self.positions}

    def __len__(self) -> int:
        return len(self.hashes)

    def find(self, text: str) -> NDArray[np.int32]:
        """Every position of `text`, in rising order."""
        wanted = np.uint64(int.from_bytes(_digest(text), "little"))
        hashes = self.hashes
        return self.positions[hashes.searchsorted(wanted) : hashes.searchsorted(wanted, "right")]

    def find_each(self, texts: Iterable[str]) -> list[tuple[int, NDArray[np.int32]]]:
        """`find` for several texts at once: the place of each that is there, with its positions."""
        wanted = np.frombuffer(b"".join(map(_digest, texts)), "<u8")
        starts, ends = (
            self.hashes.searchsorted(wanted, side).tolist() for side in ("left", "right")
        )
        spans = enumerate(zip(starts, ends, strict=True))
        return [(at, self.positions[start:end]) for at, (start, end) in spans if start < end]


def _digest(text: str) -> bytes:
    return blake2b(text.encode("utf-8", "replace"), digest_size=8).digest()


def _hashes(strings: Iterable[str]) -> NDArray[np.uint64]:
    digests = bytearray()
    remaining = iter(strings)
    while batch := b"".join(map(_digest, islice(remaining, _BATCH))):
        digests += batch
    return np.frombuffer(digests, "<u8")
