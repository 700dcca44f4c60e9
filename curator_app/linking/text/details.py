"""The small things that turn a meaning, and whether a text and a name differ in them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import filterfalse

from curator_app.linking.text.spelling import stem

_GREEK = frozenset(("alpha", "beta", "gamma", "delta", "epsilon", "kappa", "lambda", "omega"))
_TYPED_FOR_GREEK = {"a": "α", "b": "β", "g": "γ", "k": "κ"}
_LATIN_FOR_GREEK = re.compile(r"(?<![^\W\d])[abgk](?=-)|(?<=[A-Z\d-])[abgk]\b")
_DENIES_NEXT = frozenset(("without", "no", "lacking", "lack", "absence", "absent", "sans"))
_DENIES_LAST = frozenset(("negative", "free", "independent", "absent"))
_BEFORE_THE_DENIED = frozenset(("of", "for", "a", "an", "any", "the", "mention", "evidence"))
_EITHER_WAY = re.compile(r"\bwith (?:or |and |and or )?without\b")
_SHORT_WITH = re.compile(r"(?<![\w/])w/(o(?:ut)?\b|(?=\s)|(?=\w{3}))", re.IGNORECASE)
_OTHER_DENIAL = re.compile(
    r",? (?:with no|no|lacking|sans|(?:in the )?absence of|without (?:mention|evidence) of) (.+)"
    r"|, (.+) absent$",
    re.IGNORECASE,
)
_AGE = re.compile(
    r"aged?\s*[:=]?\s*(\d{1,3})"
    r"|(?:aged?\s*[:=]?\s*)?(\d{1,3})[ -]?(?:y|yrs?|years?)(?:[ ./]?o(?:ld)?\.?)?",
    re.IGNORECASE,
)
_MORE = (
    "increased increase increasing elevated elevation raised high higher excess excessive gain "
    "enhanced heightened upregulated upregulation enlarged enlargement overload"
)
_LESS = (
    "decreased decrease decreasing reduced reduction lowered low diminished loss deficient "
    "deficiency deficit insufficient insufficiency depleted depletion downregulated downregulation"
)
DIRECTIONS = dict.fromkeys(_MORE.split(), 1) | dict.fromkeys(_LESS.split(), -1)
"""Words that say only that there is more of something, or less."""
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
class Claims:
    """What a canonical text says is absent, and what it says is there."""

    denied: frozenset[str]
    """The stems and markers that it negates, however it does so."""
    affirmed: frozenset[str]


@lru_cache(maxsize=1 << 16)
def claims(text: str) -> Claims:
    """The claims of a canonical text. "With or without aura" makes none about aura."""
    words = _EITHER_WAY.split(text)[0].split()
    stems = list(map(stem, words))
    denied = set()
    for at, word in enumerate(words):
        after = words[at + 1 :]
        if word.startswith("non") and len(word) > 3:
            denied.add(stem(word[3:]))
        elif after and (
            word in _DENIES_NEXT or (word in _DENIES_LAST and after[0] in ("of", "for"))
        ):
            denied.add(stem(next(filterfalse(_BEFORE_THE_DENIED.__contains__, after), after[0])))
        elif at and word in _DENIES_LAST:
            denied.add(stems[at - 1])
    return Claims(frozenset(denied), frozenset(stems) - denied)


def may_deny(word: str) -> bool:
    """A text with no such word denies nothing."""
    return word in _DENIES_NEXT or word in _DENIES_LAST or word.startswith("non")


def is_letter(word: str) -> bool:
    """A single letter, Latin or Greek."""
    return word in _GREEK or (len(word) == 1 and word.isalpha())


def direction(word: str) -> int:
    """1 for "elevated" and "hypertension", -1 for "loss" and "hypotension", and otherwise 0."""
    return DIRECTIONS.get(word) or word.startswith("hyper") - word.startswith("hypo")


def with_years(text: str) -> str:
    """An age in full. One with no unit, as in "age: 54", is in years."""
    age = _AGE.fullmatch(text)
    return f"{age[1] or age[2]} year old" if age else text


def denied_by_without(text: str) -> str:
    """The text with "without" for its other ways to say that something is absent."""
    return _OTHER_DENIAL.sub(lambda denial: f" without {denial[1] or denial[2]}", text)


def with_and_without(text: str) -> str:
    """The text with "w/" and "w/o" spelt out."""
    return _SHORT_WITH.sub(lambda short: "without " if short[1] else "with ", text)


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
