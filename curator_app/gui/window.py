"""The main window. It imports nothing heavy, so that it is on screen before a project loads."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QTabBar

from curator_app.collector import collector_paused, exempting, renew_exemption
from curator_app.gui.appearance import Appearance
from curator_app.gui.background import Background
from curator_app.gui.keyboard import keys
from curator_app.gui.keyboard.actions import Actions
from curator_app.gui.keyboard.key_sheet import KeySheet
from curator_app.gui.manual.help import Help
from curator_app.gui.preferences import Preferences
from curator_app.gui.prompts import pickers
from curator_app.gui.prompts.dialog import present, presenting_errors
from curator_app.gui.prompts.messages import ask, tell
from curator_app.gui.start_page import Beginning, StartPage
from curator_app.gui.widgets.plain import named, without_mnemonics

if TYPE_CHECKING:
    from curator_app.gui.driver import Driver
    from curator_app.gui.workspace import Workspace
    from curator_app.review import Session

FIRST_SIZE = (1440, 900)
MS_TO_CLOSE = 5000
ABOUT = (
    "Curator links the mentions in documents to the concepts of an ontology. Your texts never "
    "leave this computer.\n\nMIT licence.\nThe window uses Qt and PySide6 under the LGPL 3."
)


@exempting()
def open_session(path: Path) -> Session:
    from curator_app.project import Store

    with ExitStack() as on_failure:
        project = on_failure.enter_context(Store.open(path, check_later=True))
        try:
            # Now, while the check and the safety copy keep the other core busy.
            import_module("curator_app.gui.workspace")
            from curator_app.review import Session

            session = Session(project)
            on_failure.callback(session.close)
        finally:  # damage is the better explanation of any other failure
            project.finish_check()
        on_failure.pop_all()
    return session


class MainWindow(QMainWindow):
    def __init__(self, start_session: Callable[[Path], Session] = open_session) -> None:
        super().__init__()
        self._start_session = start_session
        self.workspace: Workspace | None = None
        self._has_begun_to_open = False
        self.preferences = Preferences()
        self.appearance = Appearance(self, self.preferences)
        self.commands = Actions(self)
        self.tabs = named(QTabBar(drawBase=False, usesScrollButtons=False), "Pages")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._files = Background(self)
        self.start_page = StartPage(self.commands, self._begin, self.open_project)
        self.help = Help(self, lambda: self.workspace.guide if self.workspace else "start")
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start_page)
        self.setCentralWidget(self._pages)
        self.setAcceptDrops(True)
        self.setWindowTitle("Curator")
        self._add_tabs()
        self._add_recent_menu()
        self.appearance.offer_in(self.commands)
        self.appearance.changed.connect(self.start_page.restyle)
        self.appearance.changed.connect(self.help.restyle)
        self.commands.bind(
            new_project=self.new_project,
            open_project=self._pick_project,
            open_sample=self.open_sample,
            quit=self.close,
            manual=self.help.explain,
            manual_contents=self.help.show_contents,
            keys=lambda: KeySheet(self).open(),
            about=self._about,
        )
        if not self.restoreGeometry(self.preferences.layout("window")):
            room = self.screen().availableSize()
            self.resize(min(FIRST_SIZE[0], room.width()), min(FIRST_SIZE[1], room.height() - 30))

    @property
    def opening(self) -> bool:
        return self._files.busy

    def start(self, path: Path | None) -> None:
        """Open `path`, or else offer the ways to begin."""
        if path is not None:
            self.open_project(path)
        elif not self._has_begun_to_open:  # macOS may have handed over a double-clicked project
            self.start_page.show_ways(self.preferences.recent_projects())

    def open_project(self, path: Path, then: Callable[[Driver], object] | None = None) -> None:
        self._open(path.name, lambda: path, then)

    def open_sample(self) -> None:
        def sample() -> Path:
            from curator_app.review.sample import sample_project

            return sample_project()

        self._open("the sample project", sample)

    def new_project(self, documents: Sequence[Path] = (), wanted: str = "") -> None:
        from curator_app.gui.dialogs.importing.new_project import NewProjectDialog

        dialog = NewProjectDialog(self, documents, self.open_project)
        if wanted:
            dialog.sources.ask_for(wanted)
        dialog.open()

    def close_project(self) -> None:
        self._put_away()
        self.start_page.show_ways(self.preferences.recent_projects())

    def offer_backups(self, path: Path, *, damaged: bool = False) -> None:
        from curator_app.gui.dialogs.files.backups import BackupDialog
        from curator_app.project.upkeep import restore

        def restored(backup: Path) -> Path:
            restore(path, backup)
            return path

        def go_back(backup: Path) -> None:
            self._put_away()
            self._open(path.name, partial(restored, backup))

        BackupDialog(self, path, go_back, damaged=damaged).open()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if pickers.dropped_paths(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        # Later, because the program that the files came from waits until this returns.
        QTimer.singleShot(0, self, partial(self._take, pickers.dropped_paths(event.mimeData())))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.preferences.set_layout("window", self.saveGeometry())
        self.hide()
        self.help.close()
        self._files.finish()
        self._put_away()
        self._files.stop()

    def _begin(self, beginning: Beginning) -> None:
        self.new_project(wanted=beginning.files)

    def _take(self, paths: Sequence[Path]) -> None:
        from curator_app.project.upkeep import is_project_file

        with presenting_errors(self):
            if paths[0].suffix == pickers.PROJECT_SUFFIX or is_project_file(paths[0]):
                self.open_project(paths[0])
            elif self.workspace is not None:
                self.workspace.files.import_documents(paths)
            else:
                self.new_project(paths)

    def _open(
        self, name: str, find: Callable[[], Path], then: Callable[[Driver], object] | None = None
    ) -> None:
        """The project that is open stays so until the next has proved to be sound."""
        self._has_begun_to_open = True
        self._files.finish()
        current = self.workspace and self.workspace.path.resolve()

        def load() -> Session | None:
            path = find()
            return None if path.resolve() == current else self._start_session(path)

        def show(session: Session | None) -> None:
            if session is not None:
                self._show(session)
            if then is not None and self.workspace is not None:
                then(self.workspace.driver)
            elif session is not None and self.workspace is not None:
                self.workspace.recovery.remind()

        self.start_page.show_waiting(f"Opening {name}…")
        self._files.run(load, show, partial(self._not_opened, lambda: self._open(name, find, then)))

    @collector_paused()
    def _show(self, session: Session) -> None:
        from curator_app.gui.workspace import Workspace

        self._put_away()
        self.workspace = Workspace(session, self.commands, self.tabs, self.preferences)
        path = self.workspace.path
        self._pages.addWidget(self.workspace)
        self._pages.setCurrentWidget(self.workspace)
        self.workspace.show_tab(session.tab)
        self.tabs.show()
        self.appearance.changed.connect(self.workspace.restyle)
        self.workspace.recovery.reopen_wanted.connect(self._reopen)
        self.commands.bind(
            close_project=self.close_project, restore=lambda: self.offer_backups(path)
        )
        self.setWindowTitle(f"{path.stem.replace('[*]', '[*][*]')} – Curator")
        self.preferences.add_recent_project(path)

    def _reopen(self, path: Path, rescues: list[Path]) -> None:
        def merge(_: Driver) -> None:
            if self.workspace is not None:
                self.workspace.team.merge(rescues)

        self._put_away()
        self.open_project(path, merge if rescues else None)

    def _not_opened(self, again: Callable[[], object], error: BaseException) -> None:
        from curator_app.project import ProjectDamaged, ProjectInUse

        if self.workspace is None:
            self.start_page.show_ways(self.preferences.recent_projects())
        if isinstance(error, ProjectDamaged):
            self.offer_backups(Path(error.file), damaged=True)
        elif isinstance(error, ProjectInUse):
            text = (
                f"{Path(error.file).name} is open in another window, or a command is writing to "
                "it. Close it there, then try again."
            )
            ask(self, "The project is already open", text, "Try again", again)
        else:
            present(self, error, "The project cannot be opened")

    def _put_away(self) -> None:
        workspace, self.workspace = self.workspace, None
        if workspace is not None:
            self._files.queue(workspace.shut_down())
            QTimer.singleShot(MS_TO_CLOSE, self, renew_exemption)
            self._pages.removeWidget(workspace)
            workspace.deleteLater()
            self.commands.unbind(["close_project", "restore"])
            self.tabs.hide()
            self.setWindowTitle("Curator")

    def _pick_project(self) -> None:
        if path := pickers.pick_file(self, "Open a project", pickers.PROJECTS):
            self.open_project(path)

    def _add_tabs(self) -> None:
        for command in keys.TABS:
            self.tabs.setTabToolTip(self.tabs.addTab(command.title), keys.hint(command.name))
        if self.menuBar().isNativeMenuBar():  # the system's menu bar has no corner to put them in
            bar = self.addToolBar("Pages")
            bar.setMovable(False)
            bar.toggleViewAction().setVisible(False)
            bar.addWidget(self.tabs)
        else:
            self.menuBar().setCornerWidget(self.tabs)
        self.tabs.hide()

    def _add_recent_menu(self) -> None:
        self.recent_menu = self.commands.recent_menu
        self.recent_menu.aboutToShow.connect(self._list_recent)

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for path in self.preferences.recent_projects():
            entry = self.recent_menu.addAction(without_mnemonics(f"{path.name}  –  {path.parent}"))
            entry.triggered.connect(lambda _=False, path=path: self.open_project(path))
        if self.recent_menu.isEmpty():
            self.recent_menu.addAction("None yet").setEnabled(False)

    def _about(self) -> None:
        from importlib.metadata import version

        tell(self, f"Curator {version('curator-app')}", ABOUT)
