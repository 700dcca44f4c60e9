"""Which paragraphs are the abstract, the tables, a figure's labels and the reference list."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile

from curator_app.corpus.literature.paper_ids import year_in
from curator_app.corpus.literature.pdf.blocks import same_size
from curator_app.corpus.literature.pdf.paragraphs import (
    CAPTION,
    BodyType,
    Paragraph,
    is_references_heading,
)
from curator_app.corpus.literature.pdf.tables import is_prose

_ABSTRACT = re.compile(
    r"(A ?(?i:b ?s ?t ?r ?a ?c ?t)|S ?(?i:u ?m ?m ?a ?r ?y))($|\s*[.:—–]|\s+[A-Z])"
)
_KEYWORDS = re.compile(r"k ?e ?y[ -]?w ?o ?r ?d ?s?\b|index terms", re.IGNORECASE)
_OPENING = re.compile(r"[\d.|\sI]*(introduction|background)\W*", re.IGNORECASE)
_ABSTRACT_PART = re.compile(
    r"(objective|aim|purpose|method|material|design|setting|participant|patient|result|finding"
    r"|principal|main|conclusion|interpretation|significance|discussion|case|trial|funding"
    r"|importance|context|rationale|exposure|intervention|measurement|outcome|limitation)",
    re.IGNORECASE,
)
_PART_LABEL = re.compile(r"[A-Z][\w ,/&]{2,40}:(?= \S)|[A-Z]{3,}(?= \S)")
_AFTER_REFERENCES = re.compile(
    r"appendi|supp(orting|lementa)|acknowledg|figure legends|(online |materials and )?methods$"
    r"|publisher.s note|author contributions",
    re.IGNORECASE,
)
_ENTRY_NUMBER = re.compile(r"\[?([0-9]{1,3})(?:[.\])]?\s+\D|[A-Z])")
_PAGES_WITH_ABSTRACT = 2
_SHORTEST_ABSTRACT = 350
_SHORTEST_REFERENCE_LIST = 5


def in_sections(paragraphs: list[Paragraph], body: BodyType) -> list[Paragraph]:
    """With their kinds set, and with the parts of each table, figure and abstract together."""
    for para in paragraphs:  # a list of keywords may be set like a heading
        if _KEYWORDS.match(para.text) and re.search("[,;·]", para.text):
            para.is_heading = False
    parts = _mark_floats(paragraphs, body)
    moved = {part for pieces in parts.values() for part in pieces}
    paragraphs = [e for p in paragraphs if p not in moved for e in (p, *parts.get(p, ()))]
    _mark_references([para for para in paragraphs if para.kind == "body"], body)
    front = [para for para in paragraphs if para.page < _PAGES_WITH_ABSTRACT]
    abstract = _abstract([para for para in front if para.kind == "body"], body)
    if not abstract:
        return paragraphs
    for paragraph in abstract:
        paragraph.kind = "abstract"
    end = paragraphs.index(abstract[-1]) + 1
    before = [para for para in paragraphs[:end] if para.kind != "abstract"]
    for paragraph in before:  # authors and banners
        paragraph.is_heading = paragraph.is_heading and bool(_OPENING.fullmatch(paragraph.text))
    return [*before, *abstract, *paragraphs[end:]]


def _mark_floats(
    paragraphs: Sequence[Paragraph], body: BodyType
) -> dict[Paragraph, list[Paragraph]]:
    """What lies under a table's caption, or over a figure's, as far as the next running text."""
    parts: dict[Paragraph, list[Paragraph]] = {}
    flow = [
        para
        for para in paragraphs
        if para.kind != "body"
        or is_references_heading(para.text)
        or (para.size > 0.96 * body.size and not para.is_heading and is_prose(para, body))
    ]
    in_flow = set(flow)
    for at, caption in enumerate(paragraphs):
        match = CAPTION.match(caption.lines[0].text) if caption.kind == "caption" else None
        if match is None:
            continue
        is_table = match["what"][0] in "Tt"
        top = caption.lines[0].y
        page = [
            para for para in paragraphs[max(at - 500, 0) : at + 500] if para.page == caption.page
        ]
        side = 1 if is_table else -1
        left, right = _extent(caption)
        bounds = (
            (para.lines[0].y - top) * side
            for para in page
            if para in in_flow and _extent(para)[0] < right and _extent(para)[1] > left
        )
        reach = min((bound for bound in bounds if bound > 0), default=1e9)
        inside = [
            para
            for para in page
            if para not in in_flow
            and para.kind == "body"
            and 0 < (para.lines[0].y - top) * side < reach
        ]
        for para in sorted(inside, key=lambda para: para.lines[0].y * side):
            start, end = _extent(para)
            beside = (other for other in page if other in in_flow and other.kind == "body")
            if not (start < right and end > left) and (
                any(_in_column(para, e) for e in beside)
                or any(_lies_between(e, para, top) for e in page if e in in_flow)
                or (len(para.lines) > 1 and is_prose(para, body))
            ):
                continue  # it belongs to the next column
            if _belongs_to_flow(para, body, is_table, caption.page):
                if start < right and end > left:
                    break
                continue
            para.kind, para.is_heading = "table" if is_table else "caption", False
            parts.setdefault(caption, []).append(para)
            if "\t" in para.text:
                left, right = min(left, start), max(right, end)
    return {caption: sorted(found, key=lambda e: e.lines[0].y) for caption, found in parts.items()}


def _belongs_to_flow(paragraph: Paragraph, body: BodyType, is_table: bool, page: int) -> bool:
    if paragraph.size > 0.96 * body.size:
        is_last_line = paragraph.lines[0].font == body.font and paragraph.ends_sentence
        return "\t" not in paragraph.text[6:] and (
            is_last_line or (paragraph.is_heading and paragraph.begins_block)
        )
    return not is_table and (not page or is_prose(paragraph, body))


def _extent(paragraph: Paragraph) -> tuple[float, float]:
    return min(e.left for e in paragraph.lines), max(e.right for e in paragraph.lines)


def _in_column(paragraph: Paragraph, prose: Paragraph) -> bool:
    """Whether it stands close above or below running text, in the same column."""
    (start, end), (left, right) = _extent(paragraph), _extent(prose)
    gap = max(prose.lines[0].y - paragraph.lines[-1].y, paragraph.lines[0].y - prose.lines[-1].y)
    return start < right and end > left and gap < 2.2 * prose.size


def _lies_between(prose: Paragraph, paragraph: Paragraph, level: float) -> bool:
    """Whether running text in the paragraph's column parts it from a caption at this `level`."""
    (start, end), (left, right) = _extent(paragraph), _extent(prose)
    low, high = sorted((level, paragraph.lines[0].y))
    return start < right and end > left and low < prose.lines[0].y < high


