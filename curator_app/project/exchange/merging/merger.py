"""The merge itself: documents first, then mentions, then the evidence and the history."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from pathlib import Path

from curator_app.errors import InputError
from curator_app.files.text import counted, excerpt
from curator_app.notices import Notices
from curator_app.progress import Progress, silent
from curator_app.project.decisions.differences import DocumentEdit, Edit
from curator_app.project.decisions.history import all_opinions
from curator_app.project.decisions.links import LinkMaker
from curator_app.project.decisions.log import (
    ActionResult,
    new_stamp,
    record,
    undone_additions,
    with_their_mentions,
)
from curator_app.project.exchange.agreement import (
    Agreement,
    TeamAgreement,
    agreement,
    team_agreement,
)
from curator_app.project.exchange.merging import weighing
from curator_app.project.exchange.merging.finished_papers import with_their_omissions
from curator_app.project.exchange.merging.independence import independent_work
from curator_app.project.exchange.merging.other_copy import OtherCopy
from curator_app.project.exchange.merging.revisions import review_revisions
from curator_app.project.storage import documents as document_rows
from curator_app.project.storage import events, mention_rows
from curator_app.project.storage.bindings import list_bindings
from curator_app.project.storage.concepts import concepts_by_key, save_concepts
from curator_app.project.storage.documents import DocumentState
from curator_app.project.storage.mention_rows import NewMention
from curator_app.project.storage.mentions import STANDING_FIELDS, MentionState
from curator_app.project.storage.rankings import copy_frozen_rankings
from curator_app.project.storage.recovery import rescues
from curator_app.project.storage.revisions import REVISED, revises
from curator_app.project.storage.settings import SHARE_OWNER, note_inputs
from curator_app.project.storage.sheets import copy_sheets
from curator_app.project.storage.store import Store
from curator_app.project.storage.subjects import Kind

_UNDECIDED = {name: MentionState._field_defaults[name] for name in STANDING_FIELDS}


@dataclass(frozen=True)
class Merged:
    """What a merge brought. As text, it is a few sentences for the user."""

    documents: int
    mentions: int
    decisions: int
    """Theirs that were taken, for mentions open here."""
    disagreements: int
    """All that now wait in the project."""
    agreement: Agreement
    team: TeamAgreement | None
    change: ActionResult = field(compare=False)

    def __str__(self) -> str:
        # Kappa is for two people.
        agreement = self.team if self.team and self.team.pairs[1:] else self.agreement
        return (
            f"Brought in {counted(self.decisions, 'decision')}, "
            f"{counted(self.mentions, 'mention')} and {counted(self.documents, 'document')}. "
            f"{agreement} Disagreements to settle: {self.disagreements:,}."
        )


def merge(
    project: Store, *copies: Path, notices: Notices | None = None, progress: Progress = silent
) -> Merged:
    """One undo step a copy; if one fails, none is merged.

    A decision made here is never replaced, only disputed. But a rescue is no colleague's copy: it
    is the project's own later state, so its corrections count.
    """
    notices = notices or Notices()
    each = []
    with project.transaction():
        for done, path in enumerate(copies):
            if path.exists() and project.path.exists() and path.samefile(project.path):
                raise InputError(path, "this is the project itself. Give a colleague's copy.")
            progress(f"Merging {path.name}", done, len(copies) if copies[1:] else 0)
            with Store.read(path) as copy:
                _compare_ontologies(project, copy, notices)
                rescue = rescues.is_unmerged(project.path, path)
                merger = _Merger(project, OtherCopy(copy, project), notices, rescue)
                each.append(merger.run(f"Merged {path.name}"))
        note_inputs(project, copies)
    for path in copies:
        rescues.stop_reminding(project.path, path)
    return _together(project, each)


def _together(project: Store, each: Sequence[Merged]) -> Merged:
    return Merged(
        sum(merged.documents for merged in each),
        sum(merged.mentions for merged in each),
        sum(merged.decisions for merged in each),
        each[-1].disagreements,
        agreement(project) if each[1:] else each[0].agreement,
        team_agreement(project),
        reduce(ActionResult.then, (merged.change for merged in each)),
    )


def disagreements(project: Store) -> list[MentionState]:
    """Each has the colleagues' answers in `disputes`. Any verdict settles it."""
    return mention_rows.disputed_mentions(project)


