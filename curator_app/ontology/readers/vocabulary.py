"""Terms that OBO, OWL and OBO Graphs have in common."""

from __future__ import annotations

import re

from curator_app.ontology.concept import NameKind
from curator_app.ontology.draft import Draft

SYNONYM_KINDS = {
    "EXACT": NameKind.SYNONYM,
    "RELATED": NameKind.RELATED,
    "BROAD": NameKind.BROAD,
    "NARROW": NameKind.NARROW,
}


def note_import(address: str, draft: Draft, line: int | None = None) -> None:
    message = f"the import of {address} is not followed; its terms are left out"
    draft.warn("note", "import", message, line)


def rank_name(rank_id: str) -> str:
    """`species group` for `NCBITaxon:species_group`, as the OBO edition of the taxonomy has it."""
    return re.split(r"[:#]|NCBITaxon_", rank_id)[-1].replace("_", " ").lower()
