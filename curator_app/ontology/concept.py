"""What an ontology says about one concept."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal


class NameKind(IntEnum):
    """How a name relates to its concept. A concept's names are stored in this order."""

    LABEL = 0
    SYNONYM = 1
    COMMON = 2
    ACRONYM = 3
    RELATED = 4
    BROAD = 5
    NARROW = 6
    MISSPELLING = 7
    INCLUDES = 8


@dataclass(frozen=True)
class Concept:
    """A live concept. `parents` are primary ids."""

    id: str
    label: str
    synonyms: tuple[str, ...] = ()
    definition: str = ""
    parents: tuple[str, ...] = ()
    rank: str = ""
    organism: str = ""
    """For a gene or a protein, such as "mouse"."""


@dataclass(frozen=True)
class Fate:
    """What has become of an id in one release of an ontology."""

    status: Literal["live", "merged", "obsolete", "missing"]
    successors: tuple[str, ...] = ()
    """The live concepts that took it over or are suggested in its place, the best first."""


@dataclass(frozen=True)
class SearchHit:
    """A concept that a search found."""

    id: str
    label: str
    matched: str
    """The name or id that the query matched."""
    rank: str = ""
    organism: str = ""
