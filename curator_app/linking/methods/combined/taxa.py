"""The conventions of organisms' names."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice, product

import numpy as np

from curator_app.linking.arrays import Ints
from curator_app.linking.retrieval.name_index import NameIndex
from curator_app.linking.text.canonical import canonical
from curator_app.linking.text.spelling import stem, tokens
from curator_app.ontology import Ontology
from curator_app.ontology.concept import NameKind

_REMARKS = re.compile(
    r"\b(?:gen|sp|comb|nom|subsp)\.? nov\b\.?,?"  # newly described
    r"|\s?\(T\)|(?<=\d)T\b"  # the type strain
    r"|\s\(?[A-Z][^()]*, (?:1[789]|20)\d\d\)?"  # the authority
    r"|\sspp\b\.?"  # any species of the genus
)
_SHORT_GENUS = re.compile(
    r"(?P<letters>[A-Z][a-z]{0,5}(?=\.)|[A-Z](?=\s))\.?\s*(?P<epithet>[a-z]{3,})"
)
"""As in "E. coli", "E coli", "Lb. brevis" and "Staph. aureus"."""
_VERNACULAR = re.compile(r"(?P<stem>[A-Za-z]{5,}?)(?:ae|al|a|i)")
"""As in "salmonellae", "streptococcal", "clostridia" and "lactobacilli"."""
_LATIN_ENDINGS = ("us", "um", "a")
_IRREGULAR_PLURALS = {"mice": "mouse", "lice": "louse", "geese": "goose", "oxen": "ox"}
_KINGDOMS = ("kingdom", "superkingdom", "domain", "realm")
_MOST_EPITHET_NAMES = 3000
_MOST_BINOMIALS = 12
_MOST_GENERA = 200
_LONGEST_NAME = 4
_CROSS = re.compile(r" [xX] | ?× ?")


class CapitalizedWords:
    """The words of a document that may be genera."""

    def __init__(self, text: str) -> None:
        counts = Counter(re.findall(r"\b[A-Z][a-z]{2,}\b", text))
        self._by_initial: dict[str, list[str]] = {}
        for word, _ in counts.most_common():
            self._by_initial.setdefault(word[0], []).append(word)
        self._found: dict[str, list[str]] = {}

    def like(self, pattern: str) -> list[str]:
        """The most frequent words that match a pattern, which begins with their initial."""
        if pattern not in self._found:
            words = filter(re.compile(pattern).fullmatch, self._by_initial.get(pattern[0], ()))
            self._found[pattern] = list(islice(words, _MOST_GENERA))
        return self._found[pattern]


class Taxa:
    """Reads short genera, vernacular forms and ranks in a taxonomy."""

    def __init__(self, ontology: Ontology, names: NameIndex) -> None:
        self._ontology, self._names = ontology, names
        self._group = lru_cache(1 << 16)(self._nearest_of_rank)
        self.kingdom = partial(self._group, _KINGDOMS)
        """The row of the nearest group as wide as animals, fungi or bacteria."""
        self.class_of = partial(self._group, ("class", "phylum", *_KINGDOMS))

    def spelt_out(self, text: str, capitalized: CapitalizedWords) -> str:
        """As the taxonomy would write it, with the genus that the document offers an initial."""
        words = _REMARKS.sub(" ", text).split() or [text]
        text = " ".join(_IRREGULAR_PLURALS.get(word.lower(), word) for word in words)
        if len(parents := _CROSS.split(text)) == 2 and all(parents):
            return self._hybrid(text, parents, capitalized)
        if short := _SHORT_GENUS.match(text):
            for genus in capitalized.like(_genus_pattern(short)):
                if self._is_name(f"{genus} {short['epithet']}"):
                    return f"{genus} {text[short.start('epithet') :]}"
        elif (vernacular := _VERNACULAR.fullmatch(text)) and not self._is_name(text):
            latin = (vernacular["stem"].capitalize() + ending for ending in _LATIN_ENDINGS)
            return next(filter(self._is_name, latin), text)
        return text

    def binomial_in(self, text: str, capitalized: CapitalizedWords) -> str:
        """The species that a text opens with, as in "Cervus canadensis L."; else the text."""
        words = self.spelt_out(text, capitalized).split()
        openings = (" ".join(words[:length]) for length in (3, 2))
        return next(filter(self._is_name, openings), text)

    def by_author(self, text: str) -> int | None:
        """The one taxon that is listed with this very author, as "Morus Vieillot, 1816" is."""
        words = text.split()
        for length in range(min(len(words) - 1, _LONGEST_NAME), 0, -1):
            names = self._names.exact(canonical(" ".join(words[:length])))
            rows = set(self._ontology.name_rows[names].tolist())
            cited = [row for row in rows if self._cites(row, tokens(text))]
            if len(cited) == 1 and not self._is_name(text):
                return int(cited[0])
        return None

    def binomials(self, text: str) -> Ints:
        """The two-word names that "E. coli" may stand for: current ones first, then by fame."""
        short = _SHORT_GENUS.match(text[:1].upper() + text[1:])
        if not short:
            return np.zeros(0, np.int32)
        index, ontology = self._names, self._ontology
        epithet = index.word_terms([stem(canonical(short["epithet"]))])[0]
        names = index.words.names_with(epithet)
        names = names[(index.words.term_counts(names) == 2) & (index.last_words[names] == epithet)]
        names = names[:_MOST_EPITHET_NAMES]
        genus = re.compile(f"{_genus_pattern(short)} ")
        names = names[[bool(genus.match(name)) for name in ontology.names.take(names)]]
        rows = ontology.name_rows[names]
        fame = sum(
            starts[rows + 1] - starts[rows]
            for starts in (ontology.child_starts, ontology.name_starts)
        )
        order = np.lexsort((-fame, ontology.name_kinds[names] != NameKind.LABEL))
        best_known: Ints = names[order[:_MOST_BINOMIALS]]
        return best_known

    def species_above(self, row: int) -> Iterator[int]:
        """The species of a strain or a subspecies; nothing for any other taxon."""
        for _ in range(4):
            for row in self._ontology.parent_rows(row)[:1].tolist():  # noqa: B020
                if self._ontology.rank_of(row) == "species":
                    yield row
                    return

    def _cites(self, row: int, words: list[str]) -> bool:
        """The words open one of the taxon's citations, whose year may be left out."""
        citations = map(tokens, self._ontology.authorities_of(row))
        return any(citation[: len(words)] == words for citation in citations)

    def _hybrid(self, text: str, parents: list[str], capitalized: CapitalizedWords) -> str:
        """The cross as the taxonomy lists it, whichever parent comes first."""
        first, second = (self.spelt_out(parent, capitalized) for parent in parents)
        if second.islower() and " " not in second and " " in first:  # Populus alba x tremula
            second = f"{first.split()[0]} {second}"
        spellings = (
            [parent, *self._ontology.names.take(self.binomials(parent))]
            for parent in (first, second)
        )
        pairs = list(product(*spellings))
        crosses = [*map(" x ".join, pairs), *(f"{other} x {one}" for one, other in pairs)]
        return next(filter(self._is_name, [text, *crosses]), crosses[0])

    def _nearest_of_rank(self, ranks: tuple[str, ...], row: int) -> int:
        depths = self._ontology.depths
        # Only a step towards the root, so that a cycle in a user's file ends.
        above = [up for up in self._ontology.parent_rows(row).tolist() if depths[up] < depths[row]]
        reached = not above or self._ontology.rank_of(row) in ranks
        return row if reached else self._group(ranks, above[0])

    def _is_name(self, text: str) -> bool:
        return len(self._names.exact(canonical(text))) > 0


def _genus_pattern(short: re.Match[str]) -> str:
    """A word that holds the short form's letters in their order."""
    return "[a-z]*".join(short["letters"]) + "[a-z]{2,}"
