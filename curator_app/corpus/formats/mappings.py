"""Tables that map values to ids: a plain one, a sheet that Curator gave back, and Usagi's."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from curator_app.corpus.formats import sssom
from curator_app.corpus.identifiers import parse_match, verdict
from curator_app.corpus.inputs import name_parts
from curator_app.corpus.model import Curation, Document, Match, Mention, Status
from curator_app.corpus.sheets.grids import TABLE_SUFFIXES, HeadedGrid, headed_grids
from curator_app.corpus.sheets.headers import position_of
from curator_app.corpus.sheets.values import ids_by_value, value_spans
from curator_app.corpus.spans.anchoring import DEFAULT_TYPE
from curator_app.files.sources import Source, open_sources
from curator_app.files.sssom import is_sssom
from curator_app.files.tables import Row, header_fields, read_table
from curator_app.files.text import counted, decode_head
from curator_app.notices import Notices

_PLAIN = {
    "value": ("value", "values", "source value", "original value"),
    "id": ("concepts", "concept id", "ontology id", "term id", "curie", "id", "ids"),
    "type": ("type",),
    "match": ("match",),
    "status": ("status",),
    "place": ("spans", "mention", "context_start"),
}
_USAGI = {
    "value": ("sourceName", "source_code_description"),
    "code": ("sourceCode",),
    "id": ("conceptId", "targetConceptId"),
    "vocabulary": ("targetVocabularyId",),
    "own id": ("targetConceptCode",),
    "status": ("mappingStatus",),
    "match": ("equivalence",),
    "kind": ("mappingType",),
}
_EQUIVALENCES: dict[str, Match] = {"WIDER": "broad", "NARROWER": "narrow", "INEXACT": "related"}
_WITHOUT_CONCEPT: dict[str, Status] = {"no concept": "no-concept", "not an entity": "not-an-entity"}
_ADDED = re.compile(r"(.+) (id|term)( \(\d+\))?")
_SEPARATORS = (";", "|", "\n", ",", "/")


class ValueMapping(NamedTuple):
    """What a table says of one value."""

    value: str
    status: Status
    concepts: tuple[str, ...] = ()
    match: Match = "exact"
    type: str = ""
    column: str = ""
    """The one that it stood in, if the table is a sheet."""
    other_ids: tuple[str, ...] = ()
    """The same concepts, as their own vocabulary numbers them."""
    code: str = ""
    """What a sheet may have in place of the value."""


def read_mappings(
    path: Path, notices: Notices, *, plain: bool = True
) -> Counter[ValueMapping] | None:
    """Each with its count of rows. None if the file is no such table, or `plain` and not wanted."""
    if not path.is_file():
        return None
    with open_sources(path) as sources:
        source = sources[0] if len(sources) == 1 else None
        if (
            source is None
            or name_parts(source)[2] not in (*TABLE_SUFFIXES, ".txt")
            or is_sssom(source)
        ):
            return None
        if {"value", "id", "code"} <= header_fields(source, _USAGI):
            return Counter(
                _from_usagi(read_table(source, _USAGI, ("value", "id"), notices), notices)
            )
        fields = header_fields(source, _PLAIN)
        if {"value", "id"} <= fields and "place" not in fields:
            rows = read_table(source, _PLAIN, ("value", "id"), notices) if plain else None
            return None if rows is None else Counter(_from_plain(rows))
        is_table = name_parts(source)[2] != ".txt" or "\t" in decode_head(source.head(1024))
        return _from_sheet(source, notices) if is_table and "place" not in fields else None


def mapping_documents(mappings: Counter[ValueMapping], path: Path) -> list[Document]:
    """A document for each, as an SSSOM file gives them."""
    documents: list[Document] = []
    for mapping in mappings:
        for ids in (
            filter(None, (mapping.concepts, mapping.other_ids)) if mapping.concepts else [()]
        ):
            text, curation = (
                mapping.value,
                Curation(mapping.status, ("",) * len(ids), match=mapping.match),
            )
            mention = Mention(
                ((0, len(text)),),
                text,
                mapping.type or DEFAULT_TYPE,
                ids,
                no_concept=mapping.status == "no-concept",
                curation=curation,
                extras={sssom.KEY: {"together": True, "column": mapping.column}},
            )
            id = f"{path.stem}-{len(documents) + 1}"
            documents.append(Document(id, text, (mention,), str(path), cells={"text": text}))
    return documents


def _from_plain(rows: Sequence[Row]) -> Iterator[ValueMapping]:
    for row in rows:
        (listed,) = ids_by_value(row["id"], 1) or ((),)
        concepts, nothing_fits = verdict(listed)
        said = _WITHOUT_CONCEPT.get(row["status"].lower().replace("-", " "))
        status = said or ("accepted" if concepts else "no-concept" if nothing_fits else None)
        if row["value"] and status:
            match = parse_match(row["match"]) or "exact"
            yield ValueMapping(row["value"], status, () if said else concepts, match, row["type"])


def _from_usagi(rows: Sequence[Row], notices: Notices) -> Iterator[ValueMapping]:
    """It has a row for each concept of a code. Only what somebody approved counts."""
    approved = [row for row in rows if "status" not in row or row["status"].upper() == "APPROVED"]
    if left_out := len(rows) - len(approved):
        notices.note(f"left out {counted(left_out, 'mapping')} that nobody approved.", rows[0].file)
    by_code: dict[tuple[str, str], list[Row]] = {}
    for row in approved:
        if row["kind"].upper() in ("", "MAPS_TO", "EVENT"):  # and not its value or unit
            by_code.setdefault((row["value"] or row["code"], row["code"]), []).append(row)
    for (value, code), own in by_code.items():
        linked = [row for row in own if row["id"] not in ("", "0")]
        yield ValueMapping(
            value,
            "accepted" if linked else "no-concept",
            tuple(row["id"] for row in linked),
            _EQUIVALENCES.get(own[0]["match"].upper(), "exact"),
            other_ids=tuple(
                f"{row['vocabulary']}:{row['own id']}" for row in linked if row["own id"]
            ),
            code=code,
        )


def _from_sheet(source: Source, notices: Notices) -> Counter[ValueMapping] | None:
    fields = [
        (grid, field) for grid in headed_grids(source) for field in _added_fields(grid.header)
    ]
    mappings: Counter[ValueMapping] = Counter()
    for grid, field in fields:
        mappings.update(_of_field(grid, field, notices))
    return mappings if fields else None


class _AddedField(NamedTuple):
    values: int
    type: str
    ids: int
    matches: int


def _added_fields(header: Sequence[str]) -> Iterator[_AddedField]:
    """`NAME id` or `NAME TYPE id` beside their labels or matches, or else `NAME term`."""
    for at, name in enumerate(header):
        if not (added := _ADDED.fullmatch(name)):
            continue
        stem, ending = added[1], added[3] or ""
        label, match = (
            position_of(f"{stem} {what}{ending}", header) for what in ("label", "match")
        )
        owners = [own for own in header[:at] if f"{stem} ".startswith(f"{own} ")]
        if owners and (added[2] == "term" or label is not None or match is not None):
            column = max(owners, key=len)
            type = stem.removeprefix(column).strip()
            yield _AddedField(header.index(column), type, at, -1 if match is None else match)


def _of_field(grid: HeadedGrid, field: _AddedField, notices: Notices) -> Counter[ValueMapping]:
    positions = (field.values, field.ids, field.matches)
    rows = Counter(
        tuple(cells[at].strip() if 0 <= at < len(cells) else "" for at in positions)
        for _, cells in grid.rows(notices, positions)
    )
    separator, mappings = _separator(list(rows)), Counter[ValueMapping]()
    for (cell, id_cell, match_cell), times in rows.items():
        values = [cell[start:end] for start, end in value_spans(cell, separator)]
        matches = match_cell.split("|") if values[1:] and match_cell else [match_cell] * len(values)
        ids = ids_by_value(id_cell, len(values)) if id_cell else ((),) * len(values)
        if ids is None or len(matches) != len(values):
            continue
        for value, concepts, match in zip(values, ids, matches, strict=True):
            status = "accepted" if concepts else _WITHOUT_CONCEPT.get(match)
            if status and not re.search(r"\((disputed|outdated)\)", id_cell * (not match) + match):
                first = parse_match(re.split(r"\|| \+ ", match)[0]) or "exact"
                column = grid.header[field.values]
                mappings[ValueMapping(value, status, concepts, first, field.type, column)] += times
    return mappings


def _separator(rows: Sequence[tuple[str, ...]]) -> str:
    """The one at which each cell falls into as many values as it has places for ids, if any."""
    places = [
        (cell, (ids or matches).count("|") + 1) for cell, ids, matches in rows if ids or matches
    ]
    for separator in _SEPARATORS:
        counts = [(len(value_spans(cell, separator)), count) for cell, count in places]
        divided = [(values, count) for values, count in counts if values > 1]
        if divided and all(values == count for values, count in divided):
            return separator
    return ""
