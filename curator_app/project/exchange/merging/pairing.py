"""Which of our documents each of a copy's is, though its id or its text may differ."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count, takewhile

from curator_app.corpus.literature.moved_mentions import moved_mentions
from curator_app.corpus.literature.same_paper import has_full_text, is_other_paper, merged_citation
from curator_app.corpus.model import Document, Mention, Span
from curator_app.notices import Notices
from curator_app.project.exchange.paper_index import PaperIndex
from curator_app.project.storage import documents as document_rows
from curator_app.project.storage.store import Store

Spans = tuple[Span, ...]
Moves = Mapping[Spans, Mention]
"""Where the words under some spans are in another text of the same paper."""
PlacesIn = Callable[[str], Mapping[Spans, bool]]
"""For a document, all the spans that its mentions have had, and whether anybody worked on them."""


@dataclass
class Pairing:
    """From the ids of one copy's documents to ours."""

    ids: dict[str, str] = field(default_factory=dict)
    moves: dict[str, Moves] = field(default_factory=dict)
    """For those whose text differs from ours."""
    new: set[str] = field(default_factory=set)
    """Our ids of those that have just been stored."""


class DocumentPairer:
    """Stores the documents that the project lacks, as absent."""

    def __init__(
        self, project: Store, copy: Store, ours: PlacesIn, theirs: PlacesIn, notices: Notices
    ) -> None:
        self.theirs = Pairing()
        self.replaced = Pairing()
        """Our own texts that gave way to a fuller one, by the ids that they have now."""
        self._project, self._copy, self._notices = project, copy, notices
        self._our_places, self._their_places = ours, theirs
        self._texts = document_rows.document_texts(project)
        self._papers = PaperIndex(project)
        self._taken: set[str] = set()

    def pair(self, present: Collection[str]) -> None:
        """Documents that the copy has removed, and so are not `present`, are never added."""
        unpaired = []
        for id, text in document_rows.document_texts(self._copy).items():
            if document_rows.is_given_up(id) and id not in present:
                continue
            twins = takewhile(self._texts.__contains__, (f"{id}-{n}" for n in count(2)))
            same = (ours for ours in (id, *twins) if self._texts.get(ours) == text)
            if (ours := next(same, None)) is not None and ours not in self._taken:
                self._note(id, ours)
            elif id in present:
                unpaired.append(id)
        new = []
        for document in document_rows.stored_documents(self._copy, unpaired):
            paper = self._papers.find(document)
            if paper is None or paper in self._taken or not self._join(document, paper):
                new += self._as_new(document)
        document_rows.insert_documents(self._project, new)

    def _note(self, theirs: str, ours: str) -> None:
        self.theirs.ids[theirs] = ours
        self._taken.add(ours)

    def _join(self, document: Document, id: str) -> bool:
        """The fuller text takes the work on the other. False if some has no place in either."""
        project = self._project
        held = project.document(id)
        citation = merged_citation(held.citation, document.citation)
        is_fuller = has_full_text(document) and not has_full_text(held)
        if is_fuller and (moves := _moves(held, self._our_places(id), document.text)) is not None:
            given_up = document_rows.give_up_ids(project, [id])[id]
            document_rows.insert_documents(project, [replace(document, id=id, citation=citation)])
            self.replaced.ids[given_up], self.replaced.moves[given_up] = id, moves
            self.theirs.new.add(id)
            self.replaced.new.add(id)
        else:
            if document.text != held.text:
                if (moves := _moves(document, self._their_places(document.id), held.text)) is None:
                    return False
                self.theirs.moves[document.id] = moves
            document_rows.describe_documents(project, [replace(held, citation=citation)])
        self._note(document.id, id)
        return True

    def _as_new(self, document: Document) -> list[Document]:
        id = document.id
        if id in self._texts or id in self._taken:
            problem = f"the document {id} has another text here"
            held = document_rows.stored_documents(self._project, [id])
            is_version = not any(is_other_paper(document, ours) for ours in held)
            if is_version and not any(self._their_places(id).values()):
                self._notices.set_aside(f"{problem}, so it was left out.", self._copy.path)
                return []
            ids = (f"{id}-{number}" for number in count(2))
            id = next(free for free in ids if free not in self._texts and free not in self._taken)
            self._notices.note(f"{problem}, so theirs is the document {id}.", self._copy.path)
        self._note(document.id, id)
        self.theirs.new.add(id)
        return [replace(document, id=id)]


def moves_to(document: Document, places: Iterable[Spans], text: str) -> Moves:
    """For those of the document's places that `text` has too."""
    listed = list(places)
    probes = tuple(Mention(spans, "", str(number)) for number, spans in enumerate(listed))
    moved, _ = moved_mentions(replace(document, mentions=probes), text)
    return {listed[int(mention.type)]: mention for mention in moved}


def _moves(document: Document, places: Mapping[Spans, bool], text: str) -> Moves | None:
    """None if words that somebody has worked on are not in `text`."""
    moves = moves_to(document, places, text)
    return moves if all(spans in moves for spans in places if places[spans]) else None
