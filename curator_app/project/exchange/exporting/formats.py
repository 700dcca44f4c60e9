"""The formats that a project can be exported in."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from curator_app.collector import collector_paused
from curator_app.corpus import EXPORT_FORMATS
from curator_app.errors import CuratorError
from curator_app.notices import Notices
from curator_app.progress import Progress, silent
from curator_app.project.exchange.exporting.documents import export_documents
from curator_app.project.exchange.exporting.kgx import export_kgx
from curator_app.project.exchange.exporting.request import Exported, ExportRequest
from curator_app.project.exchange.exporting.screening import export_screening
from curator_app.project.exchange.exporting.sheet import export_sheets
from curator_app.project.exchange.exporting.sheet_options import SheetOptions
from curator_app.project.exchange.exporting.sssom import export_sssom
from curator_app.project.exchange.exporting.statements import export_statements
from curator_app.project.exchange.exporting.summary import export_summary
from curator_app.project.exchange.exporting.term_requests import export_term_requests
from curator_app.project.storage.store import Store


@dataclass(frozen=True)
class ProjectFormat:
    """A choice of `curator export` and of the Export dialog."""

    title: str
    suffix: str
    """The usual ending of its file; empty for a format that is a folder."""
    write: Callable[[ExportRequest], Exported]
    takes_everything: bool = True
    """Whether it has room for mentions that are not accepted, or not settled."""


PROJECT_FORMATS = {
    **{
        name: ProjectFormat(format.title, format.suffix, partial(export_documents, name))
        for name, format in EXPORT_FORMATS.items()
    },
    "summary": ProjectFormat("Each paper's concepts", ".xlsx", export_summary),
    "statements": ProjectFormat("Each paper's statements", ".xlsx", export_statements),
    "kgx": ProjectFormat("Statements as a KGX graph", "", export_kgx, False),
    "screening": ProjectFormat("Each paper's screening", ".xlsx", export_screening, False),
    "sheet": ProjectFormat("Your own sheet, with the ids added", "", export_sheets),
    "sssom": ProjectFormat("SSSOM mappings", ".sssom.tsv", export_sssom),
    "term-requests": ProjectFormat("Requests for new terms", ".tsv", export_term_requests, False),
}


@collector_paused()
def export_project(
    project: Store,
    out: Path,
    format: str,
    *,
    everything: bool = False,
    finished_only: bool = False,
    overwrite: bool = False,
    sheet: SheetOptions | None = None,
    notices: Notices | None = None,
    progress: Progress = silent,
) -> Exported:
    """Settled, accepted mentions only, unless `everything`. May raise `WouldOverwrite`."""
    if format not in PROJECT_FORMATS:
        raise CuratorError(f"There is no format {format}. Choose {', '.join(PROJECT_FORMATS)}.")
    notices = notices or Notices()
    request = ExportRequest(project, out, everything, finished_only, overwrite, notices, progress)
    if sheet and format != "sheet":
        raise CuratorError("Only the format sheet lets you choose a sheet, or columns to add.")
    exported = PROJECT_FORMATS[format].write(replace(request, sheet=sheet) if sheet else request)
    if exported.statements is not None:
        return exported
    return replace(exported, unsettled=request.count_withheld())
