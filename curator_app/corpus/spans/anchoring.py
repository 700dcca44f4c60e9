"""Checking raw mentions against their text, under the offset convention that fits best."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from curator_app.corpus.identifiers import verdict
from curator_app.corpus.model import Curation, Mention, Span, text_under
from curator_app.corpus.spans.offsets import (
    PLAIN,
    OffsetConvention,
    OffsetConverter,
    other_conventions,
)
from curator_app.corpus.spans.quotes import QuoteMatch, quote_match
from curator_app.corpus.spans.raw_mentions import RawMention
from curator_app.files import limits
from curator_app.files.text import excerpt
from curator_app.notices import Notices

DEFAULT_TYPE = "Entity"
AFTER_LEADING_SPACE = "do not count the white space that opens the text"


@dataclass(frozen=True)
class TextLayout:
    """A document's text, and what to add to the offsets of each piece that it was made from."""

    text: str
    shifts: Sequence[int] = (0,)
    quirk: str = ""
    """What is unusual about it, to follow the words "the offsets"."""


@dataclass(frozen=True)
class AnchoredText:
    """A text with the mentions that were found in it, and the spans that are only carried."""

    layout: TextLayout
    convention: OffsetConvention
    mentions: tuple[Mention, ...]
    carried: tuple[Mention, ...]


@dataclass
class _Alignment:
    layout: TextLayout
    convention: OffsetConvention
    spans: list[tuple[Span, ...] | None]
    matches: list[QuoteMatch]
    literal: int = 0
    """How many quotes match even in their white space or, if only roughly, in their ends."""

    @property
    def score(self) -> int:
        return sum(self.matches)

    @property
    def rank(self) -> tuple[int, int, int]:
        """Of two alignments that match as well, the one that assumes less is better."""
        return self.score, self.literal, -len(self.convention.quirks) - bool(self.layout.quirk)

    @property
    def quirks(self) -> str:
        return " and ".join(filter(None, [*self.convention.quirks, self.layout.quirk]))


def anchor(
    document_id: str,
    text: str | Callable[[OffsetConvention], Sequence[TextLayout]],
    raw_mentions: Sequence[RawMention],
    notices: Notices,
    *,
    byte_order_mark: bool = False,
    any_ends: bool = False,
) -> AnchoredText:
    """Find the convention under which most quotes match, and set aside what still fails.

    A text in pieces is given as a function, since their places depend on the convention too.
    """
    layouts = (lambda _: _layouts_of(text)) if isinstance(text, str) else text
    best = _align(layouts(PLAIN)[0], PLAIN, raw_mentions)
    rival = None
    perfect = sum(QuoteMatch.EXACT if raw.quote else QuoteMatch.ROUGH for raw in raw_mentions)
    if best.score < perfect:
        plain = best
        best, rival = _best_alignment(plain, layouts, raw_mentions, byte_order_mark, any_ends)
        # The format says where a span ends, so that is doubted only if nothing else fits.
        if not any_ends and QuoteMatch.EXACT not in best.matches:
            best, rival = _best_alignment(
                plain, layouts, raw_mentions, byte_order_mark, any_ends=True
            )
    if best.quirks:
        doubt = f" (they fit as well if they {rival.quirks}; check its spans)" if rival else ""
        notices.repaired(
            f"the offsets of document {document_id} {best.quirks}{doubt}; converted them",
            raw_mentions[0].file,
            raw_mentions[0].line,
        )
    mentions: dict[tuple[object, ...], Mention] = {}
    carried = []
    for raw, spans, agreed in zip(raw_mentions, best.spans, best.matches, strict=True):
        mention = _mention(best.layout.text, raw, spans, agreed, notices)
        if mention is None:
            continue
        if not raw.is_mention:
            carried.append(mention)
        elif (
            earlier := mentions.setdefault((mention.spans, mention.type), mention)
        ) is not mention:
            mentions[mention.spans, mention.type] = joined(earlier, mention)
            message = f"{excerpt(mention.text)} is annotated twice; made one mention of both"
            notices.repaired(message, raw.file, raw.line)
    in_order = sorted(mentions.values(), key=lambda mention: mention.spans)
    return AnchoredText(best.layout, best.convention, tuple(in_order), tuple(carried))


def joined(first: Mention, second: Mention) -> Mention:
    """One mention for two with the same spans and type."""
    concepts = tuple(dict.fromkeys(first.concepts + second.concepts))
    for key, kept in first.extras.items():
        if twin := second.extras.get(key, {}).get("id"):  # relations may name either
            kept.setdefault("twins", []).append(twin)
    no_concept = not concepts and (first.no_concept or second.no_concept)
    curation = first.curation or (None if first.concepts else second.curation)
    return replace(first, concepts=concepts, no_concept=no_concept, curation=curation)


def leading_space(text: str) -> int:
    """How many characters of white space open `text`."""
    return len(text) - len(text.lstrip())


def _layouts_of(text: str) -> list[TextLayout]:
    trimmed = TextLayout(text, [leading_space(text)], AFTER_LEADING_SPACE)
    return [TextLayout(text), trimmed] if text[:1].isspace() else [TextLayout(text)]


