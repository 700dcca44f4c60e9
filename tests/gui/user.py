"""Works the real widgets as a person does: keys go to whatever has the focus."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from curator_app.gui.prompts.working import Working
from curator_app.project import Store
from curator_app.review import QueueFilter

PATIENCE_MS = 60_000


class User:
    def __init__(self, qtbot, window):
        self.qtbot = qtbot
        self.window = window

    @property
    def workspace(self):
        return self.window.workspace

    @property
    def session(self):
        return self.workspace.driver.session

    @property
    def review(self):
        return self.workspace.review

    @property
    def documents(self):
        return self.workspace.documents

    @property
    def dialog(self):
        return QApplication.activeModalWidget()

    @property
    def mention(self):
        return self.review.contexts.title.text()

    @property
    def listed(self):
        return [choice.label for choice in self.review.choices.list.rows]

    @property
    def status(self):
        return self.workspace.status.message.text()

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self):
        """Wait until projects are open, jobs are over and the proposals are in."""
        self.until(lambda: not self.window.opening and not isinstance(self.dialog, Working))
        if self.workspace is not None:
            self.until(
                lambda: self.session.current.group is None or self.session.current.group.ranked
            )

    def focused(self):
        QApplication.processEvents()
        top = self.dialog or self.window
        if not top.isActiveWindow():  # with no window manager, nothing hands the focus back
            top.activateWindow()
            self.until(top.isActiveWindow)
        return QApplication.focusWidget() or top

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self.focused(), combination.key(), combination.keyboardModifiers())

    def hold(self, key, repeats=5):
        code, plain = int(QKeySequence(key)[0].key()), Qt.KeyboardModifier.NoModifier
        for number in range(repeats + 1):
            QTest.simulateEvent(self.focused(), True, code, plain, "", number > 0)
        QTest.simulateEvent(self.focused(), False, code, plain, "", False)

    def type(self, text):
        for letter in text:
            QTest.keyClicks(self.focused(), letter)

    def search(self, text):
        search = self.review.choices.search
        self.until(lambda: self.session.worker.can_search(self.session.navigator.group.type))
        self.press("/")
        self.type(text)
        self.until(lambda: not search.searching)

    def choose(self, command):
        """Pick a command from its menu."""
        assert self.window.commands[command].isEnabled()
        self.window.commands[command].trigger()

    def click(self, text):
        buttons = (self.dialog or self.window).findChildren(QPushButton)
        (button,) = [each for each in buttons if each.text() == text and each.isVisible()]
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)

    def drop(self, widget, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0))
        middle = QPointF(widget.rect().center())
        QApplication.sendEvent(widget, QDragEnterEvent(middle.toPoint(), *how))
        QApplication.sendEvent(widget, QDropEvent(middle, *how))

    def go(self, text):
        """Put the first mention with this text on screen."""
        (state, *_) = [each for each in self.session.project.mentions() if each.text == text]
        self.workspace.driver.do(
            lambda: self.workspace.driver.session.navigator.go_to_mention(state.id)
        )
        self.settle()

    def show(self, **view):
        self.workspace.show_queue(QueueFilter(**view))
        self.settle()

    def saved(self, text=None):
        """What a second reader finds in the file: this text's mentions, or the decided ones."""
        with Store.read(self.workspace.path) as copy:
            states = copy.mentions()
        return [each for each in states if (each.text == text if text else each.decided)]
