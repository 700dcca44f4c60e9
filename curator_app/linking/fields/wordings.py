"""Everyday words for animals and organs, which ontologies seldom list."""

from __future__ import annotations

from collections.abc import Mapping

from curator_app.linking.text.spelling import singular_key

# Each line has a taxon's names, to be tried in turn, and then the words that stand for it.
_ANIMALS = """
Bos taurus, cattle, cow: bovine, calf, calves, heifer, steer, bull, bullock, ox, oxen, beef, veal
Sus scrofa, pig, swine: porcine, hog, sow, boar, piglet, gilt, barrow, shoat, pork
Ovis aries, sheep: ovine, lamb, ewe, ram, mutton
Capra hircus, goat: caprine
Equus caballus, horse: equine, foal, mare, stallion, gelding, colt, filly, pony
Canis lupus familiaris, Canis familiaris, dog: canine, puppy
Felis catus, cat: feline, kitten
Mus musculus, mouse: murine, mice
Rattus, rat: rats
Oryctolagus cuniculus, rabbit: leporine, rabbits
Homo sapiens, human: patient, man, woman, infant, child, children
Gallus gallus, chicken: hen, chick, broiler, pullet, rooster, cockerel
Meleagris gallopavo, turkey: poult
Anas platyrhynchos, duck: duckling
Anatidae, goose: geese, gosling, waterfowl
Columba livia, pigeon: pigeons, squab
Laridae, gull: seagull, sea gull, gulls
Psittaciformes, parrot: psittacine
Aves, bird: avian, poultry, fowl, birds
Cervidae, deer: cervine, cervid, venison, fawn
Camelidae: camelid
Serpentes, snake: snakes
Testudines, turtle: turtles, tortoise
Sauropsida, Reptilia, reptile: reptiles, reptilian
Primates, primate: simian
Actinopterygii, fish: piscine
"""
_ORGANS = """
feces: fecal, dung, droppings, poop, scat, manure
liver: hepatic
kidney: renal
lung: pulmonary
heart: cardiac
nose: nasal
mouth: oral, buccal
stomach: gastric, tripe
spleen: splenic
skin: cutaneous, dermal, hide
eye: ocular
brain: cerebral
intestine: enteric, bowel
colon: colonic
urine: urinary
cerebrospinal fluid: CSF
"""
_ADJECTIVE_ENDINGS = {
    "eal": ("x", "ea", "us", "eum"),
    "al": ("a", "um", "us", "e"),
    "ic": ("a", "us"),
}
_PLURAL_ENDINGS = {"ae": ("a",), "a": ("um",), "i": ("us",), "ves": ("f",), "es": ("",)}

FUNCTION_WORDS = frozenset(
    [
        "a",
        "all",
        "an",
        "and",
        "at",
        "by",
        "for",
        "from",
        "in",
        "of",
        "on",
        "or",
        "the",
        "to",
        "with",
    ]
)
IDLE_WORDS = FUNCTION_WORDS | frozenset(
    [
        "fresh",
        "frozen",
        "frz",
        "raw",
        "dried",
        "cooked",
        "smoked",
        "ground",
        "whole",
        "boneless",
        "skinless",
        "hot",
        "cold",
        "natural",
        "organic",
        "artificial",
        "retail",
        "white",
        "black",
        "blue",
        "red",
        "green",
        "yellow",
        "brown",
        "pooled",
        "pool",
        "composite",
        "sample",
        "samples",
        "specimen",
        "swab",
        "swabs",
        "sponge",
        "sponges",
        "isolate",
        "isolated",
        "source",
        "content",
        "contents",
        "necropsy",
    ]
)
"""They say how a thing was kept or taken, and leave what it is as it was."""
FODDER_WORDS = frozenset(("feed", "food", "foods", "treat", "treats", "chow"))
"""An animal that stands before one of these is meant to eat the sample, and is not its source."""


def _by_word(lines: str) -> dict[str, tuple[str, ...]]:
    entries = (line.split(": ") for line in lines.strip().splitlines())
    return {
        singular_key(word): tuple(names.split(", "))
        for names, words in entries
        for word in words.split(", ")
    }


ANIMAL_NAMES = _by_word(_ANIMALS)
_ORGAN_NAMES = _by_word(_ORGANS)


def plural_or_singular(words: str) -> list[str]:
    """The other number of lower-case `words`, as far as its ending tells."""
    return [singular_key(words), f"{words}s", *_with_endings(words, _PLURAL_ENDINGS)]


def nouns_for(words: str) -> list[str]:
    """What an adjective may stand for, as "cloacal" does for the cloaca."""
    return [*_ORGAN_NAMES.get(singular_key(words), ()), *_with_endings(words, _ADJECTIVE_ENDINGS)]


def _with_endings(words: str, endings: Mapping[str, tuple[str, ...]]) -> list[str]:
    return [
        words.removesuffix(old) + new
        for old, others in endings.items()
        if words.endswith(old) and len(words) > len(old) + 2
        for new in others
    ]
