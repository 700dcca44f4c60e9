"""An open project: its three tabs, its status line, and the commands that need it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabBar, QWidget

from curator_app.gui.background import Background
from curator_app.gui.commands.files import FileCommands
from curator_app.gui.commands.project import ProjectCommands
from curator_app.gui.driver import Driver
from curator_app.gui.keyboard import keys
from curator_app.gui.keyboard.actions import Actions
from curator_app.gui.preferences import Preferences
from curator_app.gui.prompts.notices import NoticeReport
from curator_app.gui.review.page import ReviewPage
from curator_app.gui.status_line import StatusLine
from curator_app.gui.widgets.layout import GAP, column, holder, row
from curator_app.gui.widgets.plain import Label, button
from curator_app.notices import Notices
from curator_app.ontology import Ontology
from curator_app.project.storage.backups import back_up_if_due
from curator_app.review import Session
from curator_app.review.queue_filter import QueueFilter
from curator_app.review.redraw import Redraw, Update

if TYPE_CHECKING:
    from curator_app.gui.ontology.page import OntologyPage
    from curator_app.gui.report.page import ReportPage

MS_BETWEEN_BACKUP_CHECKS = 120_000
REVIEW, REPORT, ONTOLOGY = range(3)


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
        self.review = ReviewPage(driver, actions)
        self.files = FileCommands(driver, self.show_queue)
        self._pages = QStackedWidget()
        self._made: list[ReviewPage | ReportPage | OntologyPage] = []
        self._add(self.review)
        stop = partial(driver.do, session.ranking.cancel)
        self.status = StatusLine(stop, self._show_warnings, actions["keys"].trigger)
        self.alarm_text = Label(wrap=True)
        dismiss = button("Dismiss", lambda: self.alarm.hide())
        self.alarm = holder(
            row(self.alarm_text, dismiss, grow=self.alarm_text, margin=GAP), "alarm"
        )
        self.alarm.hide()
        layout = column(self.alarm, self._pages, self.status, grow=self._pages, gap=4)
        layout.setContentsMargins(GAP, 2, GAP, 4)
        self.setLayout(layout)

        driver.changed.connect(self._show_change)
        driver.updated.connect(self._show_update)
        driver.save_failed.connect(self._show_save_failure)
        tabs.currentChanged.connect(self.show_tab)
        self.review.tree_wanted.connect(self._show_in_tree)
        self._handlers = self._commands()
        actions.bind(**self._handlers)
        self._show_change(Redraw())
        self._backups = Background(self)
        self._backup_timer = QTimer(self, interval=MS_BETWEEN_BACKUP_CHECKS)
        self._backup_timer.timeout.connect(self.back_up)
        self._backup_timer.start()
        self.back_up()

    @cached_property
    def report(self) -> ReportPage:
        """Made when first wanted, like `ontology`, so that the first mention shows sooner."""
        from curator_app.gui.report.page import ReportPage

        page = ReportPage(self.driver)
        page.queue_wanted.connect(self.show_queue)
        self._add(page)
        return page

    @cached_property
    def ontology(self) -> OntologyPage:
        from curator_app.gui.ontology.page import OntologyPage

        page = OntologyPage(self.driver, self._actions)
        page.queue_wanted.connect(self.show_queue)
        page.concept_wanted.connect(self._show_in_review)
        self._add(page)
        return page

    def show_tab(self, number: int) -> None:
        page = self.report if number == REPORT else self.ontology if number else self.review
        self._tabs.setCurrentIndex(number)
        self._pages.setCurrentWidget(page)
        for command in keys.REVIEW_KEYS:  # a menu must not decide what is out of sight
            self._actions[command.name].setEnabled(number == REVIEW)
        page.take_keys()

    def show_queue(self, wanted: QueueFilter) -> None:
        self.driver.do(lambda: self.driver.session.navigator.show(wanted))
        self.show_tab(REVIEW)

    def restyle(self) -> None:
        for page in self._made:
            page.restyle()

    def back_up(self) -> None:
        def warn(error: BaseException) -> None:
            self._warnings.note(str(error))
            self.status.show_warnings(len(self._warnings.items))

        self._backups.run(partial(back_up_if_due, self.path), lambda backup: None, warn)

    def shut_down(self) -> Callable[[], None]:
        """Let go of the window. Returns the slow rest of closing, which any thread may run."""
        self.hide()
        self.driver.stop()
        self._backup_timer.stop()
        self._tabs.currentChanged.disconnect(self.show_tab)
        self._actions.unbind(self._handlers)
        for splitter in self.findChildren(QSplitter):
            self._preferences.set_layout(splitter.objectName(), splitter.saveState())
        for background in self.findChildren(Background):
            background.stop()
        session = self.driver.session

        def close() -> None:
            with session.project:
                session.close()

        return close

    def _add(self, page: ReviewPage | ReportPage | OntologyPage) -> None:
        self._made.append(page)
        self._pages.addWidget(page)
        for splitter in page.findChildren(QSplitter):
            splitter.restoreState(self._preferences.layout(splitter.objectName()))

    def _commands(self) -> dict[str, Callable[[], object]]:
        queue = self.review.queue

        def in_review(handler: Callable[[], object]) -> Callable[[], None]:
            def run() -> None:
                self.show_tab(REVIEW)
                handler()

            return run

        on_the_queue: dict[str, Callable[[], object]] = {
            "undo": partial(self.driver.do, self.driver.session.reviser.undo),
            "redo": partial(self.driver.do, self.driver.session.reviser.redo),
            "filter": queue.start_filter,
            "more_filters": queue.start_more_filters,
            "choose_queue": queue.which.showPopup,
            "choose_order": queue.order.showPopup,
            "choose_method": self.review.choices.choose_method,
            "reload_queue": lambda: self.show_queue(self.driver.session.navigator.queue.filter),
            "reopen_rows": queue.reopen_selected,
            **ProjectCommands(self.driver, self.review, self.show_queue).handlers(),
        }
        return {
            **self.review.handlers(),
            **self.files.handlers(),
            **{name: in_review(handler) for name, handler in on_the_queue.items()},
            **{tab.name: partial(self.show_tab, number) for number, tab in enumerate(keys.TABS)},
            "save_report": lambda: self.report.save(),
            "warnings": self._show_warnings,
        }

    def _show_change(self, redraw: Redraw) -> None:
        session = self.driver.session
        self.status.show_counts(session.index.decided, session.index.total)
        if redraw.message:
            undo = f" ({keys.hint('undo')} undoes)" if redraw.undoable else ""
            self.status.message.setText(redraw.message + undo)
        if redraw.saved and self._unsaved:
            self._unsaved = False
            self.status.show_saved(True)
            self.alarm.hide()

    def _show_update(self, update: Update) -> None:
        self.status.show_activity(update.activity)
        if update.started and not self._unsaved:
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

    def _raise_alarm(self, problem: str) -> None:
        self.alarm_text.setText(problem)
        self.alarm.show()

    def _show_warnings(self) -> None:
        text = "What the work in the background has had to say since the project was opened."
        NoticeReport(self, "Warnings", text, self._warnings.items).open()

    def _show_in_review(self, concept_id: str) -> None:
        self.show_tab(REVIEW)
        self.review.choices.visit(concept_id)

    def _show_in_tree(self, ontology: Ontology, concept_id: str) -> None:
        self.show_tab(ONTOLOGY)
        self.ontology.reveal(ontology, concept_id)
