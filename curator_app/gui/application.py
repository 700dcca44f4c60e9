"""Starts Qt, shows the window, and only then loads a project."""

from __future__ import annotations

import os
import signal
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QLibraryInfo, Qt, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from curator_app.gui.display import why_no_platform
from curator_app.gui.prompts.dialog import present
from curator_app.gui.theme import icon_file
from curator_app.gui.window import MainWindow


class Application(QApplication):
    file_opened = Signal(Path)
    """macOS hands over a double-clicked project this way, and not as an argument."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file().lower().endswith(".curator"):
            self.file_opened.emit(Path(event.file()))
        return super().event(event)


def run(project: Path | None) -> int:
    qInstallMessageHandler(_explain_failure_to_start)
    application = Application(["curator"])
    qInstallMessageHandler(None)
    dress(application)
    window = MainWindow()
    application.file_opened.connect(window.open_project)
    window.start_page.first_painted.connect(
        lambda: window.start(project), Qt.ConnectionType.QueuedConnection
    )
    window.show()

    def present_fault(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if sys.stderr is not None:  # a bundled program on Windows has none
            sys.__excepthook__(kind, error, trace)
        present(window, error)

    sys.excepthook = present_fault
    # Every decision is on disk already, and Python would hear of Ctrl+C only inside a slot.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return application.exec()


def dress(application: QApplication) -> None:
    application.setApplicationName("Curator")
    application.setDesktopFileName("curator")
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(icon_file("curator"))))


def _explain_failure_to_start(kind: QtMsgType, context: object, message: str) -> None:
    if kind == QtMsgType.QtFatalMsg:
        plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
        print(f"error: {why_no_platform(plugins)}", file=sys.stderr, flush=True)
        os._exit(1)  # Qt aborts as soon as this returns
