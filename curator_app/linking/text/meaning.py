"""What each mention stands for in its document, as far as the text alone can tell."""

from __future__ import annotations

import re
from dataclasses import dataclass

from curator_app.corpus.model import Document
from curator_app.linking.text.abbreviations import (
    defined_abbreviations,
    expand,
    looks_abbreviated,
    spelt_by_initials,
)
from curator_app.linking.text.spelling import singular_key

GENUS_INITIAL = re.compile(r"(?P<initial>[A-Z][a-z]{0,2})(?P<dot>\.\s*|\s+)(?P<epithet>[a-z]{3,})")


@dataclass(frozen=True)
class Meaning:
    """What one mention stands for, and the key of its group."""

    text: str
    """The mention with its abbreviations and genus initial spelt out."""
    key: str
    """Equal for the same text with the same meaning."""
    doubtful: bool = False
    """It is a short form that the document does not define."""


def meanings(document: Document) -> list[Meaning]:
    """The meaning of each of the document's mentions."""
    abbreviations = defined_abbreviations(document)
    by_text = {
        text: _meaning(" ".join(text.split()), document, abbreviations)
        for text in {mention.text for mention in document.mentions}
    }
    return [by_text[mention.text] for mention in document.mentions]


def _meaning(text: str, document: Document, abbreviations: dict[str, str]) -> Meaning:
    text = expand(text, abbreviations)
    doubtful = looks_abbreviated(text)
    if doubtful:
        text = spelt_by_initials(text, document.mentions) or text
    if short := GENUS_INITIAL.match(text):
        genera = _genera(short, document)
        if len(genera) == 1:
            text = f"{genera.pop()} {text[short.start('epithet') :]}"
        else:
            doubtful = doubtful or "." in short["dot"]
    # An abbreviation keeps its case: CAT is no cat.
    key = "".join(filter(_significant, text)) if looks_abbreviated(text) else singular_key(text)
    return Meaning(text, key, doubtful)


def _significant(character: str) -> bool:
    return character.isalnum() or character == "+"


def _genera(short: re.Match[str], document: Document) -> set[str]:
    """The genera that the document writes out before this epithet."""
    binomial = re.compile(rf"\b({short['initial']}[a-z]{{3,}})\s+{short['epithet']}\b")
    marked = {found[1] for each in document.mentions if (found := binomial.match(each.text))}
    # Without the dot, "T cell" would become "These cell".
    return marked if marked or "." not in short["dot"] else set(binomial.findall(document.text))
