"""The relations that are usual between a project's types, and what Biolink calls those types."""

from __future__ import annotations

import re
from itertools import product

from curator_app.corpus.model import Relation
from curator_app.corpus.statements import plain_name
from curator_app.project.decisions.mention_types import mention_types
from curator_app.project.storage.relations import stored_relations
from curator_app.project.storage.store import Store

# Words in a type's name, by Biolink's class. The first that fits counts.
_CATEGORIES = {
    "DiseaseOrPhenotypicFeature": r"disease.*phenotyp",
    "Disease": r"disease|disorder|illness|mondo",
    "PhenotypicFeature": r"phenotyp|trait|symptom",
    "SequenceVariant": r"variant|mutation|snp",
    "Gene": r"gene(?!r)",
    "Protein": r"protein",
    "ChemicalEntity": r"chemical|chebi|drug|compound",
    "EnvironmentalFeature": r"habitat|environment|envo|biome|isolation",
    "Food": r"food",
    "CellLine": r"cell.?line",
    "Cell": r"cell(?!ular)|^cl$",
    "AnatomicalEntity": r"anatom|tissue|uberon|organs?$",
    "OrganismTaxon": r"organism|species|taxon|taxa|microb|bacteri|virus|strain|pathogen|host",
}
_ILLS = ("Disease", "DiseaseOrPhenotypicFeature")
_CAUSES = ("ChemicalEntity", "OrganismTaxon", "SequenceVariant")
_GENES = ("Gene", "Protein")
# A name, an id, the classes of the subject and of the object, and whether it is symmetric.
_USUAL = (
    ("lives in", "RO:0002303", ("OrganismTaxon",), ("EnvironmentalFeature", "Food"), False),
    ("exhibits", "RO:0002200", ("OrganismTaxon", "Disease"), ("PhenotypicFeature",), False),
    ("causes", "biolink:causes", _CAUSES, _ILLS, False),
    ("treats", "biolink:treats", ("ChemicalEntity",), _ILLS, False),
    ("is associated with", "biolink:associated_with", (*_GENES, "SequenceVariant"), _ILLS, True),
    ("is expressed in", "RO:0002206", _GENES, ("AnatomicalEntity", "Cell"), False),
    ("interacts with", "biolink:interacts_with", ("ChemicalEntity", *_GENES), _GENES, True),
)  # fmt: skip


def category_of(type: str) -> str:
    """The Biolink class that a type's name suggests, without its prefix."""
    fitting = (name for name, words in _CATEGORIES.items() if re.search(words, type.casefold()))
    return next(fitting, "NamedThing")


def usual_id(name: str) -> str:
    """Of the usual relation that has this name, if one has."""
    return next((id for usual, id, *_ in _USUAL if usual == plain_name(name)), "")


def usual_relations(project: Store) -> list[Relation]:
    """Those that the project lacks, each with one pair of its types."""
    types = {type.name: category_of(type.name) for type in mention_types(project)}
    held = stored_relations(project)
    return [
        Relation(name, (pair,), id, symmetric)
        for name, id, subjects, objects, symmetric in _USUAL
        for pair in product(types, types)
        if types[pair[0]] in subjects and types[pair[1]] in objects
        if not ((ours := held.get(plain_name(name))) and ours.allows(*pair))
    ]
