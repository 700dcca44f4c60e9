"""Real names written in another way that means the same, to train and to test with."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from random import Random

from curator_app.ontology import Ontology

_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII", "XIII")
_GREEK = {"alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "kappa": "κ"}
_LATIN = {"um": "a", "us": "i", "a": "ae", "is": "es", "ex": "ices"}
_LATIN_NOUN = r"\b(\w{3,}(?:ul|ell|ill|i|e|br|yt|os|t|ch))(um|us|a|is|ex)$"

_RESPELLINGS: dict[str, list[tuple[str, str | Callable[[re.Match[str]], str]]]] = {
    "numerals": [
        (rf"(?<=[a-z] )({'|'.join(_ROMAN)})(?=$|[ ,])", lambda m: str(_ROMAN.index(m[1]) + 1)),
        (r"(?<=[a-z] )([1-9]|1[0-3])(?=$| |, )", lambda m: _ROMAN[int(m[1]) - 1]),
    ],
    "Greek letters": [(rf"\b({'|'.join(_GREEK)})\b", lambda m: _GREEK[m[1]])],
    "signs": [(r"(?<=[A-Z\d])-(positive|negative)\b,?", lambda m: "+-"[m[1] == "negative"])],
    "negation": [(r"\b([Nn]on)-(?=[a-z])", r"\1"), (r"\b([Nn]on)(?=[a-z]{6})(?![ae]n)", r"\1-")],
    "Latin plurals": [(_LATIN_NOUN, lambda m: m[1] + _LATIN[m[2]])],
}
KINDS = tuple(_RESPELLINGS)


def respelt_names(ontology: Ontology, kind: str, random: Random) -> Iterator[tuple[str, int]]:
    """Labels respelt in one of the `KINDS`, with their rows. None is itself a listed name."""
    listed = {name.lower() for name in ontology.names}
    for row in random.sample(range(len(ontology)), len(ontology)):
        label = ontology.label_of(row)
        respelt = (re.sub(old, new, label) for old, new in _RESPELLINGS[kind])
        if text := next((each for each in respelt if each.lower() not in listed), None):
            yield text, row
