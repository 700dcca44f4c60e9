"""A PDF as one document, which keeps where each page begins."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import pairwise

from curator_app.corpus.credits import with_credits_apart
from curator_app.corpus.inputs import Inputs, name_parts
from curator_app.corpus.literature.paper_text import PaperText
from curator_app.corpus.literature.pdf.blocks import TextBlock, line_spacings, page_blocks
from curator_app.corpus.literature.pdf.first_page import (
    is_supplement,
    own_doi,
    own_year,
    title_block,
    title_lines,
)
from curator_app.corpus.literature.pdf.hyphens import LineJoiner
from curator_app.corpus.literature.pdf.lines import (
    LINE_END_HYPHEN,
    LineNumbers,
    TextLine,
    page_lines,
)
from curator_app.corpus.literature.pdf.opening import opened_pdf
from curator_app.corpus.literature.pdf.paragraphs import (
    CAPTION,
    Paragraph,
    body_type,
    rejoined,
    split_blocks,
)
from curator_app.corpus.literature.pdf.running_heads import running_heads
from curator_app.corpus.literature.pdf.sections import in_sections
from curator_app.corpus.literature.pdf.tables import mark_stray_tables
from curator_app.corpus.literature.titles import ABOUT_A_PAPER
from curator_app.corpus.model import Citation, Document
from curator_app.errors import InputError
from curator_app.files import limits
from curator_app.files.sources import Source
from curator_app.files.text import counted

MAX_PAGES = 2_000

_RECOGNISE_TEXT = "Run it through a program that recognises text (OCR), and give the result."


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    return source.head(1024).lstrip(b"\xef\xbb\xbf\0 \t\r\n").startswith(b"%PDF-")


def read(source: Source, inputs: Inputs) -> list[Document]:
    try:
        pages, metadata = _load(source)
        heads = running_heads(pages)
        pages = [[line for line in lines if line not in heads] for lines in pages]
        _check_text(source, pages)
    except InputError as error:
        if inputs.was_named(source):
            raise
        inputs.notices.set_aside(f"set aside the file, which {error.problem}", source)
        return []
    if blank := sum(not lines for lines in pages):
        message = f"found no text on {counted(blank, 'page')} of {len(pages)}: pictures or scans"
        inputs.notices.note(message, source)
    return [_document(source, pages, sorted(heads, key=lambda e: (e.page, e.y, e.left)), metadata)]


def _load(source: Source) -> tuple[list[list[TextLine]], dict[str, str]]:
    import pypdfium2

    try:
        with opened_pdf(source.read_bytes()) as pdf:
            if len(pdf) > MAX_PAGES:
                raise limits.past_limit(source, f"has more than {MAX_PAGES:,} pages")
            pages, numbers = [], LineNumbers()
            for number in range(len(pdf)):
                with closing(pdf[number]) as page:
                    pages.append(page_lines(page, number, numbers))
            try:
                return pages, pdf.get_metadata_dict(skip_empty=True)
            except UnicodeError:
                return pages, {}
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            problem = "is locked with a password. Save a copy without one, and give that."
        else:
            problem = "is a PDF that is damaged or cut short. Download it again."
        raise InputError(source, problem) from error


def _check_text(source: Source, pages: list[list[TextLine]]) -> None:
    text = "".join(line.text for lines in pages for line in lines)
    # A scan may still carry a library's stamp on one page.
    if len(text) < 10 or (len(pages) > 1 and len(text) < 40 * len(pages) and not all(pages)):
        raise InputError(source, f"has no text: it is probably a scan. {_RECOGNISE_TEXT}")
    if sum(map(str.isalnum, text)) < len(text) / 4:
        raise InputError(source, f"has no text that can be copied as letters. {_RECOGNISE_TEXT}")


def _document(
    source: Source, pages: list[list[TextLine]], heads: list[TextLine], metadata: dict[str, str]
) -> Document:
    spacings = line_spacings(pages)
    blocks = [page_blocks(lines, spacings) for lines in pages]
    lines = [line for page in blocks for block in page for line in block.lines]
    joiner, body = LineJoiner([line.text for line in lines]), body_type(lines)
    front = next(page for page in blocks if page)
    block = title_block(front, metadata.get("Title", ""), heads)
    title = title_lines(block, front) if block else []
    rest = (
        TextBlock(kept, block.left, block.right)
        for page in blocks
        for block in page
        if (kept := [line for line in block.lines if line not in title])
    )
    paragraphs = in_sections(split_blocks(rest, body), body)
    mark_stray_tables(paragraphs, body)
    # A plot's dots and a formula's brackets are printed as text too.
    worded = (para for para in rejoined(paragraphs) if any(map(str.isalnum, para.text)))
    paragraphs = [Paragraph(title, True, False, False, "title"), *worded]

    def plain(paragraph: Paragraph) -> str:
        return "".join(_pieces(paragraph, joiner))

    printed = [
        plain(para)
        for para in paragraphs
        if para.page == title[0].page
        and para.kind != "references"
        and not (para.kind == "body" and para.size == body.size and len(para.lines) > 3)
    ]
    in_heads = [line.text for line in heads]
    heading = plain(paragraphs[0]).rstrip("*†‡∗⋆☆★, ")
    stem = name_parts(source)[1]
    doi = own_doi(printed, in_heads, metadata)
    if is_supplement(title, [line for block in front for line in block.lines], stem):
        doi = ""  # it is that of the paper, whose title it may bear too
    elif ABOUT_A_PAPER.match(heading) and own_doi((), in_heads, metadata):
        doi = own_doi((), in_heads, metadata)  # its text cites the paper that it is about
    citation = Citation(heading, own_year(printed, in_heads), doi=doi)
    text, starts = _assembled(paragraphs, joiner)
    document = text.document(citation, stem, source.location)
    starts += [len(document.text)] * (len(pages) - len(starts))
    return with_credits_apart(replace(document, pages=tuple(starts)))


def _assembled(paragraphs: list[Paragraph], joiner: LineJoiner) -> tuple[PaperText, list[int]]:
    """The text, and the offset at which each page begins."""
    text = PaperText()
    starts: list[int] = []
    # What interrupts a paragraph goes before or after it, so as to stay on its own page.
    for paragraph in sorted(paragraphs, key=_place):
        pieces = list(_pieces(paragraph, joiner))
        offset = text.length
        for line, piece in zip(paragraph.lines, pieces, strict=True):
            starts += [offset] * (line.page + 1 - len(starts))
            offset += len(piece)
        joined = "".join(pieces)
        if paragraph.is_heading:
            text.add_heading(paragraph.kind, joined)
        else:
            is_new = paragraph.kind == "caption" and bool(CAPTION.match(joined))
            text.add(paragraph.kind, joined, new_section=is_new)
    return text, starts


def _place(paragraph: Paragraph) -> tuple[int, int]:
    return paragraph.page, paragraph.lines[-1].page


def _pieces(paragraph: Paragraph, joiner: LineJoiner) -> Iterator[str]:
    gap = "\t" if paragraph.kind == "table" else " "
    texts = [line.text.replace("\t", gap) for line in paragraph.lines]
    yield from (joiner.ending(line, following) for line, following in pairwise(texts))
    yield texts[-1].replace(LINE_END_HYPHEN, "-")
