"""The conventions of genes' names."""

from __future__ import annotations

import numpy as np

from curator_app.linking.arrays import Ints
from curator_app.linking.name_rules.plain import NameRules
from curator_app.ontology import NameKind

_LONGEST_SYMBOL = 6


class GeneRules(NameRules):
    """Symbols are codes, and the species is open, so genes have a linker of their own."""

    in_english = False
    tagger_class = "gene"
    own_linker = "genes.method.GeneLinker"

    def worth_embedding(self) -> Ints:
        return np.flatnonzero(self.ontology.name_kinds == NameKind.SYNONYM)

    def _is_word_meant(self, name: int, found: str, lower_case: set[str], proper: bool) -> bool:
        """Flies have the genes "was", "large" and "period", and mice have "Mice"."""
        if self.ontology.name_kinds[name] == NameKind.SYNONYM and len(found) > _LONGEST_SYMBOL:
            return found.lower().removesuffix("s").endswith(("in", "ase", "ogen"))
        return proper and found == self.ontology.names[name] and found.lower() not in lower_case
