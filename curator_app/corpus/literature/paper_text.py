"""A paper's text, put together in the same way whatever file it came from."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from curator_app.corpus.inputs import name_parts
from curator_app.corpus.model import Citation, Document, Section, SectionKind
from curator_app.errors import InputError
from curator_app.files.sources import Source
from curator_app.files.text import counted
from curator_app.notices import Notices

_INLINE_TAG = re.compile(r"</?(?:i|b|u|em|strong|su[bp]|inf|sc|italic|bold|span)(?: \w+=[^<>]*)?>")
_BLOCK_TAG = re.compile(r"</?(?:jats:\w+|p|br|h[1-6]) ?/?>")
_RAISED = re.compile(r"<sup>([^<>]*)</sup>")
_MARK = re.compile(r"(?:[0-9]{1,3}|[a-h])(?: ?[-–,] ?(?:[0-9]{1,3}|[a-h]))*")
_WORD_END = re.compile("[A-Za-z][a-z]{3}")
_ENTITY = re.compile(r"&#?\w+;")
_PLACEHOLDER = re.compile(r"\W*(no abstract( is)?( available)?|n/?a|nan|none|null)\W*", re.I)


class PaperText:
    """Collects paragraphs, one to a line, into sections that cover the text."""

    def __init__(self) -> None:
        self.length = 0
        """Where the next paragraph will start."""
        self._paragraphs: list[str] = []
        self._starts: list[tuple[SectionKind, int, str]] = []

    def add_heading(self, kind: SectionKind, heading: str) -> None:
        """Begin a section. Without a heading, its first paragraph begins it."""
        if heading:
            self._starts.append((kind, self.length, heading))
            self._append(heading)

    def add(self, kind: SectionKind, paragraph: str, *, new_section: bool = False) -> None:
        """Go on with the last section if it is of this kind."""
        if not paragraph.strip():
            return
        if new_section or not self._starts or self._starts[-1][0] != kind:
            self._starts.append((kind, self.length, ""))
        self._append(paragraph)

    def document(self, citation: Citation, fallback_id: str, source: str) -> Document:
        """Its id is the PMID, else the DOI, else `fallback_id`."""
        text = "\n".join(self._paragraphs)
        ends = [*(start for _, start, _ in self._starts[1:]), len(text)]
        sections = tuple(
            Section(kind, start, end, heading)
            for (kind, start, heading), end in zip(self._starts, ends, strict=False)
        )
        id = citation.pmid or citation.doi or fallback_id
        return Document(id, text, source=source, citation=citation, sections=sections)

    def _append(self, paragraph: str) -> None:
        self._paragraphs.append(paragraph)
        self.length += len(paragraph) + 1


def one_line(text: str) -> str:
    """With each run of white space as one space."""
    return " ".join(text.split())


def is_mark_after_word(before: str, raised: str) -> bool:
    """Whether raised characters cite or point to a note, as no unit or symbol precedes them."""
    return bool(_MARK.fullmatch(raised.strip()) and _WORD_END.search(before[-4:]))


def without_markup(text: str) -> str:
    """Less the HTML that reference managers leave in titles and abstracts; `p<0.05` stays."""

    def set_off(raised: re.Match[str]) -> str:
        before = raised.string[max(raised.start() - 4, 0) : raised.start()]
        return f" [{raised[1]}]" if is_mark_after_word(before, raised[1]) else raised[1]

    text = _BLOCK_TAG.sub(" ", _INLINE_TAG.sub("", _RAISED.sub(set_off, text)))
    return one_line(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


def abstract_document(citation: Citation, abstract: str, fallback_id: str, source: str) -> Document:
    """The title, a line break and the abstract, which is also how PubTator lays them out."""
    title = without_markup(citation.title)
    text = PaperText()
    text.add("title", title)
    text.add("abstract", "" if _PLACEHOLDER.fullmatch(abstract) else without_markup(abstract))
    citation = replace(citation, title=title, journal=one_line(citation.journal))
    return text.document(citation, fallback_id, source)


def abstract_documents(
    records: Iterable[tuple[Citation, str]],
    source: Source,
    notices: Notices,
    own_ids: Sequence[str] = (),
) -> list[Document]:
    """A document for each citation and abstract of a reading list.

    One with no PMID or DOI gets its entry of `own_ids`, or else the file's stem and its number.
    """
    listed = list(records)
    stem = name_parts(source)[1]
    documents = []
    for number, (citation, abstract) in enumerate(listed, 1):
        fallback_id = f"{stem}-{number}" if len(listed) > 1 else stem
        own_id = own_ids[number - 1] if own_ids else ""
        document = abstract_document(citation, abstract, own_id or fallback_id, source.location)
        if any(map(str.isalnum, document.text)):
            documents.append(document)
        else:
            notices.set_aside(f"set aside record {number}, which has no title or abstract", source)
    if not documents:
        raise InputError(source, "has no record with a title or an abstract. Export it again.")
    if bare := [document.id for document in documents if document.sections[-1].kind == "title"]:
        named = ", ".join(bare[:5]) + (", ..." if len(bare) > 5 else "")
        message = f"found no abstract for {counted(len(bare), 'paper')}, only the title ({named})"
        notices.note(message, source)
    return documents
