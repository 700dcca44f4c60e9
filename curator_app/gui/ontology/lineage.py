"""Which of a concept's ancestors tell a biologist something."""

from __future__ import annotations

from collections.abc import Iterator

from curator_app.ontology import Ontology

_ABOVE_EVERYTHING = {"root", "all", "thing", "entity", "cellular organisms"}
_BETWEEN_RANKS = {"no rank", "clade"}


def telling_ancestors(ontology: Ontology, row: int) -> Iterator[int]:
    """The nearest first. Above its parent, a taxon has only those with a rank."""
    for steps, above in enumerate(ontology.rows_above(row)):
        label = ontology.label_of(above).casefold()
        is_top = label in _ABOVE_EVERYTHING or label.startswith("root for ")
        if not is_top and not (steps and ontology.rank_of(above) in _BETWEEN_RANKS):
            yield above
