from itertools import pairwise
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest

from curator_app.gui.deciding.marked_text import MarkedTextView
from curator_app.gui.theme import colours
from curator_app.project.storage.mentions import MentionState
from curator_app.review.deciding.span_editor import SpanEditor
from curator_app.review.marked_text import MarkedText


@pytest.fixture
def view(qtbot):
    view = MarkedTextView()
    qtbot.addWidget(view)
    view.resize(400, 200)
    view.show()
    return view


def marked(view):
    """The words under the boxes that are painted."""

    def words(box):
        middle = round(box.center().y())
        ends = (view.offset_at(QPoint(round(x), middle)) for x in (box.left(), box.right()))
        return view.source[slice(*ends)]

    boxes = (box for state, _ in view.marks() for span in state.spans for box in view.boxes(span))
    return [words(box) for box in boxes]


def mention(id, *spans):
    return MentionState(id, "", spans, "", "Disease", "", "", False)


def at(state):
    return SimpleNamespace(focused=state, in_place=state, is_ticked=lambda id: False)


def show_one(view, text, *spans):
    state = mention("a", *spans)
    view.show_text(MarkedText(text, ["a"], {"a": state}), at(state))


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
    view.resize(400, 600)
    show_one(view, text, *spans)
    assert marked(view) == ["breast", "cancer"]
    select(view, " ovarian ")
    ((start, end),) = view.selected_spans()
    assert text[start:end] == "ovarian"


def long_text(separator):
    """3 MB, with 20,000 mentions of the form "liver7"."""
    text, states = [], {}
    for number in range(20_000):
        text.append(f"liver{number:05} 🧬 {'filler words ' * 10}and more{separator}")
        start = number * len(text[0])
        states[str(number)] = mention(str(number), (start, start + 10))
    return MarkedText("".join(text), states, states), states


def in_view(view):
    corner = view.viewport().rect().bottomRight()
    return view.source[view.offset_at(QPoint(0, 0)) : view.offset_at(corner)]


@pytest.mark.parametrize("separator", [".\n\n", ". "])
def test_all_of_a_long_text_can_be_read_though_little_of_it_is_laid_out(view, separator):
    text, states = long_text(separator)
    view.show_text(text, at(states["9000"]))
    assert "liver09000" in in_view(view) and "liver09000" in marked(view)
    select(view, "liver09000")
    assert view.selected_spans() == states["9000"].spans

    for key, last in ((Qt.Key.Key_Down, 9040), (Qt.Key.Key_Up, 8960)):
        tops = []
        while f"liver{last:05}" not in in_view(view):
            QTest.keyClick(view, key)
            tops.append(view.offset_at(QPoint(0, 0)))
            assert len(tops) < 2000 and len(view.toPlainText()) < 7000
        assert max(abs(one - other) for one, other in pairwise(tops)) < 200  # it never jumps
        assert f"liver{last:05}" in marked(view)

    view.whole_bar.setValue(states["15000"].start)
    assert "liver15000" in in_view(view) and "liver15000" in marked(view)
    for key, mention in ((Qt.Key.Key_End, "liver19999"), (Qt.Key.Key_Home, "liver00000")):
        QTest.keyClick(view, key)
        assert mention in in_view(view) and len(marked(view)) < 50


def test_a_long_text_shows_one_scroll_handle_after_a_jump(user):
    user.press("Ctrl+1")
    view, (text, states) = user.documents.document.text, long_text(". ")
    view.show_text(text, at(states["100"]))
    view.reveal(states["18000"].start)
    picture, x = view.grab().toImage(), view.whole_bar.geometry().center().x()
    handle = [
        picture.pixelColor(x, y).name() == colours().border for y in range(4, view.height() - 4)
    ]
    assert sum(now and not before for before, now in pairwise([False, *handle])) == 1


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
    view = MarkedTextView()
    qtbot.addWidget(view)
    view.resize(400, 200)
    show_one(view, text, (len(text) - 6, len(text)))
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
