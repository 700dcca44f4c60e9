"""What an export is asked for, and what it says that it wrote."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from curator_app.corpus.destinations import check_file
from curator_app.errors import CuratorError
from curator_app.files.atomic import atomic_file
from curator_app.files.tables import TABLE_FORMATS, write_table
from curator_app.files.text import counted
from curator_app.notices import Notices
from curator_app.progress import Progress
from curator_app.project.exchange.input_files import input_paths
from curator_app.project.storage.documents import document_states
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.store import Store


@dataclass(frozen=True)
class Exported:
    """What an export wrote. As text, it is a sentence for the user."""

    out: Path
    documents: int
    mentions: int
    left_out: int
    rows: int | None = None
    """For a table whose rows are not mentions."""

    def __str__(self) -> str:
        wrote = f"{counted(self.mentions, 'mention')} of {counted(self.documents, 'document')}"
        rows = "" if self.rows is None else f"{counted(self.rows, 'row')} for "
        left = f" Left out, as not accepted: {self.left_out:,}." if self.left_out else ""
        return f"Wrote {rows}{wrote} to {self.out}.{left}"


@dataclass(frozen=True)
class ExportRequest:
    """The arguments of `export_project`, as each format's writer gets them."""

    project: Store
    out: Path
    everything: bool
    finished_only: bool
    overwrite: bool
    notices: Notices
    progress: Progress

    def documents(self) -> list[str]:
        """The ids of the documents to export, in the order of import."""
        if not self.finished_only:
            return self.project.document_ids()
        states = document_states(self.project).values()
        if finished := [each.id for each in states if each.present and each.finished]:
            return finished
        raise CuratorError("No document is finished yet. Finish some, or export them all.")

    def mentions(self) -> list[MentionState]:
        """Every mention of those documents, in reading order."""
        wanted = set(self.documents())
        return [state for state in self.project.mentions() if state.document in wanted]

    def write_table(self, header: Sequence[str], rows: Iterable[Sequence[str | int]]) -> None:
        """Write `out` whole or not at all, as the kind of table that its ending names."""
        format = self.out.suffix.lower().removeprefix(".")
        if format not in TABLE_FORMATS:
            format = "tsv"
            self.notices.note("it does not end in .csv, .tsv or .xlsx, so it is TSV.", self.out)
        check_file(self.out, map(str, input_paths(self.project)), self.overwrite)
        with atomic_file(self.out) as temporary:
            write_table(temporary, header, rows, format)
