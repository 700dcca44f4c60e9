"""What has been decided about genes: for a text in any paper, and for the species of one paper."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from curator_app.corpus.model import Document
from curator_app.linking.method import document_key
from curator_app.linking.text.gene_symbols import key_of
from curator_app.ontology import Ontology


class Verdict(NamedTuple):
    """What was said of one mention."""

    paper: tuple[str, str]
    number: int
    key: str
    rows: tuple[int, ...]
    no_concept: bool
    rejected: tuple[int, ...]


@dataclass
class Precedents:
    """The verdicts that bear on one text in one paper."""

    here: list[Verdict] = field(default_factory=list)
    elsewhere: list[Verdict] = field(default_factory=list)
    paper_taxa: Counter[int] = field(default_factory=Counter)
    """How many of the paper's other texts were given a gene of each organism."""


class GeneDecisions:
    """Every verdict, by text and by paper."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._by_paper: dict[tuple[str, str], list[Verdict]] = {}
        self._by_text: dict[str, dict[tuple[str, str], list[Verdict]]] = defaultdict(dict)

    def remember(self, document: Document) -> None:
        """Take this document's verdicts in place of its earlier ones."""
        paper = document_key(document)
        for old in self._by_paper.pop(paper, ()):
            self._by_text[old.key].pop(paper, None)
        for number, mention in enumerate(document.mentions):
            rows, rejected = self._rows(mention.concepts), self._rows(mention.rejected)
            if rows or rejected or mention.no_concept:
                key = key_of(mention.text)
                verdict = Verdict(paper, number, key, rows, mention.no_concept, rejected)
                self._by_paper.setdefault(paper, []).append(verdict)
                self._by_text[key].setdefault(paper, []).append(verdict)

    def precedents(self, document: Document, text: str) -> Precedents:
        paper, key, taxa = document_key(document), key_of(text), self._ontology.gene_taxa
        by_paper = self._by_text.get(key, {})
        others = self._by_paper.get(paper, ())
        decided = {(v.key, int(taxa[row])) for v in others if v.key != key for row in v.rows}
        return Precedents(
            by_paper.get(paper, []),
            [verdict for other, said in by_paper.items() if other != paper for verdict in said],
            Counter(taxon for _, taxon in decided),
        )

    def _rows(self, ids: Iterable[str]) -> tuple[int, ...]:
        return tuple(row for row in map(self._ontology.row, ids) if row is not None)
