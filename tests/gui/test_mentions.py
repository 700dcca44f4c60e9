import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest

from curator_app.corpus import Document, Mention
from curator_app.gui.review.document_view import REACH, DocumentView
from curator_app.gui.review.span_editor import SpanEditor


@pytest.fixture
def view(qtbot):
    view = DocumentView()
    qtbot.addWidget(view)
    view.resize(400, 200)
    view.show()
    return view


def marked(view):
    return [each.cursor.selectedText() for each in view.extraSelections()]


def select(view, words):
    view.moveCursor(QTextCursor.MoveOperation.Start)
    assert view.find(words)


@pytest.mark.parametrize(
    "before",
    [
        "🧬𝛼 ",
        "one\r\ntwo\r\n\r\n",
        "a\rb\x0cc\x00\u2028\u2029\ufdd0\ufdd1\ufeff\ufffc ",
        "é\u0301 <b>&amp; ",
    ],
)
def test_marks_and_selections_hold_whatever_comes_before(view, before):
    text = f"{before * 3}breast and 🦠 ovarian cancer."
    spans = [(text.index(word), text.index(word) + len(word)) for word in ("breast", "cancer")]
    view.show_document(Document("d", text), spans)
    assert marked(view) == ["breast", "cancer"]
    select(view, " ovarian ")
    ((start, end),) = view.selected_spans()
    assert text[start:end] == "ovarian"


def test_a_long_text_shows_the_part_around_the_mention_and_scrolls_to_it(view):
    text = "🧬 filler words " * 2000 + "the liver here " + "more words " * 2000
    span = (text.index("liver"), text.index("liver") + 5)
    view.show_document(Document("d", text, (Mention(((2, 8),), "filler", "T"),)), [span])
    for length, marks in ((2 * REACH + 100, ["liver"]), (len(text), ["filler", "liver"])):
        assert len(view.toPlainText()) <= length
        assert marked(view) == marks
        assert view.viewport().rect().contains(view.cursorRect(view.extraSelections()[-1].cursor))
        view.show_whole_text()
    select(view, "liver")
    assert view.selected_spans() == (span,)


def test_a_span_cannot_turn_inside_out_or_leave_the_text():
    editor = SpanEditor("a cold", [(2, 6)])
    for by in (1, -1, -1):
        editor.move_end(by, words=True)
    editor.jump(1)
    assert editor.spans() == ((2, 6),)
    editor.start_another_part()
    for _ in range(9):
        editor.move_start(-1, words=False)
    assert editor.spans() == ((0, 6),)


def test_editing_a_span_by_keyboard(user):
    user.go("tremor")
    user.press("E", "Shift+Left", "N", "1", "Esc")
    assert (len(user.saved("tremor")), user.saved()) == (1, [])
    user.press("E", "Shift+Left", "Return")
    assert (user.mention, len(user.saved("fine tremor"))) == ("fine tremor", 1)
    user.press("N")
    assert user.saved("fine tremor")[0].status == "no-concept"


def test_after_an_edited_mention_comes_the_rest_of_its_group(user):
    user.press("E", "Shift+Left", "Return")
    assert user.mention == "had Wilson disease"
    user.press("N")
    assert (user.mention, len(user.review.contexts.list.rows)) == ("WD", 8)


def test_the_mention_is_in_view_when_the_text_first_appears(qtbot):
    text = "Some words come first. " * 100 + "asthma"
    view = DocumentView()
    qtbot.addWidget(view)
    view.resize(400, 200)
    view.show_document(Document("1", text), [(len(text) - 6, len(text))])
    view.show()
    qtbot.waitExposed(view)
    assert view.viewport().rect().contains(view.cursorRect(view.document().find("asthma")))


def test_marking_a_discontinuous_mention_and_retyping_it(user):
    user.go("tremor")
    user.press("M", "Up", "+", "Down", "Return")
    assert user.dialog.heading.text() == "Type of “fine … In”"
    user.press("Return")
    (state,) = user.saved("fine In")
    assert (len(state.spans), state.type) == (2, "Disease")
    user.press("T", "Down", "Return")
    assert user.saved("fine In")[0].type == "Habitat"


def test_marking_what_the_mouse_selected(user):
    select(user.review.contexts.text, "zinc")
    user.press("M")
    user.type("Chemical")
    user.press("Return")
    assert user.saved("zinc")[0].type == "Chemical"
    assert "has no ontology" in user.review.choices.list.empty_text


def test_clicking_a_mention_goes_to_it(user):
    text = user.review.contexts.text
    cursor = text.document().find("cirrhosis")
    cursor.setPosition(cursor.position() - 3)
    place = text.cursorRect(cursor).center()
    QTest.mouseClick(text.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert user.mention == "cirrhosis"


def test_marking_in_a_document_that_has_no_mention(user):
    user.press("Ctrl+D", "End", "M", "Right", "Return", "Return")
    (state,) = user.session.project.mentions_in("1016")
    assert state.text.split() == user.session.project.text("1016").split()[:2]


def test_finding_mentions_in_plain_text(user, tmp_path):
    (tmp_path / "note.txt").write_text("Her hepatitis came with uveitis.\n")
    user.show(source="conflicts")
    user.drop(user.window, tmp_path / "note.txt")
    user.until(lambda: user.dialog)
    user.press("Return")
    user.settle()
    assert "Added 1 document" in user.dialog.text.text()
    user.press("Return")

    user.choose("find_mentions")
    user.press("Return")
    user.settle()
    assert user.session.project.mentions_in("note") == []
    user.press("Return")
    found = user.session.project.mentions_in("note")
    assert [state.text for state in found] == ["hepatitis", "uveitis"]
    assert user.review.queue.which.currentText() == "Open"
