"""The steps that New Project and Import share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QWidget

from curator_app.corpus import Document, read_documents
from curator_app.corpus.fetching.reading_list import read_with_fetched
from curator_app.corpus.literature.id_list import ids_without_abstracts
from curator_app.corpus.sheet_survey import SheetSurvey, survey_sheets
from curator_app.corpus.sheets.model import ColumnChoice, ReadTable, type_counts
from curator_app.errors import CuratorError, InputError
from curator_app.files.text import counted
from curator_app.gui.dialogs.importing.fetch import FetchDialog
from curator_app.gui.dialogs.importing.given_ids import GivenIdsStep, has_ids
from curator_app.gui.dialogs.importing.sources import SourcesStep
from curator_app.gui.dialogs.importing.used_before import note_use, used_columns, used_ontologies
from curator_app.gui.dialogs.sheets.columns import ColumnsStep
from curator_app.gui.dialogs.types.type_table import TypeTable
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.prompts.messages import ask
from curator_app.gui.prompts.working import watch
from curator_app.gui.widgets.layout import column, holder
from curator_app.gui.widgets.plain import Label, button
from curator_app.notices import Notice, Notices
from curator_app.project.exchange.project_setup import sample_ids
from curator_app.project.exchange.type_setup import TypeSetup, shared_ontology, with_types_of
from curator_app.review.background.jobs import Job, unreported


@dataclass
class _Step:
    widget: QWidget
    heading: str
    verb: str
    action: Callable[[], object]
    take_keys: Callable[[], object]


class ImportSteps(Dialog):
    """Chooses and reads the documents. A subclass says in `documents_read` what follows."""

    def __init__(self, parent: QWidget, title: str, paths: Sequence[Path]) -> None:
        super().__init__(parent, title)
        self.owner = parent
        self.documents: list[Document] = []
        self.counts: Counter[str] = Counter()
        """The mentions of each type in `documents`."""
        self.sources = SourcesStep(paths, self.fetch)
        self.columns: ColumnsStep | None = None
        self.types: TypeTable | None = None
        self.found = ""
        """What was read, in a sentence."""
        self._read_notices = Notices()
        self._offered: set[str] = set()
        self._steps: list[_Step] = []
        self._body = column()
        self.back = button("Back", self._go_back)
        self.buttons.insertWidget(0, self.back)
        self.compose(self._body, grow=self._body, size=(68, 32))
        self.ask(self.sources, self.sources.heading, "Next", self._survey, self.sources.take_keys)

    @property
    def notices(self) -> list[Notice]:
        """All that fetching, reading and indexing had to say."""
        indexing = self.types.files.notices.items if self.types else []
        return [*self.sources.notices.items, *self._read_notices.items, *indexing]

    def ask(
        self,
        widget: QWidget,
        heading: str,
        verb: str,
        action: Callable[[], object],
        take_keys: Callable[[], object],
    ) -> None:
        """Show a further step, whose main button is called `verb`. Back takes it away again."""
        self._steps.append(_Step(widget, heading, verb, action, take_keys))
        self._body.addWidget(widget)
        self._show_step()

    def ask_types(
        self, known: Sequence[TypeSetup], verb: str, action: Callable[[], object], *more: QWidget
    ) -> None:
        """The last step: what to look for, and the ontology of each type."""
        setups = with_types_of(known, [type for type, _ in self.counts.most_common()])
        tables = [table for table in self.documents if isinstance(table, ReadTable)]
        earlier, used = self.types, used_ontologies()
        self.types = TypeTable(
            setups,
            self.counts,
            sample_ids(self.documents),
            editable=False,
            shared=shared_ontology(known),
            for_sheets=bool(tables),
        )
        self.types.offer_again(used)
        if earlier is not None:
            self.types.take_over(earlier)
        marked = counted(self.counts.total(), "mention") if self.counts else "nothing marked yet"
        self.found = f"{counted(len(self.documents), 'document')} with {marked}."
        if tables:
            rows = counted(sum(table.row_count for table in tables), "row")
            values = {(value.column, value.text) for table in tables for value in table.values}
            self.found = f"{rows} with values in {counted(len(values), 'spelling')}."
        step = holder(column(Label(self.found), self.types, *more, grow=self.types, gap=12))
        heading = "the types and their ontologies" if self.counts else "what to look for"
        self.ask(step, heading, verb, action, self.types.take_keys)

    def documents_read(self) -> None:
        """Go on from `documents`."""
        raise NotImplementedError

    def earlier_columns(self) -> list[ColumnChoice]:
        """Those to choose again, if a sheet has them."""
        return used_columns()

    def note_use(self) -> None:
        """Offer these columns and ontologies to the next project."""
        tables = (table for table in self.documents if isinstance(table, ReadTable))
        columns = dict.fromkeys(choice for table in tables for choice in table.table.choices)
        note_use(list(columns), self.types.setups() if self.types else ())

    def fetch(self, ids: str = "", reason: str = "", then: Callable[[], object] = tuple) -> None:
        """Open the dialog that fetches. `then` is called once it has brought some papers."""

        def keep(papers: list[Document], notices: Notices) -> None:
            self.sources.keep(papers, notices)
            then()

        FetchDialog(self, keep, self.primary.click, ids, reason).open()

    def reject(self) -> None:
        """Fetching may have taken long, so its papers are not thrown away unasked."""
        if not self.sources.fetched:
            super().reject()
            return
        text = f"{counted(len(self.sources.fetched), 'fetched paper')} will not be kept."
        ask(self, "Leave without the papers?", text, "Leave", super().reject)

    def _show_step(self) -> None:
        *earlier, step = self._steps
        for each in earlier:
            each.widget.hide()
        step.widget.show()
        self.heading.setText(f"{self.windowTitle()}: {step.heading}")
        self.back.setVisible(bool(earlier))
        self.complain("")
        self.offer(step.verb, step.action)
        step.take_keys()

    def _go_back(self) -> None:
        self._steps.pop().widget.hide()
        self._show_step()

    def _survey(self) -> None:
        self.sources.check()
        if self.sources.fetched:
            self._read()
            return
        job = Job.in_thread(unreported(survey_sheets), self.sources.files.paths)
        watch(self, "Reading the documents", job, self._ask_columns, self.fail)

    def _ask_columns(self, survey: SheetSurvey | None, notices: Notices) -> None:
        if survey is None:
            self._read()
            return
        self.columns = step = ColumnsStep(survey, self.earlier_columns(), self._read)

        def read() -> None:
            job = Job.in_thread(read_documents, self.sources.files.paths, columns=step.choices())
            watch(self, "Reading the sheet", job, self._take, self.fail)

        self.ask(step, step.heading, "Next", read, step.take_keys)

    def _read(self) -> None:
        job = Job.in_thread(read_with_fetched, self.sources.files.paths, self.sources.fetched)

        def failed(error: CuratorError) -> None:
            self.fail(error)
            if isinstance(error, InputError):
                spent = Path(error.file)
                ids = ids_without_abstracts(job.notices, error)
                self._offer_abstracts(ids, lambda: self.sources.files.remove(spent))

        watch(self, "Reading the documents", job, self._take, failed)

    def _take(self, documents: list[Document], notices: Notices) -> None:
        self.documents, self._read_notices = documents, notices
        self.counts = type_counts(documents)
        # A list that lay in a folder is offered once, and the rest is read without it.
        if ids := [id for id in ids_without_abstracts(notices) if id not in self._offered]:
            self._offer_abstracts(ids, tuple)
        else:
            self._ask_about_ids()

    def _ask_about_ids(self) -> None:
        """What PubTator3 has marked in fetched papers can only be suggestions."""
        sources = self.sources
        if not has_ids(self.documents) or any(paper.mentions for paper in sources.fetched):
            sources.ids_are = "suggested"
            self.documents_read()
            return
        step = GivenIdsStep(sources.ids_are)

        def go_on() -> None:
            sources.ids_are = step.chosen
            self.documents_read()

        self.ask(step, step.heading, "Next", go_on, step.take_keys)

    def _offer_abstracts(self, ids: list[str], then: Callable[[], object]) -> None:
        if ids:
            self._offered.update(ids)
            reason = (
                f"Your list names {counted(len(ids), 'paper')} without abstracts. "
                "Curator can fetch them by their ids."
            )
            self.complain("")
            self.fetch("\n".join(ids), reason, then)
