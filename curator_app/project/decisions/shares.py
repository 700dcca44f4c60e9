"""Whose share each mention is: papers are assigned whole, and a sheet value by value."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from curator_app.files.text import counted
from curator_app.project.decisions.differences import AnyEdit
from curator_app.project.decisions.documents import present_documents
from curator_app.project.decisions.following import unsaid as unsaid_statement
from curator_app.project.decisions.log import ActionResult, new_provenance, record
from curator_app.project.storage import events
from curator_app.project.storage.documents import document_states
from curator_app.project.storage.events import HAND_OVER, events_in_force
from curator_app.project.storage.mention_rows import mentions_by_id
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.rankings import forget_rankings
from curator_app.project.storage.settings import SHARE_OWNER
from curator_app.project.storage.sheet_rows import sheet_documents
from curator_app.project.storage.statements import forget_candidates, statements_of_documents
from curator_app.project.storage.store import Store
from curator_app.project.storage.subjects import changed

Names = tuple[str, ...]
Value = tuple[str, str]
"""A type and a group's key: what is decided once in a sheet, however many rows have it."""


def value_of(state: MentionState) -> Value:
    """What the cells that say the same in one column have in common."""
    return state.type, state.meaning


@dataclass(frozen=True)
class Shares:
    """Who was given what."""

    documents: Mapping[str, Names]
    """A sheet's row belongs to everyone who has one of its values."""
    values: Mapping[Value, Names]
    rows: frozenset[str]
    owner: str = ""
    """Whom this copy was made for. The lead's project has no owner."""

    def of(self, state: MentionState) -> Names:
        """The curators who are to decide a mention; several if it is in the overlap."""
        if state.document in self.rows:
            return self.values.get(value_of(state), ())
        return self.documents.get(state.document, ())

    def includes(self, name: str, state: MentionState) -> bool:
        """Whether a mention is in someone's share. In their own copy, so is what nobody has."""
        names = self.of(state)
        return name in names or (not names and name == self.owner)

    def is_ours(self, state: MentionState) -> bool:
        """Whether a rule may decide a mention here. A copy leaves the others' shares alone."""
        return not self.owner or self.includes(self.owner, state)

    @property
    def names(self) -> list[str]:
        """Everyone who has a share."""
        return sorted({name for names in set(self.documents.values()) for name in names})


def read_shares(project: Store) -> Shares:
    """Quick for a project that was never split."""
    if not (assignments := events_in_force(project, "assign")):
        return Shares({}, {}, frozenset())
    states = document_states(project).values()
    documents = {
        document.id: document.assigned
        for document in states
        if document.present and document.assigned
    }
    # The log names a value by one of its mentions, since a later version may change its key.
    examples = {
        mention: tuple(names)
        for event in assignments
        for mention, names in event.details.get("values", {}).items()
    }
    cells = mentions_by_id(project, examples)
    values = {value_of(cells[id]): names for id, names in examples.items() if id in cells}
    rows = frozenset(sheet_documents(project) if values else ())
    return Shares(documents, values, rows, project.setting(SHARE_OWNER, ""))


def own_open_mentions(project: Store) -> list[MentionState]:
    """What is left to do: in a copy, only of its owner's share."""
    shares = read_shares(project)
    return [state for state in project.mentions() if not state.decided and shares.is_ours(state)]


def assign_shares(
    project: Store, documents: Mapping[str, Names], values: Mapping[str, Names]
) -> ActionResult:
    """Replace who has these documents, and the values of these mentions, as one undo step."""
    with project.transaction():
        states = present_documents(project, documents)
        edits = [(state, state._replace(assigned=documents[state.id])) for state in states]
        names = dict.fromkeys(name for each in documents.values() for name in each)
        summary = f"Shared out {counted(len(states), 'document')} among {', '.join(names)}"
        details = {"values": values} if values else None
        provenance = new_provenance(project)
        return record(project, provenance, "assign", summary, edits, details, even_if_empty=True)


def hand_over(
    copy: Store, name: str, blind: Sequence[MentionState], papers: Sequence[str] = ()
) -> None:
    """Make a copy `name`'s, with nothing to undo and nothing said about the `blind` mentions.

    The screening of `papers` is hidden too, and their statements but for a file's untouched ones.
    """
    unsaid = MentionState._field_defaults
    hidden = ("status", "links", "how", "curator", "time", "rejected", "comment", "flagged")
    fields = {field: unsaid[field] for field in (*hidden, "quoted", "audit", "audited", "disputes")}
    with copy.transaction():
        provenance = new_provenance(copy)
        # A validated file's ids are kept as `given`, which an open mention shows as a suggestion.
        edits = [
            (state, state._replace(**fields, given=(), event=provenance.event))
            for state in blind
            if state != state._replace(**fields)
        ]
        # Stored proposals may have learned the answers that are hidden.
        begun = {state.document for state, _ in edits}
        forget_rankings(copy, (state.id for state in blind if state.document in begun))
        said = [
            (state, unsaid_statement(state)._replace(event=provenance.event))
            for state in statements_of_documents(copy, papers).values()
            if state.is_worked_on
        ]
        if said:
            forget_candidates(copy)
        summary = f"Made this copy for {name}"
        unscreened = {"screening": "unscreened", "reason": "", "curator": "", "time": ""}
        hiding: list[AnyEdit] = [
            (paper, changed(paper, {**unscreened, "event": provenance.event, "disputes": ()}))
            for paper in document_states(copy, papers).values()
            if paper.event
        ]
        hiding += (*edits, *said)
        record(copy, provenance, HAND_OVER, summary, hiding, undoable=False, even_if_empty=True)
        events.clear_steps(copy)
        copy.set_setting(SHARE_OWNER, name)
