"""CTD's vocabularies (MEDIC, chemicals, anatomy, genes) as TSV or CSV."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator

from curator_app.errors import InputError
from curator_app.files.sources import Source
from curator_app.files.text import decode
from curator_app.ontology.concept import NameKind
from curator_app.ontology.draft import Draft
from curator_app.ontology.ids import obo_id
from curator_app.ontology.readers.recognition import CTD_COLUMNS
from curator_app.progress import Progress

_REPORT_DATE = re.compile(r"Report created: \w+ (\w+) (\d+) [\d:]+ \w+ (\d{4})")


def read(source: Source, draft: Draft, progress: Progress) -> None:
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
    first_line = text.count("\n", 0, header.start()) + 1
    rows = _rows(text[header.start() :], header["separator"], first_line, source)
    columns = [name.strip('#" ').lower().replace(subject, "") for name in next(rows)[1]]
    for line, cells in rows:
        # Only a line's first character makes a comment: names hold # too.
        if any(map(str.strip, cells)) and not cells[0].startswith("#"):
            _add_row(dict(zip(columns, cells, strict=False)), line, draft)


def _rows(
    text: str, separator: str, first_line: int, source: Source
) -> Iterator[tuple[int, list[str]]]:
    if separator == "\t":
        # CTD quotes nothing in its TSV, where a quotation mark may open a definition.
        for line, row in enumerate(text.split("\n"), first_line):
            yield line, [_unquoted(cell) for cell in row.split("\t")]
        return
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            yield first_line + reader.line_num - 1, cells
    except csv.Error as error:
        problem = "a quotation mark is never closed. Download the file again."
        raise InputError(source.name, problem, first_line + reader.line_num - 1) from error


def _unquoted(cell: str) -> str:
    """Undo the quoting that a spreadsheet adds when it saves TSV."""
    inner = cell[1:-1]
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in inner.replace('""', "")
    return inner.replace('""', '"') if is_quoted else cell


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
