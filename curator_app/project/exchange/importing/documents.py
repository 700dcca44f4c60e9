"""Which of the project's documents each imported one is, and whose text it keeps."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Container, Sequence
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from curator_app.corpus.literature.moved_mentions import moved_mentions
from curator_app.corpus.literature.paper_ids import ids_of
from curator_app.corpus.literature.same_paper import (
    fullness,
    has_full_text,
    is_other_paper,
    merged_citation,
)
from curator_app.corpus.model import Citation, Document, Mention, text_under
from curator_app.files.text import counted
from curator_app.notices import Notices
from curator_app.project.decisions.differences import DocumentEdit
from curator_app.project.decisions.log import undone_additions
from curator_app.project.exchange.importing.result import Imported
from curator_app.project.exchange.paper_index import PaperIndex
from curator_app.project.storage import documents as document_rows
from curator_app.project.storage import mention_rows
from curator_app.project.storage.documents import DocumentState
from curator_app.project.storage.events import changes_to
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.statements import statements_of_documents
from curator_app.project.storage.store import Store
from curator_app.project.storage.values import to_json

PAPERS_NAMED = 5


class Placed(NamedTuple):
    """An imported document, under the id and with the text that it has in the project."""

    document: Document
    held: Document | None
    """What the project had under that id, if it stays."""
    carried: Sequence[Mention] = ()
    """The mentions of the text that it replaces, with their suggested ids."""


class DocumentPlan:
    """What an import will do to the table of documents. Nothing is written before `write`."""

    def __init__(
        self,
        project: Store,
        ids: Sequence[str],
        references: Container[str],
        keep_both: bool,
        result: Imported,
        notices: Notices,
    ) -> None:
        self.stored = document_rows.document_states(project)
        self.states: dict[str, list[MentionState]] = {}
        """The mentions of each document that the import touches, as they will be."""
        self.successors: dict[str, str] = {}
        """For each text with work on it that is replaced, the id of the new one."""
        self._project = project
        self._references = references
        self._keep_both = keep_both
        self._result = result
        self._notices = notices
        self._papers = PaperIndex(project)
        self._full_path = cache(full_path)
        self._documents: dict[str, Document] = {}
        self._load(ids)
        absent = (id for id in self._documents if not self.stored[id].present)
        self._undone = undone_additions(project, absent, "import", "merge")
        self._given_up: list[DocumentState] = []
        self._added: dict[str, None] = {}
        self._described: set[str] = set()
        self._texts_kept: dict[tuple[str, str], list[str]] = {}

    def place(self, document: Document) -> Placed | None:
        """Plan for one document of the files. None if it is set aside."""
        if document.pieced and document.id in self._documents:
            document = _made_whole(document, self._documents[document.id].text)
        if (id := self._papers.find(document)) is not None:
            self._load([id])
            held = self._documents[id]  # whose id may only look like a PMID
            if not is_other_paper(document, held) and (joined := self._join(document, held)):
                return joined
        if id := self._numbered_otherwise(document):
            return self._take(replace(document, id=id))
        self._make_room(document)
        if self._documents.get(document.id, document).text != document.text:
            if (id := self._id_for_changed(document)) is None:
                return None
            document = replace(document, id=id)
        return self._take(document)

    def attach(self, document: Document) -> Placed:
        """Plan for a text that the user gives to the document with its id."""
        held = self._documents[document.id]
        if document.text == held.text:
            return self._take(document)
        return self._succeed(document, held)

    def write(self) -> list[DocumentEdit]:
        """Returns the edits that make the new documents present, for the import's event."""
        project = self._project
        self._report_kept_texts()
        self._result.new_texts = list(self._added)
        self._result.documents = len(self._added) - self._result.fuller_texts
        ids = document_rows.give_up_ids(project, [each.id for each in self._given_up])
        self.successors = {ids[old]: new for old, new in self.successors.items()}
        new = [self._documents[id] for id in self._added if id not in self.stored]
        document_rows.insert_documents(project, new)
        document_rows.describe_documents(project, [self._documents[id] for id in self._described])
        going = (each._replace(id=ids[each.id]) for each in self._given_up)
        coming = (self.stored.get(id) or DocumentState(id, present=False) for id in self._added)
        return [
            *((state, state._replace(present=False)) for state in going),
            *((state, state._replace(present=True)) for state in coming),
        ]

    def _take(self, document: Document) -> Placed:
        """For a document whose id is free, or has the same text."""
        id, held = document.id, self._documents.get(document.id)
        if held is None:
            source = self._full_path(document.source)
            is_full = source == document.source
            self._documents[id] = document if is_full else replace(document, source=source)
            self.states[id] = []
            self._added[id] = None
        elif id in self._added or self.stored[id].present:
            self._result.known_documents += 1
        else:
            self._added[id] = None
            self._result.mentions += sum(state.present for state in self.states[id])
        if held is not None:
            self._take_description(document, held)
        self._papers.add(self._documents[id])
        return Placed(document, held)

    def _join(self, document: Document, held: Document) -> Placed | None:
        """Make one document of two copies of a paper. None where they are to stay two texts."""
        if document.text == held.text:
            return self._take(replace(document, id=held.id))
        if self._keep_both:
            return None
        gain = _gain(document, held)
        marked = [
            state for state in self.states[held.id] if state.present and state.origin == "file"
        ]
        if gain > 0 and not self._is_fixed(held):
            mentions = tuple(Mention(s.spans, s.text, s.type, s.given) for s in marked)
            carried, lost = moved_mentions(replace(held, mentions=mentions), document.text)
            if self._is_worked_on(held):
                # Only for the full text is it worth setting aside what cannot be placed.
                if not has_full_text(held) or self._has_room_for_work(held, document):
                    return self._succeed(document, held)
            elif not lost or document.mentions:
                return self._replace_text(document, held)._replace(carried=carried)
        if marked and document.mentions:  # two annotated texts may be two parts of one paper
            return None
        return self._keep_text(document, held, gain)

    def _succeed(self, document: Document, held: Document) -> Placed:
        placed = self._replace_text(document, held)
        self.successors[held.id] = placed.document.id
        return placed

    def _has_room_for_work(self, held: Document, document: Document) -> bool:
        worked = (state for state in self.states[held.id] if _has_work(state))
        mentions = tuple(Mention(state.spans, state.text, state.type) for state in worked)
        return not moved_mentions(replace(held, mentions=mentions), document.text)[1]

    def _replace_text(self, document: Document, held: Document) -> Placed:
        citation = _surer_citation(held, document)
        named_by_doi = held.id == held.citation.doi and citation.pmid not in self.stored
        self._papers.remove(held)
        self._give_up(held.id)
        self._result.fuller_texts += 1
        id = (citation.pmid if named_by_doi else "") or held.id
        return self._take(replace(document, id=id, citation=citation))

    def _keep_text(self, document: Document, held: Document, gain: int) -> Placed:
        mentions, lost = moved_mentions(document, held.text) if document.mentions else ([], 0)
        if lost:
            self._notices.set_aside(
                f"set aside {counted(lost, 'mention')} with no sure place in the project's text of "
                f"the paper {held.id}.",
                document.source,
            )
        if gain >= 0:
            self._result.changed_documents.append(held.id)
            why = "its annotations have no place in the new text" if gain else "it came first"
            self._texts_kept.setdefault((document.source, why), []).append(held.id)
        citation = _surer_citation(held, document)
        if citation != held.citation:
            self._describe(replace(held, citation=citation))
        return self._take(replace(self._documents[held.id], mentions=tuple(mentions)))

    def _report_kept_texts(self) -> None:
        for (source, why), ids in self._texts_kept.items():
            named = ", ".join(ids[:PAPERS_NAMED]) + (", ..." if len(ids) > PAPERS_NAMED else "")
            self._notices.set_aside(
                f"the project keeps its own text of {counted(len(ids), 'paper')} ({named}), since "
                f"{why}. To add this file's as a new document, import it with --keep-both.",
                source,
            )

    def _is_fixed(self, held: Document) -> bool:
        """An annotated corpus's hidden answers and other layers hold only for its own text."""
        formats = held.extras.values()
        return (
            held.id in self._added
            or any(state.id in self._references for state in self.states[held.id])
            or any(kept.get("lines") or kept.get("holds", {}).get("relations") for kept in formats)
        )

    def _is_worked_on(self, held: Document) -> bool:
        """Whether it has anything but suggestions."""
        state, mentions = self.stored[held.id], self.states[held.id]
        begun = state != DocumentState(held.id) or any(map(_has_work, mentions))
        return begun or self._has_statement_work(held.id) or _were_reshaped(self._project, mentions)

    def _has_statement_work(self, id: str) -> bool:
        return any(s.is_worked_on for s in statements_of_documents(self._project, [id]).values())

    def _load(self, ids: Sequence[str]) -> None:
        known = [id for id in ids if id in self.stored and id not in self._documents]
        if known:
            stored = document_rows.stored_documents(self._project, known)
            self._documents.update((state.id, state) for state in stored)
            self.states.update(mention_rows.mentions_of_documents(self._project, known))

    def _make_room(self, document: Document) -> None:
        """A removed document gives up its id to another text, and a wrong import to any.

        Otherwise it comes back, with all that was decided in it.
        """
        id = document.id
        if id not in self.stored or self.stored[id].present or id in self._added:
            return
        worked_on = any(map(_has_work, self.states[id])) or self._has_statement_work(id)
        if self._documents[id].text != document.text or (id in self._undone and not worked_on):
            self._give_up(id)

    def _give_up(self, id: str) -> None:
        self._given_up.append(self.stored.pop(id))
        self._described.discard(id)
        del self._documents[id], self.states[id]

    def _id_for_changed(self, document: Document) -> str | None:
        """Another paper that shares a DOI or a file's name is added. Another version is not."""
        problem = f"the project has another text under the id {document.id}"
        is_new = not document.mentions and is_other_paper(document, self._documents[document.id])
        if not is_new:
            self._result.changed_documents.append(document.id)
        if not is_new and not self._keep_both:
            self._notices.set_aside(
                f"{problem}, so this one was set aside and the decisions are untouched. "
                "To add it as a new document, import it with --keep-both.",
                document.source,
            )
            return None
        for id in (f"{document.id}-{number}" for number in count(2)):
            self._load([id])
            if self._documents.get(id, document).text == document.text:
                break
        self._notices.note(f"{problem}, so this one is the document {id}.", document.source)
        return id

    def _numbered_otherwise(self, document: Document) -> str | None:
        """A paper with no id is named after its file and its place there, and both may change."""
        file = Path(document.source).stem
        is_named_by_file = file and document.id.startswith(file) and not ids_of(document.citation)
        if document.mentions or not is_named_by_file:
            return None
        self._load(ids := self._papers.titled(document.citation.title))
        held = (self._documents[id] for id in ids if id in self.stored and self.stored[id].present)
        same = [paper.id for paper in held if paper.text == document.text]
        return same[0] if same and document.id not in same else None

    def _take_description(self, document: Document, held: Document) -> None:
        """A later file fills in what the earlier ones did not say."""
        extras = json.loads(to_json(held.extras))
        for format, more in json.loads(to_json(document.extras)).items():
            if extras.setdefault(format, more) != more and more.get("holds"):
                self._notices.set_aside(
                    f"document {document.id} keeps the {', '.join(more['holds'])} of its first "
                    "import, not these.",
                    document.source,
                )
        filled = {
            "extras": extras,
            "citation": merged_citation(held.citation, document.citation),
            "sections": held.sections or document.sections,
            "pages": held.pages or document.pages,
        }
        if document.pages:  # a PDF is the original to open, wherever it now lies
            filled["source"] = self._full_path(document.source)
        if any(getattr(held, name) != value for name, value in filled.items()):
            self._describe(replace(held, **filled))

    def _describe(self, document: Document) -> None:
        self._documents[document.id] = document
        self._described.add(document.id)


