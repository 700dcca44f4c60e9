"""Bringing documents into a project: all is read and checked before one short transaction."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any, Literal, get_args

from curator_app.corpus.model import Document, Mention, text_under
from curator_app.errors import CuratorError
from curator_app.files.memory import collector_paused
from curator_app.files.text import counted, excerpt
from curator_app.notices import Notices
from curator_app.progress import Progress, silent, tracked
from curator_app.project.decisions.editing import NewMention, fresh_states, insert_mentions
from curator_app.project.decisions.log import Edit, new_stamp, record
from curator_app.project.decisions.verdicts import Verdict, with_verdict
from curator_app.project.exchange.destinations import note_inputs
from curator_app.project.ontologies.resolving import Resolver
from curator_app.project.storage.concepts import remember_concepts
from curator_app.project.storage.mentions import MentionState, to_json
from curator_app.project.storage.rankings import freeze
from curator_app.project.storage.store import Project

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


@collector_paused()
def import_paths(
    project: Project,
    paths: Sequence[Path],
    ids_are: IdsAre = "suggested",
    *,
    keep_both: bool = False,
    notices: Notices | None = None,
    progress: Progress = silent,
) -> Imported:
    from curator_app.corpus import read_documents

    documents = read_documents(paths, notices=notices, progress=progress)
    return import_documents(
        project,
        documents,
        ids_are,
        inputs=paths,
        keep_both=keep_both,
        notices=notices,
        progress=progress,
    )


@collector_paused()
def import_documents(
    project: Project,
    documents: Sequence[Document],
    ids_are: IdsAre = "suggested",
    *,
    inputs: Sequence[Path] = (),
    keep_both: bool = False,
    notices: Notices | None = None,
    progress: Progress = silent,
) -> Imported:
    """Add what the project lacks. Export will not overwrite `inputs` unasked.

    A document that the project has with another text is set aside, or with `keep_both` added
    under a new id. Validations are one undo step; documents stay.
    """
    if ids_are not in get_args(IdsAre):
        raise CuratorError(f"Ids can be imported as {', '.join(get_args(IdsAre))}; not {ids_are}.")
    plan = _Plan(project, ids_are, keep_both, notices or Notices(), progress)
    for document in tracked(documents, "Checking documents", progress):
        plan.add(document)
    plan.resolver.report_unknown()
    with project.transaction():
        plan.write()
        note_inputs(project, inputs)
    return plan.result


class _Plan:
    """The rows that an import will write."""

    def __init__(
        self,
        project: Project,
        ids_are: IdsAre,
        keep_both: bool,
        notices: Notices,
        progress: Progress,
    ) -> None:
        self.project = project
        self.ids_are = ids_are
        self.keep_both = keep_both
        self.notices = notices
        self.resolver = Resolver(project, notices, progress)
        self.result = Imported()
        self.texts: dict[str, str] = dict(project.rows("SELECT id, text FROM documents"))
        self.states: dict[str, list[MentionState]] = {}
        for state in project.mentions_where("1"):
            self.states.setdefault(state.document, []).append(state)
        self.references = dict(project.rows("SELECT id, reference FROM mentions"))
        rows = project.rows("SELECT id, extras FROM documents")
        self.extras: dict[str, dict[str, Any]] = {id: json.loads(extras) for id, extras in rows}
        self.new_extras: set[str] = set()
        self.documents: list[Document] = []
        self.mentions: list[NewMention] = []
        self.given: dict[str, tuple[str, ...]] = {}
        self.new_references: dict[str, str] = {}
        self.revived: set[str] = set()
        self.validated: dict[str, tuple[Verdict, Mention]] = {}
        self.concept_types: dict[str, str] = {}

    def add(self, document: Document) -> None:
        if document.pieced and document.id in self.texts:
            document = _made_whole(document, self.texts[document.id])
        if self.texts.get(document.id, document.text) != document.text:
            if (id := self._id_for_changed(document)) is None:
                return
            document = replace(document, id=id)
        if document.id in self.texts:
            self.result.known_documents += 1
        else:
            self.texts[document.id] = document.text
            self.documents.append(document)
        stored = self.states.setdefault(document.id, [])
        by_id = {state.id: state for state in stored}
        fresh = fresh_states(document)
        # Names within a format, such as T1, mean something else in an earlier file.
        taken = set(self.extras.get(document.id, ()))
        # A mention edited here, exported and imported again comes back under another id.
        unclaimed = by_id.keys() - {state.id for state in fresh}
        by_shape = {(s.spans, s.type): s for s in stored if s.present and s.id in unclaimed}
        for mention, new in zip(document.mentions, fresh, strict=True):
            state = by_id.get(new.id) or by_shape.pop((new.spans, new.type), None)
            if state is None:
                state = new
                stored.append(new)
                extras = {key: kept for key, kept in mention.extras.items() if key not in taken}
                self.mentions.append((new, None, extras))
            elif not state.present:
                self.revived.add(state.id)
            self._take_answer(state, mention, document.source)
        self._take_extras(document)

    def write(self) -> None:
        project, result = self.project, self.result
        result.documents, result.mentions = len(self.documents), len(self.mentions)
        result.mentions += len(self.revived)
        result.validated, result.reference = len(self.validated), len(self.new_references)
        result.suggested = len(self.given) if self.ids_are == "suggested" else 0
        project.write(
            "INSERT INTO documents (id, source, extras, text) VALUES (?, ?, ?, ?)",
            [(d.id, _full(d.source), "{}", d.text) for d in self.documents],
        )
        project.write(
            "UPDATE documents SET extras = ? WHERE id = ?",
            [(to_json(self.extras[id]), id) for id in self.new_extras],
        )
        insert_mentions(project, self.mentions)
        project.write(
            "UPDATE mentions SET given = ? WHERE id = ?",
            [(to_json(concepts), id) for id, concepts in self.given.items()],
        )
        project.write(
            "UPDATE mentions SET reference = ?2 WHERE id = ?1", self.new_references.items()
        )
        remember_concepts(project, self.concept_types)
        stamp = new_stamp(project)
        edits: list[Edit] = []
        for state in project.mentions([*self.validated, *self.revived]):
            after = state._replace(present=True)
            if state.id in self.validated:
                verdict, mention = self.validated[state.id]
                after = _with_remarks(with_verdict(after, verdict, "imported", stamp), mention)
            edits.append((state, after))
        freeze(project, list(self.validated), stamp.time, {})
        summary = (
            f"Imported {counted(result.validated, 'validated mention')}"
            if self.validated
            else str(result)
        )
        added = bool(self.documents or self.mentions or self.given or self.new_references)
        record(project, stamp, "import", summary, edits, {"as": self.ids_are}, even_if_empty=added)

    def _id_for_changed(self, document: Document) -> str | None:
        self.result.changed_documents.append(document.id)
        problem = f"the project has another text under the id {document.id}"
        if not self.keep_both:
            self.notices.set_aside(
                f"{problem}, so this one was set aside and the decisions are untouched. "
                "To add it as a new document, import it with --keep-both.",
                document.source,
            )
            return None
        ids = (f"{document.id}-{number}" for number in count(2))
        id = next(id for id in ids if self.texts.get(id, document.text) == document.text)
        self.notices.note(f"{problem}, so this one is the document {id}.", document.source)
        return id

    def _take_extras(self, document: Document) -> None:
        kept = self.extras.setdefault(document.id, {})
        for format, extras in json.loads(to_json(document.extras)).items():
            if format not in kept:
                kept[format] = extras
                self.new_extras.add(document.id)
            elif extras != kept[format] and extras.get("holds"):
                self.notices.set_aside(
                    f"document {document.id} keeps the {', '.join(extras['holds'])} of its first "
                    "import, not these.",
                    document.source,
                )

    def _take_answer(self, state: MentionState, mention: Mention, source: str) -> None:
        concepts = self.resolver.primary(mention.concepts, state.type, source)
        self.concept_types.update(dict.fromkeys(concepts, state.type))
        if self.ids_are == "reference":
            if mention.labelled and to_json(concepts) != self.references.get(state.id):
                if self.references.get(state.id) is not None:
                    self.notices.note(f"{_named(state)} has a new reference answer.", source)
                self.new_references[state.id] = to_json(concepts)
            return
        if concepts and concepts != state.given:
            self.given[state.id] = concepts
        verdict = _verdict(mention, concepts) if self.ids_are == "validated" else None
        if verdict is None:
            return
        if not state.decided:
            self.validated[state.id] = verdict, mention
        elif state.verdict != (verdict.status, frozenset(verdict.concepts)):
            self.notices.set_aside(
                f"{_named(state)} is already decided otherwise, and keeps its decision. "
                "Reopen it first to take the file's.",
                source,
            )


def _made_whole(document: Document, text: str) -> Document:
    """With the project's text, if all that the file shows of it is there, each in its place."""
    pieces = re.finditer(r"\S+", document.text)
    if len(document.text) > len(text) or not all(text.startswith(p[0], p.start()) for p in pieces):
        return document
    mentions = (replace(each, text=text_under(text, each.spans)) for each in document.mentions)
    return replace(document, text=text, mentions=tuple(mentions))


def _verdict(mention: Mention, concepts: tuple[str, ...]) -> Verdict | None:
    status = mention.curation.status if mention.curation else None
    if status == "not-an-entity":
        return Verdict(status)
    if mention.curation and status == "open" and mention.curation.link.get("given"):
        return None  # its ids are what some earlier file suggested
    if concepts:
        return Verdict("accepted", concepts)
    return Verdict("no-concept") if mention.no_concept or status == "no-concept" else None


def _with_remarks(state: MentionState, mention: Mention) -> MentionState:
    rejected = (id for id in (*state.rejected, *mention.rejected) if id not in state.concepts)
    state = state._replace(rejected=tuple(dict.fromkeys(rejected)))
    if mention.curation is None:
        return state
    flagged = state.flagged or mention.curation.flagged
    return state._replace(flagged=flagged, comment=state.comment or mention.curation.comment)


def _full(source: str) -> str:
    return source and os.fsencode(os.path.realpath(source)).decode(errors="replace")


def _named(state: MentionState) -> str:
    return f"{excerpt(state.text)} at {state.start} in {state.document}"
