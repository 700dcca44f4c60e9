"""The Documents tab, worked by keyboard and by mouse on the sample project."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from curator_app.finding.finder import ScoredSpan
from curator_app.project import Store
from curator_app.project.decisions.found import refresh_found
from curator_app.project.storage.documents import document_states


@pytest.fixture
def reader(user):
    user.press("Ctrl+1")
    user.settle()
    return user.session.documents


def click_words(user, words):
    text = user.documents.document.text
    start = text.source.index(words)
    (box, *_) = text.boxes((start, start + len(words)))
    QTest.mouseClick(text.viewport(), Qt.MouseButton.LeftButton, pos=box.center().toPoint())


def finished(user):
    with Store.read(user.workspace.path) as copy:
        return [id for id, state in document_states(copy).items() if state.finished]


def test_a_paper_is_decided_and_finished_by_keyboard(user, reader):
    first = reader.document
    while reader.group:
        user.press("Return")
        user.settle()
    assert {state.document for state in user.saved()} == {first}
    user.press("Return")
    assert finished(user) == []
    assert user.documents.no_mention.title.text() == "Every mention here is decided"
    user.press("V")
    assert finished(user) == [first] and user.documents.documents.list.position == 1
    user.press("V")
    assert user.dialog.heading.text() == "Finish with open mentions?"
    user.press("Esc", "K", "Shift+V")
    assert finished(user) == []


def test_tab_and_clicks_move_without_deciding(user, reader):
    mentions = reader.marked_text.mentions
    user.press("Tab", "Tab", "Shift+Tab")
    assert reader.focused_id == mentions[1]
    click_words(user, "tremor")
    assert (reader.group.focused.text, user.saved()) == ("tremor", [])
    assert user.documents.checklist.list.highlighted.label == "tremor"


def test_the_whole_project_shows_the_other_contexts_and_spares_the_unticked(user, reader):
    elsewhere = user.documents.elsewhere
    assert not elsewhere.isVisible()
    user.press("W")
    here, everywhere = reader.repeats()
    assert len(elsewhere.list.rows) == everywhere - here > 0
    user.press("F6", "Space", "Return")
    assert len(user.saved()) == everywhere - 1


def test_finding_words_and_marking_them_in_a_document_with_no_mention(user, reader):
    user.press("Ctrl+Shift+F")
    user.type("1016")
    user.press("Return")
    assert (reader.document, reader.group) == ("1016", None)
    word = max(user.session.project.text("1016").split(), key=len).strip(".,")
    user.press("Ctrl+F")
    user.type(word.upper())
    user.press("Return", "M", "Return")
    assert [state.text for state in user.session.project.mentions_in("1016")] == [word]
    assert reader.group.focused.text == word


def test_each_tab_keeps_its_place_and_one_key_carries_the_mention_across(user, reader):
    in_review = user.session.navigator.focused_id
    user.press("J", "Tab")
    in_document = reader.focused_id
    user.press("Ctrl+2", "Ctrl+1", "Ctrl+4", "Esc")
    assert (user.session.navigator.focused_id, reader.focused_id) == (in_review, in_document)
    assert user.documents.isVisible()
    user.press("Ctrl+D")
    assert user.review.isVisible() and user.session.navigator.focused_id == in_document
    user.press("V", "J", "Ctrl+D")
    assert reader.focused_id == user.session.navigator.focused_id != in_document
    assert user.dialog is None


def test_several_documents_are_removed_and_come_back(user, reader):
    user.documents.documents.list.setFocus()
    user.press("Shift+Down", "Del")
    assert user.dialog.heading.text() == "Remove 2 documents?"
    user.press("Return")
    assert len(user.documents.documents.list.rows) == 14
    user.press("Ctrl+Z")
    assert len(user.documents.documents.list.rows) == 16


def test_finds_that_arrive_disturb_neither_a_selection_nor_a_span_being_drawn(user, reader):
    text, project = user.documents.document.text, user.session.project

    def arrive(*spans):
        found = {reader.document: {"Disease": [ScoredSpan(span, 0.9) for span in spans]}}
        before = user.documents.checklist.progress.text()
        user.session.index.apply(refresh_found(project, found))
        user.until(lambda: user.documents.checklist.progress.text() != before)

    text.select((3, 9))
    arrive((0, 2))
    assert text.selected() == (3, 9)
    user.press("E")
    arrive((0, 2), (3, 5))
    assert text.editing


def test_the_checklists_key_reaches_only_the_rows_in_view(user, reader):
    rows = user.documents.checklist.list
    user.until(lambda: len(rows.rows) > 2)
    for number in range(len(rows.rows)):
        if rows.rows[number].ticked is False:
            rows.toggled.emit(number)
    rows.setFixedHeight(round(2.5 * rows.rowHeight(0)))
    rows.put_on_top(0)
    counts = [row.count for row in rows.rows]
    user.press("Shift+Return")
    assert [state.how for state in user.saved()] == ["checklist"] * sum(counts[:2])
    assert 2 in rows.in_view
    user.press("Ctrl+Z")
    assert user.saved() == []


def test_a_row_is_reached_ticked_and_quoted_by_keyboard(user, reader):
    rows = user.documents.checklist.list
    user.until(lambda: len(rows.rows) > 2)
    user.press("Shift+J", "Shift+K")
    was, mention = rows.highlighted.ticked, reader.focused_id
    user.press("Shift+Space", "Shift+E")
    assert (rows.highlighted.ticked, user.saved()) == (not was, [])
    user.settle()
    user.press("Return")
    user.workspace.driver.do(lambda: reader.go_to_mention(mention))
    user.press("Shift+E")
    assert [state.id for state in user.saved() if state.quoted] == [mention]
