"""The user's own sheets, given back with an id, a label and a match for each mapped column."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from curator_app.corpus.destinations import STANDARD_OUTPUT, WouldOverwrite, check_file
from curator_app.corpus.sheets.converting import convert
from curator_app.corpus.sheets.grids import TABLE_SUFFIXES
from curator_app.corpus.sheets.model import NewColumns, Sheet, place_of
from curator_app.corpus.sheets.writer import give_back, is_excel
from curator_app.errors import CuratorError
from curator_app.files.text import counted
from curator_app.notices import Notices
from curator_app.progress import tracked
from curator_app.project.exchange.exporting.documents import warn_of_doubts
from curator_app.project.exchange.exporting.request import Exported, ExportRequest
from curator_app.project.exchange.exporting.sheet_columns import SheetColumns
from curator_app.project.exchange.input_files import input_paths
from curator_app.project.exchange.sheets import list_sheets, sheets_named
from curator_app.project.storage.mentions import count_mentions
from curator_app.project.storage.sheets import stored_sheets

_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")


class _GivenBack(Exported):
    def __str__(self) -> str:
        rows, answers = counted(self.documents, "row"), counted(self.mentions, "answer")
        left = f" Still open, and so left blank: {self.left_out:,}." if self.left_out else ""
        return f"Wrote {rows} to {self.out}, with {answers} filled in.{left}{self.waiting}"


def export_sheets(request: ExportRequest) -> Exported:
    """Every row and cell stays as it was typed, whatever is decided so far."""
    project, options = request.project, request.sheet
    entries = sheets_named(project, options.sheets) if options.sheets else list_sheets(project)
    tables = {table for entry in entries for table in entry.tables}
    paths = _destinations([entry.name for entry in entries], request.out)
    inputs = list(map(str, input_paths(project)))
    for path in paths:
        check_file(path, inputs, request.overwrite)
    states = [
        s for s in request.subjects() if s.document in tables or place_of(s.document)[0] in tables
    ]
    columns = SheetColumns(project, states, options.added)
    for entry, path in zip(tracked(entries, "Exporting", request.progress), paths, strict=True):
        (sheet,) = stored_sheets(project, [entry.id])
        added = [columns.of(table) for table in sheet.tables if table.id in tables]
        _write(sheet, added, path, request, one_of_several=len(paths) > 1)
    warn_of_doubts(states, request)
    accepted = count_mentions(state for state in states if state.status == "accepted")
    still_open = count_mentions(state for state in states if not state.decided)
    return _GivenBack(request.out, sum(entry.rows for entry in entries), accepted, still_open)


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
        with request.file(path) as temporary:
            _write_as(path.suffix.lower(), sheet, added, temporary, request.notices)
    except WouldOverwrite:
        if not one_of_several:
            raise
        kept = "it is not as Curator wrote it, so it was left alone. --overwrite replaces it."
        request.notices.set_aside(kept, path)


def _write_as(
    suffix: str, sheet: Sheet, added: Sequence[NewColumns], path: Path, notices: Notices
) -> None:
    """As it came, unless `suffix` asks for text in place of a workbook, or the reverse."""
    if suffix not in TABLE_SUFFIXES or (suffix in _WORKBOOK_SUFFIXES) == is_excel(sheet):
        with path.open("wb") as out:
            give_back(sheet, added, out, notices)
        return
    if added[1:] or suffix == ".xlsm":
        raise CuratorError(
            f"{sheet.name} cannot become {suffix}, which "
            f"{'has room for one worksheet' if added[1:] else 'is for macros'}. Choose .xlsx."
        )
    with tempfile.TemporaryDirectory() as scratch:
        as_it_came = Path(scratch, f"sheet{Path(sheet.name).suffix}")
        _write_as("", sheet, added, as_it_came, notices)
        format = "tsv" if suffix == ".tab" else suffix.removeprefix(".")
        convert(as_it_came, added[0].table.worksheet, path, format)


def _destinations(files: Sequence[str], out: Path) -> list[Path]:
    """A name with no ending is a folder, so that a monthly job can go on with more sheets."""
    if not files:
        raise CuratorError(
            "The project has no sheet whose columns were chosen, so there is none to give back. "
            "Import one with --column, or export a table of mentions as tsv, csv or xlsx."
        )
    is_file = out == STANDARD_OUTPUT or out.is_file()
    if len(files) == 1 and not out.is_dir() and (is_file or out.suffix[1:].isalpha()):
        return [out]
    if is_file or (out.suffix.lower() in TABLE_SUFFIXES and not out.is_dir()):
        raise CuratorError(
            f"The project has {len(files)} sheets, so give a folder, not {out}. "
            "Or choose one with --sheet."
        )
    names: dict[str, str] = {}
    for path in (Path(Path(file).name) for file in files):
        numbered = (f"{path.stem} ({n}){path.suffix}" if n > 1 else path.name for n in count(1))
        name = next(name for name in numbered if name.casefold() not in names)
        names[name.casefold()] = name
    return [out / name for name in names.values()]