def _gain(document: Document, held: Document) -> int:
    """1 if it is a better kind of text than `held`, such as the full text, and -1 if a worse."""
    if not held.sections or not document.sections:  # its file did not say what it is
        return int(fullness(document)[0] and len(document.text) > 2 * len(held.text))
    new, old = fullness(document)[:-1], fullness(held)[:-1]
    return (new > old) - (new < old)


def _surer_citation(held: Document, document: Document) -> Citation:
    """What a database says of a paper is surer than what was read off a PDF's first page."""
    is_off_a_page = bool(held.pages) and not held.citation.pmid and not document.pages
    first, second = (document, held) if is_off_a_page else (held, document)
    return merged_citation(first.citation, second.citation)


def _has_work(state: MentionState) -> bool:
    said = state.decided or state.rejected or state.flagged or state.comment or state.quoted
    return bool(said or (state.origin == "curator" and state.present))


def _were_reshaped(project: Store, states: Sequence[MentionState]) -> bool:
    changes = changes_to(project, "mention", (state.id for state in states))
    return any(change.after.keys() & {"spans", "type"} for change in changes)


def _made_whole(document: Document, text: str) -> Document:
    """With the project's text, if all that the file shows of it is there, each in its place."""
    pieces = re.finditer(r"\S+", document.text)
    if len(document.text) > len(text) or not all(text.startswith(p[0], p.start()) for p in pieces):
        return document
    mentions = (
        replace(mention, text=text_under(text, mention.spans)) for mention in document.mentions
    )
    return replace(document, text=text, mentions=tuple(mentions))


def full_path(source: str) -> str:
    """A source that names a service, and no file, stays as it is."""
    if not source or not (Path(source).is_absolute() or Path(source).exists()):
        return source
    return os.fsencode(os.path.realpath(source)).decode(errors="replace")