def _best_alignment(
    plain: _Alignment,
    layouts: Callable[[OffsetConvention], Sequence[TextLayout]],
    raw_mentions: Sequence[RawMention],
    byte_order_mark: bool,
    any_ends: bool,
) -> tuple[_Alignment, _Alignment | None]:
    """The best alignment, and one that is as good but puts a mention elsewhere."""
    best, rival = plain, None
    for convention in (PLAIN, *other_conventions(plain.layout.text, byte_order_mark, any_ends)):
        for layout in layouts(convention):
            alignment = _align(layout, convention, raw_mentions)
            # A rough match is a weak sign, enough only for another unit of counting.
            in_other_unit = convention == OffsetConvention(convention.unit) and not layout.quirk
            if QuoteMatch.EXACT not in alignment.matches and not (
                in_other_unit and alignment.literal
            ):
                continue
            if alignment.rank > best.rank:
                best, rival = alignment, None
            elif alignment.rank == best.rank and _disagree(alignment, best):
                rival = rival or alignment
    return best, rival


def _disagree(one: _Alignment, other: _Alignment) -> bool:
    return one.layout.text == other.layout.text and any(
        agreed and ours != theirs
        for ours, theirs, agreed in zip(one.spans, other.spans, one.matches, strict=True)
    )


def _align(
    layout: TextLayout, convention: OffsetConvention, raw_mentions: Sequence[RawMention]
) -> _Alignment:
    converter = OffsetConverter(layout.text, convention)
    alignment = _Alignment(layout, convention, [], [])
    for raw in raw_mentions:
        shift = layout.shifts[raw.piece]
        found = [converter.span(start + shift, end + shift) for start, end in raw.spans]
        spans = tuple(filter(None, found)) if found and all(found) else None
        alignment.spans.append(spans)
        alignment.matches.append(agreed := _quote_match(layout.text, spans, raw))
        if spans and agreed is QuoteMatch.EXACT:
            alignment.literal += sum(end - start + 1 for start, end in spans) == len(raw.quote) + 1
        elif spans and agreed and raw.quote:
            alignment.literal += _edges(text_under(layout.text, spans)) == _edges(raw.quote)
    return alignment


def _edges(text: str) -> tuple[bool, bool]:
    return text[0].isalnum(), text[-1].isalnum()


def _quote_match(text: str, spans: tuple[Span, ...] | None, raw: RawMention) -> QuoteMatch:
    if spans is None or _is_too_long(spans, raw):
        return QuoteMatch.NONE
    if not raw.quote:
        return QuoteMatch.ROUGH
    agreed = quote_match(text_under(text, spans), raw.quote)
    if agreed is not QuoteMatch.EXACT and len(spans) > 1:
        ordered = _in_order(spans)
        start = ordered[0][0]
        # Some tools quote the pieces in the text's order, or with the words between them.
        whole = text[start : min(ordered[-1][1], start + 2 * len(raw.quote))]
        return max(
            agreed,
            *(
                quote_match(candidate, raw.quote)
                for candidate in (text_under(text, ordered), whole)
            ),
        )
    return agreed


def _is_too_long(spans: tuple[Span, ...], raw: RawMention) -> bool:
    most = limits.MAX_MENTION_CHARACTERS + (0 if raw.is_mention else 2 * len(raw.quote))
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
    raw: RawMention,
    spans: tuple[Span, ...] | None,
    agreed: QuoteMatch,
    notices: Notices,
) -> Mention | None:
    if spans is None or agreed is QuoteMatch.NONE:
        name = excerpt(raw.quote) if raw.quote else "a mention"
        notices.set_aside(f"set aside {name}: {_fault(text, raw, spans)}", raw.file, raw.line)
        return None
    spans = _in_order(spans) if len(spans) > 1 else spans
    under = text_under(text, spans)
    if agreed is QuoteMatch.ROUGH and raw.quote:
        message = (
            f"{excerpt(raw.quote)} is quoted where the text has {excerpt(under)}; kept the span"
        )
        notices.repaired(message, raw.file, raw.line)
    concepts, no_concept = verdict(raw.ids)
    kind = raw.type.strip() or DEFAULT_TYPE
    curation = raw.curation
    if concepts and raw.match and raw.match != "exact":
        curation = replace(curation or Curation("accepted"), match=raw.match)
    return Mention(spans, under, kind, concepts, no_concept, raw.rejected, curation, raw.extras)


def _fault(text: str, raw: RawMention, spans: tuple[Span, ...] | None) -> str:
    if not raw.spans:
        return "it has no offsets"
    where = ", ".join(f"{start}-{end}" for start, end in raw.spans[:5])
    if any(start >= end for start, end in raw.spans):
        return f"its span {where} does not end after it starts"
    if spans is None:
        return f"its span {where} lies outside the text, which has {len(text):,} characters"
    if _is_too_long(spans, raw):
        return f"it is longer than the limit of {limits.MAX_MENTION_CHARACTERS:,} characters"
    return f"the text at {where} is {excerpt(text_under(text, spans))}"
