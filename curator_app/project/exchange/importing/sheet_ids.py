"""Taking the ids that a sheet has already, as suggestions, decisions or hidden answers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from curator_app.corpus.identifiers import verdict
from curator_app.corpus.sheets.model import Cell, ReadTable, Value
from curator_app.files.text import counted
from curator_app.notices import Notices
from curator_app.progress import Progress
from curator_app.project.decisions.links import LinkMaker
from curator_app.project.decisions.log import WITH_LAST, new_provenance, record
from curator_app.project.decisions.verdicts import Verdict, with_verdict
from curator_app.project.exchange.importing.plan import IdsAre
from curator_app.project.exchange.importing.result import Imported
from curator_app.project.ontologies.id_checks import id_problems
from curator_app.project.ontologies.resolving import Resolver
from curator_app.project.storage.apart import cell_mention_ids, set_apart
from curator_app.project.storage.cell_lists import value_id
from curator_app.project.storage.concepts import remember_concepts
from curator_app.project.storage.mention_rows import (
    mentions_by_id,
    reference_answers,
    save_references,
)
from curator_app.project.storage.mentions import MentionState, count_mentions
from curator_app.project.storage.rankings import freeze
from curator_app.project.storage.store import Store

_Answer = tuple[tuple[str, ...], bool]
"""Concepts, or that nothing fits."""


class SheetIds:
    """A value takes the ids that most of its rows give, and any other row is set apart."""

    def __init__(
        self, project: Store, ids_are: IdsAre, notices: Notices, progress: Progress
    ) -> None:
        self._project, self._ids_are, self._notices = project, ids_are, notices
        self._resolver, self._progress = Resolver(project, notices, progress), progress

    def take(
        self, tables: Sequence[ReadTable], result: Imported, *, with_last_step: bool, undoable: bool
    ) -> None:
        """An id that is unknown or obsolete decides nothing. A doubtful one is flagged."""
        project = self._project
        answers: dict[str, _Answer] = {}
        for table in tables:
            answers |= self._answers(table)
        if not answers:
            return
        states = [state for state in project.mentions(answers) if state.present and state.rows]
        given = [state._replace(given=answers[state.id][0]) for state in states]
        problems = id_problems(project, given, self._progress)
        for text in dict.fromkeys(p.text for listed in problems.values() for p in listed):
            self._notices.note(text, tables[0].source)
        provenance, maker = new_provenance(project), LinkMaker(project)
        details: dict[str, Any] = {"as": self._ids_are, WITH_LAST: with_last_step}
        remember_concepts(project, {k for s in given for k in maker.links(s.type, s.given)})
        if self._ids_are == "reference":
            old, new = reference_answers(project), {state.id: state.given for state in given}
            details["references"] = {
                id: [old.get(id), new[id]] for id in new if old.get(id) != new[id]
            }
            save_references(project, new)
            result.reference, given = count_mentions(states), states
        elif self._ids_are == "suggested":
            result.suggested = count_mentions(
                new for old, new in zip(states, given, strict=True) if old != new
            )
        for number, state in enumerate(given if self._ids_are == "validated" else ()):
            kinds = {problem.kind for problem in problems.get(state.id, ())}
            if not state.decided and kinds.isdisjoint(("obsolete", "unknown")):
                links = maker.links(state.type, state.given)
                decided = with_verdict(
                    state,
                    Verdict("accepted" if links else "no-concept", links),
                    "imported",
                    provenance,
                )
                given[number] = decided._replace(flagged=state.flagged or bool(kinds))
                result.validated += state.rows
        freeze(
            project,
            [state.id for state in given if state.event == provenance.event],
            provenance.time,
            {},
        )
        summary = f"Imported the ids of {counted(count_mentions(states), 'mention')}"
        edits = list(zip(states, given, strict=True))
        record(project, provenance, "import", summary, edits, details, undoable=undoable)

    def _answers(self, table: ReadTable) -> dict[str, _Answer]:
        """By the id of each value, and of each cell that is apart from it."""
        values = {value_id(table.id, value): value for value in table.values if value.ids}
        answers: dict[str, _Answer] = {}
        of_cells: dict[str, dict[Cell, _Answer]] = {}
        for id, state in mentions_by_id(self._project, values).items():
            alike: dict[_Answer, list[Cell]] = {}
            for ids, cells in values[id].ids.items():
                if answer := self._own(ids, state, values[id], table):
                    alike.setdefault(answer, []).extend(cells)
            if alike:
                answers[id] = max(alike, key=lambda answer: len(alike[answer]))
                of_cells[id] = {cell: answer for answer, cells in alike.items() for cell in cells}
        set_apart(
            self._project,
            {id: [c for c in cells if cells[c] != answers[id]] for id, cells in of_cells.items()},
        )
        for (id, cell), mention in cell_mention_ids(self._project, of_cells).items():
            answers[mention] = of_cells[id].get(cell, answers[id])
        return answers

    def _own(
        self, ids: Sequence[str], state: MentionState, value: Value, table: ReadTable
    ) -> _Answer | None:
        """Where several fields share a column of ids, each id goes to one whose ontology has it."""
        chosen = list(zip(table.table.chosen, table.table.choices, strict=True))
        source = next(c.ids for at, c in chosen if (at, c.type) == (value.column, value.type))
        types = [c.type for at, c in chosen if (at, c.ids) == (value.column, source)]

        def owner(id: str) -> str:
            knowing = (t for t in types if any(id in o for o in self._resolver.ontologies(t)))
            return next(knowing, types[0])

        concepts, nothing_fits = verdict(ids)
        own = [id for id in concepts if not types[1:] or owner(id) == value.type]
        return (
            (self._resolver.primary(own, state.type), nothing_fits) if own or nothing_fits else None
        )
