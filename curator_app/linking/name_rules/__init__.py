"""What is special about the names in a kind of ontology, behind one interface."""

from __future__ import annotations

from curator_app.linking.name_rules.genes import GeneRules
from curator_app.linking.name_rules.plain import NameRules
from curator_app.linking.name_rules.taxa import TaxonRules
from curator_app.ontology import Ontology


def rules_for(ontology: Ontology) -> NameRules:
    """Nothing is indexed until a rule needs it."""
    kind = GeneRules if ontology.is_genes else TaxonRules if ontology.is_taxonomy else NameRules
    return kind(ontology)
