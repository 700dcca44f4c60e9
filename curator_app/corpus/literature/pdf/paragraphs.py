"""Blocks cut into paragraphs and headings, and paragraphs rejoined across columns and pages."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from curator_app.corpus.literature.pdf.blocks import TextBlock, same_size
from curator_app.corpus.literature.pdf.lines import TextLine
from curator_app.corpus.model import SectionKind

REFERENCES = re.compile(
    r"[\dIVX.|\s■]*(references?( (and|&) notes| cited| list)?|(literature|works) cited|bibliography"
    r"|cited literature|notes and references|références|referencias|referências|literatur)[.:]?",
    re.IGNORECASE,
)
CAPTION = re.compile(
    r"(?i:(?:supplementary |extended data )?"
    r"(?P<what>f ?i ?g(?: ?u ?r ?e|\.)?|t ?a ?b ?l ?e|scheme))"
    r"\s?(?:[A-S]?[0-9]+|[IVX]+)(?P<mark>\s*[:|—–]\s|\.(?![0-9])|$|\s+(?=[A-Z(]))"
)
_SENTENCE_END = re.compile(
    r"(?<!\bal)(?<!\be\.g)(?<!\bi\.e)(?<!\bFig)(?<!\bvs)(?<![\s(][A-Z])(?![.:](?<=[0-9].)[0-9]+$)"
    r"[.?!:][\"”’')\]]*(\[?[0-9,–-]+\]?|\s\[[0-9,–-]+\])?$"
)
_BULLET = re.compile(r"[•▪●◦■‣]|\(?([0-9]{1,3}|[ivx]{1,4}|[a-h])[.)]\s|\[[0-9]+\]\s")
_SECTION_NUMBER = re.compile(r"([0-9]{1,2}(\.[0-9]{1,2})*\.?|[IVX]+\.)\s+(\|\s+)?[A-Z]")
_LONGEST_HEADING = 160


@dataclass(eq=False)
class Paragraph:
    """Lines that are read as one, and what they are in the paper."""

    lines: list[TextLine]
    begins_block: bool
    is_indented: bool
    ends_full: bool
    """Its last line reaches the margin, so it may go on elsewhere."""
    kind: SectionKind = "body"
    is_heading: bool = False

    @property
    def text(self) -> str:
        """Good enough to judge by: its hyphens are not mended."""
        return " ".join(line.text for line in self.lines)

    @property
    def size(self) -> float:
        return self.lines[0].size

    @property
    def page(self) -> int:
        return self.lines[0].page

    @property
    def ends_sentence(self) -> bool:
        return bool(_SENTENCE_END.search(self.lines[-1].text[-40:]))


@dataclass(frozen=True)
class BodyType:
    """How the running text is set."""

    size: float
    font: str
    width: float


def is_references_heading(text: str) -> bool:
    """Also where its letters are spaced out."""
    return len(text) < 40 and any(map(REFERENCES.fullmatch, (text, text.replace(" ", ""))))


def body_type(lines: Sequence[TextLine]) -> BodyType:
    """That of most text before the references, which in a short paper may outweigh it."""
    ends = [at for at, line in enumerate(lines) if is_references_heading(line.text)]
    before = lines[: ends[-1]] if ends and ends[-1] > len(lines) / 5 else lines
    types: Counter[tuple[float, str]] = Counter()
    for line in before:
        types[line.size, line.font] += 1 if "\t" in line.text else len(line.text)
    size, font = types.most_common(1)[0][0]
    widths = sorted(e.right - e.left for e in before if (e.size, e.font) == (size, font))
    return BodyType(size, font, widths[len(widths) // 2])


def split_blocks(blocks: Iterable[TextBlock], body: BodyType) -> list[Paragraph]:
    """The paragraphs of each block, with headings and captions told from the rest."""
    paragraphs: list[Paragraph] = []
    is_list = False
    for block in blocks:
        for lines in _split(block, body, is_list):
            first, last = lines[0], lines[-1]
            width = max(block.right - block.left, 0 if len(block.lines) > 2 else body.width)
            paragraph = Paragraph(
                lines,
                first is block.lines[0],
                first.left - block.left > 0.6 * first.size,
                last.right - block.left > 0.8 * width and width > 10 * last.size,
            )
            if _is_caption(paragraph, body):
                paragraph.kind = "caption"
            else:
                paragraph.is_heading = _is_heading(paragraph, body)
            is_list = is_list or is_references_heading(paragraph.text)
            paragraphs.append(paragraph)
    return paragraphs


def _split(block: TextBlock, body: BodyType, is_list: bool) -> Iterator[list[TextLine]]:
    lines = [block.lines[0]]
    for above, line in pairwise(block.lines):
        is_list = is_list or is_references_heading(above.text)
        indent = (line.left - above.left) / max(line.size, 1)
        steps_out = indent < -0.6 and (is_list or len(lines) > 1)
        steps_in = indent > 0.6 and not is_list and not _BULLET.match(lines[0].text)
        is_entry = is_list and above.text.endswith(".") and _BULLET.match(line.text)
        if (
            is_entry
            or _parts(lines, line, block, body)
            or ((steps_out or steps_in) and _may_begin(above, line, is_list))
        ):
            yield lines
            lines = []
        lines.append(line)
    yield lines


def _may_begin(above: TextLine, line: TextLine, is_list: bool) -> bool:
    ended = _SENTENCE_END.search(above.text[-40:]) and not line.text[0].islower()
    return bool(is_list or ended or _BULLET.match(line.text))


def _parts(lines: list[TextLine], line: TextLine, block: TextBlock, body: BodyType) -> bool:
    """Whether something other than an indent ends the paragraph `lines` before `line`."""
    above = lines[-1]
    if is_references_heading(line.text) and line.text[0].isupper():
        return True
    if is_references_heading(above.text) and len(lines) == 1:
        return True
    if max(above.text.count("\t"), line.text.count("\t")) > 1 and not _is_loose(above, line, block):
        return True
    if line.text[0].islower():
        return False
    word = line.text.split(maxsplit=1)[0]
    needed = (line.right - line.left) * (len(word) + 1) / len(line.text) + line.size
    has_room = block.right - above.right > needed
    ended = bool(_SENTENCE_END.search(above.text[-40:]))
    is_other_font = above.font != line.font
    is_set_apart = above.font != body.font and all(
        one_line.font == above.font for one_line in lines
    )
    if (
        is_other_font
        and is_set_apart
        and not above.mixes_fonts
        and (has_room or not line.mixes_fonts)
    ):
        return True  # after a heading
    if is_other_font and ended and line.font != body.font and not line.mixes_fonts:
        return True  # before a heading
    is_centred = abs((above.left - block.left) - (block.right - above.right)) < line.size
    return has_room and (ended or not is_centred)


def _is_loose(above: TextLine, line: TextLine, block: TextBlock) -> bool:
    """Justifying a line of few words spreads them as widely as a table's cells."""
    return any(
        "\t" not in one_line.text and len(one_line.text) > 30 for one_line in (above, line)
    ) and all(
        block.right - one_line.right < one_line.size and " " not in one_line.text
        for one_line in (above, line)
        if "\t" in one_line.text
    )


