"""Which of a BioC annotation's infons hold its type and its concept ids."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from curator_app.corpus.identifiers import GENE, MESH, TAXON, split_ids
from curator_app.files.json_values import as_text

# Keys without case or punctuation, best first.
GENERAL_ID_KEYS = (
    "identifier", "identifiers", "conceptid", "conceptids", "ontologyid", "concept",
    "normalizedid", "curie", "cui",
)  # fmt: skip
VOCABULARY_KEYS = {
    "mesh": MESH, "meshid": MESH, "omim": "OMIM",
    "ncbitaxonomy": TAXON, "ncbitaxon": TAXON, "taxonomy": TAXON, "taxid": TAXON,
    "ncbigene": GENE, "geneid": GENE, "entrezgene": GENE,
}  # fmt: skip
_TYPE_KEYS = ("type", "entitytype")


def plain_key(key: str) -> str:
    """An infon's key without case or punctuation."""
    return re.sub("[^a-z]", "", key.lower())


def id_and_type_keys(infons: Mapping[str, Any]) -> tuple[str, str]:
    """The keys as the file spells them; empty where there is none."""
    filled = {plain_key(key): key for key, value in infons.items() if as_text(value).strip()}
    type_key = next((filled[key] for key in _TYPE_KEYS if key in filled), "")
    keys = [key for key in (*GENERAL_ID_KEYS, *VOCABULARY_KEYS) if key in filled]
    # A gene's annotation may name its species too, which is not its concept.
    if "gene" in as_text(infons.get(type_key)).lower():
        keys = [key for key in keys if VOCABULARY_KEYS.get(key) != TAXON]
    return filled[keys[0]] if keys else "", type_key


def concept_ids(infons: Mapping[str, Any], key: str) -> list[str]:
    """The ids under `key`. A bare number gets the prefix of the vocabulary that the file names."""
    ids = split_ids(as_text(infons[key])) if key else []
    vocabulary = VOCABULARY_KEYS.get(plain_key(key))
    if vocabulary is None and infons.get("database") == "ncbi_gene":
        vocabulary = GENE
    return [f"{vocabulary}:{id}" if vocabulary and id.isdigit() else id for id in ids]
