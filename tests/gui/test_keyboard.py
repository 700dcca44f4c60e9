"""Menus, keyboards of other countries, and the names of keys on a Mac."""

import ast
import re
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

import curator_app.gui
from curator_app.gui.keyboard import keys
from curator_app.gui.keyboard.layouts import key_meant

Held = Qt.KeyboardModifier
PLACES = {"1": (2, 18), "2": (3, 19), "6": (7, 22), "A": (30, 0), "N": (49, 45), "/": (53, 44)}
"""A US key's PC scan code, and its virtual key on a Mac."""


def press(typed, place, held=Held.NoModifier, platform=sys.platform, kind=QEvent.Type.KeyPress):
    scan, virtual = PLACES[place]
    scan = {"win32": scan, "darwin": 0}.get(platform, scan + 8)
    return QKeyEvent(kind, ord(typed.upper()), held, scan, virtual, 0, typed)


def strike(user, typed, place):
    user.focused()
    QApplication.sendEvent(user.window.windowHandle(), press(typed, place))


def test_no_key_acts_while_a_menu_or_another_popup_has_the_keyboard(user):
    text, bar = user.review.contexts.text, user.window.menuBar()
    for widget, popup in ((text, user.window.commands.menus["&Help"]), (text, QMenu(text))):
        widget.setFocus()
        user.focused()
        popup.addAction("Ok")
        popup.popup(widget.mapToGlobal(widget.rect().center()))
        for key in "nd1":
            QTest.keyClick(popup, key)
        popup.close()
    bar.setFocus()  # as Alt does
    user.press("N")
    assert user.saved() == []


def test_every_menu_entry_has_a_letter_of_its_own(user):
    for menu in user.window.commands.menus.values():
        letters = [
            re.findall("&(.)", each.text().lower()) for each in menu.actions() if each.text()
        ]
        assert all(len(each) == 1 for each in letters), menu.title()
        assert len({each[0] for each in letters}) == len(letters)
    menu = user.window.commands.menus["&File"]
    user.focused()
    menu.popup(user.window.pos())
    QTest.keyClick(menu, "n")
    assert user.dialog.heading.text().startswith("New project") and user.saved() == []


def test_the_key_shown_beside_one_entry_never_chooses_another(user):
    for menu in user.window.commands.menus.values():
        by_key = {each.shortcut().toString(): each for each in menu.actions()}
        for entry in menu.actions():
            for letter in re.findall("&(.)", entry.text().upper()):
                assert by_key.get(letter, entry) is entry


@pytest.mark.parametrize("platform", ["linux", "win32", "darwin"])
@pytest.mark.parametrize(
    ("typed", "place", "held", "meant"),
    [
        ("&", "1", Held.NoModifier, "1"),  # French
        ("é", "2", Held.ControlModifier, "2"),
        ("-", "6", Held.NoModifier, "6"),
        ("-", "6", Held.ControlModifier, ""),
        ("q", "A", Held.NoModifier, ""),
        ("+", "1", Held.NoModifier, "1"),  # Czech
        ("+", "1", Held.ShiftModifier, ""),  # Swiss
        ("т", "N", Held.NoModifier, "N"),  # Russian
        ("ф", "A", Held.ControlModifier, "A"),
        (".", "/", Held.NoModifier, "/"),
        ("-", "/", Held.NoModifier, ""),  # German
        ("²", "2", Held.ControlModifier | Held.AltModifier, ""),
        ("d", "1", Held.NoModifier, ""),  # a remote display that numbers its keys otherwise
    ],
)
def test_the_key_meant(platform, typed, place, held, meant):
    assert key_meant(press(typed, place, held, platform), platform) == meant


def test_other_keyboards_decide_and_still_type(user):
    second = user.review.choices.list.rows[1].id
    strike(user, "é", "2")
    assert {state.concepts for state in user.saved()} == {(second,)}
    user.settle()
    ticked = len(user.session.navigator.group.ticked)
    strike(user, "т", "N")
    assert sum(state.status == "no-concept" for state in user.saved()) == ticked
    strike(user, ".", "/")
    strike(user, "т", "N")
    strike(user, "é", "2")
    assert user.review.choices.search.text() == "тé"


def test_hints_name_the_keys_of_a_mac(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert (keys.hint("undo"), keys.key_cap("Alt")) == ("Cmd+Z", "Option")


def test_no_message_spells_out_ctrl():
    package = Path(curator_app.gui.__file__).parents[1]
    for path in [*package.glob("gui/**/*.py"), *package.glob("review/**/*.py")]:
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = [n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings]
        assert path.name == "keys.py" or not any("Ctrl" in str(text) for text in texts), path
