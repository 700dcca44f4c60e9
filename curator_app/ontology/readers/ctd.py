"""CTD's vocabularies (MEDIC, chemicals, anatomy, genes) as TSV or CSV."""

from __future__ import annotations

import re

from curator_app.errors import InputError
from curator_app.files.sources import Source
from curator_app.files.tables import split_rows
from curator_app.files.text import decode
from curator_app.ontology.building.draft import Draft
from curator_app.ontology.concept import NameKind
from curator_app.ontology.ids import obo_id
from curator_app.ontology.readers.recognition import CTD_COLUMNS
from curator_app.progress import Progress

_REPORT_DATE = re.compile(r"Report created: \w+ (\w+) (\d+) [\d:]+ \w+ (\d{4})")


def read(source: Source, draft: Draft, progress: Progress) -> None:
    """Add the concepts of a CTD table to the draft."""
    progress("Reading the ontology", 0, 0)
    text = decode(source.read_bytes()).replace("\r\n", "\n").replace("\r", "\n")
    header = CTD_COLUMNS.search(text)
    if header is None:
        raise InputError(source.name, "the line that names CTD's columns is missing.")
    subject = header["subject"].lower()
    date = _REPORT_DATE.search(text, 0, header.start())
    draft.describe(
        "MEDIC" if subject == "disease" else f"CTD {subject} vocabulary",
        f"{int(date[2])} {date[1]} {date[3]}" if date else "",
    )
    header_line = text.count("\n", 0, header.start()) + 1
    names = text[header.start() :].partition("\n")[0].split(header["separator"])
    columns = [name.strip('#" ').lower().replace(subject, "") for name in names]
    table = split_rows(source, text, header["separator"], header_line)
    # Only a line's first character makes a comment: names hold # too.
    rows = [row for row in table if any(map(str.strip, row[1])) and not row[1][0].startswith("#")]
    for line, cells in rows:
        _add_row(dict(zip(columns, cells, strict=False)), line, draft)
    if rows and len(rows[-1][1]) < len(columns) and not text.endswith("\n"):
        message = "the last row is not whole; if the file is cut short, download it again"
        draft.warn("note", "cut short", message, rows[-1][0])


def _add_row(row: dict[str, str], line: int, draft: Draft) -> None:
    def values(*columns: str) -> list[str]:
        cells = "|".join(row.get(column, "") for column in columns)
        return [value for value in map(str.strip, cells.split("|")) if value]

    concept_id = row.get("id", "").strip()
    if not concept_id:
        draft.warn("set aside", "no id", "this line has no id", line)
        return
    concept = draft.add_concept(concept_id)
    for name in (row.get("symbol", ""), row.get("name", "")):
        draft.add_name(concept, name, NameKind.LABEL)
    for name in values("synonyms", "meshsynonyms", "ctdcuratedsynonyms"):
        draft.add_name(concept, name, NameKind.SYNONYM)
    draft.add_definition(concept, row.get("definition", ""))
    for alias in values("altids"):
        draft.add_alias(obo_id(alias), concept_id)
    for parent in values("parentids"):
        draft.add_parent(concept, parent, line)
