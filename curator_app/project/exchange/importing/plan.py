"""Working out what an import will change, and then writing it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from curator_app.corpus.formats.standoff.writer import split_at_line_breaks
from curator_app.corpus.model import Document, Mention
from curator_app.files.text import counted, excerpt
from curator_app.notices import Notices
from curator_app.progress import Progress
from curator_app.project.decisions.editing import fresh_states
from curator_app.project.decisions.links import LinkMaker
from curator_app.project.decisions.log import ActionResult, new_provenance, record
from curator_app.project.decisions.mention_types import new_type_names
from curator_app.project.decisions.verdicts import Verdict, with_verdict
from curator_app.project.exchange.importing.documents import DocumentPlan
from curator_app.project.exchange.importing.result import Imported
from curator_app.project.exchange.importing.statements import StatementPlan
from curator_app.project.exchange.merging.carrying import carry_work
from curator_app.project.ontologies.resolving import Resolver
from curator_app.project.storage import mention_rows
from curator_app.project.storage.concepts import remember_concepts
from curator_app.project.storage.mention_rows import NewMention
from curator_app.project.storage.mentions import Link, MentionState
from curator_app.project.storage.rankings import freeze
from curator_app.project.storage.store import Store

IdsAre = Literal["suggested", "validated", "reference"]


class ImportPlan:
    """The rows that an import will write. Nothing is written before `write`."""

    def __init__(
        self,
        project: Store,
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
        self._notices = notices
        self._maker = LinkMaker(project)
        self._type_names = new_type_names(project)
        self._references = mention_rows.reference_answers(project)
        ids = [document.id for document in documents]
        self._documents = DocumentPlan(
            project, ids, self._references, keep_both, self.result, notices
        )
        self._new: dict[str, NewMention] = {}
        self._changes: dict[str, dict[str, Any]] = {}
        self._new_references: dict[str, tuple[str, ...]] = {}
        self._validated: dict[str, tuple[Verdict, Mention]] = {}
        self._links: set[Link] = set()
        self._statements = StatementPlan(project, self.resolver, self._type_names, notices)

    def add(self, document: Document, *, attached: bool = False) -> None:
        """Plan for one document of the files. If `attached`, it is surely the one with its id."""
        if placed := (self._documents.attach if attached else self._documents.place)(document):
            self._take_mentions(placed.document, placed.held)
            self._carry(placed.document, placed.carried)
            self._statements.add(document, placed.document)

    def write(self, undoable: bool) -> None:
        """The documents, mentions and suggestions as one event, then the validations as another."""
        project, result = self._project, self.result
        result.validated = len(self._validated)
        documents = self._documents.write()
        mention_rows.insert_mentions(project, self._new.values())
        mention_rows.save_references(project, self._new_references)
        remember_concepts(project, self._links)
        edits = [(s, s._replace(**self._changes[s.id])) for s in project.mentions(self._changes)]
        details: dict[str, Any] = {"as": self._ids_are}
        if changed := self._new_references:
            details["references"] = {id: [self._references.get(id), changed[id]] for id in changed}
        texts = len(result.new_texts)
        added = f"{counted(texts, 'document')} and {counted(result.mentions, 'mention')}"
        summary = f"Imported {added if texts or result.mentions else 'concept ids'}"
        provenance = new_provenance(project)
        imported = record(
            project,
            provenance,
            "import",
            summary,
            [*edits, *documents],
            details,
            undoable=undoable,
        )
        if self._documents.successors:
            carry_work(project, self._documents.successors, self._notices)
        validated = self._write_validations()
        result.statements = self._statements.write(
            self._ids_are,
            with_last=bool(validated or (imported and undoable)),
            undoable=undoable or bool(validated),
        )

    def _write_validations(self) -> ActionResult:
        project, edits = self._project, []
        provenance = new_provenance(project)
        for state in project.mentions(self._validated):
            verdict, mention = self._validated[state.id]
            if not state.decided:  # or its decision has just been carried from an earlier text
                after = with_verdict(state, verdict, "imported", provenance)
                edits.append((state, _with_remarks(after, mention)))
        freeze(project, list(self._validated), provenance.time, {})
        summary = f"Imported {counted(len(edits), 'validated mention')}"
        return record(project, provenance, "import", summary, edits, {"as": self._ids_are})

    def _carry(self, document: Document, mentions: Sequence[Mention]) -> None:
        """Bring over the suggestions of a replaced text, where the new file has none."""
        if not mentions:
            return
        stored = self._documents.states[document.id]
        taken = {(state.spans, state.type) for state in stored}
        fresh = fresh_states(replace(document, mentions=tuple(mentions)), self._project)
        for mention, state in zip(mentions, fresh, strict=True):
            if (state.spans, state.type) not in taken:
                self._new[state.id] = NewMention(state._replace(given=mention.concepts))
                stored.append(state)

    def _take_mentions(self, document: Document, held: Document | None) -> None:
        stored, fresh = self._documents.states[document.id], fresh_states(document, self._project)
        if names := self._type_names:
            fresh = [state._replace(type=names.get(state.type, state.type)) for state in fresh]
        by_id = {state.id: state for state in stored}

        def shape(state: MentionState) -> object:
            return split_at_line_breaks(document.text, state.spans), state.type

        # A mention edited here, exported and imported again comes back under another id.
        unclaimed = by_id.keys() - {state.id for state in fresh}
        by_shape = {
            shape(state): state for state in stored if state.present and state.id in unclaimed
        }
        for mention, new in zip(document.mentions, fresh, strict=True):
            state = by_id.get(new.id) or (by_shape.pop(shape(new), None) if by_shape else None)
            if state is None:
                # Names within a format, such as T1, mean something else in an earlier file.
                taken = held.extras if held else ()
                extras = {key: kept for key, kept in mention.extras.items() if key not in taken}
                # In a new document it comes and goes with the document; in another, by the log.
                state = new._replace(present=document.id not in self._documents.stored)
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


def _verdict(mention: Mention, links: tuple[Link, ...]) -> Verdict | None:
    status = mention.curation.status if mention.curation else None
    if mention.curation and mention.curation.unsettled:
        return None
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


def _named(state: MentionState) -> str:
    return f"{excerpt(state.text)} at {state.start} in {state.document}"
