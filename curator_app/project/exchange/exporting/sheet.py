"""The user's own sheets, given back with an id, a label and a match for each mapped column."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import count, repeat
from operator import itemgetter
from pathlib import Path

from curator_app.corpus.destinations import STANDARD_OUTPUT, WouldOverwrite, check_file
from curator_app.corpus.model import Status
from curator_app.corpus.sheets.grids import TABLE_SUFFIXES
from curator_app.corpus.sheets.model import Cell, NewColumns, Sheet, Table, column_at, place_of
from curator_app.corpus.sheets.writer import give_back, is_excel
from curator_app.errors import CuratorError
from curator_app.files.text import counted
from curator_app.progress import tracked
from curator_app.project.exchange.exporting.documents import ConceptLookup, warn_of_doubts
from curator_app.project.exchange.exporting.request import Exported, ExportRequest
from curator_app.project.exchange.exporting.unsettled import Unsettled
from curator_app.project.exchange.input_files import input_paths
from curator_app.project.storage.cells import each_with_cells
from curator_app.project.storage.documents import document_texts
from curator_app.project.storage.mentions import Link, MentionState, count_mentions
from curator_app.project.storage.sheet_rows import row_counts, sheet_documents
from curator_app.project.storage.sheets import present_sheets, stored_sheets
from curator_app.project.storage.store import Store

_APPENDED = ("id", "label", "match")
_WITHOUT_CONCEPT = {"no-concept": "no concept", "not-an-entity": "not an entity"}
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")

_Verdict = tuple[Status, tuple[Link, ...], str]
"""With why it is unsettled, if it is."""
_Cell = tuple[_Verdict, ...]
"""The verdict on each of a cell's values."""
_Column = dict[int, _Cell]


class _GivenBack(Exported):
    def __str__(self) -> str:
        rows, values = counted(self.documents, "row"), counted(self.mentions, "value")
        left = f" Still open, and so left blank: {self.left_out:,}." if self.left_out else ""
        return f"Wrote {rows} to {self.out}, with ids for {values}.{left}{self.waiting}"


def sheet_suffix(project: Store) -> str:
    """The ending that the export should have; empty where several sheets need a folder."""
    names = [name for name, _ in present_sheets(project)]
    return (Path(names[0]).suffix or ".tsv") if len(names) == 1 else ""


def export_sheets(request: ExportRequest) -> Exported:
    """Every row and cell stays as it was typed, whatever is decided so far."""
    project = request.project
    rows = row_counts(project)
    sheets = [s for s in stored_sheets(project) if any(table.id in rows for table in s.tables)]
    paths = _destinations(sheets, request.out)
    inputs = list(map(str, input_paths(project)))
    for path in paths:
        check_file(path, inputs, request.overwrite)
    in_sheets = sheet_documents(project)
    states = [state for state in request.subjects() if state.document in in_sheets]
    columns, filler = _columns(project, states), _Filler(project)
    for sheet, path in zip(tracked(sheets, "Exporting", request.progress), paths, strict=True):
        tables = (table for table in sheet.tables if table.id in rows)
        added = [filler.added(table, columns.get(table.id, {})) for table in tables]
        _write(sheet, added, path, request, one_of_several=len(paths) > 1)
    warn_of_doubts(states, request)
    accepted = count_mentions(state for state in states if state.status == "accepted")
    still_open = count_mentions(state for state in states if not state.decided)
    return _GivenBack(request.out, sum(rows.values()), accepted, still_open)


def _write(
    sheet: Sheet,
    added: Sequence[NewColumns],
    path: Path,
    request: ExportRequest,
    *,
    one_of_several: bool,
) -> None:
    """An edit to last month's sheet must not hold up this month's."""
    try:
        with request.file(path) as temporary, temporary.open("wb") as out:
            give_back(sheet, added, out, request.notices)
    except WouldOverwrite:
        if not one_of_several:
            raise
        kept = "it is not as Curator wrote it, so it was left alone. --overwrite replaces it."
        request.notices.set_aside(kept, path)


