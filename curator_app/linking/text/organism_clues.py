"""Where a document names organisms, which tells whose gene a symbol stands for."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from curator_app.corpus.model import Document, Span
from curator_app.corpus.sentences import sentence_spans
from curator_app.ontology.organisms import HUMAN, Organism, known_organisms

_BEFORE_A_GENE = re.compile(r"[ -]?(?:(?:and|or) \w+ |(?:recombinant|full-length|\() ?)?")
_AFTER_A_GENE = re.compile(
    r" ?(?:\(?[-+−]/[-+−]\)?|-? ?(?:null|deficient|knock-?out|KO|transgenic|mutant))[ -]"
    r"|(?: gene| protein)? (?:of|from) "
)
_NEAR = 30
_HUMAN_ITSELF = ("human", "humans", "homo sapiens")


class Clue(NamedTuple):
    """Words that name an organism."""

    start: int
    end: int
    taxon: int
    plain: bool
    """False for a cell line, a strain or "patients", which only imply it."""


class OrganismClues:
    """The clues in one document. Organisms with no genes at hand count too: they are rivals."""

    def __init__(self, document: Document, organisms: Iterable[Organism] = ()) -> None:
        self.text = " ".join([document.text, *document.cells.values()])
        unlisted = frozenset(o for o in organisms if o.taxon not in known_organisms() and o.name)
        pattern, meanings = _pattern(unlisted)
        self.clues = [
            Clue(*found.span(), *meaning)
            for found in pattern.finditer(self.text)
            if (meaning := meanings.get(found[0]) or meanings.get(_folded(found[0])))
        ]
        self._starts = [clue.start for clue in self.clues]
        self.counts = Counter(clue.taxon for clue in self.clues)
        self.main = document.organism or next(iter(self.counts.most_common(1)), (0,))[0]
        """The one that a curator has set, or else the most named; 0 if there is none."""

    def attached_to(self, span: Span) -> int:
        """The taxon that is written as part of a mention, as in "mouse Tert" or "Tert-/- mice"."""
        start, end = span
        for clue in self.within(start, end):
            return clue.taxon
        for clue in reversed(self.within(start - _NEAR, start)):
            if clue.plain and _BEFORE_A_GENE.fullmatch(self.text, clue.end, start):
                return clue.taxon
        for clue in self.within(end, end + _NEAR)[:1]:
            if clue.plain and _AFTER_A_GENE.fullmatch(self.text, end, clue.start):
                return clue.taxon
        return 0

    def within(self, start: int, end: int) -> list[Clue]:
        """Those that begin in this stretch."""
        return self.clues[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def last_before(self, offset: int) -> int:
        """The taxon that was named last; 0 if none was."""
        at = bisect_left(self._starts, offset)
        return self.clues[at - 1].taxon if at else 0

    def sentence_of(self, offset: int) -> Span:
        """The stretch of the sentence in which a character lies."""
        at = bisect_right(self._sentences, offset, key=lambda span: span[0])
        return self._sentences[max(at - 1, 0)]

    @cached_property
    def _sentences(self) -> list[Span]:
        return sentence_spans(self.text) or [(0, len(self.text))]


def _folded(words: str) -> str:
    return " ".join(words.replace(".", ". ").split()).lower()


@lru_cache(8)
def _pattern(more: frozenset[Organism]) -> tuple[re.Pattern[str], dict[str, tuple[int, bool]]]:
    """And each spelling's taxon, with whether it is a plain name."""
    any_case: dict[str, tuple[int, bool]] = {}
    as_written: dict[str, tuple[int, bool]] = {}
    for organism in dict.fromkeys([*known_organisms().values(), *more]):
        genus, *rest = organism.name.split()
        short = [f"{genus[0]}. {rest[0]}"] if len(rest) == 1 else []
        for name in filter(None, (organism.name, organism.common_name, *short, *organism.words)):
            plain = organism.taxon != HUMAN or name.lower() in _HUMAN_ITSELF
            any_case.setdefault(_folded(name), (organism.taxon, plain))
        as_written |= {name: (organism.taxon, name == genus) for name in organism.proper_names}

    def either(names: Iterable[str]) -> str:
        escaped = map(re.escape, sorted(names, key=len, reverse=True))
        return "|".join(escaped).replace(r"\.\ ", r"\.\s?").replace(r"\ ", r"\s")

    # "CAT", "RAT" and "Fly-1" are genes: only a first letter may be a capital.
    words = either({form for name in any_case for form in (name, name.capitalize())})
    acronyms = {o.common_name for o in known_organisms().values() if o.common_name[1:2].isupper()}
    pattern = rf"\b(?:{words}|{either([*as_written, *acronyms])})(?![a-z]|-\d\b)"
    return re.compile(pattern), any_case | as_written
