import threading

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from curator_app.gui.report import page
from curator_app.gui.report.cards import TableView
from curator_app.review.queue_filter import QueueMembership


def click_row(user, title, number):
    """Returns the row's first cell."""
    user.workspace.show_tab("report")
    report = user.workspace.report
    user.until(lambda: report.sections and not report.busy)
    (table,) = [each for each in report.findChildren(TableView) if each.accessibleName() == title]
    row = table.topLevelItem(number)
    middle = table.visualItemRect(row).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=middle)
    return row.text(0)


def listed(user):
    queue = user.session.navigator.queue
    return QueueMembership(user.session.navigator.index, queue.filter).listed()


def test_each_row_leads_to_what_it_counts(user):
    user.press("Return")
    decided = {state.id for state in user.session.project.mentions() if state.decided}
    for title in ("By curator", "Commonest concepts"):
        click_row(user, title, 0)
        assert user.review.isVisible()
        assert {state.id for state in listed(user)} == decided

    type = click_row(user, "By type", 1)
    assert {(state.type, state.status) for state in listed(user)} == {(type, "open")}

    document = click_row(user, "By document", 3)
    assert user.documents.isVisible()
    assert user.session.documents.document == document.split()[0]


def test_it_says_what_it_is_doing_until_it_is_done(user, monkeypatch):
    seen, report = threading.Event(), user.workspace.report
    build_report = page.build_report

    def slow(*arguments, progress):
        progress("Indexing words", 0, 0)
        seen.wait(30)
        return build_report(*arguments, progress=progress)

    monkeypatch.setattr(page, "build_report", slow)
    user.workspace.show_tab("report")
    user.until(lambda: "Indexing words" in report.state.text())
    seen.set()
    user.until(lambda: report.sections and not report.busy)
    assert report.state.text() == ""
