"""From what a file claims about its mentions to mentions that are checked against the text."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from curator_app.corpus.identifiers import verdict
from curator_app.corpus.model import Curation, Mention, Span, text_under
from curator_app.corpus.offsets import PLAIN, Counting, Ruler, other_countings
from curator_app.corpus.quotes import QuoteMatch, agreement
from curator_app.files import limits
from curator_app.files.text import excerpt
from curator_app.notices import Notices

DEFAULT_TYPE = "Entity"
AFTER_LEADING_SPACE = "do not count the white space that opens the text"

# As a spreadsheet may show one: 1200, 1200.0, 1,200 or 1 200.
_OFFSET = re.compile(r"\s*(-?)(?:(\d{1,3}(?:[,.\s]\d{3}){1,4})|(\d{1,15})(?:[.,]0+)?)\s*")


@dataclass(slots=True)
class RawMention:
    """A mention as its file states it, with offsets in the file's own counting."""

    spans: Sequence[Span]
    quote: str
    """Empty where the file quotes nothing."""
    type: str
    file: str
    line: int | None
    ids: list[str] = field(default_factory=list)
    extras: dict[str, Any] = field(default_factory=dict)
    rejected: tuple[str, ...] = ()
    curation: Curation | None = None
    piece: int = 0
    """Which of its layout's shifts applies."""
    is_mention: bool = True
    """False for a span that is only carried along, such as a paragraph."""


@dataclass(frozen=True)
class Layout:
    """A document's text, and what to add to the offsets of each piece that it was made from."""

    text: str
    shifts: Sequence[int] = (0,)
    habit: str = ""
    """What is unusual about it, to follow the words "the offsets"."""


@dataclass(frozen=True)
class Anchored:
    layout: Layout
    counting: Counting
    mentions: tuple[Mention, ...]
    carried: tuple[Mention, ...]


@dataclass
class _Reading:
    layout: Layout
    counting: Counting
    spans: list[tuple[Span, ...] | None]
    agreements: list[QuoteMatch]
    literal: int = 0
    """How many quotes match even in their white space or, if only roughly, in their ends."""

    @property
    def merit(self) -> int:
        return sum(self.agreements)

    @property
    def standing(self) -> tuple[int, int, int]:
        """Of two readings that match as well, the one that assumes less is better."""
        return self.merit, self.literal, -len(self.counting.habits) - bool(self.layout.habit)

    @property
    def habits(self) -> str:
        return " and ".join(filter(None, [*self.counting.habits, self.layout.habit]))


def offset(spelt: object) -> int | None:
    """A whole number as a file spells it, or None."""
    match = _OFFSET.fullmatch(str(spelt))
    return int(match[1] + (match[3] or re.sub(r"\D", "", match[2]))) if match else None


def anchor(
    document_id: str,
    text: str | Callable[[Counting], Sequence[Layout]],
    claims: Sequence[RawMention],
    notices: Notices,
    *,
    byte_order_mark: bool = False,
    any_ends: bool = False,
) -> Anchored:
    """Find the counting under which most quotes match, and set aside the claims that still fail.

    A text in pieces is given as a function, since their places depend on the counting too.
    """
    layouts = (lambda _: _layouts_of(text)) if isinstance(text, str) else text
    best = _read(layouts(PLAIN)[0], PLAIN, claims)
    rival = None
    perfect = sum(QuoteMatch.EXACT if claim.quote else QuoteMatch.ROUGH for claim in claims)
    if best.merit < perfect:
        plain = best
        best, rival = _best_reading(plain, layouts, claims, byte_order_mark, any_ends)
        # The format says where a span ends, so that is doubted only if nothing else fits.
        if not any_ends and QuoteMatch.EXACT not in best.agreements:
            best, rival = _best_reading(plain, layouts, claims, byte_order_mark, any_ends=True)
    if best.habits:
        doubt = f" (they fit as well if they {rival.habits}; check its spans)" if rival else ""
        notices.repaired(
            f"the offsets of document {document_id} {best.habits}{doubt}; converted them",
            claims[0].file,
            claims[0].line,
        )
    mentions: dict[tuple[object, ...], Mention] = {}
    carried = []
    for claim, spans, agreed in zip(claims, best.spans, best.agreements, strict=True):
        mention = _mention(best.layout.text, claim, spans, agreed, notices)
        if mention is None:
            continue
        if not claim.is_mention:
            carried.append(mention)
        elif (
            earlier := mentions.setdefault((mention.spans, mention.type), mention)
        ) is not mention:
            mentions[mention.spans, mention.type] = joined(earlier, mention)
            message = f"{excerpt(mention.text)} is annotated twice; made one mention of both"
            notices.repaired(message, claim.file, claim.line)
    in_order = sorted(mentions.values(), key=lambda mention: mention.spans)
    return Anchored(best.layout, best.counting, tuple(in_order), tuple(carried))


def joined(first: Mention, second: Mention) -> Mention:
    """One mention for two with the same spans and type."""
    concepts = tuple(dict.fromkeys(first.concepts + second.concepts))
    for key, kept in first.extras.items():
        if twin := second.extras.get(key, {}).get("id"):  # relations may name either
            kept.setdefault("twins", []).append(twin)
    no_concept = not concepts and (first.no_concept or second.no_concept)
    return replace(first, concepts=concepts, no_concept=no_concept)


def leading_space(text: str) -> int:
    return len(text) - len(text.lstrip())


