"""The steps that turn a mention into the texts that are looked up, each with its own switch."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from curator_app.corpus.model import Document
from curator_app.linking.text.composites import split_composite
from curator_app.linking.text.meaning import meanings
from curator_app.linking.text.spelling import normalized


@dataclass(frozen=True)
class Preprocessing:
    """Which steps are taken before a mention is looked up."""

    case_and_punctuation: bool = True
    abbreviations: bool = True
    composites: bool = True
    typos: Mapping[str, str] = field(default_factory=dict)
    """Misspelt word to right word, in lower case."""

    def queries(self, document: Document) -> list[tuple[str, ...]]:
        """For each mention, the text to look up; several for a composite."""
        return [
            tuple(map(self.clean, split_composite(text) if self.composites else (text,)))
            for text in self.spelt_out(document)
        ]

    def spelt_out(self, document: Document) -> list[str]:
        """Each mention with its abbreviations expanded and its typos mended, still in one piece."""
        whole = meanings(document) if self.abbreviations else document.mentions
        return [self._mended(each.text) for each in whole]

    def clean(self, name: str) -> str:
        """What mentions and ontology names both go through."""
        return normalized(name) if self.case_and_punctuation else name

    def _mended(self, text: str) -> str:
        if not self.typos:
            return text
        return re.sub(r"\w+", lambda word: self.typos.get(word[0].lower(), word[0]), text)


NO_PREPROCESSING = Preprocessing(case_and_punctuation=False, abbreviations=False, composites=False)
