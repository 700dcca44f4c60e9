"""Values as people type them, made up from an ontology's names, and names that say the opposite."""

from __future__ import annotations

import random
import re
import string

from curator_app.ontology import Ontology

_AMOUNTS = ("0.01", "0.5", "1", "2", "2.5", "5", "10", "20", "50", "100", "250", "1000", "30000")
_UNITS = (
    *("micromolar", "millimolar", "nanomolar", "molar", "uM", "mM", "nM", "percent", "%", "ppm"),
    *("mg", "mg/kg", "ug/ml", "ng/mL", "g/L", "milligram per kilogram", "microgram per milliliter"),
    *("units", "hours", "days", "ml", "cm"),
)
_SIDES = ("left", "right", "bilateral", "left side", "right side", "both sides")
_WORDS_BEFORE = (
    *("normal", "healthy", "whole", "fresh", "frozen", "total", "other", "unspecified", "pooled"),
    *("human", "mouse", "rat", "adult", "primary", "cultured", "suspected", "self-reported"),
)
_WORDS_AFTER = (
    *("NOS", "NEC", "unspecified", "other", "sample", "specimen", "control", "treated", "group"),
    *("unclassified", "not otherwise specified", "replicate 2", "baseline", "unknown type"),
)
_ASIDES = ("adjusted for", "excluding", "based on", "in", "vs", "from", "after", "without", "")
_OPPOSITES = (
    ("increased|elevated|high|raised|higher|excess", "decreased|reduced|low|lowered|lower"),
    (
        "positive regulation|upregulation|activation",
        "negative regulation|downregulation|inhibition",
    ),
    ("enlarged|large|big", "small|undersized"),
    ("positive", "negative"),
    ("with|with|w/", "without|w/o|with no|lacking"),
    ("presence", "absence|lack"),
    ("left", "right"),
    ("upper|superior", "lower|inferior"),
    ("anterior|front", "posterior|rear"),
    ("inner|internal", "outer|external"),
    ("proximal", "distal"),
    ("dorsal", "ventral"),
    ("early", "late"),
    ("acute", "chronic"),
    ("benign", "malignant"),
    ("dominant", "recessive"),
    ("male", "female"),
    ("mature", "immature"),
    ("long", "short"),
    ("hot|warm", "cold"),
    ("agonist", "antagonist"),
)
_SENSES = {
    word: (same.split("|"), other.split("|"))
    for pair in _OPPOSITES
    for same, other in (pair, pair[::-1])
    for word in same.split("|")
}
_POLAR = re.compile(rf"\b(?:{'|'.join(sorted(_SENSES, key=len, reverse=True))})\b")
_PREFIXES = {"hyper": "hypo", "hypo": "hyper", "macro": "micro", "micro": "macro", "non": ""}
_PREFIX = re.compile(rf"\b({'|'.join(_PREFIXES)})[- ]?(?=[a-z]{{4}})")
_NUMBER = re.compile(r"(?<![\d.,])\d{1,3}(?![\d.,])")
_SHORTEST_MISSPELT = 7


