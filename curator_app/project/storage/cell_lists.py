"""How a value is named, and how the list of its cells is written."""

from __future__ import annotations

import hashlib
import struct
from collections.abc import Iterator, Sequence
from itertools import repeat

from curator_app.corpus.sheets.model import Cell, Value
from curator_app.project.storage.values import to_json


def value_id(table: str, value: Value) -> str:
    """The same in every copy of a project."""
    identity = to_json([table, value.column, value.type, value.text])
    return hashlib.sha256(identity.encode()).hexdigest()[:20]


def cells_row(id: str, value: Value) -> tuple[str, str, bytes, bytes]:
    """A row of the table `cells`. Offsets are left out where no cell was split."""
    rows, offsets = zip(*value.cells, strict=True)
    return id, value.type, _packed(rows), _packed(offsets) if any(offsets) else b""


def cells_from(rows: bytes, offsets: bytes) -> Iterator[Cell]:
    """Those that `cells_row` wrote."""
    return zip(_unpacked(rows), _unpacked(offsets) or repeat(0), strict=False)


def _packed(numbers: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(numbers)}I", *numbers)


def _unpacked(packed: bytes) -> tuple[int, ...]:
    return struct.unpack_from(f"<{len(packed) // 4}I", packed)
