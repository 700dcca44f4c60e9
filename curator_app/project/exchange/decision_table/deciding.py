"""Decisions from a table: all its rows as one undo step, or none of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from curator_app.corpus.destinations import mark_replaceable
from curator_app.corpus.formats.sheet import HEADER
from curator_app.corpus.identifiers import split_ids, verdict
from curator_app.corpus.model import Status
from curator_app.corpus.sheets.model import Cell
from curator_app.errors import InputError
from curator_app.files.sources import Source, open_sources
from curator_app.files.tables import Row, header_fields, read_table, row_of
from curator_app.files.text import counted, excerpt
from curator_app.notices import Notices
from curator_app.progress import Progress, silent
from curator_app.project.decisions.cells import cell_edits
from curator_app.project.decisions.links import LinkMaker, keep_labels
from curator_app.project.decisions.log import ActionResult, Provenance, new_provenance, record
from curator_app.project.decisions.verdicts import Verdict, with_verdict
from curator_app.project.exchange.decision_table.mapping_rows import mapping_rows
from curator_app.project.exchange.decision_table.old_rows import TableHistory
from curator_app.project.exchange.decision_table.rows import (
    COLUMNS,
    MentionIndex,
    ValueIndex,
    concept_cells,
    match_in,
    names_a_value,
    status_in,
    yes_in,
)
from curator_app.project.exchange.decision_table.statements import StatementRows, names_a_statement
from curator_app.project.exchange.exporting.statements import WHOLE_HEADER
from curator_app.project.ontologies.resolving import Resolver
from curator_app.project.storage.mentions import (
    Link,
    MentionState,
    Standing,
    count_mentions,
    standing_of,
)
from curator_app.project.storage.rankings import freeze
from curator_app.project.storage.settings import note_inputs
from curator_app.project.storage.store import Store

_DECIDING = {"start", "spans", "concepts", "value", "subject"}
_MOST_DIGITS = 15
_RECORDS = "the records"


@dataclass(frozen=True)
class Decided:
    """What a table changed. As text, it is a sentence for the user."""

    rows: int
    unchanged: int
    change: ActionResult
    statements: int | None = None
    """How many of those it changed, if it has rows about any."""

    def __str__(self) -> str:
        edits = [(self.change.before[id], after) for id, after in self.change.after.items()]
        verdicts = [(old, new) for old, new in edits if old.event != new.event]
        counts = {
            "Decided": sum(old.rows for old, _ in verdicts if not old.decided),
            "Earlier decisions changed": sum(
                o.rows for o, n in verdicts if o.decided and n.decided
            ),
            "Reopened": sum(new.rows for _, new in verdicts if not new.decided),
            "Only a flag or comment changed": sum(o.rows for o, n in edits if o.event == n.event),
            "Statements changed": self.statements,
            "Unchanged": self.unchanged,
        }
        always = "Decided" if self.statements is None else "Statements changed"
        parts = [f"{what}: {n:,}." for what, n in counts.items() if n or what == always]
        return f"Read {counted(self.rows, 'row')}. {' '.join(parts)}"


def decide_from_table(
    project: Store, path: Path, *, notices: Notices | None = None, progress: Progress = silent
) -> Decided:
    """Apply a table's rows. One that would undo later work is skipped, and named in `notices`."""
    notices = notices or Notices()
    rows = mapping_rows(project, path, notices, progress)
    if rows is None:
        with open_sources(path) as sources:
            rows = [row for source in sources for row in _rows_in(source)]
    # A workbook may have a sheet of notes that names documents too.
    rows = [row for row in rows if row.positions.keys() & _DECIDING] or rows
    if not rows:
        raise InputError(path, "has no rows under its header, so there is nothing to decide.")
    inputs = [] if all(map(_is_only_an_export, rows)) else [path]
    warned = len(notices.items)
    decided = _decide(project, path.name, rows, inputs, notices, progress)
    if not inputs and len(notices.items) == warned:  # a skipped row's edit is only in the table
        mark_replaceable(path)
    return decided


def _rows_in(source: Source) -> list[Row]:
    fields = header_fields(source, COLUMNS)
    by_value = "value" in fields and fields.isdisjoint(("start", "spans"))
    return read_table(source, COLUMNS, ["value" if by_value else "document"])


def decide_from_records(
    project: Store, records: Iterable[Mapping[str, str]], notices: Notices, progress: Progress
) -> Decided:
    """The same for a script's rows, each of which gives its cells by their columns' names."""
    rows = [row_of(_RECORDS, line, cells, COLUMNS) for line, cells in enumerate(records, 1)]
    return _decide(project, _RECORDS, rows, [], notices, progress)