def made_up_value(ontology: Ontology, row: int, name: str, chance: random.Random) -> str:
    """A text that means the concept, made from one of its names."""
    if _POLAR.search(name) and chance.random() < 0.6:
        return _POLAR.sub(lambda word: chance.choice(_SENSES[word[0]][0]), name, count=1)
    parent = _above(ontology, row, chance)
    kind, wider = map(ontology.label_of, (parent, _above(ontology, parent, chance)))
    if chance.random() < 0.4:
        name = _reworded(name, kind, chance)
        if chance.random() < 0.6:
            return name
    other = _short_label(ontology, chance)
    synonym = chance.choice(ontology.names_of(row))
    dose = f"{chance.choice(_AMOUNTS)} {chance.choice(_UNITS)}"
    side, code = chance.choice(_SIDES), made_up_code(chance)
    aside = f"{chance.choice(_ASIDES)} {other}".strip()
    after = chance.choice(_WORDS_AFTER)
    forms = {
        (f"{name} {dose}", f"{name} {dose}", f"{dose} {name}", f"{name} ({dose})"): 4,
        (
            f"{name} {code}",
            f"{code} {name}",
            f"{name} ({code})",
            f"{name}_{chance.randrange(9)}",
        ): 2,
        (f"{name} ({side})", f"{side} {name}", f"{name}, {side}"): 1,
        (f"{name} ({synonym})", f"{name} ({_initials(name)})", f"{_initials(name)} ({name})"): 2,
        (f"{name} ({aside})",): 3,
        (f"{name} in {other}", f"{name} from {other}", f"{other} {name}"): 2,
        (f"{name} ({kind})", f"{kind}: {name}", f"{kind} - {name}", f"{name}, {kind}"): 2,
        (f"{wider} > {kind} > {name}", f"{other} > {kind} > {name}"): 2,
        (f"{chance.choice(_WORDS_BEFORE)} {name}", f"{name} {after}", f"{name}, {after}"): 3,
    }
    return chance.choice(chance.choices(list(forms), list(forms.values()))[0])


def made_up_code(chance: random.Random) -> str:
    """An abbreviation or a catalogue number that stands for nothing."""
    letters = "".join(chance.choices(string.ascii_uppercase, k=chance.randint(1, 4)))
    number = chance.randrange(10 ** chance.randint(1, 5))
    return chance.choice((f"{letters}{number}", f"{letters}-{number}", f"{letters}{letters[0]}X"))


def contrary(name: str, chance: random.Random) -> str | None:
    """The name with its direction, negation or number changed, if it has one."""
    changed = {
        _POLAR.sub(lambda word: chance.choice(_SENSES[word[0]][1]), name, count=1),
        _PREFIX.sub(lambda prefix: _PREFIXES[prefix[1]], name, count=1),
        _NUMBER.sub(lambda number: str(int(number[0]) + chance.choice((1, 2, 10))), name, count=1),
    }
    return chance.choice(sorted(changed - {name})) if changed != {name} else None


def has_direction(name: str) -> bool:
    """Whether a word of the name has an opposite."""
    return bool(_POLAR.search(name))


def _reworded(name: str, kind: str, chance: random.Random) -> str:
    """The name in another order, in the plural, misspelt, shortened or without its kind."""
    words = name.split()
    forms = [f"{name}s"] if name[-1] in "dlmnrte" else [name]
    if len(name) >= _SHORTEST_MISSPELT:
        at = chance.randrange(2, len(name) - 1)
        if name[at].isalpha():
            forms.append(name[:at] + chance.choice(("", name[at] * 2)) + name[at + 1 :])
    if " of " in name:
        part, whole = name.split(" of ", 1)
        forms += [f"{whole} {part}", f"{whole}, {part}"]
    elif words[1:]:
        forms.append(f"{' '.join(words[1:])}{chance.choice((', ', ' - '))}{words[0]}")
        forms.append(f"{words[-1]} ({' '.join(words[:-1])})")
    if words[1:] and words[-1] == kind.rpartition(" ")[2]:
        forms.append(" ".join(words[:-1]))
    if words[2:]:
        forms.append(f"{words[0]} {_initials(' '.join(words[1:]))}")
        forms.append(" ".join(word[:4] if len(word) > 8 else word for word in words))
    return chance.choice(forms)


def _initials(name: str) -> str:
    words = re.findall(r"\w+", name)
    return ("".join(word[0] for word in words) if words[1:] else name[:3]).upper()


def _above(ontology: Ontology, row: int, chance: random.Random) -> int:
    return int(chance.choice(ontology.parent_rows(row).tolist() or [row]))


def _short_label(ontology: Ontology, chance: random.Random) -> str:
    return min(map(ontology.label_of, chance.choices(range(len(ontology)), k=12)), key=len)
