"""Working out what an import will change, and then writing it."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from itertools import count
from typing import Any, Literal

from curator_app.corpus.formats.standoff.writer import split_at_line_breaks
from curator_app.corpus.model import Citation, Document, Mention, text_under
from curator_app.files.text import counted, excerpt
from curator_app.notices import Notices
from curator_app.progress import Progress
from curator_app.project.decisions.editing import fresh_states
from curator_app.project.decisions.links import LinkMaker
from curator_app.project.decisions.log import new_stamp, record, undone_additions
from curator_app.project.decisions.verdicts import Verdict, with_verdict
from curator_app.project.ontologies.resolving import Resolver
from curator_app.project.storage import documents as document_rows
from curator_app.project.storage import mention_rows
from curator_app.project.storage.concepts import remember_concepts
from curator_app.project.storage.documents import DocumentState
from curator_app.project.storage.mention_rows import NewMention
from curator_app.project.storage.mentions import Link, MentionState
from curator_app.project.storage.rankings import freeze
from curator_app.project.storage.store import Project
from curator_app.project.storage.values import to_json, unused_name

IdsAre = Literal["suggested", "validated", "reference"]


@dataclass
class Imported:
    """What an import added. What it repaired or set aside is in its notices."""

    documents: int = 0
    mentions: int = 0
    suggested: int = 0
    validated: int = 0
    reference: int = 0
    known_documents: int = 0
    changed_documents: list[str] = field(default_factory=list)
    """Ids that the project has with another text."""

    def __str__(self) -> str:
        parts = [
            f"Added {counted(self.documents, 'document')} and {counted(self.mentions, 'mention')}."
        ]
        for number, phrase in (
            (self.suggested, "Mentions given suggestions"),
            (self.validated, "Mentions validated"),
            (self.reference, "Mentions given reference answers"),
            (self.known_documents, "Documents already in the project"),
            (len(self.changed_documents), "Documents whose text has changed"),
        ):
            parts += [f"{phrase}: {number:,}."] if number else []
        return " ".join(parts)


class ImportPlan:
    """The rows that an import will write. Nothing is written before `write`."""

    def __init__(
        self,
        project: Project,
        documents: Sequence[Document],
        ids_are: IdsAre,
        keep_both: bool,
        notices: Notices,
        progress: Progress,
    ) -> None:
        self.result = Imported()
        self.resolver = Resolver(project, notices, progress)
        self._project = project
        self._ids_are = ids_are
        self._keep_both = keep_both
        self._notices = notices
        self._maker = LinkMaker(project)
        self._full_path = cache(_full_path)
        self._stored = document_rows.document_states(project)
        self._references = mention_rows.reference_answers(project)
        # By document id, as they will be: the project's own, and then those that this adds.
        self._documents: dict[str, Document] = {}
        self._states: dict[str, list[MentionState]] = {}
        self._load([each.id for each in documents])
        absent = (id for id in self._documents if not self._stored[id].present)
        self._undone = undone_additions(project, absent, "import", "merge")
        self._given_up: dict[str, str] = {}
        self._added: dict[str, None] = {}
        self._described: set[str] = set()
        self._new: dict[str, NewMention] = {}
        self._changes: dict[str, dict[str, Any]] = {}
        self._new_references: dict[str, tuple[str, ...]] = {}
        self._validated: dict[str, tuple[Verdict, Mention]] = {}
        self._links: set[Link] = set()

    def add(self, document: Document) -> None:
        """Plan for one document of the files."""
        if document.pieced and document.id in self._documents:
            document = _made_whole(document, self._documents[document.id].text)
        self._make_room(document)
        if self._documents.get(document.id, document).text != document.text:
            if (id := self._id_for_changed(document)) is None:
                return
            document = replace(document, id=id)
        held = self._documents.get(document.id)
        if held is None:
            self._documents[document.id] = replace(
                document, source=self._full_path(document.source)
            )
            self._states[document.id] = []
            self._added[document.id] = None
        elif document.id in self._added or self._stored[document.id].present:
            self.result.known_documents += 1
        else:
            self._added[document.id] = None
            self.result.mentions += sum(state.present for state in self._states[document.id])
        self._take_mentions(document, held)
        if held is not None:
            self._take_description(document, held)

    def write(self, undoable: bool) -> None:
        """The documents, mentions and suggestions as one event, then the validations as another."""
        project, result = self._project, self.result
        result.documents, result.validated = len(self._added), len(self._validated)
        document_rows.give_up_ids(project, self._given_up)
        new = [self._documents[id] for id in self._added if id not in self._stored]
        document_rows.insert_documents(project, new)
        document_rows.describe_documents(project, [self._documents[id] for id in self._described])
        mention_rows.insert_mentions(project, self._new.values())
        mention_rows.save_references(project, self._new_references)
        remember_concepts(project, self._links)
        edits = [(s, s._replace(**self._changes[s.id])) for s in project.mentions(self._changes)]
        absent = (self._stored.get(id) or DocumentState(id, present=False) for id in self._added)
        documents = [(state, state._replace(present=True)) for state in absent]
        details: dict[str, Any] = {"as": self._ids_are}
        if changed := self._new_references:
            details["references"] = {id: [self._references.get(id), changed[id]] for id in changed}
        added = f"{counted(result.documents, 'document')} and {counted(result.mentions, 'mention')}"
        summary = f"Imported {added if result.documents or result.mentions else 'concept ids'}"
        stamp = new_stamp(project)
        record(
            project,
            stamp,
            "import",
            summary,
            edits,
            details,
            documents=documents,
            undoable=undoable,
        )
        self._write_validations()

    def _write_validations(self) -> None:
        project, edits = self._project, []
        stamp = new_stamp(project)
        for state in project.mentions(self._validated):
            verdict, mention = self._validated[state.id]
            after = with_verdict(state, verdict, "imported", stamp)
            edits.append((state, _with_remarks(after, mention)))
        freeze(project, list(self._validated), stamp.time, {})
        summary = f"Imported {counted(len(edits), 'validated mention')}"
        record(project, stamp, "import", summary, edits, {"as": self._ids_are})

    def _load(self, ids: Sequence[str]) -> None:
        known = [id for id in ids if id in self._stored and id not in self._documents]
        if known:
            stored = document_rows.stored_documents(self._project, known)
            self._documents.update((each.id, each) for each in stored)
            self._states.update(mention_rows.mentions_of_documents(self._project, known))

    def _make_room(self, document: Document) -> None:
        """A removed document gives up its id to another text, and a wrong import to any.

        Otherwise it comes back, with all that was decided in it.
        """
        id = document.id
        if id not in self._stored or self._stored[id].present or id in self._added:
            return
        worked_on = any(map(_has_work, self._states[id]))
        if self._documents[id].text != document.text or (id in self._undone and not worked_on):
            self._given_up[id] = unused_name(f"{id} (removed)", self._stored)
            del self._stored[id], self._documents[id], self._states[id]

    def _id_for_changed(self, document: Document) -> str | None:
        self.result.changed_documents.append(document.id)
        problem = f"the project has another text under the id {document.id}"
        if not self._keep_both:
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
        cited = asdict(document.citation) | {k: v for k, v in asdict(held.citation).items() if v}
        filled = {
            "extras": extras,
            "citation": Citation(**cited),
            "sections": held.sections or document.sections,
            "pages": held.pages or document.pages,
        }
        if any(getattr(held, name) != value for name, value in filled.items()):
            self._documents[document.id] = replace(held, **filled)
            self._described.add(document.id)

    def _take_mentions(self, document: Document, held: Document | None) -> None:
        stored, fresh = self._states[document.id], fresh_states(document)
        by_id = {state.id: state for state in stored}

        def shape(state: MentionState) -> object:
            return split_at_line_breaks(document.text, state.spans), state.type

        # A mention edited here, exported and imported again comes back under another id.
        unclaimed = by_id.keys() - {state.id for state in fresh}
        by_shape = {shape(each): each for each in stored if each.present and each.id in unclaimed}
        for mention, new in zip(document.mentions, fresh, strict=True):
            state = by_id.get(new.id) or (by_shape.pop(shape(new), None) if by_shape else None)
            if state is None:
                # Names within a format, such as T1, mean something else in an earlier file.
                taken = held.extras if held else ()
                extras = {key: kept for key, kept in mention.extras.items() if key not in taken}
                # In a new document it comes and goes with the document; in another, by the log.
                state = new._replace(present=False) if document.id in self._stored else new
                self._new[state.id] = NewMention(state, None, extras or None)
                stored.append(state)
                self.result.mentions += state.present
            if not state.present and "present" not in self._changes.get(state.id, ()):
                self._changes.setdefault(state.id, {})["present"] = True
                self.result.mentions += 1
            if state.origin == "finder":  # or the finder could withdraw it
                self._changes.setdefault(state.id, {})["origin"] = "file"
            if mention.labelled or mention.curation:
                self._take_answer(state, mention, document.source)

    def _take_answer(self, state: MentionState, mention: Mention, source: str) -> None:
        concepts = self.resolver.primary(mention.concepts, state.type, source)
        links = self._maker.links(state.type, [Link("", id, mention.match) for id in concepts])
        self._links.update(links)
        if self._ids_are == "reference":
            if mention.labelled:
                self._take_reference(state, concepts, source)
            return
        if concepts and concepts != state.given:
            self.result.suggested += self._ids_are == "suggested"
            if new := self._new.get(state.id):
                self._new[state.id] = new._replace(state=new.state._replace(given=concepts))
            else:
                self._changes.setdefault(state.id, {})["given"] = concepts
        verdict = _verdict(mention, links) if self._ids_are == "validated" else None
        if verdict is None:
            return
        if not state.decided:
            self._validated[state.id] = verdict, mention
        elif state.verdict != (verdict.status, frozenset(concepts)):
            self._notices.set_aside(
                f"{_named(state)} is already decided otherwise, and keeps its decision. "
                "Reopen it first to take the file's.",
                source,
            )

    def _take_reference(self, state: MentionState, concepts: tuple[str, ...], source: str) -> None:
        if new := self._new.get(state.id):
            self.result.reference += new.reference is None
            self._new[state.id] = new._replace(reference=concepts)
        elif concepts != self._references.get(state.id):
            if state.id in self._references:
                self._notices.note(f"{_named(state)} has a new reference answer.", source)
            self.result.reference += 1
            self._new_references[state.id] = concepts


def _has_work(state: MentionState) -> bool:
    said = state.decided or state.rejected or state.flagged or state.comment
    return bool(said or (state.origin == "curator" and state.present))


def _made_whole(document: Document, text: str) -> Document:
    """With the project's text, if all that the file shows of it is there, each in its place."""
    pieces = re.finditer(r"\S+", document.text)
    if len(document.text) > len(text) or not all(text.startswith(p[0], p.start()) for p in pieces):
        return document
    mentions = (replace(each, text=text_under(text, each.spans)) for each in document.mentions)
    return replace(document, text=text, mentions=tuple(mentions))


def _verdict(mention: Mention, links: tuple[Link, ...]) -> Verdict | None:
    status = mention.curation.status if mention.curation else None
    if status == "not-an-entity":
        return Verdict(status)
    if mention.curation and status == "open" and mention.curation.link.get("given"):
        return None  # its ids are what some earlier file suggested
    if links:
        return Verdict("accepted", links)
    return Verdict("no-concept") if mention.no_concept or status == "no-concept" else None


def _with_remarks(state: MentionState, mention: Mention) -> MentionState:
    rejected = (id for id in (*state.rejected, *mention.rejected) if id not in state.concepts)
    state = state._replace(rejected=tuple(dict.fromkeys(rejected)))
    if mention.curation is None:
        return state
    flagged = state.flagged or mention.curation.flagged
    return state._replace(flagged=flagged, comment=state.comment or mention.curation.comment)


def _full_path(source: str) -> str:
    return source and os.fsencode(os.path.realpath(source)).decode(errors="replace")


def _named(state: MentionState) -> str:
    return f"{excerpt(state.text)} at {state.start} in {state.document}"
