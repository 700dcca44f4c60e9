"""What each mention stands for in its document, as far as the text alone can tell."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from curator_app.corpus.model import Document
from curator_app.linking.text.abbreviations import (
    defined_abbreviations,
    expand,
    looks_abbreviated,
    texts_by_initials,
)
from curator_app.linking.text.group_keys import group_key
from curator_app.linking.text.organism_clues import OrganismClues
from curator_app.linking.text.spelling import tokens
from curator_app.ontology.organisms import organism_of

KEY_VERSION = 3
"""Raise it when a mention's key may change, so that old projects regroup their open mentions."""

GENUS_INITIAL = re.compile(r"(?P<initial>[A-Z][a-z]{0,2})(?P<dot>\.\s*|\s+)(?P<epithet>[a-z]{3,})")
_BINOMIAL = re.compile(r"\b([A-Z][a-z]{3,})\s+([a-z]{3,})\b")


@dataclass(frozen=True)
class Meaning:
    """What one mention stands for, and the key of its group."""

    text: str
    """The mention with its abbreviations and genus initial spelt out."""
    key: str
    """Equal for the same text with the same meaning."""
    doubtful: bool = False
    """It is a short form that the document does not define."""


def meanings(document: Document, by_species: Collection[str] = ()) -> list[Meaning]:
    """The meaning of each mention. Those of the types `by_species` are some organism's genes."""
    reader = _MeaningReader(document)
    by_text = {text: reader.meaning(" ".join(text.split())) for text in reader.texts}
    if not by_species:
        return [by_text[mention.text] for mention in document.mentions]
    clues = OrganismClues(document)
    return [
        _of_species(by_text[m.text], clues.attached_to((m.start, m.end)) or clues.main)
        if m.type in by_species
        else by_text[m.text]
        for m in document.mentions
    ]


def _of_species(meaning: Meaning, taxon: int) -> Meaning:
    if not taxon:
        return meaning
    text = f"{meaning.text} in {organism_of(taxon).title}"
    return Meaning(text, f"{meaning.key} ∈ {taxon}", meaning.doubtful)


def is_prose(document: Document) -> bool:
    """Whether its mentions stand in running text, and not alone or in a sheet's cells."""
    texts = {mention.text for mention in document.mentions}
    return not document.cells and len(document.text) > sum(map(len, texts))


class _MeaningReader:
    """Indexes a document once, so that each mention costs the same however many there are."""

    def __init__(self, document: Document) -> None:
        self.texts = list(dict.fromkeys(mention.text for mention in document.mentions))
        self._document = document
        self._abbreviations = defined_abbreviations(document)
        self._in_prose = is_prose(document)

    def meaning(self, text: str) -> Meaning:
        text = expand(text, self._abbreviations)
        doubtful = looks_abbreviated(text) and not group_key(text, self._in_prose).islower()
        if looks_abbreviated(text):
            text = self._by_initials.get("".join(tokens(text)), text)
        if short := GENUS_INITIAL.match(text):
            genera = self._genera(short)
            if len(genera) == 1:
                text = f"{genera.pop()} {text[short.start('epithet') :]}"
            else:
                doubtful = doubtful or "." in short["dot"]
        return Meaning(text, group_key(text, self._in_prose), doubtful)

    def _genera(self, short: re.Match[str]) -> set[str]:
        """The genera that the document writes out before this epithet."""
        key = short["initial"], short["epithet"]
        marked = self._marked_genera.get(key, set())
        # Without the dot, "T cell" would become "These cell".
        return set(marked if marked or "." not in short["dot"] else self._all_genera.get(key, ()))

    @cached_property
    def _by_initials(self) -> dict[str, str]:
        return texts_by_initials(self.texts)

    @cached_property
    def _marked_genera(self) -> dict[tuple[str, str], set[str]]:
        return _by_short_form(filter(None, map(_BINOMIAL.match, self.texts)))

    @cached_property
    def _all_genera(self) -> dict[tuple[str, str], set[str]]:
        return _by_short_form(_BINOMIAL.finditer(self._document.text))


def _by_short_form(binomials: Iterable[re.Match[str]]) -> dict[tuple[str, str], set[str]]:
    genera: dict[tuple[str, str], set[str]] = {}
    for genus, epithet in {binomial.groups() for binomial in binomials}:
        for letters in range(1, min(3, len(genus) - 3) + 1):
            genera.setdefault((genus[:letters], epithet), set()).add(genus)
    return genera
