"""An open project: its tabs, its status line, and the commands that need it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabBar, QWidget

from curator_app.gui.background import Background
from curator_app.gui.commands.files import FileCommands
from curator_app.gui.commands.project import ProjectCommands
from curator_app.gui.commands.recovery import RecoveryCommands
from curator_app.gui.deciding.page import DecidingPage, Handlers
from curator_app.gui.driver import Driver
from curator_app.gui.guidance.commands import ConceptInSight, GuidanceCommands
from curator_app.gui.keyboard import keys
from curator_app.gui.keyboard.actions import Actions
from curator_app.gui.preferences import Preferences
from curator_app.gui.prompts.notices import NoticeReport
from curator_app.gui.review.page import ReviewPage
from curator_app.gui.sheets.commands import SheetCommands
from curator_app.gui.statements.across import AcrossDialog
from curator_app.gui.statements.relations import RelationsDialog
from curator_app.gui.status_line import StatusLine
from curator_app.gui.team.commands import TeamCommands
from curator_app.gui.team.history import HistoryPanel
from curator_app.gui.widgets.layout import GAP, column, holder, row, split
from curator_app.gui.widgets.plain import Label, button
from curator_app.notices import Notices
from curator_app.ontology import Ontology
from curator_app.review import Session
from curator_app.review.queue_filter import QueueFilter
from curator_app.review.redraw import Redraw, Update
from curator_app.review.sheet_wording import in_rows

if TYPE_CHECKING:
    from curator_app.gui.documents.page import DocumentsPage
    from curator_app.gui.ontology.page import OntologyPage
    from curator_app.gui.report.page import ReportPage

TABS = [command.name.removesuffix("_tab") for command in keys.TABS]
"""Each is also the name of the attribute of `Workspace` that holds its page."""


class Workspace(QWidget):
    """What the window shows of a `Session`."""

    def __init__(
        self, session: Session, actions: Actions, tabs: QTabBar, preferences: Preferences
    ) -> None:
        super().__init__()
        self.path = session.project.path
        self.driver = driver = Driver(self, session)
        self._actions = actions
        self._tabs = tabs
        self._preferences = preferences
        self._warnings = Notices()
        self._unsaved = False
        self._tab = ""
        self.files = FileCommands(driver)
        self.team = TeamCommands(driver, self.show_queue, self.show_tab)
        self.recovery = RecoveryCommands(driver, self.team.merge)
        self.history = HistoryPanel(driver)
        self._pages = QStackedWidget()
        self._made: list[DecidingPage | ReportPage | OntologyPage] = []
        self._tab_handlers: Handlers = {}
        stop = partial(driver.do, session.control.stop_work)
        self.status = StatusLine(
            stop,
            self._show_warnings,
            actions["keys"].trigger,
            actions["manual"].trigger,
            actions["repeat_fix"].trigger,
            actions["find_changes"].trigger,
        )
        self.alarm_text = Label(wrap=True)
        dismiss = button("Dismiss", lambda: self.alarm.hide())
        self.alarm = holder(
            row(self.alarm_text, dismiss, grow=self.alarm_text, margin=GAP), "alarm"
        )
        self.alarm.hide()
        desk = split("history", Qt.Orientation.Vertical, (self._pages, 76), (self.history, 24))
        layout = column(self.alarm, desk, self.status, grow=desk, gap=4)
        layout.setContentsMargins(GAP, 2, GAP, 4)
        self.setLayout(layout)

        driver.changed.connect(self._show_change)
        driver.updated.connect(self._show_update)
        driver.save_failed.connect(self._show_save_failure)
        self.recovery.backup_failed.connect(self._show_problem)
        self.history.left.connect(lambda: self.deciding.take_keys())
        tabs.currentChanged.connect(self._tab_clicked)
        self._handlers = self._commands()
        actions.bind(**self._handlers)
        self._show_change(Redraw())

    @cached_property
    def documents(self) -> DocumentsPage:
        """Each page is made when first wanted, so that the first mention shows sooner."""
        from curator_app.gui.documents.page import DocumentsPage

        page = DocumentsPage(self.driver, self._actions)
        page.tree_wanted.connect(self._show_in_tree)
        self._add(page)
        return page

    @cached_property
    def review(self) -> ReviewPage:
        page = ReviewPage(self.driver, self._actions)
        page.tree_wanted.connect(self._show_in_tree)
        self._add(page)
        return page

    @property
    def deciding(self) -> DecidingPage:
        """Of the Documents and Review tabs, the one that was in sight last."""
        return self.documents if self.driver.session.tab == "documents" else self.review

    @property
    def guide(self) -> str:
        """The name of the manual's guide to what is in sight."""
        session = self.driver.session
        if self._tab in ("report", "ontology"):
            return "reports" if self._tab == "report" else "ontologies"
        if self._tab == "documents":
            if session.documents.document in session.index.sheets.tables:
                return "sheets"
            return "statements" if session.statements.active else "papers"
        group = session.navigator.group
        return "sheets" if group and group.occurrence(group.focus).cells else "review"

    @cached_property
    def report(self) -> ReportPage:
        from curator_app.gui.report.page import ReportPage

        page = ReportPage(self.driver)
        page.document_wanted.connect(self._show_document)
        page.queue_wanted.connect(self.show_queue)
        self._add(page)
        return page

    @cached_property
    def ontology(self) -> OntologyPage:
        from curator_app.gui.ontology.page import OntologyPage

        page = OntologyPage(self.driver, self._actions)
        page.queue_wanted.connect(self.show_queue)
        page.left.connect(lambda: self.show_tab(self.driver.session.tab))
        page.concept_wanted.connect(self._offer_concept)
        self._add(page)
        return page

    def show_tab(self, name: str) -> None:
        """Show one of `TABS`, and give the commands to it."""
        page, session = getattr(self, name), self.driver.session
        if name != self._tab:
            self._tab = name
            for navigator in (session.navigator, session.documents):
                if not navigator.resting:
                    navigator.rest()
            self._tabs.setCurrentIndex(TABS.index(name))
            self._pages.setCurrentWidget(page)
            # A menu must not decide what is out of sight.
            self._actions.unbind(self._tab_handlers)
            self._tab_handlers = (
                {**page.handlers(), **self.history.handlers()}
                if isinstance(page, DecidingPage)
                else {}
            )
            self._actions.bind(**{**self._handlers, **self._tab_handlers})
            if isinstance(page, DecidingPage):
                session.tab = name
                page.resume()
                self.history.refresh()
            else:
                self.history.hide()
        page.take_keys()

    def show_queue(self, wanted: QueueFilter) -> None:
        """Go to the Review tab, with this queue."""
        self.driver.do(lambda: self.driver.session.navigator.show(wanted))
        self.show_tab("review")

    def restyle(self) -> None:
        for page in self._made:
            page.restyle()

    def shut_down(self) -> Callable[[], None]:
        """Let go of the window. Returns the slow rest of closing, which any thread may run."""
        self.hide()
        self.driver.stop()
        self.recovery.stop()
        self._tabs.currentChanged.disconnect(self._tab_clicked)
        self._actions.show_statements_menu(False)
        self._show_menus_for(sheets=False, papers=True)
        self._actions.unbind([*self._handlers, *self._tab_handlers])
        for splitter in self.findChildren(QSplitter):
            self._preferences.set_layout(splitter.objectName(), splitter.saveState())
        for background in self.findChildren(Background):
            background.stop()
        session = self.driver.session

        def close() -> None:
            told = session.project.backup_failure
            with session.project:
                session.close()
            if session.project.backup_failure and not told:
                raise session.project.backup_failure

        return close

    def _show_document(self, document: str) -> None:
        index = self.driver.session.index
        if index.only_sheets:
            values = tuple(state.id for state in index.mentions_in(document))
            self.show_queue(QueueFilter("selection", mentions=values))
            return
        self.show_tab("documents")
        self.driver.do(lambda: self.driver.session.documents.open_document(document))

    def _show_statement(self, document: str, statement: str) -> None:
        self.show_tab("documents")
        self.driver.do(lambda: self.driver.session.statements.reveal(document, statement))

    def _add(self, page: DecidingPage | ReportPage | OntologyPage) -> None:
        self._made.append(page)
        if isinstance(page, DecidingPage):
            page.shared_panes.append(self.history.list)
        self._pages.addWidget(page)
        for splitter in page.findChildren(QSplitter):
            splitter.restoreState(self._preferences.layout(splitter.objectName()))

    def _commands(self) -> Handlers:
        """Those that work in every tab. Some first go back to a tab that decides."""

        def after_going_back(name: str) -> None:
            self.show_tab(self.driver.session.tab)
            self._tab_handlers[name]()

        def in_review(handler: Callable[[], object]) -> None:
            self.show_tab("review")
            handler()

        project = ProjectCommands(
            self.driver, lambda: self.deciding.choices.concept, self.show_queue
        ).handlers()
        guidance = GuidanceCommands(
            self.driver,
            self._concept_in_sight,
            lambda: self.deciding if self._tab == self.driver.session.tab else None,
        )
        going_back = ("undo", "redo", *(command.name for command in keys.QUEUE))
        return {
            **self.files.handlers(),
            **SheetCommands(self.driver, self.show_queue).handlers(),
            **self.team.handlers(),
            **self.recovery.handlers(),
            **project,
            **guidance.handlers(),
            **{name: partial(after_going_back, name) for name in going_back},
            **{f"{name}_tab": partial(self.show_tab, name) for name in TABS},
            "bulk": partial(in_review, project["bulk"]),
            "other_tab": self._show_in_other_tab,
            "relations": lambda: RelationsDialog(self.driver).open(),
            "all_statements": lambda: AcrossDialog(self.driver, self._show_statement).open(),
            "save_report": lambda: self.report.save(),
            "warnings": self._show_warnings,
        }

    def _concept_in_sight(self) -> ConceptInSight:
        if self._tab == "ontology":
            return self.ontology.type, self.ontology.browser.concept
        group, choice = self.deciding.navigator.group, self.deciding.choices.concept
        in_sight = choice is not None and self._tab == self.driver.session.tab
        return group.type if group else "", choice.id if choice and in_sight else ""

    def _tab_clicked(self, number: int) -> None:
        self.show_tab(TABS[number])

    def _show_in_other_tab(self) -> None:
        mention = self.deciding.navigator.focused_id
        self.show_tab("review" if self._tab == "documents" else "documents")
        if mention is not None:
            self.driver.do(lambda: self.deciding.navigator.go_to_mention(mention))

    def _show_change(self, redraw: Redraw) -> None:
        session = self.driver.session
        self._show_progress()
        self._actions.show_statements_menu(bool(session.statements.listed.relations))
        only_sheets = session.index.only_sheets
        if only_sheets and self._tab and session.tab == "documents":
            self.show_tab("review")
        self._show_menus_for(sheets=bool(session.index.sheets.tables), papers=not only_sheets)
        if redraw.message:
            undo = f" ({keys.hint('undo')} undoes)" if redraw.undoable else ""
            message = in_rows(redraw.message) if only_sheets else redraw.message
            self.status.message.setText(message + undo)
        if redraw.saved and self._unsaved:
            self._unsaved = False
            self.status.show_saved(True)
            self.alarm.hide()

    def _show_progress(self) -> None:
        session = self.driver.session
        index, owner = session.index, session.index.shares.owner
        if index.only_sheets:
            self.status.show_counts(*session.value_progress.counts, owner, "value")
        else:
            self.status.show_counts(*index.own_progress, owner)

    def _show_menus_for(self, *, sheets: bool, papers: bool) -> None:
        self._actions.show_menus_for(sheets=sheets, papers=papers)
        if self._tabs.isTabVisible(number := TABS.index("documents")) != papers:
            with QSignalBlocker(self._tabs):  # hiding the current tab would choose another
                self._tabs.setTabVisible(number, papers)
            if corner_of := self._tabs.parentWidget():
                self._tabs.adjustSize()
                corner_of.adjustSize()

    def _show_update(self, update: Update) -> None:
        session = self.driver.session
        self.status.show_activity(update.activity)
        self.status.show_offer(session.fix_offer.title)
        self.status.show_find_changes(session.find_changes.title)
        if update.mentions:
            self._show_progress()
        if update.started and not self._unsaved and not self.driver.project.backup_failure:
            self.alarm.hide()
        for problem in update.errors:
            self._warnings.note(problem)
            self._raise_alarm(problem)
        if update.notices or update.errors:
            self._warnings.items = list(dict.fromkeys([*self._warnings.items, *update.notices]))
            self.status.show_warnings(len(self._warnings.items))

    def _show_save_failure(self, problem: str) -> None:
        self._unsaved = True
        self.status.show_saved(False)
        self.status.message.setText("")
        self._raise_alarm(problem)

    def _show_problem(self, problem: str) -> None:
        self._warnings.note(problem)
        self.status.show_warnings(len(self._warnings.items))
        self._raise_alarm(problem)

    def _raise_alarm(self, problem: str) -> None:
        self.alarm_text.setText(problem)
        self.alarm.show()

    def _show_warnings(self) -> None:
        text = "What the work in the background has had to say since the project was opened."
        NoticeReport(self, "Warnings", text, self._warnings.items, folded=False).open()

    def _offer_concept(self, concept_id: str) -> None:
        self.show_tab(self.driver.session.tab)
        self.deciding.choices.visit(concept_id)

    def _show_in_tree(self, ontology: Ontology, concept_id: str) -> None:
        self.show_tab("ontology")
        self.ontology.reveal(ontology, concept_id)
