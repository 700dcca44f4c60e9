"""How values that several tables share are written."""

from __future__ import annotations

import hashlib
import json
import zlib
from collections.abc import Container, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import chain, count
from typing import Any

to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


@lru_cache(maxsize=1 << 16)
def ids_from(text: str) -> tuple[str, ...]:
    """A JSON list of strings. The same few fill most rows, so they are parsed and kept once."""
    listed = json.loads(text)
    if not isinstance(listed, list) or not all(isinstance(member, str) for member in listed):
        raise TypeError("it is no list of strings")
    return tuple(listed)


def fields_from(text: str) -> dict[str, Any]:
    """A JSON object."""
    if not isinstance(fields := json.loads(text), dict):
        raise TypeError("it is no object")
    return fields


def time_from(text: str) -> str:
    """A time as the log writes it, or nothing. Raises ValueError for any other text."""
    if text:
        datetime.fromisoformat(text)
    return text


def digest_of(answer: Sequence[object], proposals: bytes) -> bytes:
    """Equal for equal rankings. `answer` is the row's confidence, calibration and predicted ids."""
    return hashlib.blake2b(to_json(answer).encode() + proposals, digest_size=12).digest()


def compressed(proposals: bytes) -> bytes:
    """Proposals repeat their words, so this takes a third of the room. It adds a checksum too."""
    return zlib.compress(proposals)


def unused_name(name: str, taken: Container[str]) -> str:
    """`name`, or else the first of "name (2)", "name (3)" and so on that is not taken."""
    names = chain([name], (f"{name} ({number})" for number in count(2)))
    return next(name for name in names if name not in taken)
