"""A user's own vocabulary as CSV, TSV or XLSX. Its ids stay as typed."""

from __future__ import annotations

import re
from collections import defaultdict

from curator_app.files.sources import Source
from curator_app.files.tables import Row, read_table
from curator_app.notices import Notices
from curator_app.ontology.concept import NameKind
from curator_app.ontology.draft import Draft
from curator_app.ontology.ids import obo_id
from curator_app.ontology.readers.sheet_columns import COLUMNS, identifying_columns
from curator_app.ontology.readers.vocabulary import OWL
from curator_app.progress import Progress, tracked

# A semicolon in brackets is part of a name, as in t(9;22). A comma always is.
_LIST_SEPARATOR = re.compile(r"[\r\n]|;(?![^()\[\]]{0,200}[)\]])")
_NO_PARENT = (f"{OWL}Thing", "owl:Thing", "-")
_YES = ("true", "yes", "y", "x", "1", "obsolete", "deprecated", "vrai", "wahr")


def read(source: Source, draft: Draft, progress: Progress) -> None:
    columns = identifying_columns(source)
    if not columns:
        message = 'no column is headed "id" or "code", so the names serve as ids'
        draft.warn("note", "no id column", message)
    notices = Notices()
    rows = read_table(source, columns or COLUMNS, ("id", "name") if columns else ("name",), notices)
    for notice in notices.items:
        draft.warn(notice.kind, "row", notice.message, notice.line)

    flags_obsolete = any(row["obsolete"] for row in rows)
    labels: dict[str, str] = {}
    identified: list[tuple[str, Row]] = []
    for row in tracked(rows, "Reading the ontology", progress):
        draft.file = row.file
        concept_id = obo_id(row["id" if columns else "name"])
        if not concept_id and not row["name"] and row["synonyms"] and identified:
            concept_id = identified[-1][0]  # as under merged cells
            message = f"this row has no id or name, and is read as more about {concept_id}"
            draft.warn("repaired", "continued", message, row.line)
        elif not concept_id:
            draft.warn("set aside", "no id", "this row has no id", row.line)
            continue
        elif not row["name"] and sum(bool(cell.strip()) for cell in row.cells) == 1:
            draft.warn("set aside", "id alone", f"the row {concept_id!r} has no name", row.line)
            continue
        label = labels.get(concept_id) or row["name"]
        if row["name"] not in (label, ""):
            message = f"{concept_id} is already {label!r}; {row['name']!r} is read as its synonym"
            draft.warn("repaired", "duplicate", message, row.line)
        labels[concept_id] = label
        _add_row(concept_id, row, draft)
        if not flags_obsolete and not row["replaced_by"]:
            draft.check_label(concept_id, label, row.line)
        identified.append((concept_id, row))
    _add_parents(identified, labels, draft)


def _add_row(concept_id: str, row: Row, draft: Draft) -> None:
    for alias in _ids(row, "alt_ids"):
        draft.add_alias(alias, concept_id)
    if row["obsolete"].lower() in _YES or row["replaced_by"]:
        draft.add_obsolete(concept_id, _ids(row, "replaced_by"))
        return
    concept = draft.add_concept(concept_id)
    draft.add_name(concept, row["name"], NameKind.LABEL)
    for field, kind in (("synonyms", NameKind.SYNONYM), ("abbreviations", NameKind.ACRONYM)):
        for name in _values(row, field):
            draft.add_name(concept, name, kind)
    draft.add_definition(concept, row["definition"])
    if row["rank"]:
        draft.add_rank(concept, row["rank"].lower())


def _add_parents(rows: list[tuple[str, Row]], labels: dict[str, str], draft: Draft) -> None:
    """A parent is given by its id, or by a name that only one concept has."""
    named = defaultdict(list)
    for concept_id, label in labels.items():
        named[label.casefold()].append(concept_id)

    def meant(value: str) -> list[str]:
        return [obo_id(value)] if obo_id(value) in labels else named.get(value.casefold(), [])

    for concept_id, row in rows:
        for value in _values(row, "parents"):
            for parent in [value] if meant(value) else _split_at_commas(value):
                found = meant(parent) or [obo_id(parent)]
                if len(found) > 1:
                    message = f"the parent {parent!r} may be {' or '.join(found[:5])}; give its id"
                    draft.warn("set aside", "ambiguous parent", message, row.line)
                elif parent not in _NO_PARENT:
                    draft.add_parent(draft.number(concept_id), found[0], row.line)


def _values(row: Row, field: str) -> list[str]:
    values = []
    for cell in row.every(field):
        values += re.split(r"[|\r\n]", cell) if "|" in cell else _LIST_SEPARATOR.split(cell)
    return [value for value in map(str.strip, values) if value]


def _ids(row: Row, field: str) -> list[str]:
    return [obo_id(part) for value in _values(row, field) for part in _split_at_commas(value)]


def _split_at_commas(value: str) -> list[str]:
    return [part for part in map(str.strip, value.split(",")) if part]
