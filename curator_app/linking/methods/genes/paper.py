"""A document as the gene linker reads it: its names, their long forms, and its organisms."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import NamedTuple

from curator_app.corpus.model import Document, Span
from curator_app.linking.methods.genes.lookup import GeneLookup
from curator_app.linking.text.abbreviations import defined_abbreviations, expand
from curator_app.linking.text.canonical import stems
from curator_app.linking.text.gene_symbols import bare_forms, key_of, symbol_style
from curator_app.linking.text.meaning import is_prose
from curator_app.linking.text.organism_clues import OrganismClues
from curator_app.ontology import Ontology


class Place(NamedTuple):
    """What the words around one mention say of its species. A taxon of 0 is none."""

    attached: int = 0
    last_named: int = 0
    in_sentence: frozenset[int] = frozenset()


class Paper:
    """Holds no answers, so it lasts while they change."""

    def __init__(self, document: Document, lookup: GeneLookup) -> None:
        ontology: Ontology = lookup.ontology
        self.document = document
        self.in_prose = is_prose(document)
        self.clues = OrganismClues(document, ontology.organisms.values())
        self.words = frozenset(stems(self.clues.text))
        self.places = [self._place((m.start, m.end)) for m in document.mentions]
        self._long_forms = defined_abbreviations(document)
        self._short_forms = {key_of(long): short for short, long in self._long_forms.items()}
        self.attached: dict[str, set[int]] = defaultdict(set)
        """By a text's key, the taxa that stand beside it anywhere."""
        for mention, place in zip(document.mentions, self.places, strict=True):
            self.attached[key_of(mention.text)].update(filter(None, [place.attached]))
        texts = list(dict.fromkeys(mention.text for mention in document.mentions))
        self.styles = Counter(filter(None, map(symbol_style, texts)))
        self.named_by: dict[int, set[str]] = defaultdict(set)
        """By family, the keys of the texts that may name it."""
        self.spellings: Counter[int] = Counter()
        """By taxon, how many of the texts are spelt just as one of its names is."""
        for text in texts:
            matches = [m for form in (text, *bare_forms(text)) for m in lookup.matches(form)]
            for match in matches:
                self.named_by[int(lookup.families[match.row])].add(key_of(text))
            self.spellings.update(
                {int(ontology.gene_taxa[m.row]) for m in matches if m.name == text}
            )
        self.text_count = len(texts)

    def long_form(self, text: str) -> str:
        """The text with the document's abbreviations spelt out; empty if it has none."""
        long = expand(text, self._long_forms)
        return long if long != text else ""

    def short_form(self, text: str) -> str:
        """The abbreviation that the document defines for it, if any."""
        return self._short_forms.get(key_of(text), "")

    def _place(self, span: Span) -> Place:
        clues = self.clues
        near = clues.within(*clues.sentence_of(span[0])) if clues.clues else ()
        named = frozenset(clue.taxon for clue in near)
        return Place(clues.attached_to(span), clues.last_before(span[0]), named)
