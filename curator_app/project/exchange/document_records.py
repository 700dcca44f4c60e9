"""The documents as plain records: all of them, or those that a search finds."""

from __future__ import annotations

from collections.abc import Sequence

from curator_app.collector import collector_paused
from curator_app.corpus.model import Document
from curator_app.errors import CuratorError
from curator_app.progress import Progress, silent
from curator_app.project.decisions.shares import read_shares
from curator_app.project.exchange.merging.carrying import unplaced_mentions
from curator_app.project.exchange.records import ANSWER, Record, fields
from curator_app.project.ontologies.bindings import list_bindings, ontology_of
from curator_app.project.papers.features import paper_words
from curator_app.project.papers.relevance import likeliest_first, relevance
from curator_app.project.papers.search import Matches, PaperSearch, excerpt_at
from curator_app.project.storage.cells import cell_mentions, placed_mentions
from curator_app.project.storage.documents import DocumentState, document_states, stored_documents
from curator_app.project.storage.mention_rows import present_mentions
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.sheet_rows import listed_documents, table_ids
from curator_app.project.storage.store import Store

ORDERS = ("import", "relevance")
_CITED = ("title", "year", "journal", "doi", "pmid", "pmcid")


class DocumentRecords:
    """What one search has read serves the next, for as long as the project stays the same."""

    def __init__(self, project: Store, progress: Progress = silent) -> None:
        self._project, self._progress = project, progress
        self._search = PaperSearch(project, rows=True)
        self._read_at, self._has_mentions = project.writes, False

    @collector_paused()
    def listed(
        self, text: str = "", concepts: Sequence[str] = (), order: str = "import"
    ) -> list[Record]:
        """Each row of a sheet is one. Those that a search finds have `hits`."""
        if order not in ORDERS:
            raise CuratorError(f"The order is {' or '.join(ORDERS)}, not {order}.")
        project = self._project
        matches = self._matches(text, concepts) if text.strip() or concepts else None
        if matches is None or table_ids(project):
            states, stored = project.mentions(), document_states(project)
            documents = [d for d in listed_documents(project) if not matches or d.id in matches.ids]
        else:
            states = present_mentions(project, matches.ids)
            stored = document_states(project, matches.ids)
            documents = stored_documents(project, matches.ids)
        records = _records(project, documents, states, stored)
        for id, record in records.items() if matches else ():
            assert matches is not None
            record["hits"] = [
                {"start": hit[0], "end": hit[1], **excerpt_at(record["text"], hit)._asdict()}
                for hit in matches.hits(id, record["text"])
            ]
        if order == "import":
            return list(records.values())
        screened = document_states(project, screened=True)
        screenings = {id: state.screening for id, state in screened.items()}
        scores = relevance(paper_words(project), screenings) if screened else {}
        return [records[id] for id in likeliest_first(records, screened, scores)]

    def _matches(self, text: str, concepts: Sequence[str]) -> Matches:
        project = self._project
        if self._read_at != project.writes:
            self._search, self._has_mentions = PaperSearch(project, rows=True), False
        if concepts and not self._has_mentions:
            ontologies = {
                binding.id: ontology_of(project, binding, progress=self._progress)
                for binding in list_bindings(project)
            }
            self._search.read_mentions(cell_mentions(project, project.mentions()), ontologies)
            self._has_mentions = True
        self._read_at = project.writes
        return self._search.find(text, concepts)


def _records(
    project: Store,
    documents: Sequence[Document],
    states: Sequence[MentionState],
    stored: dict[str, DocumentState],
) -> dict[str, Record]:
    shares, unplaced, records = read_shares(project), unplaced_mentions(project), {}
    for document, its in placed_mentions(project, states, documents):
        of_cells = {name for state in its for name in shares.of(state)} if document.cells else ()
        paper = stored.get(document.id) or DocumentState(document.id)
        records[document.id] = {
            "id": document.id,
            **{name: getattr(document.citation, name) or None for name in _CITED},
            "finished": document.finished,
            "organism": document.organism or None,
            "assigned": sorted(of_cells) if document.cells else list(paper.assigned),
            "screening": paper.screening,
            "reason": paper.reason or None,
            "mentions": len(its),
            "open": sum(not state.decided for state in its),
            "text": document.text,
            "sections": [vars(section).copy() for section in document.covering_sections()],
            "pages": list(document.pages),
            "source": document.source or None,
            "unplaced": [fields(s, "text", "type", *ANSWER) for s in unplaced.get(document.id, ())],
        }
    return records
