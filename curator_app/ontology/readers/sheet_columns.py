"""The headers that people give the columns of their own vocabulary."""

from __future__ import annotations

import re

from curator_app.files.sources import Source, is_workbook
from curator_app.files.tables import Columns, header_fields, read_table
from curator_app.files.text import decode
from curator_app.files.workbooks import first_rows
from curator_app.notices import Notices
from curator_app.ontology.readers import retired_rows

COLUMNS = {
    "id": (
        "id", "identifier", "concept id", "term id", "class id", "curie", "code", "concept code",
        "accession", "iri", "uri", "tax id", "taxon id", "cui", "key", "identifiant",
        "código", "codice", "kennung",
    ),
    "name": (
        "name", "label", "preferred label", "preferred name", "preferred term", "pref label",
        "term", "term name", "concept name", "scientific name", "concept", "title", "nom",
        "libellé", "terme", "bezeichnung", "begriff", "nombre", "término", "nome", "naam",
    ),
    "synonyms": (
        "synonyms", "synonym", "exact synonyms", "aliases", "alias", "alt labels", "alt label",
        "alternative labels", "alternative names", "alternative terms", "other names",
        "common names", "common name", "variants", "synonymes", "synonyme", "sinónimos",
        "sinônimos", "sinonimi", "synoniemen",
    ),
    "abbreviations": ("abbreviations", "abbreviation", "acronyms", "acronym"),
    "parents": (
        "parents", "parent", "parent ids", "parent id", "parent code", "parent name", "is a",
        "broader", "broader term", "subclass of",
    ),
    "definition": ("definition", "definitions", "def", "description", "définition"),
    "rank": ("rank",),
    "alt_ids": ("alt ids", "alt id", "alternative ids", "alternative id", "old ids", "old id"),
    "obsolete": ("obsolete", "is obsolete", "deprecated"),
    "replaced_by": ("replaced by", "superseded by", "merged into"),
    **retired_rows.COLUMNS,
}  # fmt: skip

_CODE_LISTS = (
    COLUMNS | {"name": ("description",), "definition": ("definition",)},
    COLUMNS | {"id": ("concept",), "name": ("label", "name")},
)
_TOP_BYTES = 8192
_TOP_ROWS = 20
_MOST_SUBJECTS = 5
_SUBJECT_ID = re.compile(r"\b(?!parent|alt|old)([^\W_]{1,30}?)[ _-]?(?:id|code)\b", re.IGNORECASE)


def identifying_columns(source: Source) -> Columns | None:
    """Spellings under which the sheet has ids and names, be it as "Habitat ID" and "Habitat"."""
    if header_fields(source, COLUMNS, ("id", "name")):
        return COLUMNS
    for subject in list(dict.fromkeys(_SUBJECT_ID.findall(_top(source))))[:_MOST_SUBJECTS]:
        more = {
            "id": (f"{subject} id", f"{subject} code"),
            "name": (f"{subject} name", f"{subject} label", subject),
            "parents": (f"parent {subject}", f"parent {subject} id"),
            "alt_ids": (f"alt {subject} ids",),
        }
        columns = {field: (*usual, *more.get(field, ())) for field, usual in COLUMNS.items()}
        if header_fields(source, columns, ("id", "name")):
            return columns
    return next((layout for layout in _CODE_LISTS if _has_only(source, layout)), None)


def _has_only(source: Source, columns: Columns) -> bool:
    """Any column that is not understood might be the one with the names or the ids."""
    if not header_fields(source, columns, ("id", "name")):
        return False
    rows = read_table(source, columns, ("id", "name"), Notices())
    return not any(row.others(columns) for row in rows)


def _top(source: Source) -> str:
    if not is_workbook(source):
        return decode(source.head(_TOP_BYTES))
    grids = first_rows(source).values()
    return "\n".join("\t".join(cells) for grid in grids for _, cells in grid[:_TOP_ROWS])
