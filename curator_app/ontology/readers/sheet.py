"""A user's own vocabulary as CSV, TSV or XLSX. Its ids stay as typed."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress, repeat
from operator import not_
from typing import NamedTuple

from curator_app.files.sources import Source
from curator_app.files.tables import Row, read_table
from curator_app.notices import Notices
from curator_app.ontology.building.draft import Draft
from curator_app.ontology.concept import NameKind
from curator_app.ontology.ids import obo_id
from curator_app.ontology.readers.retired_rows import YES, retired_rows
from curator_app.ontology.readers.sheet_columns import COLUMNS, identifying_columns
from curator_app.ontology.readers.vocabulary import OWL
from curator_app.progress import Progress, tracked

# A semicolon in brackets is part of a name, as in t(9;22). A comma always is.
_LIST_SEPARATOR = re.compile(r"[\r\n]|;(?![^()\[\]]{0,200}[)\]])")
_NO_PARENT = (f"{OWL}Thing", "owl:Thing", "-")


class _Record(NamedTuple):
    """A row's cells by their meaning. The last five fields are lists."""

    file: str
    line: int
    id: str
    name: str
    definition: str
    rank: str
    obsolete: str
    synonyms: Sequence[str]
    abbreviations: Sequence[str]
    parents: Sequence[str]
    alt_ids: Sequence[str]
    replaced_by: Sequence[str]


def read(source: Source, draft: Draft, progress: Progress) -> None:
    """Add a concept to the draft for each row."""
    columns = identifying_columns(source)
    if not columns:
        message = 'no column is headed "id" or "code", so the names serve as ids'
        draft.warn("note", "no id column", message)
    notices = Notices()
    rows = read_table(source, columns or COLUMNS, ("id", "name") if columns else ("name",), notices)
    for notice in notices.items:
        draft.warn(notice.kind, "row", notice.message, notice.line)
    if columns and rows:
        draft.id_column = rows[0].header[rows[0].positions["id"][0]]

    rows = _less_retired(rows, "id" if columns else "name", draft)
    flags_obsolete = any(_column(rows, "obsolete"))
    labels: dict[str, str] = {}
    children: list[tuple[str, _Record]] = []
    previous = ""
    for row, record in zip(
        tracked(rows, "Reading the ontology", progress), _records(rows), strict=True
    ):
        draft.file, line, name = record.file, record.line, record.name
        concept_id = obo_id(record.id if columns else name)
        if not concept_id and not name and record.synonyms and previous:
            concept_id = previous  # as under merged cells
            message = f"this row has no id or name, and is read as more about {concept_id}"
            draft.warn("repaired", "continued", message, line)
        elif not concept_id:
            draft.warn("set aside", "no id", "this row has no id", line)
            continue
        elif not name and sum(bool(cell.strip()) for cell in row.cells) == 1:
            draft.warn("set aside", "id alone", f"the row {concept_id!r} has no name", line)
            continue
        label = labels.get(concept_id) or name
        if name not in (label, ""):
            message = f"{concept_id} is already {label!r}; {name!r} is read as its synonym"
            draft.warn("repaired", "duplicate", message, line)
        labels[concept_id], previous = label, concept_id
        _add_record(concept_id, record, draft)
        if not flags_obsolete and not record.replaced_by:
            draft.check_label(concept_id, label, line)
        if record.parents:
            children.append((concept_id, record))
    _add_parents(children, labels, draft)


def _less_retired(rows: list[Row], id_field: str, draft: Draft) -> list[Row]:
    """An id with both kinds of row stays, since only one of its names or periods has ended."""
    retired = retired_rows(rows)
    if not any(retired):
        return rows
    in_use = {row[id_field] for row in compress(rows, map(not_, retired))}
    for row in compress(rows, retired):
        if row[id_field] and row[id_field] not in in_use:
            draft.file = row.file
            draft.add_obsolete(obo_id(row[id_field]), _ids(_values(row, "replaced_by")))
            message = f"{row[id_field]} is marked as retired, and is never proposed"
            draft.warn("note", "retired", message, row.line)
    return list(compress(rows, map(not_, retired)))


def _records(rows: list[Row]) -> Iterator[_Record]:
    """Column by column, so that those which the sheet lacks cost nothing."""
    present = {field for row in rows for field in row.positions}
    texts = [
        _column(rows, field) if field in present else [""] * len(rows)
        for field in ("id", "name", "definition", "rank", "obsolete")
    ]
    lists = [
        map(_values, rows, repeat(field)) if field in present else repeat(())
        for field in ("synonyms", "abbreviations", "parents", "alt_ids", "replaced_by")
    ]
    return map(_Record, (row.file for row in rows), (row.line for row in rows), *texts, *lists)


def _column(rows: list[Row], field: str) -> list[str]:
    return [
        row.cells[at[0]].strip()
        if (at := row.positions.get(field)) and at[0] < len(row.cells)
        else ""
        for row in rows
    ]


def _add_record(concept_id: str, record: _Record, draft: Draft) -> None:
    for alias in _ids(record.alt_ids) if record.alt_ids else ():
        draft.add_alias(alias, concept_id)
    if record.obsolete.lower() in YES or record.replaced_by:
        draft.add_obsolete(concept_id, _ids(record.replaced_by))
        return
    concept = draft.add_concept(concept_id)
    draft.add_name(concept, record.name, NameKind.LABEL)
    for name in record.synonyms:
        draft.add_name(concept, name, NameKind.SYNONYM)
    for name in record.abbreviations:
        draft.add_name(concept, name, NameKind.ACRONYM)
    draft.add_definition(concept, record.definition)
    if record.rank:
        draft.add_rank(concept, record.rank.lower())


def _add_parents(children: list[tuple[str, _Record]], labels: dict[str, str], draft: Draft) -> None:
    """A parent is given by its id, or by a name that only one concept has."""

    @cache
    def ids_by_label() -> dict[str, list[str]]:
        named = defaultdict(list)
        for concept_id, label in labels.items():
            named[label.casefold()].append(concept_id)
        return named

    @cache
    def meant(value: str) -> list[str]:
        if obo_id(value) in labels:
            return [obo_id(value)]
        return ids_by_label().get(value.casefold(), [])

    for concept_id, record in children:
        for value in record.parents:
            for parent in [value] if meant(value) else _split_at_commas(value):
                found = meant(parent) or [obo_id(parent)]
                if len(found) > 1:
                    message = f"the parent {parent!r} may be {' or '.join(found[:5])}; give its id"
                    draft.warn("set aside", "ambiguous parent", message, record.line)
                elif parent not in _NO_PARENT:
                    draft.add_parent(draft.number(concept_id), found[0], record.line)


def _values(row: Row, field: str) -> list[str]:
    values: list[str] = []
    for position in row.positions.get(field, ()):
        if position < len(row.cells) and (cell := row.cells[position]):
            values += _items(cell)
    return list(filter(None, map(str.strip, values)))


def _items(cell: str) -> list[str]:
    if "|" in cell or ";" not in cell:
        return cell.replace("\r", "|").replace("\n", "|").split("|")
    return _LIST_SEPARATOR.split(cell)


def _ids(values: Sequence[str]) -> list[str]:
    return [obo_id(part) for value in values for part in _split_at_commas(value)]


def _split_at_commas(value: str) -> list[str]:
    return [part for part in map(str.strip, value.split(",")) if part]
