"""What an export is asked for, and what it says that it wrote."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from curator_app.corpus.destinations import STANDARD_OUTPUT, exported_file
from curator_app.errors import CuratorError
from curator_app.files.tables import TABLE_FORMATS, write_table
from curator_app.files.text import counted
from curator_app.notices import Notices
from curator_app.progress import Progress
from curator_app.project.exchange.exporting.sheet_options import SheetOptions
from curator_app.project.exchange.exporting.unsettled import Unsettled
from curator_app.project.exchange.input_files import input_paths
from curator_app.project.storage.cells import cell_mentions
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
    unsettled: int = 0
    """The mentions that were left out because their decisions are disputed or outdated."""
    statements: int | None = None
    """For a format that has these in place of mentions. It then counts them as `left_out` too."""

    @property
    def waiting(self) -> str:
        """A further sentence on those, if there are any."""
        if not self.unsettled:
            return ""
        if self.statements is not None:
            return f" Of those, waiting for review: {self.unsettled:,}."
        return (
            f" Counted as open while disputed or on an outdated concept: {self.unsettled:,}. "
            "To have them, marked, export all mentions (--all)."
        )

    def __str__(self) -> str:
        what = counted(self.mentions, "mention")
        if self.statements is not None:
            what = counted(self.statements, "statement")
        wrote = f"{what} of {counted(self.documents, 'document')}"
        rows = "" if self.rows is None else f"{counted(self.rows, 'row')} for "
        left = f" Left out, as not accepted: {self.left_out:,}." if self.left_out else ""
        return f"Wrote {rows}{wrote} to {self.out}.{left}{self.waiting}"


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
    sheet: SheetOptions = field(default_factory=SheetOptions)

    @cached_property
    def unsettled(self) -> Unsettled:
        return Unsettled(self.project)

    @cached_property
    def _as_stored(self) -> list[MentionState]:
        wanted = set(self.documents())
        return [state for state in self.project.mentions() if state.document in wanted]

    def count_withheld(self) -> int:
        """How many mentions go out as open, because their decisions are unsettled."""
        return (
            0 if self.everything else sum(s.rows for s in self._as_stored if self.unsettled.why(s))
        )

    def documents(self) -> list[str]:
        """The ids of the documents to export, in the order of import."""
        if not self.finished_only:
            return self.project.document_ids()
        states = document_states(self.project).values()
        if finished := [
            document.id for document in states if document.in_play and document.finished
        ]:
            return finished
        raise CuratorError("No document is finished yet. Finish some, or export them all.")

    def subjects(self) -> list[MentionState]:
        """The mentions and values to export, in reading order. An unsettled one counts as open."""
        return (
            self._as_stored
            if self.everything
            else list(map(self.unsettled.withheld, self._as_stored))
        )

    def file(self, path: Path) -> AbstractContextManager[Path]:
        """Where to write what then becomes `path`, unless that would destroy something."""
        return exported_file(path, map(str, input_paths(self.project)), self.overwrite)

    def mentions(self) -> list[MentionState]:
        """The same, with a mention for each cell in place of a value."""
        return cell_mentions(self.project, self.subjects())

    def write_table(self, header: Sequence[str], rows: Iterable[Sequence[str | int]]) -> None:
        """Write `out` whole or not at all, as the kind of table that its ending names."""
        format = self.out.suffix.lower().removeprefix(".")
        if format not in TABLE_FORMATS:
            format = "tsv"
            if self.out != STANDARD_OUTPUT:
                self.notices.note("it does not end in .csv, .tsv or .xlsx, so it is TSV.", self.out)
        with self.file(self.out) as temporary:
            write_table(temporary, header, rows, format)
