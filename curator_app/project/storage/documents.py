"""The table of documents. What curators say about one changes it through the log."""

from __future__ import annotations

import json
import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple, fields, replace
from typing import Any, Literal, NamedTuple

from curator_app.corpus.model import Citation, Document, Section
from curator_app.corpus.sheets.model import RowCells
from curator_app.project.storage.file.tables import AMONG_TEXTS, Tables, text_list
from curator_app.project.storage.mention_rows import EXCLUDED
from curator_app.project.storage.mentions import Opinion, list_decoder
from curator_app.project.storage.values import fields_from, ids_from, to_json

DOCUMENTS_IN_ORDER = "SELECT id FROM documents WHERE present = 1 ORDER BY number"

_GIVEN_UP = re.compile(r" \(removed \d+\)$")
_INSIDE = ("mentions", "statements")
"""The tables whose rows have ids that are made from their document's."""
_CITATION = tuple(field.name for field in fields(Citation))
_CITED = ", ".join((*_CITATION, "corrections"))
_DESCRIPTION = (*_CITATION, "source", "header", "sections", "pages", "extras")

Screening = Literal["unscreened", "included", "excluded", "maybe"]


class DocumentState(NamedTuple):
    """All that the log can change about a document."""

    id: str
    present: bool = True
    """False once it has been removed, or its import undone."""
    finished: bool = False
    assigned: tuple[str, ...] = ()
    """The names of the curators whose share it is."""
    screening: Screening = "unscreened"
    reason: str = ""
    curator: str = ""
    """Who screened it; then when, and by which event."""
    time: str = ""
    event: str = ""
    disputes: tuple[Opinion, ...] = ()
    corrections: tuple[tuple[str, Any], ...] = ()
    """The fields of its citation that a curator has set. They outrank what any file says."""
    organism: int = 0
    """The taxon whose genes it is about, if a curator has said so."""

    @property
    def decided(self) -> bool:
        return self.screening != "unscreened"

    @property
    def excluded(self) -> bool:
        return self.screening == "excluded"

    @property
    def in_play(self) -> bool:
        """Its mentions and statements are part of the work."""
        return self.present and not self.excluded

    @property
    def unchecked(self) -> bool:
        """No rule screens a document."""
        return False

    @property
    def opinion(self) -> Opinion:
        """Its screening, as one side of a disagreement."""
        return Opinion(self.curator, self.screening, (), self.time, self.event)


class DocumentEntry(NamedTuple):
    """A document as a list of papers shows it."""

    id: str
    citation: Citation
    finished: bool
    assigned: tuple[str, ...]
    mentions: int
    open: int


def document_entries(project: Tables) -> list[DocumentEntry]:
    """Of the present documents, in the order of import, without reading their texts."""
    rows = project.rows(
        f"SELECT id, {_CITED}, finished, assigned, ifnull(total, 0), ifnull(open, 0) "
        "FROM documents LEFT JOIN (SELECT document, sum(rows) AS total, "
        "sum(rows * (status = 'open')) AS open FROM mentions WHERE present GROUP BY document) "
        "ON document = id WHERE present = 1 ORDER BY number"
    )
    with project.decoding("a document"):
        return [
            DocumentEntry(id, _citation(*cited), bool(finished), ids_from(assigned), total, open)
            for id, *cited, finished, assigned, total, open in rows
        ]


def document_ids(project: Tables) -> list[str]:
    """Of the present documents, in the order of import."""
    return [id for (id,) in project.rows(DOCUMENTS_IN_ORDER)]


def paper_ids(project: Tables) -> list[str]:
    """`document_ids`, without the sheets."""
    return [id for (id,) in _select(project, "id", None, "present AND header IS NULL")]


def excluded_papers(project: Tables) -> set[str]:
    """Removed ones included."""
    return {id for (id,) in project.rows(EXCLUDED)}


def reasons_in_use(project: Tables, but: Iterable[str]) -> list[str]:
    """Those that papers are screened for, `but` for the papers named."""
    query = "SELECT DISTINCT reason FROM documents INDEXED BY screened_documents"
    rows = project.rows(
        f"{query} WHERE screening != 'unscreened' AND NOT id {AMONG_TEXTS}", text_list(but)
    )
    return [reason for (reason,) in rows]


def document_states(
    project: Tables, ids: Iterable[str] | None = None, *, screened: bool = False
) -> dict[str, DocumentState]:
    """Of all, the `screened` or those named, removed ones included, in the order of import."""
    names = DocumentState._fields[1:]
    wanted = "number IN (SELECT number FROM documents WHERE screening != 'unscreened')"
    rows = _select(project, f"id, json_array({', '.join(names)})", ids, wanted if screened else "1")
    decode = list_decoder(names)
    with project.decoding("a document"):
        return {id: DocumentState._make((id, *decode(listed))) for id, listed in rows}


def citations(project: Tables) -> dict[str, Citation]:
    """Of the present documents, without reading their texts."""
    rows = _select(project, f"id, {_CITED}", None, "present")
    return {id: _citation(*cited) for id, *cited in rows}


def cited_texts(project: Tables) -> Iterator[tuple[str, str, Citation]]:
    """Each present document's id, text and citation. Other threads can read in between."""
    query = f"SELECT number, id, text, {_CITED} FROM documents WHERE +present AND number > ?"
    last = 0
    while rows := project.rows(f"{query} ORDER BY number LIMIT 500", last):
        yield from ((id, text, _citation(*cited)) for _, id, text, *cited in rows)
        last = rows[-1][0]


