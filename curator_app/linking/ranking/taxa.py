"""The conventions of organisms' names."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from curator_app.linking.arrays import Ints
from curator_app.linking.exact import ExactNames
from curator_app.linking.meaning import GENUS_INITIAL
from curator_app.linking.name_index import NameIndex
from curator_app.linking.text import loose_words
from curator_app.ontology import Ontology

_REMARKS = re.compile(
    r"\b(?:gen|sp|comb|nom|subsp)\.? nov\b\.?,?"  # newly described
    r"|\s?\(T\)|(?<=\d)T\b"  # the type strain
    r"|\s\(?[A-Z][^()]*, (?:1[789]|20)\d\d\)?"  # the authority
)
_MOST_EPITHET_NAMES = 3000
_MOST_BINOMIALS = 12


class Taxa:
    def __init__(self, ontology: Ontology, exact: ExactNames, names: NameIndex) -> None:
        self._ontology, self._exact, self._names = ontology, exact, names

    def spelt_out(self, text: str, document_text: str) -> str:
        """Without nomenclatural remarks, and with the genus that the document offers an initial."""
        text = " ".join(_REMARKS.sub(" ", text).split()) or text
        if short := GENUS_INITIAL.match(text):
            genera = Counter(re.findall(rf"\b{short['initial']}[a-z]{{3,}}\b", document_text))
            for genus, _ in genera.most_common():
                if len(self._exact.find(f"{genus} {short['epithet']}")):
                    return f"{genus} {text[short.start('epithet') :]}"
        return text

    def binomials(self, text: str) -> Ints:
        """The two-word names that "E. coli" may stand for, the best known first."""
        short = GENUS_INITIAL.match(text[:1].upper() + text[1:])
        if not short or ("." not in short["dot"] and len(short["initial"]) > 1):
            return np.zeros(0, np.int32)
        index, ontology = self._names, self._ontology
        epithet = index.word_terms(loose_words(short["epithet"]))[0]
        names = index.words.names_with(epithet)
        names = names[(index.word_counts[names] == 2) & (index.last_words[names] == epithet)]
        names = names[:_MOST_EPITHET_NAMES]
        names = names[[name.startswith(short["initial"]) for name in ontology.names.take(names)]]
        rows = ontology.name_rows[names]
        fame = sum(
            starts[rows + 1] - starts[rows]
            for starts in (ontology.child_starts, ontology.name_starts)
        )
        best_known: Ints = names[np.argsort(-fame, kind="stable")[:_MOST_BINOMIALS]]
        return best_known

    def species_above(self, row: int) -> Iterator[int]:
        """The species of a strain or a subspecies; nothing for any other taxon."""
        for _ in range(4):
            for row in self._ontology.parent_rows(row)[:1].tolist():  # noqa: B020
                if self._ontology.rank_of(row) == "species":
                    yield row
                    return
