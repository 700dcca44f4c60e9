"""MEDIC flattened to one line a concept, as BioSyn reads it: `id|id||name|name`."""

from __future__ import annotations

import re

from curator_app.files.sources import Source
from curator_app.files.text import decode
from curator_app.ontology.building.draft import Draft
from curator_app.ontology.concept import NameKind
from curator_app.ontology.ids import as_curie
from curator_app.progress import Progress


def read(source: Source, draft: Draft, progress: Progress) -> None:
    """Add a concept to the draft for each line."""
    progress("Reading the ontology", 0, 0)
    for number, line in enumerate(re.split(r"\r\n?|\n", decode(source.read_bytes())), 1):
        raw_ids, separator, names = line.partition("||")
        ids = [_medic_id(raw.strip()) for raw in raw_ids.split("|") if raw.strip()]
        if not ids or not separator:
            if line.strip() and not line.startswith("#"):
                draft.warn("set aside", "line", "this is not of the form id|id||name|name", number)
            continue
        primary = next((found for found in ids if found.startswith("MESH:")), ids[0])
        concept = draft.add_concept(primary)
        for position, alias in enumerate(ids):
            if alias != primary:
                # An id that leads its line is that concept's own, whoever else lists it.
                draft.add_alias(alias, primary, preferred=position == 0)
        for name in names.split("|"):
            draft.add_name(concept, name, NameKind.LABEL)


def _medic_id(raw: str) -> str:
    if raw.isdigit():
        return f"OMIM:{raw}"
    return "MESH:C" if raw == "C" else as_curie(raw)  # C is the root, Diseases
