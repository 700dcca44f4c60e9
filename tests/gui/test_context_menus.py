import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from curator_app.gui.keyboard import keys
from tests.gui.mouse import choose, on_row, on_words, titles
from tests.review.tiny import TEXTS, new_project


@pytest.fixture
def opened(monkeypatch):
    """The addresses that would have gone to the web browser."""
    addresses = []
    monkeypatch.setattr(
        QDesktopServices, "openUrl", lambda url: not addresses.append(url.toString())
    )
    return addresses


@pytest.fixture
def user(start, tmp_path, opened):
    new_project(tmp_path, TEXTS).close()
    return start(tmp_path / "tiny.curator")


@pytest.fixture(params=["review", "documents"])
def tab(user, request):
    """Either tab, on the first text."""
    user.workspace.show_tab(request.param)
    page = user.workspace.deciding
    (state,) = user.saved("liver disease")
    user.workspace.driver.do(lambda: page.navigator.go_to_mention(state.id))
    user.settle()
    page.text = page.contexts.text if request.param == "review" else page.document.text
    return page


def test_every_command_is_in_a_menu(user):
    in_menus = {action for menu in user.window.commands.menus.values() for action in menu.actions()}
    missing = [each for each in keys.COMMANDS if user.window.commands[each.name] not in in_menus]
    assert missing == list(keys.NUMBERED)  # a mention's own menu has those


def test_a_mention_is_decided_from_its_menu_and_looking_decides_nothing(user, tab):
    menu = on_words(tab.text, "Wilson disease")
    assert titles(menu)[0].startswith("“Wilson disease”")
    QTest.keyClick(menu, Qt.Key.Key_X)
    menu.close()
    user.settle()
    assert [each for each in user.session.project.mentions() if each.decided or each.rejected] == []
    choose(on_words(tab.text, "Wilson disease"), "Accept another", "liver disease")
    assert user.saved("Wilson disease")[0].concepts == ("T:liver",)
    user.settle()
    choose(on_words(tab.text, "Wilson disease"), "Copy id")
    assert QApplication.clipboard().text() == "T:liver"
    choose(on_words(tab.text, "Wilson disease"), "Reopen")
    assert not user.saved("Wilson disease")[0].decided


def test_a_proposals_menu_acts_on_the_one_that_was_clicked(user, tab, opened):
    rows = tab.choices.list
    second = rows.rows[1].id
    choose(on_row(rows, 1), "Copy id")
    choose(on_row(rows, 1), "Open its page at bioregistry.io")
    assert (QApplication.clipboard().text(), opened) == (
        second,
        [f"https://bioregistry.io/{second}"],
    )
    choose(on_row(rows, 1), "Reject")
    assert user.saved("liver disease")[0].rejected == (second,)
    choose(on_row(rows, 0), "Accept for 1 ticked mention")
    assert user.saved("liver disease")[0].concepts == ("T:liver",)


def test_selected_words_are_marked_or_become_the_span(user, tab):
    start = tab.text.source.index("a liver disease")
    tab.text.select((start, start + 15))
    choose(on_words(tab.text, "liver"), "Make this the span of “liver disease”")
    assert len(user.saved("a liver disease")) == 1
    choose(on_words(tab.text, "tests"), "Mark as Modifier")
    assert user.saved("tests")[0].type == "Modifier"
    choose(on_words(tab.text, "led"), "Search the ontology")
    assert tab.choices.search.text() == "led"


def test_a_span_in_two_parts_is_drawn_without_a_key(user, tab):
    choose(on_words(tab.text, "liver disease"), "Edit the span")
    choose(on_words(tab.text, "tests"), "Keep this part")
    first, last = (tab.text.boxes((at, at + 1))[0] for at in (14, 18))  # "tests"
    viewport, left = tab.text.viewport(), Qt.MouseButton.LeftButton
    QTest.mouseDClick(viewport, left, pos=(first.center() / 2 + last.center() / 2).toPoint())
    QTest.mouseRelease(viewport, left, pos=last.center().toPoint())
    choose(on_words(tab.text, "tests"), "Save the span")
    assert user.session.current.group.focused.spans == ((14, 19), (53, 66))


def test_a_queue_row_and_several_rows(user):
    user.workspace.show_tab("review")
    queue = user.review.queue.list
    texts = [queue.rows[number].text for number in (2, 3)]
    for number in (2, 3):
        choose(on_row(queue, number), "No concept fits")
    assert {user.saved(text)[0].status for text in texts} == {"no-concept"}
    for number, held in (
        (2, Qt.KeyboardModifier.NoModifier),
        (3, Qt.KeyboardModifier.ShiftModifier),
    ):
        place = queue.visualRect(queue.model().index(number, 0)).center()
        QTest.mouseClick(queue.viewport(), Qt.MouseButton.LeftButton, held, place)
    choose(on_row(queue, 2), "Reopen them")
    assert user.saved() == []


def test_a_right_click_on_a_tick_box_leaves_it_ticked(user):
    user.workspace.show_tab("review")
    user.go("cold")
    choose(on_row(user.review.contexts.list, 1, x=10), "Flag")
    assert [each.flagged for each in user.saved("cold")] == [True] * 3


def test_a_document_is_finished_and_its_matches_are_stepped_through(user):
    user.workspace.show_tab("documents")
    page = user.documents
    user.press("Ctrl+F")
    user.type("WD")
    before = page.document.text.selected()
    (step,) = [b for b in page.findChildren(QPushButton) if b.accessibleName() == "Next match"]
    QTest.mouseClick(step, Qt.MouseButton.LeftButton)
    assert page.document.text.selected() > before
    choose(on_row(page.documents.list, 1), "Copy id")
    assert QApplication.clipboard().text() == "b"
    choose(on_row(page.checklist.list, 1), "Not an entity")
    assert {each.document for each in user.saved()} == {"b"}
