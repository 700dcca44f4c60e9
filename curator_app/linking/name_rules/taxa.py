"""The conventions of organisms' names."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from curator_app.linking.arrays import Ints
from curator_app.linking.name_rules.plain import CapitalizedWords, NameRules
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
_WIDE_GROUPS = {
    "man", "human", "virus", "bacterium", "bacillus", "fungus", "mold", "yeast", "parasite",
    "agent", "plant", "tree", "grass", "weed", "alga", "fish", "bird", "worm", "fruit", "rot",
}  # fmt: skip
"""A paper uses these of many organisms, even if it names only one."""
_KINGDOMS = ("kingdom", "superkingdom", "domain", "realm")
_CLASSES = ("class", "phylum", *_KINGDOMS)
_BINOMIAL = re.compile(r"([A-Z])[a-z]+ ([a-z]{3,})")
_MOST_EPITHET_NAMES = 3000
_MOST_BINOMIALS = 12
_LONGEST_NAME = 4
_CROSS = re.compile(r" [xX] | ?× ?")


class TaxonRules(NameRules):
    """Reads short genera, vernacular forms, authors and ranks in a taxonomy."""

    in_english = False
    has_scientific_names = True
    tagger_class = "species"

    def __init__(self, ontology: Ontology) -> None:
        super().__init__(ontology)
        self._group = lru_cache(1 << 16)(self._nearest_of_rank)

    @cached_property
    def _names(self) -> NameIndex:
        return NameIndex(self.ontology)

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

    def glossed_by(self, text: str, gloss: str, capitalized: CapitalizedWords) -> str:
        """Only a binomial is a gloss, and it needs none. A parasite after its host is none."""
        words = self.spelt_out(gloss, capitalized).split()
        openings = (" ".join(words[:length]) for length in (3, 2))  # as in "Cervus canadensis L."
        gloss = next(filter(self._is_name, openings), gloss)
        if self._is_binomial(text) or not self._is_binomial(gloss):
            return ""
        classes, its = (
            {self._group(_CLASSES, row) for row in self._rows_named(name)} for name in (text, gloss)
        )
        return gloss if not classes or classes & its else ""

    def everyday_words(self, row: int) -> list[str]:
        """The heads of a species' common names: "wolf" and "wolves" for the gray wolf."""
        ontology = self.ontology
        if ontology.rank_of(row) not in ("species", "subspecies"):
            return []
        names = range(*ontology.name_starts[row : row + 2])
        common = (ontology.names[n] for n in names if ontology.name_kinds[n] == NameKind.COMMON)
        heads = {name.split()[-1] for name in common if name.split()[-1].islower()} - _WIDE_GROUPS
        plurals = {re.sub("fe?$", "ves", head) for head in heads}
        plurals |= {plural for plural, one in _IRREGULAR_PLURALS.items() if one in heads}
        return sorted(heads | plurals)

    def realm(self, row: int) -> int:
        return self._group(_KINGDOMS, row)

    def worth_embedding(self) -> Ints:
        """The common names: a Latin name's vector tells no more than its letters."""
        return np.flatnonzero(self.ontology.name_kinds == NameKind.COMMON)

    def short_form(self, name: str) -> str:
        binomial = _BINOMIAL.fullmatch(name)
        return f"{binomial[1]} {binomial[2]}" if binomial else ""

    def cited(self, text: str) -> int | None:
        """The one taxon that is listed with this very author, as "Morus Vieillot, 1816" is."""
        words = text.split()
        for length in range(min(len(words) - 1, _LONGEST_NAME), 0, -1):
            rows = set(self._rows_named(" ".join(words[:length])))
            cited = [row for row in rows if self._cites(row, tokens(text))]
            if len(cited) == 1 and not self._is_name(text):
                return int(cited[0])
        return None

    def shortened_to(self, text: str) -> Ints:
        """The two-word names that "E. coli" may stand for: current ones first, then by fame."""
        short = _SHORT_GENUS.match(text[:1].upper() + text[1:])
        if not short:
            return np.zeros(0, np.int32)
        index, ontology = self._names, self.ontology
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

    def usually_meant(self, row: int) -> Iterator[int]:
        """The species of a strain or a subspecies; nothing for any other taxon."""
        for _ in range(4):
            for row in self.ontology.parent_rows(row)[:1].tolist():  # noqa: B020
                if self.ontology.rank_of(row) == "species":
                    yield row
                    return

    def _is_word_meant(self, name: int, found: str, lower_case: set[str], proper: bool) -> bool:
        """Thousands of genera are spelt like ordinary words: Data, Major, Axis."""
        if (listed := self.ontology.names[name])[0].isupper():
            return found == listed and found.lower() not in lower_case
        return not proper and bool(self.ontology.name_kinds[name] == NameKind.COMMON)

    def _rows_named(self, text: str) -> list[int]:
        rows: list[int] = self.ontology.name_rows[self._names.exact(canonical(text))].tolist()
        return rows

    def _is_binomial(self, text: str) -> bool:
        kinds = self.ontology.name_kinds[self._names.exact(canonical(text))]
        return " " in text and text[0].isupper() and bool((kinds <= NameKind.SYNONYM).any())

    def _cites(self, row: int, words: list[str]) -> bool:
        """The words open one of the taxon's citations, whose year may be left out."""
        citations = map(tokens, self.ontology.authorities_of(row))
        return any(citation[: len(words)] == words for citation in citations)

    def _hybrid(self, text: str, parents: list[str], capitalized: CapitalizedWords) -> str:
        """The cross as the taxonomy lists it, whichever parent comes first."""
        first, second = (self.spelt_out(parent, capitalized) for parent in parents)
        if second.islower() and " " not in second and " " in first:  # Populus alba x tremula
            second = f"{first.split()[0]} {second}"
        spellings = (
            [parent, *self.ontology.names.take(self.shortened_to(parent))]
            for parent in (first, second)
        )
        pairs = list(product(*spellings))
        crosses = [*map(" x ".join, pairs), *(f"{other} x {one}" for one, other in pairs)]
        return next(filter(self._is_name, [text, *crosses]), crosses[0])

    def _nearest_of_rank(self, ranks: tuple[str, ...], row: int) -> int:
        depths = self.ontology.depths
        # Only a step towards the root, so that a cycle in a user's file ends.
        above = [up for up in self.ontology.parent_rows(row).tolist() if depths[up] < depths[row]]
        reached = not above or self.ontology.rank_of(row) in ranks
        return row if reached else self._group(ranks, above[0])

    def _is_name(self, text: str) -> bool:
        return len(self._names.exact(canonical(text))) > 0


def _genus_pattern(short: re.Match[str]) -> str:
    """A word that holds the short form's letters in their order."""
    return "[a-z]*".join(short["letters"]) + "[a-z]{2,}"