def _destinations(sheets: Sequence[Sheet], out: Path) -> list[Path]:
    if not sheets:
        raise CuratorError(
            "The project has no sheet whose columns were chosen, so there is none to give back. "
            "Import one with --column, or export a table of mentions as tsv, csv or xlsx."
        )
    if len(sheets) == 1 and not out.is_dir():
        suffix = out.suffix.lower()
        if suffix in TABLE_SUFFIXES and (suffix in _WORKBOOK_SUFFIXES) != is_excel(sheets[0]):
            ending = Path(sheets[0].name).suffix
            raise CuratorError(
                f"{sheets[0].name} comes back in the format in which it came. "
                f"Choose a name that ends in {ending}, not {out.suffix}."
            )
        return [out]
    if (
        out == STANDARD_OUTPUT
        or out.is_file()
        or (out.suffix.lower() in TABLE_SUFFIXES and not out.is_dir())
    ):
        raise CuratorError(f"The project has {len(sheets)} sheets, so give a folder, not {out}.")
    names: dict[str, str] = {}
    for path in (Path(Path(sheet.name).name) for sheet in sheets):
        numbered = (f"{path.stem} ({n}){path.suffix}" if n > 1 else path.name for n in count(1))
        name = next(name for name in numbered if name.casefold() not in names)
        names[name.casefold()] = name
    return [out / name for name in names.values()]


def _columns(project: Store, states: Sequence[MentionState]) -> dict[str, dict[int, _Column]]:
    """By table and position."""
    columns: dict[str, dict[int, _Column]] = defaultdict(lambda: defaultdict(dict))
    later: list[tuple[int, _Column, int, _Cell]] = []
    unsettled = Unsettled(project)
    for state, table, position, cells in _places(project, states):
        column, verdict = (
            columns[table][position],
            ((state.status, state.links, unsettled.why(state)),),
        )
        for row, offset in cells:
            if offset or row in column:
                later.append((offset, column, row, verdict))
            else:
                column[row] = verdict
    for _, column, row, verdict in sorted(later, key=itemgetter(0)):
        column[row] = column.get(row, ()) + verdict
    return columns


def _places(
    project: Store, states: Sequence[MentionState]
) -> Iterator[tuple[MentionState, str, int, Sequence[Cell]]]:
    """Each with its table, column and cells."""
    values = {state.id: state for state in states if state.is_value}
    for id, cells in each_with_cells(project, values):
        yield values[id], values[id].document, values[id].column_number, cells
    apart = [state for state in states if not state.is_value]
    texts = document_texts(project, {state.document for state in apart})
    for state in apart:
        table, row = place_of(state.document)
        position, offset = column_at(texts[state.document], state.start)
        yield state, table, position, [(row, offset)]


def _names(table: Table, position: int) -> list[str]:
    """Those of a sheet that was given back before are used again, but no column of the user's."""
    header = {name.casefold(): name for name in table.header}
    mapped = {table.header[at] for at in table.chosen}
    for number in count(1):
        ending = f" ({number})" if number > 1 else ""
        names = [f"{table.header[position]} {what}{ending}" for what in _APPENDED]
        taken = [header[name.casefold()] for name in names if name.casefold() in header]
        if not taken or (taken[1:] and set(taken) <= set(names) - mapped):
            break
    return names


class _Filler:
    def __init__(self, project: Store) -> None:
        self._concepts = ConceptLookup(project)
        self._texts = cache(self._spelt)

    def added(self, table: Table, columns: Mapping[int, _Column]) -> NewColumns:
        """A column whose import was undone has no values, and gets nothing."""
        chosen = (at for at in table.chosen if at in columns or at in table.blank)
        positions = list(dict.fromkeys((*chosen, *sorted(columns)))) or table.chosen
        filled = [columns.get(position, {}) for position in positions]
        rows = sorted(set().union(*filled))
        texts = (map(self._texts, map(column.get, rows, repeat(()))) for column in filled)
        added = dict(zip(rows, map(sum, zip(*texts, strict=True), repeat(())), strict=True))
        names = tuple(name for position in positions for name in _names(table, position))
        return NewColumns(table, added | {table.header_row: names})

    def _spelt(self, cell: _Cell) -> tuple[str, ...]:
        """A cell's values keep their places, so the second id belongs to the second value."""
        between = "|" if len(cell) == 1 else " + "
        values = [
            (
                between.join(link.id for link in links),
                between.join(self._concepts.of(link).label for link in links),
                (between.join(link.match for link in links) or _WITHOUT_CONCEPT.get(status, ""))
                + (doubt and f" ({doubt})"),
            )
            for status, links, doubt in cell
        ]
        columns = zip(*values, strict=True) if values else [()] * len(_APPENDED)
        return tuple("|".join(texts) if any(texts) else "" for texts in columns)