def _layouts_of(text: str) -> list[Layout]:
    trimmed = Layout(text, [leading_space(text)], AFTER_LEADING_SPACE)
    return [Layout(text), trimmed] if text[:1].isspace() else [Layout(text)]


def _best_reading(
    plain: _Reading,
    layouts: Callable[[Counting], Sequence[Layout]],
    claims: Sequence[RawMention],
    byte_order_mark: bool,
    any_ends: bool,
) -> tuple[_Reading, _Reading | None]:
    """The best reading, and one that is as good but puts a mention elsewhere."""
    best, rival = plain, None
    for counting in (PLAIN, *other_countings(plain.layout.text, byte_order_mark, any_ends)):
        for layout in layouts(counting):
            reading = _read(layout, counting, claims)
            # A rough match is a weak sign, enough only for another unit of counting.
            in_other_unit = counting == Counting(counting.unit) and not layout.habit
            if QuoteMatch.EXACT not in reading.agreements and not (
                in_other_unit and reading.literal
            ):
                continue
            if reading.standing > best.standing:
                best, rival = reading, None
            elif reading.standing == best.standing and _disagree(reading, best):
                rival = rival or reading
    return best, rival


def _disagree(one: _Reading, other: _Reading) -> bool:
    return one.layout.text == other.layout.text and any(
        agreed and ours != theirs
        for ours, theirs, agreed in zip(one.spans, other.spans, one.agreements, strict=True)
    )


def _read(layout: Layout, counting: Counting, claims: Sequence[RawMention]) -> _Reading:
    ruler = Ruler(layout.text, counting)
    reading = _Reading(layout, counting, [], [])
    for claim in claims:
        shift = layout.shifts[claim.piece]
        found = [ruler.span(start + shift, end + shift) for start, end in claim.spans]
        spans = tuple(filter(None, found)) if found and all(found) else None
        reading.spans.append(spans)
        reading.agreements.append(agreed := _agreement(layout.text, spans, claim))
        if spans and agreed is QuoteMatch.EXACT:
            reading.literal += sum(end - start + 1 for start, end in spans) == len(claim.quote) + 1
        elif spans and agreed and claim.quote:
            reading.literal += _edges(text_under(layout.text, spans)) == _edges(claim.quote)
    return reading


def _edges(text: str) -> tuple[bool, bool]:
    return text[0].isalnum(), text[-1].isalnum()


def _agreement(text: str, spans: tuple[Span, ...] | None, claim: RawMention) -> QuoteMatch:
    if spans is None or _is_too_long(spans, claim):
        return QuoteMatch.NONE
    if not claim.quote:
        return QuoteMatch.ROUGH
    agreed = agreement(text_under(text, spans), claim.quote)
    if agreed is not QuoteMatch.EXACT and len(spans) > 1:
        ordered = _in_order(spans)
        start = ordered[0][0]
        # Some tools quote the pieces in the text's order, or with the words between them.
        whole = text[start : min(ordered[-1][1], start + 2 * len(claim.quote))]
        return max(
            agreed, *(agreement(each, claim.quote) for each in (text_under(text, ordered), whole))
        )
    return agreed


def _is_too_long(spans: tuple[Span, ...], claim: RawMention) -> bool:
    most = limits.MAX_MENTION_CHARACTERS + (0 if claim.is_mention else 2 * len(claim.quote))
    return sum(end - start for start, end in spans) > most


def _in_order(spans: tuple[Span, ...]) -> tuple[Span, ...]:
    ordered: list[Span] = []
    for start, end in sorted(spans):
        if ordered and start < ordered[-1][1]:
            ordered[-1] = (ordered[-1][0], max(end, ordered[-1][1]))
        else:
            ordered.append((start, end))
    return tuple(ordered)


def _mention(
    text: str,
    claim: RawMention,
    spans: tuple[Span, ...] | None,
    agreed: QuoteMatch,
    notices: Notices,
) -> Mention | None:
    if spans is None or agreed is QuoteMatch.NONE:
        name = excerpt(claim.quote) if claim.quote else "a mention"
        notices.set_aside(f"set aside {name}: {_fault(text, claim, spans)}", claim.file, claim.line)
        return None
    spans = _in_order(spans) if len(spans) > 1 else spans
    under = text_under(text, spans)
    if agreed is QuoteMatch.ROUGH and claim.quote:
        message = (
            f"{excerpt(claim.quote)} is quoted where the text has {excerpt(under)}; kept the span"
        )
        notices.repaired(message, claim.file, claim.line)
    concepts, no_concept = verdict(claim.ids)
    kind = claim.type.strip() or DEFAULT_TYPE
    return Mention(
        spans, under, kind, concepts, no_concept, claim.rejected, claim.curation, claim.extras
    )


def _fault(text: str, claim: RawMention, spans: tuple[Span, ...] | None) -> str:
    if not claim.spans:
        return "it has no offsets"
    where = ", ".join(f"{start}-{end}" for start, end in claim.spans[:5])
    if any(start >= end for start, end in claim.spans):
        return f"its span {where} does not end after it starts"
    if spans is None:
        return f"its span {where} lies outside the text, which has {len(text):,} characters"
    if _is_too_long(spans, claim):
        return f"it is longer than the limit of {limits.MAX_MENTION_CHARACTERS:,} characters"
    return f"the text at {where} is {excerpt(text_under(text, spans))}"