def _is_caption(paragraph: Paragraph, body: BodyType) -> bool:
    first = paragraph.lines[0]
    if not CAPTION.match(first.text):
        return False
    is_like_body = same_size(first.size, body.size) and first.font == body.font
    return paragraph.begins_block or not is_like_body


def _is_heading(paragraph: Paragraph, body: BodyType) -> bool:
    text, first = paragraph.text, paragraph.lines[0]
    if is_references_heading(text):
        return not text[0].islower()
    letters = sum(map(str.isalpha, text))
    if len(text) > _LONGEST_HEADING or len(paragraph.lines) > 3 or letters < max(3, len(text) / 2):
        return False
    is_numbered = bool(_SECTION_NUMBER.match(text))
    if text[0].islower() or text[-1] in ",;" or text.count("\t") > is_numbered + ("|" in text):
        return False
    if first.size > 1.08 * body.size:
        return True
    stands_out = text.isupper() or all(line.font != body.font for line in paragraph.lines)
    if first.size < 0.93 * body.size:
        return text.isupper() and len(paragraph.lines) == 1 and first.size > 0.75 * body.size
    if text[-1] == ".":
        return stands_out and not first.mixes_fonts and len(text) < 60
    return stands_out or (is_numbered and not paragraph.ends_full)


def rejoined(paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    """A paragraph takes in its continuation, past any figure, table or footnote between them."""
    result: list[Paragraph] = []
    for paragraph in paragraphs:
        before = _continued(result, paragraph)
        if before is None:
            result.append(paragraph)
        else:
            before.lines += paragraph.lines
            before.ends_full = paragraph.ends_full
    return result


def _continued(earlier: list[Paragraph], paragraph: Paragraph) -> Paragraph | None:
    first = paragraph.lines[0]
    if paragraph.is_heading or not paragraph.begins_block or paragraph.kind == "table":
        return None
    if paragraph.kind in ("caption", "title"):
        return None
    is_lower = first.text[0].islower()
    for before in reversed(earlier):
        last = before.lines[-1]
        if first.page - max(last.page, before.page) > 3:
            break
        if before.is_heading and before.kind == paragraph.kind and not is_lower:
            break
        if before.is_heading or before.kind != paragraph.kind:
            continue
        if not same_size(last.size, first.size):
            continue
        if paragraph.kind == "references":
            return before if paragraph.is_indented or is_lower else None
        if before.ends_sentence:
            is_elsewhere = first.page != last.page or first.y < last.y
            is_flush = last.font == first.font and not paragraph.is_indented
            goes_on = before.ends_full and len(before.lines) > 1 and is_elsewhere and is_flush
            if goes_on or (is_lower and before.ends_full):
                return before
        elif before.ends_full and (
            is_lower or not _BULLET.match(first.text) or first.page != last.page
        ):
            is_alike = last.font == first.font or last.mixes_fonts or first.mixes_fonts
            # A page's columns are equally wide; a note in its corner or margin is narrower.
            is_narrower = last.right - last.left < 0.6 * (first.right - first.left)
            if is_lower or (is_alike and not (is_narrower and first.page == last.page)):
                return before
        if not is_lower and before.lines[0].font == first.font and len(before.lines) > 1:
            break
        if first.page - last.page > 1 and before.ends_sentence:
            break
    return None
