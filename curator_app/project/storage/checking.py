"""Checking a project: the file, its texts, and that every state follows from the log."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from curator_app.corpus.model import text_under
from curator_app.corpus.sheets.row_blocks import unpacked
from curator_app.files.text import excerpt
from curator_app.project.storage.bindings import list_bindings
from curator_app.project.storage.cells import cells_of
from curator_app.project.storage.concepts import concepts_by_key
from curator_app.project.storage.documents import (
    document_texts,
    stored_documents,
)
from curator_app.project.storage.events import (
    HAND_OVER,
    all_events,
    own_changes,
    undo_stack,
)
from curator_app.project.storage.mention_rows import (
    all_mentions,
    mention_extras,
    reference_answers,
)
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.rankings import first_verdict_times, unreadable_rankings
from curator_app.project.storage.relations import stored_relations
from curator_app.project.storage.searches import searches
from curator_app.project.storage.settings import input_locations, method_choice
from curator_app.project.storage.sheet_rows import blocks_of, table_ids
from curator_app.project.storage.sheets import stored_sheets
from curator_app.project.storage.statements import (
    StatementState,
    statement_states,
    stored_candidates,
)
from curator_app.project.storage.store import Store
from curator_app.project.storage.subjects import KIND_OF, KINDS, Kind, State, changed


def check(project: Store) -> list[str]:
    """One sentence for each fault; none for a sound project.

    Raises `ProjectDamaged` where a stored value cannot be read at all.
    """
    faults = [fault for (fault,) in project.rows("PRAGMA integrity_check") if fault != "ok"]
    if faults:
        return faults
    states = {state.id: state for state in all_mentions(project)}
    for read_whole in (
        list_bindings, stored_documents, stored_sheets, mention_extras, reference_answers,
        method_choice, searches, input_locations, stored_relations,
    ):  # fmt: skip
        read_whole(project)
    with project.decoding("a stored value"):
        return [
            *(
                f"Row {row} of {table} refers to a missing row of {parent}."
                for table, row, parent, _ in project.rows("PRAGMA foreign_key_check")
            ),
            *_mention_faults(project, states),
            *_statement_faults(project),
            *(fault for kind in KINDS for fault in _log_faults(project, kind)),
            *_step_faults(project),
            *(
                f"The proposals for {_named(states[id])} cannot be read."
                for id in dict.fromkeys(unreadable_rankings(project))
            ),
        ]


def _mention_faults(project: Store, states: Mapping[str, MentionState]) -> Iterator[str]:
    texts, concepts = document_texts(project), concepts_by_key(project)
    frozen = first_verdict_times(project)
    cells = cells_of(project, (id for id, state in states.items() if state.is_value))
    for table in table_ids(project):
        for block in blocks_of(project, table):
            unpacked(block.packed)
    for state in states.values():
        faults = [
            f"uses {link.id}, which the project does not list"
            for link in state.links
            if (link.ontology, link.id) not in concepts
        ]
        if state.is_value:
            if state.rows != len(cells.get(state.id, ())):
                faults.append("has another number of cells than it says")
        elif text_under(texts.get(state.document, ""), state.spans) != state.text:
            faults.append("differs from the text under its spans")
        if (state.status == "accepted") != bool(state.links):
            faults.append(f"is {state.status} with {len(state.links)} concepts")
        if state.decided and state.id not in frozen:
            faults.append("is decided, but what was proposed for it was not recorded")
        yield from (_sentence(state, fault) for fault in faults)


def _statement_faults(project: Store) -> Iterator[str]:
    states = statement_states(project).values()
    texts = document_texts(project, {state.document for state in states})
    stored_candidates(project, project.document_ids())
    for state in states:
        length = len(texts.get(state.document, ""))
        if not all(0 <= start < end <= length for start, end in state.evidence):
            yield _sentence(state, "has evidence that lies outside its document's text")


def _log_faults(project: Store, kind: Kind) -> Iterator[str]:
    # The other fields start as they were imported, which only the log's first "before" records.
    first = KINDS[kind].unsaid
    replayed: dict[str, dict[str, Any]] = {}
    broken = set()
    for _, id, before, after in own_changes(project, kind):
        fields = replayed.setdefault(id, dict(first))
        if any(fields.get(name, old) != old for name, old in before.items()):
            broken.add(id)
        fields.update(after)
    for id, state in KINDS[kind].read(project, None).items():
        if id in broken:
            yield _sentence(state, "has a gap in its history")
        elif state != changed(state, replayed.get(id, first)):
            yield _sentence(state, "is not as its history leaves it")


def _step_faults(project: Store) -> Iterator[str]:
    done: list[int] = []
    undone: list[int] = []
    for event in all_events(project):
        if event.merged:
            continue
        if event.action == "undo" and done:
            undone.append(done.pop())
        elif event.action == "redo" and undone:
            done.append(undone.pop())
        elif event.action == HAND_OVER:
            done, undone = [], []
        elif event.undoable:
            done.append(event.number)
            undone.clear()
    expected = [(event, False) for event in done] + [(event, True) for event in reversed(undone)]
    if undo_stack(project) != expected:
        yield "The undo steps do not follow from the log."


def _named(state: State) -> str:
    if isinstance(state, StatementState):
        return f"the statement {state.subject} {state.relation} {state.object} in {state.document}"
    if not isinstance(state, MentionState):
        return f"the {KIND_OF[type(state)]} {state.id}"
    if state.is_value:
        return f"the value {excerpt(state.text)} in {state.document}"
    return f"the mention at {state.start} in {state.document}"


def _sentence(state: State, fault: str) -> str:
    return f"The {_named(state).removeprefix('the ')} {fault}."
