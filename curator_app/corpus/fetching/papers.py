"""From a list of ids or a query to documents, a batch at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from curator_app.corpus.fetching.connection import Connection, ServiceError
from curator_app.corpus.fetching.services import (
    IDS_IN_A_REQUEST,
    IDS_IN_A_SEARCH,
    LiteratureServices,
)
from curator_app.corpus.literature.moved_mentions import moved_mentions
from curator_app.corpus.literature.paper_ids import PaperId, ids_of, parse_paper_ids
from curator_app.corpus.literature.same_paper import has_full_text, one_paper
from curator_app.corpus.model import CONTENT, Document
from curator_app.errors import Cancelled, CuratorError
from curator_app.files.http import http_client
from curator_app.files.text import counted, excerpt
from curator_app.notices import Notices
from curator_app.progress import Progress, silent

Item = TypeVar("Item")

_FULL_TEXTS_IN_A_BATCH = 10
_TASK = "Fetching papers"


@dataclass
class FetchedBatch:
    """Papers that are ready to import, and the ids that gave none, each with the reason."""

    documents: list[Document] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)
    was_cancelled: bool = False


def fetch_papers(
    pasted: str = "",
    query: str = "",
    *,
    annotations: bool = False,
    full_text: bool = True,
    base_url: str | None = None,
    api_key: str | None = None,
    notices: Notices | None = None,
    progress: Progress = silent,
) -> Iterator[FetchedBatch]:
    """Fetch the papers whose ids are in `pasted`, and those that a PubMed `query` finds.

    When `progress` cancels, what has arrived comes as a last batch before `Cancelled` is raised:
    so import a batch without that callback. `base_url` stands in for every service's host.
    """
    ids, others = parse_paper_ids(pasted)
    if not ids and not others and not query.strip():
        raise CuratorError("Give the PMIDs, PMCIDs or DOIs of some papers, or a PubMed query.")
    if base_url is not None and not base_url.lower().startswith(("http://", "https://")):
        raise CuratorError("The services' address must start with http:// or https://.")
    done, total = 0, len(ids)
    with http_client() as client:
        connection = Connection(client, base_url, lambda: progress(_TASK, done, total))
        services = LiteratureServices(connection, api_key)
        fetch = _Fetch(services, notices or Notices(), full_text, annotations)
        fetch.batch.failed = dict.fromkeys(others, "this is no PMID, PMCID or DOI")
        try:
            if query.strip():
                ids = list(dict.fromkeys(ids + fetch.search(query, is_alone=not ids)))
                total = len(ids)
            for number, chunk in enumerate(_chunks(ids, IDS_IN_A_REQUEST), 1):
                for _ in fetch.papers(chunk):
                    done += 1
                    if fetch.is_full:
                        yield fetch.finished_batch()
                done = min(number * IDS_IN_A_REQUEST, total)
                if fetch.batch != FetchedBatch():
                    yield fetch.finished_batch()
        except (Cancelled, KeyboardInterrupt):
            yield fetch.arrived()
            raise
        if fetch.batch.failed:
            yield fetch.batch
        fetch.report()


def fetch_all(pasted: str, query: str, **options: Any) -> FetchedBatch:
    """`fetch_papers` in one piece. Cancelling ends it early, with what has arrived."""
    whole = FetchedBatch()
    try:
        for batch in fetch_papers(pasted, query, **options):
            whole.documents += batch.documents
            whole.failed |= batch.failed
    except Cancelled:
        whole.was_cancelled = True
    return whole


def _chunks(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


class _Fetch:
    def __init__(
        self, services: LiteratureServices, notices: Notices, full_text: bool, annotations: bool
    ) -> None:
        self.batch = FetchedBatch()
        self._services = services
        self._notices = notices
        self._wants_full_text = full_text
        self._wants_annotations = annotations
        self._seen: set[str] = set()
        self._waiting: list[Document] = []
        self._shortfalls: dict[str, list[str]] = {}

    @property
    def is_full(self) -> bool:
        return sum(map(has_full_text, self.batch.documents)) >= _FULL_TEXTS_IN_A_BATCH

    def search(self, query: str, is_alone: bool) -> list[PaperId]:
        try:
            pmids, count, ignored = self._services.search(query)
        except ServiceError as error:
            if is_alone:
                remedy = "Check the query." if error.status in (400, 414) else "Try again later."
                raise CuratorError(f"The search failed. {error}. {remedy}") from error
            self.batch.failed[query] = str(error)
            return []
        if not count:
            self._notices.note(f"PubMed finds no papers for {excerpt(query)}.")
        elif ignored:
            self._notices.note(f"PubMed did not find, and left out: {', '.join(ignored)}.")
        if count > len(pmids):
            self._notices.note(
                f"PubMed finds {count:,} papers but gave only {len(pmids):,}. "
                "Split the query by years to get the rest."
            )
        return [PaperId("pmid", pmid) for pmid in pmids]

    def papers(self, ids: Sequence[PaperId]) -> Iterator[None]:
        """Put each paper into the batch, and pause after it."""
        for record in self._records(ids):
            if record.id not in self._seen:
                self._seen.add(record.id)
                self._waiting.append(record)
        while self._waiting:
            self.batch.documents.append(self._with_full_text(self._waiting[0]))
            del self._waiting[0]
            yield

    def finished_batch(self) -> FetchedBatch:
        if self._wants_annotations:
            self._annotate(full=False)
            self._annotate(full=True)
        batch, self.batch = self.batch, FetchedBatch()
        return batch

    def arrived(self) -> FetchedBatch:
        """Less the abstracts whose full text is still to come, which they would stand in for."""
        whole = [e for e in self._waiting if not (self._wants_full_text and e.citation.pmcid)]
        self.report()
        return FetchedBatch(self.batch.documents + whole, self.batch.failed)

    def report(self) -> None:
        for shortfall, ids in self._shortfalls.items():
            self._notices.note(f"{shortfall}, for {counted(len(ids), 'paper')}: {' '.join(ids)}")

    def _fall_short(self, shortfall: str, paper: Document) -> None:
        self._shortfalls.setdefault(shortfall, []).append(paper.id)

    def _records(self, ids: Sequence[PaperId]) -> list[Document]:
        """A title and an abstract for each id that has them. The others have failed."""
        found: dict[PaperId, Document] = {}
        errors: dict[PaperId, str] = {}
        pmids = [id.value for id in ids if id.kind == "pmid"]
        for chunk in _chunks([id for id in ids if id.kind != "pmid"], IDS_IN_A_SEARCH):
            try:
                for record in self._services.look_up(chunk):
                    for id in set(ids_of(record.citation)).intersection(chunk):
                        if id not in found or not found[id].citation.pmid:
                            found[id] = record
            except ServiceError as error:
                errors |= dict.fromkeys(chunk, str(error))
            pmids += [found[id].citation.pmid for id in chunk if id in found]
            try:  # the newest papers reach PubMed first
                if terms := [_pubmed_term(id) for id in chunk if id not in found]:
                    pmids += self._services.search(" OR ".join(terms))[0][: 2 * len(terms)]
            except ServiceError as error:
                errors = dict.fromkeys(chunk, str(error)) | errors
        records: dict[PaperId, Document] = {}
        try:
            for some in _chunks(list(dict.fromkeys(filter(None, pmids))), 2 * IDS_IN_A_REQUEST):
                for record in self._services.abstracts(some):
                    records |= dict.fromkeys(ids_of(record.citation), record)
        except ServiceError as error:
            errors = dict.fromkeys(ids, str(error)) | errors
        papers = []
        for id in ids:
            listed = found.get(id)
            pmid = PaperId("pmid", listed.citation.pmid) if listed else id
            paper = records.get(pmid) or listed
            if paper and listed and not paper.citation.pmcid:
                paper = replace(
                    paper, citation=replace(paper.citation, pmcid=listed.citation.pmcid)
                )
            if paper and paper.text:
                papers.append(paper)
            else:
                where = "PubMed has no" if id.kind == "pmid" else "PubMed and Europe PMC have no"
                self.batch.failed[id.value] = errors.get(id, f"{where} paper with this id")
        return papers

    def _with_full_text(self, record: Document) -> Document:
        try:
            if self._wants_full_text and record.citation.pmcid:
                article = self._services.full_text(record.citation.pmcid)
                if article and has_full_text(article):
                    return replace(one_paper(record, article), id=record.id)
        except ServiceError as error:
            self._fall_short(f"the full text could not be fetched ({error})", record)
        if record.sections[-1].kind == "title":
            self._fall_short("there is no abstract, only a title", record)
        return record

    def _annotate(self, full: bool) -> None:
        papers = self.batch.documents
        places = [at for at, paper in enumerate(papers) if has_full_text(paper) == full]
        pmids = [pmid for at in places if (pmid := papers[at].citation.pmid)]
        missing = "PubTator3 has no annotations"
        try:
            annotated = self._services.annotated(pmids, full) if pmids else {}
        except ServiceError as error:
            annotated, missing = {}, f"the annotations could not be fetched ({error})"
        for at in places:
            paper = papers[at]
            if paper.citation.pmid not in annotated:
                self._fall_short(missing, paper)
                continue
            mentions, lost = moved_mentions(annotated[paper.citation.pmid], paper.text)
            kept = (mention for mention in mentions if paper.kind_at(mention.start) in CONTENT)
            papers[at] = replace(paper, mentions=tuple(replace(e, no_concept=False) for e in kept))
            if lost:
                self._fall_short("some annotations fit no place in the text", paper)


def _pubmed_term(id: PaperId) -> str:
    return f'"{id.value}"[doi]' if id.kind == "doi" else f"{id.value}[pmcid]"
