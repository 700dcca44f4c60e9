"""A merge: bring in the copy's subjects and history, then apply the rule wherever there is news."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from pathlib import Path
from typing import Any

from curator_app.errors import InputError
from curator_app.files.text import counted
from curator_app.notices import Notices
from curator_app.progress import Progress, silent
from curator_app.project.decisions.differences import AnyEdit
from curator_app.project.decisions.log import (
    ActionResult,
    new_provenance,
    record,
    with_their_mentions,
)
from curator_app.project.decisions.replay import replayed
from curator_app.project.decisions.screening import screening_disagreements
from curator_app.project.exchange.agreement import (
    Agreement,
    TeamAgreement,
    agreement,
    team_agreement,
)
from curator_app.project.exchange.merging import bringing
from curator_app.project.exchange.merging.bringing import Pasts
from curator_app.project.exchange.merging.carrying import carry_history
from curator_app.project.exchange.merging.finds import without_unwanted_finds
from curator_app.project.exchange.merging.independence import independent_work
from curator_app.project.exchange.merging.other_copy import OtherCopy, places_in
from curator_app.project.exchange.merging.outcome import Outcome
from curator_app.project.exchange.merging.pairing import DocumentPairer, Pairing
from curator_app.project.exchange.merging.presence import Removal
from curator_app.project.exchange.merging.revisions import review_revisions
from curator_app.project.exchange.merging.timeline import Timeline
from curator_app.project.exchange.merging.translation import Translation
from curator_app.project.statements.listing import disputed_statements
from curator_app.project.storage import events, mention_rows
from curator_app.project.storage.apart import align_sheets
from curator_app.project.storage.bindings import list_bindings
from curator_app.project.storage.concepts import concepts_by_key, save_concepts
from curator_app.project.storage.documents import DocumentState, document_states
from curator_app.project.storage.mentions import MentionState, count_mentions
from curator_app.project.storage.recovery import rescues
from curator_app.project.storage.revisions import REVISED, revises
from curator_app.project.storage.settings import note_inputs
from curator_app.project.storage.sheet_rows import count_documents
from curator_app.project.storage.statements import StatementState
from curator_app.project.storage.store import Store
from curator_app.project.storage.subjects import Kind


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
    kept: Sequence[Removal] = ()
    """What somebody removed and others still need, where this copy has not settled that."""
    statements: int = 0
    """The verdicts on statements that were taken."""
    screened: int = 0
    """The papers whose screening was taken, being unscreened here."""
    screening_disagreements: int = 0
    """All that now wait in the project."""

    def __str__(self) -> str:
        # Kappa is for two people.
        agreement = self.team if self.team and self.team.pairs[1:] else self.agreement
        kept = "".join(
            f"\n{removal.event.curator} removed the {removal.kind} {removal.name}, in which others "
            "have work or a share. It stays, unless you remove it."
            for removal in self.kept
        )
        statements = f"{counted(self.statements, 'judged statement')}, " if self.statements else ""
        screening = (
            f"\nBrought in the screening of {counted(self.screened, 'paper')}. "
            f"Screening disagreements to settle: {self.screening_disagreements:,}."
        ) * bool(self.screened or self.screening_disagreements)
        return (
            f"Brought in {counted(self.decisions, 'decision')}, {statements}"
            f"{counted(self.mentions, 'mention')} and {counted(self.documents, 'document')}. "
            f"{agreement} Disagreements to settle: {self.disagreements:,}.{screening}{kept}"
        )


def merge(
    project: Store, *copies: Path, notices: Notices | None = None, progress: Progress = silent
) -> Merged:
    """One undo step a copy; if one fails, none is merged."""
    notices = notices or Notices()
    each = []
    with project.transaction():
        for done, path in enumerate(copies):
            if path.exists() and project.path.exists() and path.samefile(project.path):
                raise InputError(path, "this is the project itself. Give a colleague's copy.")
            progress(f"Merging {path.name}", done, len(copies) if copies[1:] else 0)
            with Store.read(path) as file, file.draft() as copy:
                _compare_ontologies(project, copy, notices)
                each.append(_Merger(project, copy, notices).run(f"Merged {path.name}"))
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
        each[-1].kept,
        sum(merged.statements for merged in each),
        sum(merged.screened for merged in each),
        each[-1].screening_disagreements,
    )


def disagreements(project: Store) -> list[MentionState]:
    """Each has the colleagues' answers in `disputes`. Any verdict settles it."""
    return mention_rows.disputed_mentions(project)


