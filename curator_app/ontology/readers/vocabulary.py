"""Terms that OBO, OWL and OBO Graphs have in common."""

from __future__ import annotations

import re

from curator_app.ontology.building.draft import Draft
from curator_app.ontology.concept import NameKind

DC = "http://purl.org/dc/terms/"
OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
OWL = "http://www.w3.org/2002/07/owl#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"

SYNONYM_KINDS = {
    "EXACT": NameKind.SYNONYM,
    "RELATED": NameKind.RELATED,
    "BROAD": NameKind.BROAD,
    "NARROW": NameKind.NARROW,
}
PROPERTY_ROLES = {
    f"{OBO_IN_OWL}hasAlternativeId": "alias",
    f"{OBO}IAO_0100001": "replaced by",
    f"{DC}isReplacedBy": "replaced by",
    f"{OBO_IN_OWL}consider": "consider",
    f"{OBO}ncbitaxon#has_rank": "rank",
}
ABBREVIATION_TYPE = re.compile(r"abbrev|acronym|OMO[:_]0003000", re.IGNORECASE)


def note_import(address: str, draft: Draft, line: int | None = None) -> None:
    """Tell the user that an imported file is not fetched."""
    message = f"the import of {address} is not followed; its terms are left out"
    draft.warn("note", "import", message, line)


def rank_name(rank_id: str) -> str:
    """`species group` for `NCBITaxon:species_group`, as the OBO edition of the taxonomy has it."""
    return re.split(r"[:#/]|NCBITaxon_", rank_id)[-1].replace("_", " ").lower()


def ontology_name(address: str) -> str:
    """`go` for the address of go.owl; nothing for an address outside the OBO Foundry."""
    return address.rpartition("/")[2].partition(".")[0] if address.startswith(OBO) else ""


def release_name(version: str) -> str:
    """The date in a release's address, or else the version as it is."""
    date = re.search(r"/(\d{4}-\d\d-\d\d)/", version)
    return date[1] if date else version