def _decide(
    project: Store,
    name: str,
    rows: Sequence[Row],
    inputs: Sequence[Path],
    notices: Notices,
    progress: Progress,
) -> Decided:
    provenance = new_provenance(project)
    index, resolver = cache(partial(MentionIndex, project)), Resolver(project, notices, progress)
    stating = list(filter(names_a_statement, rows))
    statements = StatementRows(project, name, stating, provenance, resolver, notices)
    others = [row for row in rows if not names_a_statement(row)]
    named = list(_named(project, others, index, resolver, notices))
    history = TableHistory(project, name, others, [state for _, state, _ in named])
    reader = _RowReader(project, provenance, history, notices, resolver)
    outcomes: dict[tuple[str, Cell | None], MentionState] = {}
    said: dict[tuple[str, Cell | None], tuple[int, Verdict]] = {}
    changing = set()
    for row, state, cell in named:
        if wanted := reader.verdict(row, state):
            line, earlier = said.setdefault((state.id, cell), (row.line, wanted))
            if _key(earlier) != _key(wanted):
                problem = f"line {line} decides {excerpt(state.text)} otherwise"
                remedy = "Keep one row, with several concepts joined by |."
                raise InputError(row.file, f"{problem}. {remedy}", row.line)
        so_far = outcomes.get((state.id, cell), state)
        if (after := reader.applied(row, so_far, wanted)) != so_far:
            changing.add((row.file, row.line))
        if wanted or after != state:
            outcomes[state.id, cell] = after
    whole = {id: standing_of(after) for (id, cell), after in outcomes.items() if cell is None}
    cells: dict[str, dict[Cell, Standing]] = {}
    for (id, cell), after in outcomes.items():
        if cell is not None:
            cells.setdefault(id, {})[cell] = standing_of(after)
    with project.transaction():
        edits = [(old, new) for old, new in cell_edits(project, whole, cells) if old != new]
        decided = [new for _, new in edits if new.decided and new.event == provenance.event]
        keep_labels(project, [(state, state.links) for state in decided], {}, None)
        freeze(project, [state.id for state in decided], provenance.time, {})
        note_inputs(project, inputs)
        stated = statements.draft.edits()
        mentions = counted(count_mentions(new for _, new in edits), "mention")
        what = [mentions] * bool(others) + [counted(len(stated), "statement")] * bool(stating)
        summary = f"Changed {' and '.join(what)} from {name}"
        change = record(project, provenance, "decide", summary, [*edits, *stated], {"table": name})
        unchanged = len(rows) - len(changing) - statements.changing
        return Decided(len(rows), unchanged, change, len(stated) if stating else None)


def _named(
    project: Store,
    rows: Sequence[Row],
    index: Callable[[], MentionIndex],
    resolver: Resolver,
    notices: Notices,
) -> Iterator[tuple[Row, MentionState, Cell | None]]:
    """Each row with what it is about: a mention, a value, or one cell of a value."""

    def fits(row: Row, type: str) -> bool:
        ids = [id for cell in concept_cells(row) for id in split_ids(cell)]
        known = (any(id in ontology for ontology in resolver.ontologies(type)) for id in ids)
        return bool(ids) and all(known)

    values, unknown = cache(partial(ValueIndex, project)), []
    for row in rows:
        if not names_a_value(row):
            state = index().find(row)
            yield row, state, index().cell_of(state) if state.is_value else None
        elif states := values().find(row, partial(fits, row)):
            yield from ((row, state, None) for state in states)
        else:
            unknown.append(row)
    for row in unknown:
        of_type = f" of the type {excerpt(row['type'])}" if row["type"] else ""
        problem = f"no sheet of the project has the value {excerpt(row['value'])}{of_type}"
        if len(unknown) == len(rows):
            raise InputError(row.file, f"{problem}. `curator values` lists them.", row.line)
        notices.set_aside(f"{problem}, so the row was skipped.", row.file, row.line)


def _is_only_an_export(row: Row) -> bool:
    """A new export may replace such a table, since it holds no column of the user's own."""
    return "time" in row and any(set(row.header) <= set(own) for own in (HEADER, WHOLE_HEADER))


def _key(verdict: Verdict) -> tuple[Status, frozenset[Link]]:
    return verdict.status, frozenset(verdict.links)


