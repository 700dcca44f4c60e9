"""Ids among the several ontologies of one type: whose an id is, and that none means two things."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING

from curator_app.errors import CuratorError
from curator_app.files.text import excerpt

if TYPE_CHECKING:
    from curator_app.ontology import Ontology

_SAMPLE = 500


def holder_of(ontologies: Sequence[Ontology], id: str) -> int | None:
    """The place of the first that has this very id, or else of the first that can resolve it."""
    numbered = list(enumerate(ontologies)) if id else []
    exact = (number for number, ontology in numbered if ontology.has_primary(id))
    return next(chain(exact, (number for number, ontology in numbered if id in ontology)), None)


def require_distinct_ids(one: Ontology, other: Ontology, type: str) -> None:
    """Most exports give an id alone, which has to say which concept was chosen.

    Ontologies borrow each other's terms, and a borrowed name may be out of date. So ids with a
    prefix are taken to clash only if most of the shared ones have no name in common.
    """
    small, large = sorted((one, other), key=len)
    shared = [id for id in small.ids if large.has_primary(id)]
    differing = [id for id in shared if _names(one, id).isdisjoint(_names(other, id))]
    clashing = (id for id in differing if ":" not in id or 2 * len(differing) > len(shared))
    if (id := next(clashing, None)) is not None:
        raise CuratorError(
            f"{one.name} and {other.name} cannot both serve {type or 'the same types'}: the id "
            f"{id} is {excerpt(one.label(id))} in one and {excerpt(other.label(id))} in the "
            "other, and an export could not tell them apart. Give the ids of one of them a prefix "
            "of its own, as in FOOD:1."
        )


def share_most_concepts(one: Ontology, other: Ontology) -> bool:
    """As two releases do. One that only imports the other has many more of its own."""
    small, large = sorted((one, other), key=len)
    sample = [small.ids[row] for row in range(0, len(small), len(small) // _SAMPLE + 1)]
    same = sum(id in large and not _names(small, id).isdisjoint(_names(large, id)) for id in sample)
    return 2 * same * len(small) > len(sample) * len(large)


def _names(ontology: Ontology, id: str) -> set[str]:
    concept = ontology.concept(id)
    return {name.casefold() for name in (concept.label, *concept.synonyms)}