def document_texts(project: Tables, ids: Iterable[str] | None = None) -> dict[str, str]:
    """Of all documents or of those named, removed ones included."""
    return dict(_select(project, "id, text", ids, "1"))


def document_sources(project: Tables, ids: Iterable[str] | None = None) -> list[str]:
    """The files that all documents, or those named, were read from."""
    return list(dict.fromkeys(source for (source,) in _select(project, "source", ids, "1")))


def stored_documents(project: Tables, ids: Iterable[str] | None = None) -> list[Document]:
    """The present documents or those named, in the order of import, without their mentions."""
    headers = dict(project.rows("SELECT number, columns FROM headers"))
    columns = f"id, text, finished, organism, {_CITED}, source, header, sections, pages, extras"
    rows = _select(project, columns, ids, "present")
    with project.decoding("a document"):
        return [
            Document(
                id,
                text,
                source=source,
                extras=fields_from(extras),
                citation=_citation(*cited),
                sections=tuple(Section(*section) for section in json.loads(sections)),
                pages=tuple(json.loads(pages)),
                cells=RowCells(ids_from(headers[header]), text) if header else {},
                finished=bool(finished),
                organism=taxon,
            )
            for id, text, finished, taxon, *cited, source, header, sections, pages, extras in rows
        ]


def insert_documents(project: Tables, documents: Sequence[Document]) -> None:
    """They start as not present, and the event that adds them makes them so."""
    columns = ("id", "text", *_DESCRIPTION)
    with project.transaction():
        headers = _header_numbers(project, documents)
        project.write(
            f"INSERT INTO documents (present, {', '.join(columns)}) "
            f"VALUES (0, {', '.join('?' * len(columns))})",
            ((d.id, d.text, *_description(d, headers)) for d in documents),
        )


def describe_documents(project: Tables, documents: Sequence[Document]) -> None:
    """Replace all but the text of documents that are stored."""
    with project.writing() as db:
        headers = _header_numbers(project, documents)
        numbers = dict(_select(project, "id, number", (document.id for document in documents), "1"))
        for document in documents:
            described = dict(zip(_DESCRIPTION, _description(document, headers), strict=True))
            db.table("documents").update(numbers[document.id], described)


def give_up_ids(project: Tables, ids: Iterable[str]) -> dict[str, str]:
    """Move documents that are leaving, with their contents, to other ids. Returns those ids."""
    numbers = dict(_select(project, "id, number", ids, "1"))
    renamed = {id: f"{id}{_given_up(number)}" for id, number in numbers.items()}
    with project.transaction():
        for table in _INSIDE:
            project.write(
                f"UPDATE {table} SET id = id || ? WHERE document = ?",
                ((_given_up(number), id) for id, number in numbers.items()),
            )
        project.write("UPDATE documents SET id = ?2 WHERE id = ?1", renamed.items())
    return renamed


def take_back_ids(project: Tables, coming: Iterable[str], going: Container[str]) -> bool:
    """Give returning documents the ids that they gave up, unless one that stays has that id.

    Returns whether any id changed.
    """
    own = {
        id: id.removesuffix(_given_up(number))
        for id, number in _select(project, "id, number", coming, "1")
        if id.endswith(_given_up(number))
    }
    holders = document_states(project, own.values())
    staying = {id for id, state in holders.items() if state.present and id not in going}
    own = {id: first for id, first in own.items() if first not in staying}
    with project.transaction():
        give_up_ids(project, own.values())
        for table in _INSIDE:
            project.write(
                f"UPDATE {table} SET id = replace(id, ?, '') WHERE document = ?",
                ((id.removeprefix(first), id) for id, first in own.items()),
            )
        project.write("UPDATE documents SET id = ?2 WHERE id = ?1", own.items())
    return bool(own)


def is_given_up(id: str) -> bool:
    """Whether `give_up_ids` made this id, which means nothing in another copy."""
    return bool(_GIVEN_UP.search(id))


def first_id(id: str) -> str:
    """The id that a document had before it gave that up, or else its own."""
    return _GIVEN_UP.sub("", id)


def _citation(*columns: Any) -> Citation:
    *read, corrections = columns
    cited = Citation(*read)
    return cited if corrections == "[]" else replace(cited, **dict(json.loads(corrections)))


def _given_up(number: int) -> str:
    return f" (removed {number})"


def _select(project: Tables, columns: str, ids: Iterable[str] | None, otherwise: str) -> list[Any]:
    query = f"SELECT {columns} FROM documents WHERE"
    if ids is None:
        return project.rows(f"{query} {otherwise} ORDER BY number")
    return project.rows(f"{query} id {AMONG_TEXTS} ORDER BY number", text_list(ids))


def _header_numbers(project: Tables, documents: Iterable[Document]) -> dict[tuple[str, ...], int]:
    """A sheet's column names are stored once, and not with each of its rows."""
    headers = dict.fromkeys(tuple(document.cells) for document in documents if document.cells)
    with project.writing() as db:
        table = db.table("headers")
        return {
            header: table.lookup({"columns": to_json(header)}, pk="number") for header in headers
        }


def _description(document: Document, headers: Mapping[tuple[str, ...], int]) -> tuple[Any, ...]:
    return (
        *(getattr(document.citation, name) for name in _CITATION),
        document.source,
        headers.get(tuple(document.cells)),
        to_json([astuple(section) for section in document.sections]),
        to_json(document.pages),
        to_json(document.extras),
    )
