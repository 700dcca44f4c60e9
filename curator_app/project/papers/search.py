"""Searching a project's papers by words and concepts together."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from curator_app.corpus.model import Citation, Span
from curator_app.errors import CuratorError
from curator_app.project.papers.words import Term, WordIndex, hits_in, terms_of
from curator_app.project.storage.documents import cited_texts
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.sheet_rows import listed_documents, table_ids
from curator_app.project.storage.store import Store

if TYPE_CHECKING:
    from curator_app.ontology import Ontology
    from curator_app.project.papers.concepts import ConceptIndex

CONTEXT = 60
"""The characters that are shown on each side of a hit."""


class Excerpt(NamedTuple):
    """A hit in its context."""

    before: str
    text: str
    after: str


def excerpt_at(text: str, hit: Span) -> Excerpt:
    """With whole words at both ends, and single spaces."""
    start, end = hit
    before, after = text[max(start - CONTEXT, 0) : start], text[end : end + CONTEXT]
    if start > CONTEXT:
        before = "…" + before.partition(" ")[2]
    if end + CONTEXT < len(text):
        after = after.rpartition(" ")[0] + "…"
    return Excerpt(
        *(" ".join(f"|{part}|".split())[1:-1] for part in (before, text[start:end], after))
    )


class Matches(NamedTuple):
    """The documents that a search has found."""

    ids: set[str]
    terms: Sequence[Term]
    concepts: ConceptIndex | None
    mentions: set[int]
    """As `concepts` numbers them."""

    def hits(self, document: str, text: str) -> list[Span]:
        """In order. A paper that was found by its citation alone has none."""
        named = self.concepts.hits_in(document, self.mentions) if self.concepts else ()
        return sorted({*hits_in(text, self.terms), *named})


class PaperSearch:
    """It reads the texts once, so make another when they change. `rows` adds those of sheets."""

    def __init__(self, project: Store, *, rows: bool = False) -> None:
        self._project, self._with_rows = project, rows
        self._words: WordIndex | None = None
        self._concepts: ConceptIndex | None = None

    def read_mentions(
        self, states: Sequence[MentionState], ontologies: Mapping[int, Ontology]
    ) -> None:
        """Call this before a search for concepts, and again once the mentions have changed."""
        from curator_app.project.papers.concepts import ConceptIndex

        self._concepts = ConceptIndex(self._project, states, ontologies)

    def find(self, text: str, concepts: Sequence[str], *, loosely: bool = False) -> Matches:
        """The papers that have all the words and all the concepts; at least one must be given.

        `loosely` is for what is still being typed. A last word that finds nothing is then taken as
        the beginning of one, and what is no concept's id or name as part of a label.
        """
        terms, found, mentions = terms_of(text), [], set()
        if terms:
            self._words = self._words or WordIndex(self._texts())
            found.append(self._words.matching(terms))
            if loosely and not found[0] and text[-1].isalnum():
                terms = terms_of(f"{text}*")
                found = [self._words.matching(terms)]
        index = self._concepts if concepts else None
        for concept in concepts:
            assert index is not None
            if (numbers := index.find(concept)) is None:
                if not loosely:
                    raise CuratorError(f"No concept of the project has the id or name {concept}.")
                numbers = index.find_part(concept)
            found.append(index.documents_with(numbers))
            mentions |= numbers
        return Matches(set.intersection(*found), terms, index, mentions)

    def _texts(self) -> Iterator[tuple[str, str, Citation]]:
        if self._with_rows and table_ids(self._project):
            return ((row.id, row.text, row.citation) for row in listed_documents(self._project))
        return cited_texts(self._project)