def _mark_references(paragraphs: Sequence[Paragraph], body: BodyType) -> None:
    starts = [
        at
        for at, para in enumerate(paragraphs)
        if para.is_heading
        and is_references_heading(para.text)
        and any(year_in(entry.text) for entry in paragraphs[at + 1 : at + 6])
    ]
    if not starts:
        _mark_numbered_list(paragraphs)
    for start in starts:
        heading = paragraphs[start]
        heading.kind = "references"
        for para in paragraphs[start + 1 :]:
            is_like = (para.size, para.lines[0].font) == (heading.size, heading.lines[0].font)
            is_named = len(para.text) < 60 and _AFTER_REFERENCES.match(para.text)
            if (para.is_heading and is_like and not year_in(para.text)) or (
                is_named and (para.is_heading or not para.ends_sentence)
            ):
                break
            is_larger = para.size > 1.05 * paragraphs[start + 1].size
            # The other column's running text may end lower than the list begins.
            if para.page == heading.page and is_larger and same_size(para.size, body.size):
                continue
            para.kind, para.is_heading = "references", False


def _mark_numbered_list(paragraphs: Sequence[Paragraph]) -> None:
    """Some journals print the list with no heading: it counts up from 1, and is full of years."""
    runs: list[list[int]] = []
    for at, paragraph in enumerate(paragraphs):
        for line in paragraph.lines:
            number = int(match[1]) if (match := _ENTRY_NUMBER.match(line.text)) else 0
            if number == 1:
                runs.append([at])
            elif runs and number == len(runs[-1]) + 1 and at - runs[-1][-1] < 12:
                runs[-1].append(at)
    for run in (run for run in runs if len(run) >= _SHORTEST_REFERENCE_LIST):
        size = paragraphs[run[0]].size
        entries = [e for e in paragraphs[run[0] : run[-1] + 1] if same_size(e.size, size)]
        if sum(bool(year_in(line.text)) for e in entries for line in e.lines) > 0.7 * len(run):
            for para in entries:
                para.kind, para.is_heading = "references", False


def _abstract(front: Sequence[Paragraph], body: BodyType) -> list[Paragraph]:
    start = next((at for at, para in enumerate(front) if _ABSTRACT.match(para.text)), None)
    if start is None:
        return _unlabelled_abstract(front, body)
    label = front[start]
    label.is_heading = len(label.text) < 20
    found, prose = [label], None if label.is_heading else label
    for para in front[start + 1 :]:
        is_beside = prose is not None and para.size < 0.96 * prose.size and not para.is_heading
        if prose and (_KEYWORDS.match(para.text) or _OPENING.fullmatch(para.text)):
            break
        if is_beside:
            continue
        if prose and para.is_heading and not _ABSTRACT_PART.match(para.text):
            break
        if prose and not para.is_heading and not same_size(para.size, prose.size):
            break
        # With no heading after it, only its end at the foot of the page tells.
        has_ended = found[-1].ends_sentence and not found[-1].ends_full
        if prose and para.page > label.page and has_ended and not _ABSTRACT_PART.match(para.text):
            break
        found.append(para)
        prose = prose or (None if para.is_heading else para)
    return found[:-1] if len(found) > 2 and found[-1].is_heading else found


def _unlabelled_abstract(front: Sequence[Paragraph], body: BodyType) -> list[Paragraph]:
    """The first long stretch of sentences, if it is set apart from the running text."""
    for at, para in enumerate(front):
        if _OPENING.fullmatch(para.text):
            break
        if len(parts := _labelled_parts(front[at:])) > 2:
            return parts
        words = para.text.split()
        if len(para.text) > _SHORTEST_ABSTRACT and sum(map(str.islower, words)) > 0.6 * len(words):
            left, right = _extent(para)
            is_like_body = (para.size, para.lines[0].font) == (body.size, body.font)
            introduced = any(_OPENING.fullmatch(later.text) for later in front[at:])
            is_apart = introduced or not is_like_body or right - left > 1.3 * body.width
            return [para] if is_apart and para.size > 0.8 * body.size else []
    return []


def _labelled_parts(paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    """The paragraphs at the start that each begin with a label such as "Aim:" or "METHODS"."""

    def is_labelled(paragraph: Paragraph) -> bool:
        label = _PART_LABEL.match(paragraph.text)
        return bool(label and (_ABSTRACT_PART.match(label[0]) or _OPENING.fullmatch(label[0])))

    return list(takewhile(is_labelled, paragraphs))
