"""A table's rows as they were read, packed a few hundred at a time.

One row can be had without parsing the file, and stays the same whatever a later reader would make
of that file.
"""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

ROWS_IN_A_BLOCK = 256
COMPRESSION = 4
"""zlib's usual level, 6, takes twice as long to save a twentieth."""


class RowBlock(NamedTuple):
    """Rows that follow one another."""

    first_row: int
    rows: int
    packed: bytes


def row_blocks(rows: Iterable[tuple[int, str]]) -> Iterator[RowBlock]:
    """`rows` has each row's number and text, in order."""
    remaining = iter(rows)
    while texts := dict(islice(remaining, ROWS_IN_A_BLOCK)):
        numbers, lengths = list(texts), list(map(len, texts.values()))
        joined = f"{json.dumps([numbers, lengths])}\n{''.join(texts.values())}"
        yield RowBlock(numbers[0], len(numbers), zlib.compress(joined.encode(), COMPRESSION))


def unpacked(packed: bytes) -> dict[int, str]:
    """The texts of a block's rows, by their numbers."""
    head, _, joined = zlib.decompress(packed).decode().partition("\n")
    numbers, lengths = json.loads(head)
    bounds = pairwise(accumulate(lengths, initial=0))
    return {row: joined[start:end] for row, (start, end) in zip(numbers, bounds, strict=True)}
