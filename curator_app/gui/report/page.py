"""The Report tab. It is worked out afresh, from a snapshot, whenever it comes into view."""

from __future__ import annotations

from itertools import groupby, pairwise
from operator import attrgetter
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLayout, QScrollArea, QWidget

from curator_app.errors import Cancelled, CuratorError
from curator_app.gui.background import Background
from curator_app.gui.driver import Driver
from curator_app.gui.prompts.pickers import folder_for_results, pick_new_file
from curator_app.gui.prompts.working import watch
from curator_app.gui.report.cards import TableView, card
from curator_app.gui.widgets.layout import column, holder, row
from curator_app.gui.widgets.plain import Label, OneLine, button, chooser, named
from curator_app.progress import Progress, silent
from curator_app.project import Store
from curator_app.report import Against, ReportSection, RowTarget, build_report, sections, write_html
from curator_app.report.pages import in_parts
from curator_app.review.background.jobs import Job, progress_only
from curator_app.review.queue_filter import QueueFilter
from curator_app.review.redraw import Redraw

AGAINST: dict[str, Against] = {
    "Against your decisions": "decisions",
    "Against the reference answers": "reference",
}


class ReportPage(QWidget):
    """The report's cards, part by part. A row of a table leads to what it counts."""

    queue_wanted = Signal(QueueFilter)
    document_wanted = Signal(str)
    _task_begun = Signal(str)

    def __init__(self, driver: Driver) -> None:
        super().__init__()
        self._driver = driver
        self._background = Background(self)
        self._in_view = False
        self.sections: list[ReportSection] = []
        self.against = chooser("Score against", AGAINST)
        self.against.setMinimumContentsLength(24)
        self.state = OneLine(look="muted")
        self._sheet = named(QScrollArea(widgetResizable=True), "Report")
        header = row(self.against, self.state, button("Save as HTML…", self.save), grow=self.state)
        self.setLayout(column(header, self._sheet, grow=self._sheet))
        self.against.activated.connect(self._start_afresh)
        self._task_begun.connect(self._show_task)
        driver.changed.connect(self._show_change)

    @property
    def busy(self) -> bool:
        return self._background.busy

    def take_keys(self) -> None:
        self._sheet.setFocus()

    def restyle(self) -> None:
        self._lay_out(self.sections)

    def save(self) -> None:
        project = self._driver.project.path
        suggested = folder_for_results(project) / f"{project.stem}-report.html"
        if out := pick_new_file(self, "Save the report", suggested, confirm=True):
            job = Job.in_thread(
                progress_only(_save), project, AGAINST[self.against.currentText()], out
            )
            watch(self, "Saving the report", job, lambda *_: self._driver.say(f"Wrote {out}"))

    def showEvent(self, event: QShowEvent) -> None:
        self._in_view = True
        self._rebuild()

    def hideEvent(self, event: QHideEvent) -> None:
        self._in_view = False
        self._background.forget()

    def _show_change(self, redraw: Redraw) -> None:
        if redraw.saved and self._in_view:
            self._rebuild()

    def _start_afresh(self) -> None:
        """The other report's figures must not stand under this one's name meanwhile."""
        self._lay_out([])
        self.take_keys()
        self._rebuild()

    def _rebuild(self) -> None:
        path, against = self._driver.project.path, AGAINST[self.against.currentText()]
        shown = ""

        def note_progress(task: str, done: int, total: int) -> None:
            nonlocal shown
            if not self._in_view:
                raise Cancelled("The report is no longer in view.")
            if task != shown:
                shown = task
                self._task_begun.emit(task)

        def work() -> list[ReportSection]:
            with Store.read(path) as snapshot:
                return sections(build_report(snapshot, against, progress=note_progress))

        self.state.setText("Working it out…")
        self._background.run(work, self._show, self._explain)

    def _show_task(self, task: str) -> None:
        """The first report on a large ontology indexes it, which must not look like a hang."""
        if self.busy:
            self.state.setText(f"Working it out: {task}…")

    def _explain(self, error: BaseException) -> None:
        self._show([])
        if not isinstance(error, CuratorError):
            raise error
        self.state.setText(str(error))

    def _show(self, found: list[ReportSection]) -> None:
        self.state.setText("")
        if found != self.sections:
            self._lay_out(found)

    def _lay_out(self, found: list[ReportSection]) -> None:
        self.sections = found
        sheet = column()
        for part, own in in_parts(found):
            sheet.addLayout(column(Label(part, "title", wrap=True), margin=4))
            for wide, run in groupby(own, attrgetter("wide")):
                cards = [card(section, self._follow) for section in run]
                sheet.addLayout(column(*cards) if wide or len(cards) == 1 else _two_columns(cards))
        sheet.addStretch(1)
        place = self._sheet.verticalScrollBar().value()
        self._sheet.setWidget(holder(sheet))
        self._sheet.verticalScrollBar().setValue(place)
        for first, second in pairwise([self._sheet, *self._sheet.findChildren(TableView)]):
            QWidget.setTabOrder(first, second)

    def _follow(self, target: RowTarget) -> None:
        match target:
            case RowTarget("mentions", ids):
                self.queue_wanted.emit(QueueFilter("selection", mentions=ids))
            case RowTarget("type", (type,)):
                self.queue_wanted.emit(QueueFilter(type=type))
            case RowTarget("curator", (curator,)):
                self.queue_wanted.emit(QueueFilter(status=None, curator=curator))
            case RowTarget("concept", (concept,)):
                self.queue_wanted.emit(QueueFilter(status="accepted", concept=concept))
            case RowTarget("document", (document,)):
                self.document_wanted.emit(document)
            case _:  # a sheet is decided value by value, in the queue
                self.queue_wanted.emit(QueueFilter())


def _two_columns(cards: list[QFrame]) -> QLayout:
    """Each card goes under the shorter column, so that none stands beside a long blank."""
    sides, heights = (column(), column()), [0, 0]
    for made in cards:
        side = heights.index(min(heights))
        sides[side].addWidget(made)
        heights[side] += made.minimumSizeHint().height()
    both = row()
    for each in sides:
        both.addLayout(each, 1)
    return both


def _save(project: Path, against: Against, out: Path, progress: Progress = silent) -> None:
    with Store.read(project) as snapshot:
        report = build_report(snapshot, against, progress=progress)
        write_html(snapshot, report, out, overwrite=True)  # the file dialog has asked
