"""What a PDF says of itself: its title, its DOI and its year."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from curator_app.corpus.literature.paper_ids import dois_in, year_in
from curator_app.corpus.literature.pdf.blocks import TextBlock, same_size
from curator_app.corpus.literature.pdf.lines import TextLine

_KIND_OF_PAPER = re.compile(
    r"((original|research|review|brief|short|case|regular|full|open|rapid|systematic) ?)+"
    r"(article|paper|report|communication|research|access|review|investigation)s?"
    r"|(the )?(\w+ )?journal of [^:]{0,50}",
    re.IGNORECASE,
)
_NAME_WITH_MARK = re.compile(r"[A-Z][\w.'’-]* [A-Z][a-zà-ž]{2,},?[0-9*∗†‡][0-9*∗†‡,]*(?:$| )")
_WITHIN_NAMES = re.compile(r"and|van|von|de[lnr]?|d[aiou]s?|l[ae]|[a-z]\b.*|[^a-z].*")
_SUPPLEMENT = re.compile(
    r"\W*(?:(?:online|electronic|web|S\d+) )?(?:"
    r"(?:supplementa(?:ry|l)|supporting)(?: online)? (?:information|materials?|data|methods"
    r"|figures?|tables?|appendix|files?|text|content|notes?|results)"
    r"|supplement to|(?:online|data) supplement|appendix|additional file)\b",
    re.IGNORECASE,
)
# As Elsevier, Springer, Wiley, PLOS and people name them.
_SUPPLEMENT_FILE = re.compile(
    r"(?:^|[\W_])(?:mmc\d+|MOESM\d+|sup-\d{4}|s\d{3}$|suppl?(?:ement(?:ary|al)?)?\d*$)", re.I
)
_DATED = re.compile(
    r"(?:©|\(c\)|copyright|published)[^0-9]{0,30}(?:[0-9]{1,2}\D{1,12})?(\d{4})", re.I
)


def title_block(
    blocks: Sequence[TextBlock], stated: str, heads: Iterable[TextLine]
) -> TextBlock | None:
    """The largest type that is no journal's name, or the block that the file's own title spells."""
    stated = _letters(stated)
    repeated = [_letters(line.text) for line in heads]

    def merit(block: TextBlock) -> tuple[bool, bool, float, float]:
        text = _text(block)
        letters, words = _letters(text), len(re.findall(r"[^\W\d]{2,}", text))
        # A short title may run as a head, just like a journal's name. Only it has authors under it.
        is_signed = 0 < words < 7 and _has_authors_below(block, blocks)
        is_banner = _KIND_OF_PAPER.fullmatch(text) or (
            words < 7 and not is_signed and any(letters in head for head in repeated)
        )
        is_authors = "," in text and _lists_authors(text)
        is_likely = (is_signed or 2 < words < 60) and not is_banner and not is_authors
        first = block.lines[0]
        is_large = first.size > 1.15 * usual
        return (
            is_likely and letters == stated,
            is_large and (is_likely or (0 < words < 3 and not is_banner and letters == stated)),
            round(first.size) if is_likely else 0,
            -first.y,
        )

    sizes = sorted(line.size for block in blocks for line in block.lines)
    usual = sizes[len(sizes) // 2] if sizes else 0
    return max(blocks, key=merit, default=None)


def title_lines(block: TextBlock, blocks: Sequence[TextBlock]) -> list[TextLine]:
    """Loosely spaced lines make several blocks; in a manuscript the authors share the block."""
    first, *others = block.lines
    # The kind of article may stand right above, in the same size.
    is_label = (
        len(first.text.split()) < 4 and first.right - first.left < (block.right - block.left) / 2
    )
    if (
        others
        and is_label
        and (first.font != others[0].font or _KIND_OF_PAPER.fullmatch(first.text))
    ):
        first = others[0]
    below = (line for block in blocks for line in block.lines if line.y > first.y + 1)
    lines = [first]
    for line in sorted(below, key=lambda line: line.y):
        if (
            not same_size(line.size, first.size)
            or line.left > block.right
            or line.right < block.left
        ):
            continue
        is_own = line in block.lines
        is_alike = line.font == first.font or line.mixes_fonts or lines[-1].mixes_fonts
        if len(block.lines) > 5 and (not is_alike or len(lines) == 2):
            break
        if line.font != first.font and _lists_authors(line.text):
            break
        if not is_own and not (is_alike and line.y - lines[-1].y < 1.9 * first.size):
            break
        lines.append(line)
    return lines


def is_supplement(title: Sequence[TextLine], page: Sequence[TextLine], file_stem: str) -> bool:
    """Whether it says so in, above or right under its title. Lower down, papers point to theirs."""
    above = [line for line in page if line.y <= title[-1].y + 1]
    below = sorted((line for line in page if line.y > title[-1].y + 1), key=lambda line: line.y)
    return (
        any(_SUPPLEMENT.match(line.text) for line in (*above, *below[:1]))
        or _SUPPLEMENT_FILE.search(file_stem) is not None
    )


def own_doi(first_page: Iterable[str], heads: Iterable[str], metadata: Mapping[str, str]) -> str:
    """The DOI that the paper bears most often. A tie gives none: a wrong one would join papers."""
    printed = Counter(doi for text in first_page for doi in dois_in(text))
    votes = Counter(printed)
    for text in (*heads, *metadata.values()):
        votes.update(dois_in(text))
    # A figure's DOI is the paper's with an ending, and a DOI cut by a line's end lacks one.
    for doi in list(votes):
        parent = re.sub(r"[./](?:[gts][0-9]{3}|(?:fig|table|supp)-[0-9]+)$", "", doi)
        if parent != doi:
            votes[parent] += votes.pop(doi)
    ranked = votes.most_common(2)
    return ranked[0][0] if ranked and (len(ranked) == 1 or ranked[0][1] > ranked[1][1]) else ""


def own_year(first_page: Iterable[str], heads: Iterable[str]) -> int | None:
    """That of its copyright or publication, else that in most running heads."""
    dated = (year_in(match[1]) for text in first_page if (match := _DATED.search(text)))
    in_heads = Counter(filter(None, (year_in(re.sub(r"\S*/\S*", "", text)) for text in heads)))
    return next(filter(None, dated), None) or max(in_heads, key=in_heads.__getitem__, default=None)


def _lists_authors(text: str) -> bool:
    """Nothing but names, of which one has the mark of an address or a note."""
    return bool(_NAME_WITH_MARK.search(text)) and all(map(_WITHIN_NAMES.fullmatch, text.split()))


def _has_authors_below(block: TextBlock, blocks: Sequence[TextBlock]) -> bool:
    last = block.lines[-1]
    below = (block for block in blocks if 0 < block.lines[0].y - last.y < 3 * last.size)
    nearest = min(below, key=lambda each: each.lines[0].y, default=None)
    return nearest is not None and _lists_authors(nearest.lines[0].text)


def _text(block: TextBlock) -> str:
    return " ".join(line.text for line in block.lines)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()