class _Merger:
    def __init__(self, project: Store, other: OtherCopy, notices: Notices, rescue: bool) -> None:
        self.rescue = rescue
        self.project = project
        self.other = other
        self.notices = notices
        self.maker = LinkMaker(project)

    def run(self, summary: str) -> Merged:
        project, other = self.project, self.other
        held = document_rows.document_states(project)
        shared = self._bring_documents(held)
        theirs = other.mentions(shared)
        bases = other.bases("mention", theirs)
        found = self._bring_mentions(theirs, bases, held)
        ours = mention_rows.mentions_by_id(project, bases).values()
        documents = self._document_edits(shared, held)
        # What they did in a document that is removed here waits in it, should it come back.
        edits = [(each, self._merged(each, theirs[each.id], bases[each.id])) for each in ours]
        edits = with_their_omissions(project, other, shared, theirs, edits)
        details = independent_work(project, other, [(each, theirs[each.id]) for each in ours])
        details["brought"] = [event.id for event in other.news]
        if revises(other.news, other.events.values()):
            details[REVISED] = {}
        self._bring_evidence(edits)
        self._bring_history({"mention": theirs, "document": shared})
        change = record(
            project,
            new_stamp(project),
            "merge",
            summary,
            [*edits, *documents],
            details,
            even_if_empty=bool(other.news),
        )
        change = with_their_mentions(project, change, documents)
        if REVISED in details:
            review_revisions(project, self.notices)
        present = set(project.document_ids())
        shown = [
            (change.before[id], after)
            for id, after in change.after.items()
            if after.present and after.document in present
        ]
        return Merged(
            sum(after.present and not before.present for before, after in documents),
            found + sum(not before.present for before, _ in shown),
            sum(after.decided and not before.decided for before, after in shown),
            len(disagreements(project)),
            agreement(project, other.events),
            None,
            change,
        )

    def _bring_documents(self, held: Collection[str]) -> set[str]:
        """Returns the ids whose text the two copies now share."""
        copy, theirs = self.other.copy, self.other.documents
        new = [id for id, state in theirs.items() if state.present and id not in held]
        document_rows.insert_documents(self.project, document_rows.stored_documents(copy, new))
        copy_sheets(copy, self.project)
        both = [id for id in theirs if id in held]
        texts = document_rows.document_texts(self.project, both)
        shared = set(new)
        for id, text in document_rows.document_texts(copy, both).items():
            if text == texts[id]:
                shared.add(id)
            elif theirs[id].present:
                self._set_aside(f"the document {id} has another text here, so it was left out.")
        return shared

    def _document_edits(self, shared: Collection[str], held: Collection[str]) -> list[DocumentEdit]:
        theirs = {id: self.other.documents[id] for id in shared}
        bases = self.other.bases("document", theirs)
        states = document_rows.document_states(self.project, shared)
        absent = [id for id, state in states.items() if not state.present]
        unmerged = undone_additions(self.project, absent, "merge")
        edits, removed = [], []
        for id, ours in states.items():
            their, base = theirs[id], bases.get(id, theirs[id])
            after = weighing.with_their_progress(
                ours, their, base if id in held else DocumentState(id)
            )
            if their.present and not ours.present:
                if id not in held or id in unmerged:
                    after = after._replace(present=True)
                else:
                    removed.append(id)
            elif ours.present and base.present and not their.present:
                after = after._replace(present=self._keeps(id))
            edits.append((ours, after))
        if removed:
            self.notices.note(
                f"this copy has {counted(len(removed), 'document')} that you removed, such as "
                f"{removed[0]}. A merge does not bring them back; importing them does.",
                self.other.copy.path,
            )
        return edits

    def _keeps(self, document: str) -> bool:
        """A document that they removed stays if it has work that they had not seen."""
        ids = (state.id for state in self.project.mentions_in(document))
        changes = events.changes_to(self.project, "mention", ids)
        changes += events.changes_to(self.project, "document", [document])
        touching = {change.event for change in changes}
        if keeps := not touching.isdisjoint(self._unseen_events):
            self._set_aside(
                f"the colleague removed the document {document}, which you have worked on since, "
                "so it stays."
            )
        return keeps

    @cached_property
    def _unseen_events(self) -> set[int]:
        theirs = self.other.events
        return {each.number for each in events.all_events(self.project) if each.id not in theirs}

    def _bring_mentions(
        self,
        theirs: dict[str, MentionState],
        bases: dict[str, MentionState],
        held: Mapping[str, DocumentState],
    ) -> int:
        """Add the rows that are missing, undecided, and give each a base that says so.

        Untouched found mentions are not logged. Returns how many of them came.
        """
        project, copy = self.project, self.other.copy
        ours = {state.id: state for state in mention_rows.all_mentions(project)}
        # Their finder has no say where ours has run, nor in a paper that is done or another's.
        owner = copy.setting(SHARE_OWNER)
        settled = {state.document for state in ours.values() if state.origin == "finder"} | {
            id
            for id, each in held.items()
            if each.finished or (owner and each.assigned and owner not in each.assigned)
        }
        untouched = mention_rows.untouched_found(copy, {s.document for s in theirs.values()})
        references, extras = mention_rows.reference_answers(copy), mention_rows.mention_extras(copy)
        new, found = [], 0
        for id in (id for id in theirs if id not in ours):
            state = theirs[id]
            if id in untouched:
                # In a paper that they have finished, it has been read.
                if state.document in settled and not self.other.documents[state.document].finished:
                    continue
                found += state.document in held
            elif state.document in held:
                state = bases[id] = state._replace(**_UNDECIDED, present=False)
            else:
                state = bases[id] = state._replace(**_UNDECIDED)
            new.append(NewMention(state, references.get(id), extras.get(id)))
        # Likewise those that an undone merge had brought.
        for id, state in ours.items():
            if id in theirs and not state.present and self._came_by_merge(id):
                bases[id] = bases.get(id, theirs[id])._replace(present=False)
        mention_rows.insert_mentions(project, new)
        return found

    def _came_by_merge(self, mention: str) -> bool:
        own = [e for e in events.events_touching(self.project, "mention", mention) if not e.merged]
        return bool(own) and own[0].action == "merge" and own[-1].action == "undo"

    def _merged(self, ours: MentionState, theirs: MentionState, base: MentionState) -> MentionState:
        if self.rescue and ours == base:
            return theirs
        after = self._decided(ours, theirs, base)
        if (reshaped := weighing.with_their_shape(after, ours, theirs, base)) is None:
            self._set_aside(
                f"{excerpt(ours.text)} at {ours.start} in {ours.document} was changed here too, so "
                f"it does not become the colleague's {excerpt(theirs.text)} ({theirs.type})."
            )
        return weighing.with_their_remarks(reshaped or after, theirs, base)

    def _decided(
        self, ours: MentionState, theirs: MentionState, base: MentionState
    ) -> MentionState:
        other, rivals = self.other, self.maker.keys(ours.type)
        if (
            ours.decided
            and ours.curator == theirs.curator
            and ours.event == base.event != theirs.event
            and ours.event in self._merged_events
        ):
            others = all_opinions(self.project, ours)[1:]
            if theirs.decided or not others:
                return weighing.with_their_correction(ours, theirs, others, rivals)
        return weighing.with_their_decision(ours, theirs, base, other.known, other.events, rivals)

    @cached_property
    def _merged_events(self) -> set[str]:
        return {event.id for event in events.all_events(self.project) if event.merged}

    def _bring_evidence(self, edits: Iterable[Edit]) -> None:
        """Their concepts' labels, and the rankings that their verdicts froze."""
        known = concepts_by_key(self.project)
        better = []
        for theirs in self.other.concepts():
            ours = known.get((theirs.ontology, theirs.id))
            if ours is None or (theirs.label and not ours.label):
                better.append(theirs)
        save_concepts(self.project, better)
        changed = [after.id for before, after in edits if before != after]
        copy_frozen_rankings(self.other.copy, self.project, changed)

    def _bring_history(self, shared: dict[Kind, Collection[str]]) -> None:
        stored = {event.id for event in events.all_events(self.project)}
        for event in self.other.news:
            if event.id not in stored:
                number = events.append_event(self.project, event._replace(merged=True))
                for subject, ids in shared.items():
                    differences = self.other.differences(subject, event, ids)
                    events.log_as_history(self.project, number, differences)

    def _set_aside(self, message: str) -> None:
        self.notices.set_aside(message, self.other.copy.path)


def _compare_ontologies(project: Store, copy: Store, notices: Notices) -> None:
    ours = {binding.checksum for binding in list_bindings(project)}
    for binding in list_bindings(copy):
        if binding.checksum not in ours:
            notices.note(
                f"this copy uses {binding.name} {binding.version}, which the project does not. "
                "Its decisions keep their ids.",
                copy.path,
            )