class _RowReader:
    """Says what a row asks for, and what its mention is like afterwards."""

    def __init__(
        self,
        project: Store,
        provenance: Provenance,
        history: TableHistory,
        notices: Notices,
        resolver: Resolver,
    ) -> None:
        self.provenance = provenance
        self.history = history
        self.notices = notices
        self.resolver = resolver
        self.maker = LinkMaker(project)

    def applied(self, row: Row, state: MentionState, wanted: Verdict | None) -> MentionState:
        after = state
        if wanted:
            same = wanted.stands_on(state)
            confirms = "time" not in row and (state.disputes or state.audit == "drawn")
            if not same and self.history.verdict_is_old(row, state.id, wanted):
                self._skip(row, f"{excerpt(state.text)} has changed", "the row")
                return state
            if not same or confirms:
                self._require_known(row, state, [link.id for link in wanted.links])
                after = with_verdict(state, wanted, "single", self.provenance)
        remarks: dict[str, Any] = {}
        if row["flagged"] and yes_in(row, "flagged") != state.flagged:
            remarks["flagged"] = yes_in(row, "flagged")
        # An empty cell may only be older than the comment, so it removes nothing.
        if row["comment"] and row["comment"].split() != state.comment.split():
            remarks["comment"] = row["comment"]
        for name, value in remarks.items():
            if self.history.remark_is_old(row, state.id, name, value):
                what = "flag" if name == "flagged" else name
                self._skip(row, f"the {what} on {excerpt(state.text)} has changed", f"its {what}")
            else:
                after = after._replace(**{name: value})
        return after

    def _skip(self, row: Row, changed: str, skipped: str) -> None:
        self.notices.set_aside(
            f"{changed} in the project since this row was written, so {skipped} was skipped. "
            "To change it, export the table again and edit that.",
            row.file,
            row.line,
        )

    def verdict(self, row: Row, state: MentionState) -> Verdict | None:
        """None where the row says nothing."""
        if row.positions.keys().isdisjoint(("concepts", "id", "status")):
            raise InputError(row.file, 'has no column "concepts" or "status". Add or rename one.')
        status = status_in(row)
        concepts, nothing_fits = self._concepts(row, state)
        if status is None:
            status = "accepted" if concepts else "no-concept" if nothing_fits else None
        elif status == "open" and "time" in row and not row["time"]:
            # Exported as open and filled in since, unless these are the file's own uncurated ids.
            uncurated = concepts == state.given and self.resolver.ontology(state.type) is None
            if (concepts and not uncurated) or nothing_fits:
                status = "accepted" if concepts else "no-concept"
        elif status == "accepted" and not concepts:
            if nothing_fits:
                return Verdict("no-concept")
            problem = "the status is accepted, but no concept is given"
            raise InputError(row.file, f"{problem}. Give one, or change the status.", row.line)
        elif status != "accepted" and concepts:
            self._require_left_over(row, state, status, concepts)
        if status != "accepted":
            return status and Verdict(status)
        return Verdict(status, self._links(row, state, concepts))

    def _links(self, row: Row, state: MentionState, concepts: Sequence[str]) -> tuple[Link, ...]:
        """A link that the mention has stays as it is, unless the row gives another match."""
        held = {link.id: link for link in state.links}
        links = self.maker.links(state.type, [held.get(id, id) for id in concepts])
        match = match_in(row)
        # An export shows the first link's match alone.
        if match is None or (set(links) == set(state.links) and match == state.links[0].match):
            return links
        return tuple(link._replace(match=match) for link in links)

    def _concepts(self, row: Row, state: MentionState) -> tuple[tuple[str, ...], bool]:
        cells = concept_cells(row)
        ids, nothing_fits = verdict(id for cell in cells for id in self._ids(cell, state))
        # An id that a new release has merged stays, as long as it is the decision itself.
        if set(ids) == set(state.concepts):
            return ids, nothing_fits
        return self.resolver.primary(ids, state.type), nothing_fits

    def _ids(self, cell: str, state: MentionState) -> Iterator[str]:
        """A user's own ids may hold a comma, or leading zeros that a spreadsheet has dropped."""
        ontologies = self.resolver.ontologies(state.type)
        if not ontologies:
            yield from split_ids(cell)
            return
        for part in map(str.strip, cell.split("|")):
            if part in (*state.concepts, *state.given) or any(
                part in ontology for ontology in ontologies
            ):
                yield part
                continue
            lengths = range(len(part) + 1, _MOST_DIGITS + 1) if part.isdigit() else ()
            padded = [id for id in map(part.zfill, lengths) if any(id in o for o in ontologies)]
            yield from padded if len(padded) == 1 else split_ids(part)

    def _require_left_over(
        self, row: Row, state: MentionState, status: Status, concepts: tuple[str, ...]
    ) -> None:
        """Concepts beside another status are those of an earlier decision, or a contradiction."""
        if not any(set(past.concepts) == set(concepts) for past in self.history.states(state.id)):
            raise InputError(
                row.file,
                f"the status is {status}, but concepts are given. "
                "Change the status to accepted, or empty the concepts.",
                row.line,
            )

    def _require_known(self, row: Row, state: MentionState, concepts: Sequence[str]) -> None:
        for id in concepts:
            ontology = self.resolver.ontology(state.type, id)
            if (
                ontology is not None
                and id not in ontology
                and not self.resolver.is_requested(id)
                and id not in (*state.concepts, *state.given)
            ):
                fate = ontology.fate(id)
                problem = "is obsolete in" if fate.status == "obsolete" else "is not an id of"
                branch = f" under {ontology.root}" if ontology.root else ""
                remedy = " or ".join(fate.successors) or "ids, not labels, and join several by |"
                raise InputError(
                    row.file,
                    f"{excerpt(id)} {problem} {ontology.name}{branch}. Give {remedy}.",
                    row.line,
                )
