import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

WILSON = "SAMPLE:0108"


def test_enter_accepts_for_the_whole_group_and_undo_takes_it_back(user):
    first, concept = user.mention, user.review.choices.list.highlighted.id
    user.press("Return")
    assert [state.concepts for state in user.saved()] == [(concept,)] * 9
    assert user.mention != first
    assert user.workspace.status.progress.text() == "9 of 128 decided"

    user.press("Ctrl+Z")
    assert (user.saved(), user.mention) == ([], first)
    user.press("Ctrl+Shift+Z")
    assert len(user.saved()) == 9


@pytest.mark.parametrize("keys", [["3"], ["Down", "Down", "Down", "Up", "Enter"]])
def test_a_number_or_the_highlight_names_the_concept(user, keys):
    third = user.review.choices.list.rows[2].id
    user.press(*keys)
    assert {state.concepts for state in user.saved()} == {(third,)}


def test_the_other_verdicts_and_remarks_reach_the_file(user):
    first = user.review.choices.list.highlighted.id
    user.press("X", "F", "C")
    user.type("ask Dr X & <b>N</b>")
    user.press("Return")
    (state, *_) = user.saved("WD")
    assert (state.status, state.rejected, state.flagged) == ("open", (first,), True)
    assert state.comment == "ask Dr X & <b>N</b>"
    assert user.review.choices.list.position == 1

    user.press("N", "S", "D")
    assert user.saved("WD")[0].status == "no-concept"
    assert [state.status for state in user.saved("AS")].count("not-an-entity") == 3
    assert user.saved("Angelman syndrome")[0].status == "open"


def test_plus_keeps_the_mention_for_a_second_concept(user):
    user.go("breast and ovarian cancer")
    two = tuple(choice.id for choice in user.review.choices.list.rows[:2])
    user.press("+")
    assert user.mention == "breast and ovarian cancer"
    user.press("2")
    assert user.saved("breast and ovarian cancer")[0].concepts == two

    user.press("Ctrl+Z", "Ctrl+Z", "A")
    assert user.saved("breast and ovarian cancer")[0].concepts == two


@pytest.mark.parametrize("key", ["Return", "1", "N"])
def test_a_held_key_decides_once(user, key):
    user.hold(key)
    assert len(user.saved()) == 9


def test_a_repeat_that_x11_sends_as_a_release_and_a_press_decides_nothing(user):
    def send(kind, time):
        event = QKeyEvent(kind, Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier)
        event.setTimestamp(time)
        QApplication.sendEvent(user.window.windowHandle(), event)

    user.search("wilson")
    send(QEvent.Type.KeyRelease, 1000)
    send(QEvent.Type.KeyPress, 1000)
    assert user.saved() == []
    send(QEvent.Type.KeyPress, 1060)
    assert len(user.saved()) == 9


def test_a_held_key_does_move_through_the_queue(user):
    user.hold("J", repeats=3)
    assert user.review.queue.list.position == 4


def test_an_enter_held_in_the_search_box_decides_once(user):
    user.search("wilson")
    user.hold("Return")
    assert [state.concepts for state in user.saved()] == [(WILSON,)] * 9


@pytest.mark.parametrize("box", ["/", "Ctrl+F"])
def test_letters_are_inert_while_typing(user, box):
    user.press(box)
    user.type("nd x1+f?")
    assert user.focused().text() == "nd x1+f?"
    assert (user.saved(), user.dialog) == ([], None)


def test_enter_in_the_filter_only_gives_the_keys_back(user):
    user.press("Ctrl+F")
    user.type("cirrh")
    user.press("Return")
    assert (user.mention, len(user.review.queue.list.rows), user.saved()) == ("cirrhosis", 1, [])
    user.press("N")
    assert len(user.saved()) == 3


def test_enter_never_takes_a_result_of_an_earlier_keystroke(user):
    user.search("liver")
    search = user.review.choices.search
    search.setText("wilson")
    QTest.keyClick(search, Qt.Key.Key_Return)
    assert user.saved() == []
    user.until(lambda: not search.searching)
    user.press("Return")
    assert user.saved()[0].concepts == (WILSON,)


def test_walking_up_and_down_decides_nothing_until_enter(user):
    proposals = user.listed
    user.search("liver cirrhosis")
    user.press("Tab", "Left")
    assert user.listed == ["liver disease"]
    user.press("Right")
    assert "hepatolenticular degeneration" in user.listed
    user.press("Left")
    assert user.listed == ["liver disease"]
    user.press("Esc")
    assert (user.listed, user.saved()) == (proposals, [])

    user.search("liver cirrhosis")
    user.press("Tab", "Left", "Return")
    assert user.saved()[0].concepts == ("SAMPLE:0102",)
    assert not user.review.choices.browsing


def test_unticked_contexts_stay_open_and_come_next(user):
    user.press("Shift+Down", "Space")
    spared = user.review.contexts.here.mention
    user.press("Return")
    assert len(user.saved()) == 8
    assert user.review.contexts.here.mention == spared


def test_ticks_by_mouse_and_for_one_context_alone(user):
    contexts = user.review.contexts
    box = QPoint(10, contexts.list.rowViewportPosition(2) + 10)
    QTest.mouseClick(contexts.list.viewport(), Qt.MouseButton.LeftButton, pos=box)
    assert contexts.count.text() == "8 of 9 contexts ticked"
    user.press("O")
    assert contexts.count.text() == "1 of 9 contexts ticked"
    user.press("O")
    assert contexts.count.text() == "9 of 9 contexts ticked"


def test_a_lone_context_has_no_tick_to_lose(user):
    user.review.contexts.list.setFocus()
    user.go("volcanic glass")
    assert not user.review.contexts.list.isVisible()
    user.press("Space", "N")
    assert user.saved("volcanic glass")[0].status == "no-concept"


def test_enter_after_adding_a_found_concept_takes_no_other(user):
    user.search("wilson")
    user.press("Shift+Return", "Return")
    assert {state.concepts for state in user.saved()} == {(WILSON,)}


def test_a_decision_is_replaced_only_after_a_question(user):
    user.press("N", "K", "Return")
    assert "Replace the decision on 9 mentions" in user.dialog.text.text()
    user.press("Esc")
    assert user.saved()[0].status == "no-concept"
    user.press("Return", "Return")
    assert user.saved()[0].status == "accepted"


def test_the_enter_that_raises_a_question_does_not_answer_it(user):
    user.press("N", "K")
    user.hold("Return")
    assert user.dialog is not None
    assert user.saved()[0].status == "no-concept"


def test_learning_never_reorders_the_proposals_on_screen(user):
    user.go("cirrhosis")
    user.press("O")
    user.search("wilson")
    user.press("Return")
    before = user.listed
    user.until(user.review.choices.newer.isVisible)
    assert user.listed == before
    user.press("U")
    assert user.listed[0] == "hepatolenticular degeneration"
    assert "Used here for  cirrhosis ×1" in user.review.choices.details.toPlainText()


def test_keys_decide_nothing_from_another_tab(user):
    user.press("Ctrl+3", "Return", "N", "1")
    assert not user.window.commands["accept"].isEnabled()
    assert user.saved() == []
    user.press("Ctrl+2", "Return")
    assert len(user.saved()) == 9
