"""Where on the web a concept is described."""

from __future__ import annotations

import re
from urllib.parse import quote

from curator_app.ontology.ids import TAXON, as_curie

_PAGES = {
    TAXON: "https://www.ncbi.nlm.nih.gov/Taxonomy/Browser/wwwtax.cgi?id={}",
    "NCBIGene": "https://www.ncbi.nlm.nih.gov/gene/{}",
    "MESH": "https://meshb.nlm.nih.gov/record/ui?ui={}",
    "OMIM": "https://omim.org/entry/{}",
    "CVCL": "https://www.cellosaurus.org/CVCL_{}",
}
_REGISTRY = "https://bioregistry.io/{}:{}"
"""It forwards to the page of any public ontology's concept, those of the OBO Foundry included."""
_CURIE = re.compile(r"(CVCL(?=_)|[A-Za-z][\w.]*(?=:))[:_]([\w.-]+)", re.ASCII)
_ADDRESS = re.compile(r"https?://[\w.-]+(?::\d+)?(?:[/#]\S*)?")


def concept_page(concept_id: str) -> str | None:
    """A web address, or None for an id that names no public vocabulary, such as a bare number."""
    curie = as_curie(concept_id)
    if _ADDRESS.fullmatch(curie):
        return curie
    if parts := _CURIE.fullmatch(curie):
        prefix, local = parts[1], quote(parts[2])
        return _PAGES[prefix].format(local) if prefix in _PAGES else _REGISTRY.format(prefix, local)
    return None
