"""The small things that turn a meaning, and whether a text and a name differ in them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from curator_app.linking.text.spelling import singular, stem

_GREEK = frozenset(("alpha", "beta", "gamma", "delta", "epsilon", "kappa", "lambda", "omega"))
_TYPED_FOR_GREEK = {"a": "α", "b": "β", "g": "γ", "k": "κ"}
_LATIN_FOR_GREEK = re.compile(r"(?<![^\W\d])[abgk](?=-)|(?<=[A-Z\d-])[abgk]\b")
_DENIES_NEXT = frozenset(("without", "no", "lacking"))
_DENIES_LAST = frozenset(("negative", "free", "independent"))
_NEGATING_PREFIXES = ("un", "in", "im", "ir", "a", "an", "ab", "anti")
_OPPOSITE_PREFIXES = (
    "hyper hypo", "pre post", "intra extra", "intra inter", "endo exo", "endo ecto", "micro macro",
    "sub supra", "infra supra", "tachy brady", "homo hetero", "mono poly", "uni bi", "uni multi",
    "over under", "up down",
)  # fmt: skip
_OPPOSITE_WORDS = (
    "acute chronic", "left right", "upper lower", "anterior posterior", "superior inferior",
    "dorsal ventral", "medial lateral", "proximal distal", "inner outer", "internal external",
    "increased decreased", "high low", "large small", "long short", "major minor", "early late",
    "male female", "benign malignant", "dominant recessive", "positive negative", "above below",
    "afferent efferent", "ascending descending", "primary secondary", "cis trans", "hot cold",
    "congenital acquired", "agonist antagonist", "systolic diastolic", "maternal paternal",
    "raw cooked", "wet dry",
)  # fmt: skip
_LATIN_ENDINGS = (
    ("a", "um"), ("a", "on"), ("ae", "a"), ("i", "us"), ("es", "is"), ("ices", "ex"),
    ("ices", "ix"), ("mata", "ma"), ("ina", "en"), ("ora", "us"), ("era", "us"), ("ora", "ur"),
    ("nges", "nx"), ("ides", "is"), ("ves", "f"), ("eet", "oot"), ("eeth", "ooth"), ("men", "man"),
    ("ice", "ouse"), ("ildren", "ild"),
)  # fmt: skip
_ADJECTIVE_ENDINGS = (
    ("ngeal", "nx"), ("ical", "ex ix y"), ("inal", "en"), ("cial", "ce"), ("onic", "o"),
    ("tic", "s sis sia sy"), ("ian", "y ia"), ("cular", "cle"), ("ular", "le"), ("ary", "a um e"),
    ("eal", "us is"), ("al", "- a e um us on is os"), ("ic", "- a e um us on is os y ia ism"),
    ("ar", "a e um us"), ("ous", "- a e us"), ("ive", "ion"), ("ent", "ency ence"),
)  # fmt: skip
"""Each ending, with those of the nouns that it may come from. A hyphen stands for none."""


def _both_ways(pairs: tuple[str, ...]) -> list[tuple[str, str]]:
    return [(a, b) for pair in pairs for a, b in (pair.split(), pair.split()[::-1])]


_OPPOSITES = dict(_both_ways(_OPPOSITE_WORDS))
_SWAPPED_PREFIXES = _both_ways(_OPPOSITE_PREFIXES)


@dataclass(frozen=True, slots=True)
class Details:
    """What a canonical text says in its smallest words."""

    words: frozenset[str]
    """In the singular."""
    stems: frozenset[str]
    numbers: frozenset[str]
    letters: frozenset[str]
    """Single letters, Latin or Greek."""
    denied: frozenset[str]
    """The stems and markers that it negates, however it does so."""
    affirmed: frozenset[str]


@lru_cache(maxsize=1 << 16)
def details(text: str) -> Details:
    """The details of a canonical text."""
    words = text.split()
    stems = list(map(stem, words))
    denied, affirmed = set(), set(stems)
    for at, word in enumerate(words):
        if word.startswith("non") and len(word) > 3:
            denied.add(stem(word[3:]))
        elif word in _DENIES_NEXT and words[at + 1 :]:
            denied.add(stems[at + 1])
        elif at and (word in _DENIES_LAST or word == "positive"):
            (affirmed if word == "positive" else denied).add(stems[at - 1])
    return Details(
        frozenset(map(singular, words)),
        frozenset(stems),
        frozenset(filter(str.isdigit, words)),
        frozenset(word for word in words if word in _GREEK or (len(word) == 1 and word.isalpha())),
        frozenset(denied),
        frozenset(affirmed - denied),
    )


def contradicts(text: Details, name: Details) -> bool:
    """Whether one denies what the other says, or says its opposite."""
    if not (text.denied.isdisjoint(name.affirmed) and name.denied.isdisjoint(text.affirmed)):
        return True
    extra = name.words - text.words
    return any(not opposites(word).isdisjoint(extra) for word in text.words - name.words)


@lru_cache(maxsize=1 << 14)
def opposites(word: str) -> frozenset[str]:
    """What the word's opposite would be spelt like. Most of these are no words."""
    found = {b + word.removeprefix(a) for a, b in _SWAPPED_PREFIXES if word.startswith(a)}
    if len(word) > 4:
        found.update(prefix + word for prefix in _NEGATING_PREFIXES)
        found.update(word.removeprefix(p) for p in _NEGATING_PREFIXES if len(word) > len(p) + 4)
    return frozenset({*found, _OPPOSITES.get(word, word)} - {word})


def other_numbers(word: str) -> Iterator[str]:
    """The singulars that an irregular plural may have, then the plurals of such a singular."""
    for ending, other in (*_LATIN_ENDINGS, *(pair[::-1] for pair in _LATIN_ENDINGS)):
        if word.endswith(ending) and len(word) - len(ending) >= (2 if len(ending) < 3 else 1):
            yield word.removesuffix(ending) + other


def nouns_of(word: str) -> Iterator[str]:
    """What the noun behind an adjective would be spelt like, as "pharynx" for "pharyngeal"."""
    word = word.removesuffix("ly")
    for ending, nouns in _ADJECTIVE_ENDINGS:
        if word.endswith(ending) and len(word) > len(ending) + 1:
            yield from (word.removesuffix(ending) + noun.strip("-") for noun in nouns.split())


def with_greek_letters(text: str) -> str:
    """The text with Greek letters where people type Latin ones for them, as in "TNF-a"."""
    return _LATIN_FOR_GREEK.sub(lambda letter: _TYPED_FOR_GREEK[letter[0]], text)
