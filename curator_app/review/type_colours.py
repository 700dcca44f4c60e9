"""A type's colour follows from its name, so that it is the same in every project."""

from __future__ import annotations

from collections.abc import Container
from itertools import count
from zlib import crc32

from curator_app.project.statements.usual import category_of

BLUE, PINK, GREEN, PURPLE, ORANGE, TEAL, BROWN = range(COLOURS := 7)
DASHES = 5
_USUAL = {
    **dict.fromkeys(("ChemicalEntity", "EnvironmentalFeature"), BLUE),
    **dict.fromkeys(("Disease", "DiseaseOrPhenotypicFeature"), PINK),
    "OrganismTaxon": GREEN,
    **dict.fromkeys(("Gene", "Protein"), PURPLE),
    **dict.fromkeys(("Cell", "CellLine", "PhenotypicFeature"), ORANGE),
    "AnatomicalEntity": TEAL,
    **dict.fromkeys(("SequenceVariant", "Food"), BROWN),
}
"""The types that are mostly curated together are far apart."""


def mark_number(type: str, taken: Container[int]) -> int:
    """Its remainders by `COLOURS` and by `DASHES` choose the colour and the kind of line.

    Types that share a colour get different lines. Only a sixth has to take another colour.
    """
    own = _USUAL.get(category_of(type), crc32(type.casefold().encode()) % COLOURS)
    if own == GREEN and "host" in type.casefold():  # an organism too, but read beside its microbes
        own = ORANGE
    numbers = (
        (own + step) % COLOURS + COLOURS * (line + step // COLOURS * DASHES)
        for step in count()
        for line in range(DASHES)
    )
    return next(number for number in numbers if number not in taken)
