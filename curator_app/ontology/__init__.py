"""Ontologies: one reader per format, the on-disk index, its hierarchy and its search."""

from curator_app.ontology.concept import Concept, Fate, NameKind, SearchHit
from curator_app.ontology.concept_table import UnknownConcept
from curator_app.ontology.ids import as_curie
from curator_app.ontology.index import Ontology
from curator_app.ontology.opening import open_ontology

__all__ = [
    "Concept",
    "Fate",
    "NameKind",
    "Ontology",
    "SearchHit",
    "UnknownConcept",
    "as_curie",
    "open_ontology",
]
