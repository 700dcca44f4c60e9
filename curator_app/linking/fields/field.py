"""One field of a column, and how strongly it claims some words of a cell."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from curator_app.linking.fields.wordings import (
    ANIMAL_NAMES,
    FUNCTION_WORDS,
    IDLE_WORDS,
    nouns_for,
    plural_or_singular,
)
from curator_app.linking.retrieval.exact import ExactNames
from curator_app.linking.text.spelling import normalized, singular_key
from curator_app.ontology import Ontology
from curator_app.ontology.concept import NameKind
from curator_app.progress import Progress, silent

_LONGEST_SYMBOL = 3
_HITS_READ = 5

_key = lru_cache(1 << 16)(singular_key)


class Strength(IntEnum):
    """Of two fields that know the same words, the stronger takes them."""

    LOOSE = 1
    """A genus, which may also be an ordinary word."""
    BORROWED = 2
    """A term that the ontology took over from another, whose field has the better right."""
    DERIVED = 3
    NAME = 4
    ANIMAL = 5
    """A calf is an animal before it is part of a leg."""
    TAUGHT = 6


class Claim(NamedTuple):
    """What a field makes of some words."""

    strength: Strength
    name: str = ""
    """What to rank in their place, where the ontology does not have the words themselves."""
    lineage: tuple[str, ...] = ()
    """From a root down to the concept that they name."""


class Field:
    """A type with its ontologies. `ranks` narrows each of them."""

    def __init__(
        self,
        ontologies: Sequence[Ontology],
        ranks: Sequence[Sequence[str]] = (),
        progress: Progress = silent,
    ) -> None:
        self.ontologies = ontologies
        self.is_taxonomy = any(ontology.is_taxonomy for ontology in ontologies)
        self._taught: Mapping[str, str] = {}
        self._lookups = [
            (ontology, ExactNames(ontology, progress, stemmed=False), ontology.rank_mask(allowed))
            for ontology, allowed in zip(ontologies, ranks or [()] * len(ontologies), strict=True)
        ]
        self.untaught_claim = cache(self._claim)
        self.has_all = cache(self._has_all)
        self.lineage = cache(self._lineage)

    def taught_with(self, taught: Mapping[str, str]) -> Field:
        """`taught` has words by their `singular_key`, each with its concept, or "" for none."""
        field = copy(self)
        field._taught = taught
        return field

    def claim(self, words: str) -> Claim | None:
        claim = self.untaught_claim(words)
        if not self._taught or (concept := self._taught.get(_key(words))) is None:
            return claim
        if claim and claim.lineage[-1] == concept:
            return claim._replace(strength=Strength.TAUGHT)
        return Claim(Strength.TAUGHT, "", self.lineage(concept)) if concept else None

    def _claim(self, words: str) -> Claim | None:
        plain = normalized(words)
        if (
            not any(letter.isalpha() for letter in plain)
            or len(plain) < 2
            or plain in FUNCTION_WORDS
        ):
            return None
        claims = list(self.named(words))
        # "frozen" is left over, unless a field has it as its very name.
        if IDLE_WORDS.issuperset(plain.split()):
            return next((claim for claim in claims if claim.strength == Strength.NAME), None)
        for name in ANIMAL_NAMES.get(singular_key(words), ()):
            if animal := next(self.named(name), None):
                borrowed = animal.strength == Strength.BORROWED
                claims.append(
                    Claim(animal.strength if borrowed else Strength.ANIMAL, name, animal.lineage)
                )
                break
        if len(plain) > _LONGEST_SYMBOL or not claims:
            for names, strength in (
                (plural_or_singular(plain), Strength.NAME),
                (nouns_for(plain), Strength.DERIVED),
                ([" ".join(plain.split()[::-1])] * (plain.count(" ") == 1), Strength.DERIVED),
            ):
                claims += (
                    Claim(min(strength, claim.strength), name, claim.lineage)
                    for name in names
                    for claim in self.named(name)
                    if claim.strength > Strength.LOOSE
                )
        return max(claims, key=lambda claim: claim.strength, default=None)

    def named(self, words: str) -> Iterator[Claim]:
        """One for each concept that has these very words as a name."""
        for ontology, lookup, allowed in self._lookups:
            for number in lookup.find(words):
                row, name = int(ontology.name_rows[number]), ontology.names[number]
                kind = NameKind(ontology.name_kinds[number])
                is_symbol = name.isupper() or len(name) < _LONGEST_SYMBOL
                if (allowed is not None and not allowed[row]) or (is_symbol and name != words):
                    continue
                if kind > NameKind.ACRONYM:
                    continue
                strength = Strength.NAME
                if ontology.imported[row] and ontology.imported_count < len(ontology):
                    strength = Strength.BORROWED
                elif ontology.is_taxonomy and kind != NameKind.COMMON and name.isalpha():
                    if name.istitle() and not words[0].isupper():
                        continue
                    strength = Strength.LOOSE if name.istitle() else strength
                yield Claim(strength, "", tuple(ontology.lineage(ontology.ids[row])))

    def _has_all(self, words: str) -> bool:
        """Whether one name holds all these words. A taxon's name is either there or not."""
        wanted = set(singular_key(words).split())
        return any(
            wanted <= set(singular_key(hit.matched).split())
            for ontology in self.ontologies
            if not ontology.is_taxonomy
            for hit in ontology.search(words, _HITS_READ)
        )

    def _lineage(self, concept: str) -> tuple[str, ...]:
        holders = (ontology for ontology in self.ontologies if concept in ontology)
        return next((tuple(holder.lineage(concept)) for holder in holders), (concept,))
