"""The pieces of a typed value: its names, and the doses, remarks and steps beside them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal

Role = Literal["name", "dose", "remark", "step"]
"""A remark stands in brackets. A step leads to the next piece, as in "Aquatic > Lake"."""

_SCALE = r"(?:femto|pico|nano|micro|milli|centi|deci|kilo)?"
_UNIT = (
    rf"(?i:{_SCALE}(?:molar|moles?|grams?|lit(?:er|re)s?|grays?|units?)|percent|ppm|ppb|degrees?"
    r"|[fpnuµμm]?mol|[pnuµμmk]g|[uµμmd]l|hours?|hrs?|minutes?|mins?|[nuµμm]m)"
    r"|[Mgh]|I?U|c?Gy|%|°\s?C"
)
_DOSE = (
    rf"(?<![\w.,-])\d*[.,]?\d+(?:[eE]-?\d+)?\s?(?:{_UNIT})"
    rf"(?:(?:\s?/\s?|\s+per\s+)(?:{_UNIT}|[lL]|day|d))*(?![\w-])"
)
_ANY_DOSE = re.compile(_DOSE)
_BETWEEN_NAMES = re.compile(
    rf"(?P<dose>{_DOSE})"
    r"|(?P<remark>(?<=\s)[(\[](?![+-][)\]])(?:[^()\[\]]|\([^()]*\))*(?:[)\]](?![\w-])|$))"
    r"|(?P<step>\s(?:-?>|→)\s(?=\D))"
    r"|[,;:]\s|\s[-–—|]\s|_|(?<=[a-z]{3})\s?/\s?(?=[A-Za-z]{3})"
)


def beside_a_dose(text: str) -> str:
    """What stands before or after a dose, as "NaCl" does in "NaCl 150 mM"; otherwise nothing."""
    sides = _ANY_DOSE.split(text)
    named = [name for side in sides if (name := side.strip(" ,;()"))]
    return named[0] if len(sides) > 1 and len(named) == 1 else ""


def pieces(text: str) -> Iterator[tuple[int, Role]]:
    """Where each piece ends, and what it is."""
    for found in _BETWEEN_NAMES.finditer(text):
        yield found.start(), "step" if found["step"] else "name"
        if found["dose"] or found["remark"]:
            yield found.end(), "dose" if found["dose"] else "remark"
    yield len(text), "name"
