"""Finding the document that is the same paper as another, by PMID, DOI or PMCID."""

from __future__ import annotations

from functools import cached_property

from curator_app.corpus.formats.passages import citation_from_id
from curator_app.corpus.literature.paper_ids import PaperId, ids_of
from curator_app.corpus.literature.same_paper import same_paper
from curator_app.corpus.model import Citation, Document
from curator_app.project.storage.documents import citations
from curator_app.project.storage.store import Store

_Papers = dict[PaperId, dict[str, Citation]]


class PaperIndex:
    """The project's papers, and those that an import is about to add."""

    def __init__(self, project: Store) -> None:
        self._project = project

    def find(self, document: Document) -> str | None:
        """The id of its paper: its own if that fits, or else that of the earliest copy."""
        if document.cells:
            return None
        cited = document.citation
        copies = [
            id
            for key in ids_of(cited)
            for id, citation in self._papers.get(key, {}).items()
            if same_paper(citation, cited)
        ]
        return document.id if document.id in copies else next(iter(copies), None)

    def add(self, document: Document) -> None:
        """Also for a document whose citation has gained an id."""
        if not document.cells and ids_of(document.citation):
            _enter(self._papers, document.id, document.citation)

    def remove(self, document: Document) -> None:
        for key in ids_of(document.citation):
            self._papers.get(key, {}).pop(document.id, None)

    def titled(self, title: str) -> list[str]:
        """The ids of the stored documents that have this very title."""
        return self._titles.get(title, [])

    @cached_property
    def _titles(self) -> dict[str, list[str]]:
        titles: dict[str, list[str]] = {}
        for id, cited in citations(self._project).items():
            if cited.title:
                titles.setdefault(cited.title, []).append(id)
        return titles

    @cached_property
    def _papers(self) -> _Papers:
        papers: _Papers = {}
        for id, cited in citations(self._project).items():
            # The first file format kept no citations, but corpora name a paper by its PMID.
            _enter(papers, id, citation_from_id(id, "") if cited == Citation() else cited)
        return papers


def _enter(papers: _Papers, id: str, citation: Citation) -> None:
    for key in ids_of(citation):
        papers.setdefault(key, {})[id] = citation
