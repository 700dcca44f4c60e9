"""Right clicks, and choosing from the menus that they open."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication


def right_click(view, point):
    """The menu that opens, or None. Only a window system turns the press into a menu event."""
    viewport = view.viewport()
    QTest.mouseClick(viewport, Qt.MouseButton.RightButton, pos=point)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, viewport.mapToGlobal(point))
    if QApplication.activePopupWidget() is None:
        QApplication.sendEvent(viewport, event)
    return QApplication.activePopupWidget()


def on_row(rows, number, x=60):
    QApplication.processEvents()  # so that the layout is final
    point = rows.visualRect(rows.model().index(number, 0)).center()
    point.setX(x)
    return right_click(rows, point)


def on_words(text, words):
    start = text.source.index(words)
    QApplication.processEvents()
    text.reveal(start)
    return right_click(text, text.boxes((start, start + len(words)))[0].center().toPoint())


def titles(menu):
    return [each.text().partition("\t")[0] for each in menu.actions() if each.text()]


def choose(menu, *path):
    """Click the entry that begins with each of these titles, going through submenus."""
    for title in path:
        matching = [each for each in menu.actions() if each.text().startswith(title)]
        assert len(matching) == 1, titles(menu)
        action = matching[0]
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
        if title is not path[-1]:
            menu = _submenu_of(menu)


def _submenu_of(menu):
    """It opens on a timer. `QAction.menu` would give it to Python, which then deletes it."""
    for _ in range(500):
        if (opened := QApplication.activePopupWidget()) is not menu:
            return opened
        QTest.qWait(10)
    raise AssertionError("no submenu opened")