class _Merger:
    def __init__(self, project: Store, copy: Store, notices: Notices) -> None:
        align_sheets(copy, project)
        self.project, self.notices = project, notices
        self.timeline = Timeline(events.all_events(project))
        self.other = OtherCopy(copy, self.timeline.events)

    def run(self, summary: str) -> Merged:
        project, other = self.project, self.other
        pairer = self._pair_documents()
        translation = Translation(project, other.copy, pairer.theirs)
        theirs, read = self._translated(translation)
        bringing.bring_events(project, other, theirs["mention"])
        news = {event.id for event in other.news}
        touched = bringing.bring_all(
            project, other.copy, theirs, other.timeline, pairer.theirs, news
        )
        for kind, carried in carry_history(project, self.timeline, pairer.replaced).items():
            touched[kind] = carried | touched[kind]
        self._bring_labels(translation)

        details = self._details(theirs["mention"], touched["mention"], pairer.theirs)
        had = {past.now.id for past in theirs["mention"].values() if past.now.present}
        outcome = Outcome(project, details["brought"], touched, read, had)
        given_up = document_states(project, pairer.replaced.ids).values()
        edits: list[AnyEdit] = [(state, state._replace(present=False)) for state in given_up]
        edits += outcome.edits(details)
        provenance = new_provenance(project)
        change = record(
            project, provenance, "merge", summary, edits, details, even_if_empty=bool(other.news)
        )
        change = with_their_mentions(project, change, edits)
        if REVISED in details:
            review_revisions(project, self.notices)
        present = set(project.document_ids())
        shown = [
            (change.before[id], after)
            for id, after in change.after.items()
            if after.present and after.document in present
        ]
        came = [
            n.id for o, n in edits if n.present and not o.present and not hasattr(n, "document")
        ]
        return Merged(
            count_documents(project, came) - len(given_up),
            count_mentions(after for before, after in shown if not before.present),
            count_mentions(new for old, new in shown if new.decided and not old.decided),
            count_mentions(disagreements(project)) + len(disputed_statements(project)),
            agreement(project, other.events),
            None,
            replace(change, needs_reload=change.needs_reload or bool(given_up)),
            outcome.unsettled_removals(),
            sum(
                new.present and new.decided and not (old.present and old.decided)
                for old, new in edits
                if isinstance(new, StatementState)
            ),
            sum(isinstance(n, DocumentState) and n.decided and not o.decided for o, n in edits),
            len(screening_disagreements(project)),
        )

    def _pair_documents(self) -> DocumentPairer:
        project, other = self.project, self.other
        pairer = DocumentPairer(
            project,
            other.copy,
            partial(places_in, project, self.timeline),
            partial(places_in, other.copy, other.timeline, but=other.known),
            self.notices,
        )
        pairer.pair(set(other.copy.document_ids()))
        return pairer

    def _translated(self, translation: Translation) -> tuple[dict[Kind, Pasts], set[str]]:
        """Their subjects, and the papers that they have finished since the last merge."""
        project, other = self.project, self.other
        # A type that either side has renamed is known by the mentions that both have.
        examples = {
            past.now.type: past
            for past in other.pasts["mention"].values()
            if past.first.type == past.now.type
        }
        held = mention_rows.mentions_by_id(project, (past.now.id for past in examples.values()))
        for id, ours in replayed(project, "mention", held.values()).items():
            if (name := other.pasts["mention"][id].first.type) != ours.first.type == ours.now.type:
                translation.types[name] = ours.now.type
        theirs: dict[Kind, Pasts] = {
            kind: translation.pasts(pasts) for kind, pasts in other.pasts.items()
        }
        news = {event.id for event in other.news}
        read = {
            past.now.id
            for past in theirs["document"].values()
            if past.now.finished
            and any(step.changes("finished") and step.event.id in news for step in past.steps)
        }
        theirs["mention"] = without_unwanted_finds(project, other, theirs["mention"], read)
        return theirs, read

    def _bring_labels(self, translation: Translation) -> None:
        known = concepts_by_key(self.project)
        better = []
        for theirs in translation.concepts():
            ours = known.get((theirs.ontology, theirs.id))
            if ours is None or (theirs.label and not ours.label):
                better.append(theirs)
        save_concepts(self.project, better)

    def _details(self, mentions: Pasts, touched: Iterable[str], pairing: Pairing) -> dict[str, Any]:
        project, other = self.project, self.other
        ours = mention_rows.mentions_by_id(project, touched)
        both = [
            (ours[past.now.id], other.pasts["mention"][id].now)
            for id, past in mentions.items()
            if past.now.id in ours
        ]
        alike = {id for id, our_id in pairing.ids.items() if id == our_id} - pairing.moves.keys()
        details = independent_work(project, other, both, alike)
        details["brought"] = [event.id for event in other.news]
        if revises(other.news, other.events.values()):
            details[REVISED] = {}
        return details


def _compare_ontologies(project: Store, copy: Store, notices: Notices) -> None:
    ours = {binding.checksum for binding in list_bindings(project)}
    for binding in list_bindings(copy):
        if binding.checksum not in ours:
            notices.note(
                f"this copy uses {binding.name} {binding.version}, which the project does not. "
                "Its decisions keep their ids.",
                copy.path,
            )
