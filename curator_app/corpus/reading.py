"""Documents from files, folders and archives, whose formats are told by their content."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from typing import Protocol

from curator_app.collector import collector_paused
from curator_app.corpus.formats import jsonl, plain_text, sheet, sssom
from curator_app.corpus.formats.bioc import json_format as bioc_json
from curator_app.corpus.formats.bioc import xml_format as bioc_xml
from curator_app.corpus.formats.pubtator import reader as pubtator
from curator_app.corpus.formats.species import linnaeus, s800
from curator_app.corpus.formats.standoff import bionlp, brat
from curator_app.corpus.formats.stated import with_statements
from curator_app.corpus.formats.tasks import json_format as tasks_json
from curator_app.corpus.formats.tasks import table_format as tasks_table
from curator_app.corpus.formats.tokens import conll, webanno
from curator_app.corpus.inputs import Inputs, name_parts
from curator_app.corpus.literature.readers import READERS as PAPER_READERS
from curator_app.corpus.literature.same_paper import without_repeated_papers
from curator_app.corpus.model import Document
from curator_app.corpus.repeats import without_repeats
from curator_app.corpus.sheets.grids import TABLE_SUFFIXES
from curator_app.corpus.sheets.model import ColumnChoice
from curator_app.corpus.sheets.reader import read_sheets
from curator_app.errors import InputError
from curator_app.files import limits
from curator_app.files.sources import Source, is_workbook
from curator_app.files.text import decode_head, excerpt
from curator_app.notices import Notices
from curator_app.progress import Progress, silent


class FormatReader(Protocol):
    """A module that reads one format. `head` is the start of the file, as text."""

    def recognises(self, source: Source, head: str, inputs: Inputs) -> bool: ...

    def read(self, source: Source, inputs: Inputs) -> Iterable[Document]: ...


# Asked in this order. The first two go by the files beside one, and so need no content.
_PAIRED: Sequence[FormatReader] = (brat, bionlp)
_BY_CONTENT: Sequence[FormatReader] = (
    sssom,
    webanno,
    tasks_table,
    *PAPER_READERS,
    bioc_xml,
    jsonl,
    bioc_json,
    tasks_json,
    pubtator,
    s800,
    linnaeus,
    conll,
    sheet,
    plain_text,
)

_KNOWN_FORMATS = (
    "papers (PubMed, RIS, JATS, PDF, plain text), marked texts (such as PubTator, brat or BioC), "
    "or a sheet with a Mention column"
)
_HEAD_BYTES = 1 << 15
_ABOUT_THE_CORPUS = re.compile(
    r"(read_?me|licen[cs]e|copying|notice|changelog|changes|citation|authors)"
    r"([-_][^.]*|[-_.][\w.-]*[0-9])?((\.\w\w)?\.(txt|rst|html|pdf|docx?|rtf|cff|bib|lesser))?"
    r"|.*\.(conf|dtd|key|md)",
    re.IGNORECASE,
)
_OTHER_KINDS = {
    b"PK\x03\x04": "is an office document. Save it as plain text, CSV or .xlsx.",
    b"\xd0\xcf\x11\xe0": "is an old or locked office file. Save it as plain text, CSV or .xlsx.",
    b"SQLite format 3": "is a database, perhaps a project. Export its documents and give those.",
    b"7z\xbc\xaf": "is a 7-Zip archive. Unpack it and give the folder.",
    b"Rar!\x1a": "is a RAR archive. Unpack it and give the folder.",
}
_TASK = "Reading documents"


@collector_paused()
def read_documents(
    paths: Iterable[str | os.PathLike[str]],
    *,
    notices: Notices | None = None,
    progress: Progress = silent,
    keep_repeats: bool = False,
    columns: Sequence[ColumnChoice] = (),
) -> list[Document]:
    """Read every document under `paths`; `notices` gets what was repaired or set aside.

    Ids are unique, unless `keep_repeats` keeps each copy of a document that one file holds
    twice, as the published counts of a corpus do. With `columns`, the files are sheets to map.
    """
    if columns:
        return read_sheets(paths, columns, notices=notices, progress=progress)
    notices = Notices() if notices is None else notices
    documents: defaultdict[int, list[tuple[Source, Document]]] = defaultdict(list)
    with ExitStack() as stack:
        progress(_TASK, 0, 0)
        inputs = Inputs([paths] if isinstance(paths, str) else list(paths), stack, notices)
        order = {source.location: number for number, source in enumerate(inputs.sources)}
        for done, source in enumerate(inputs.pending()):
            total = len(order) if len(order) > 1 else 0
            for document in _read(source, inputs):
                progress(_TASK, min(max(done, len(inputs.taken)), total), total)
                _check_size(source, document)
                documents[order[source.location]].append((source, with_statements(document)))
                inputs.taken.add(source.location)
        for path, sources in inputs.by_path.items():
            if not any(source.location in inputs.taken for source in sources):
                raise InputError(path, f"holds no documents. Give {_KNOWN_FORMATS}.")
    found = (document for number in sorted(documents) for document in documents[number])
    return without_repeats(without_repeated_papers(found, notices), notices, keep_repeats)


def is_plain_table(source: Source, inputs: Inputs) -> bool:
    """Whether it is a table in none of the formats that are told by their columns."""
    if name_parts(source)[2] not in TABLE_SUFFIXES:
        return False
    head = "\0" if is_workbook(source) else decode_head(source.head(_HEAD_BYTES))
    others = _BY_CONTENT[: _BY_CONTENT.index(sheet)]
    return not any(reader.recognises(source, head, inputs) for reader in others)


def _read(source: Source, inputs: Inputs) -> Iterable[Document]:
    for reader in _PAIRED:
        if reader.recognises(source, "", inputs):
            return reader.read(source, inputs)
    is_named = inputs.was_named(source)
    data = source.head(_HEAD_BYTES)
    other_kind = next((say for magic, say in _OTHER_KINDS.items() if data.startswith(magic)), None)
    head = "\0" if other_kind else decode_head(data)
    if not is_named and _ABOUT_THE_CORPUS.fullmatch(source.location.rpartition("/")[2]):
        if line := plain_text.first_annotation(head):
            problem = "looks like a mention, but the file was passed over for its name"
            inputs.notices.note(f"this line {problem}. To read it, give it by name.", source, line)
        return ()
    if not is_named and s800.is_index(head):
        return ()
    for reader in _BY_CONTENT:
        if reader.recognises(source, head, inputs):
            return reader.read(source, inputs)
    problem = other_kind or (
        f"is in no format that Curator reads documents from. Give {_KNOWN_FORMATS}."
        if head.strip()
        else "is empty."
    )
    if is_named:
        raise InputError(source, problem)
    inputs.notices.set_aside(f"set aside the file, which {problem}", source)
    return ()


def _check_size(source: Source, document: Document) -> None:
    if len(document.text) > limits.MAX_DOCUMENT_CHARACTERS:
        most = f"{limits.MAX_DOCUMENT_CHARACTERS:,}"
        raise limits.past_limit(
            source, f"document {excerpt(document.id)} has over {most} characters"
        )
