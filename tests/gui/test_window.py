import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QScrollArea,
    QSplitter,
    QTextEdit,
)

from curator_app import Project
from curator_app.gui import theme
from curator_app.gui.display import missing_library
from curator_app.gui.keyboard import key_sheet, keys
from curator_app.gui.window import open_session
from curator_app.project import Store
from curator_app.project.storage.settings import MethodChoice, set_method_choice
from curator_app.review.sample import sample_project

ROOT = Path(__file__).parents[2]


def python(*arguments, **environment):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    kept = {name: value for name, value in os.environ.items() if name not in unset}
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=kept | environment, cwd=ROOT, capture_output=True, text=True)


def test_the_start_page_offers_the_sample_and_next_time_where_the_curator_left(start):
    user = start()
    assert (user.workspace, user.focused().text()) == (None, "Try the sample")
    user.press("Return")
    user.settle()
    assert (user.workspace.path, user.dialog) == (sample_project(), None)
    user.press("Return", "J", "J", "Ctrl++")
    user.choose("theme_dark")
    left_at, size = user.mention, user.review.contexts.title.font().pointSizeF()
    user.review.contexts.findChild(QSplitter).setSizes([100, 300])
    user.window.close()
    theme.apply_theme("light", 100)

    user = start()
    assert (user.workspace, user.focused().text()) == (None, sample_project().stem)
    user.press("Return")
    user.settle()
    assert (user.mention, theme.colours()) == (left_at, theme.DARK)
    assert user.review.contexts.title.font().pointSizeF() == size
    text_height, contexts_height = user.review.contexts.findChild(QSplitter).sizes()
    assert text_height < contexts_height
    user.press("Ctrl+0")
    assert user.review.contexts.title.font().pointSizeF() < size
    user.press("Return")
    assert len(user.saved()) > 9


@pytest.mark.parametrize(
    ("verb", "asked_for"),
    [
        ("Begin with papers", "PDFs"),
        ("Begin with a sheet", "spreadsheet"),
        ("Begin with an annotated corpus", "PubTator"),
    ],
)
def test_each_way_to_begin_asks_for_its_own_files(start, verb, asked_for):
    user = start()
    user.click(verb)
    assert asked_for in user.dialog.sources.files.list.empty_text.split("\n")[0]


def test_a_project_that_macos_hands_over_early_is_opened(start, tmp_path):
    Store.create(tmp_path / "clicked.curator").close()
    user = start(before=lambda window: window.open_project(tmp_path / "clicked.curator"))
    assert user.workspace.path.name == "clicked.curator"


def test_proposals_arrive_from_the_ranking_process(start):
    with Store.open(sample_project()) as project:
        set_method_choice(project, MethodChoice("bm25"))
    user = start(sample_project(), open_session)
    assert user.listed[0] == "hepatolenticular degeneration"
    assert "%" not in user.review.choices.list.describe(user.review.choices.list.rows[0])


def test_an_empty_project_says_what_to_do(start, tmp_path):
    Store.create(tmp_path / "empty.curator").close()
    user = start(tmp_path / "empty.curator")
    assert user.review.empty.title.text() == "This project has no documents yet"
    for command in keys.REVIEW_KEYS:
        user.choose(command.name)
        if user.dialog:
            user.dialog.reject()
    user.press("Ctrl+1")
    assert user.documents.empty.title.text() == "This project has no documents yet"
    for command in (*keys.REVIEW_KEYS, *keys.DOCUMENT_KEYS):
        if command.name != "pick_columns":  # only the Review tab shows a sheet's rows
            user.choose(command.name)
        if user.dialog:
            user.dialog.reject()
    user.press("Ctrl+4")
    assert user.workspace.ontology.empty.title.text() == "This project has no ontology"


def test_every_command_is_bound_and_no_key_has_two_meanings(user):
    unbound = {each.name for each in keys.COMMANDS}
    for tab in ("Ctrl+1", "Ctrl+2"):
        user.press(tab)
        unbound -= {name for name in unbound if user.window.commands[name].isEnabled()}
    assert not unbound
    # These take turns, as do the keys of the Documents tab and of a sheet's table.
    for resting in (
        (*keys.STATEMENT_KEYS, *keys.TABLE_KEYS),
        (*keys.REVIEW_KEYS, *keys.TABLE_KEYS),
        (*keys.STATEMENT_KEYS, *keys.DOCUMENT_KEYS),
    ):
        live = [key for command in keys.COMMANDS if command not in resting for key in command.keys]
        assert len(live) == len(set(live))
    user.press("?")
    assert user.dialog.heading.text() == "Keys"


def test_the_sheet_of_keys_fits_a_small_laptop(user):
    user.press("?")
    for page in user.dialog.findChildren(QScrollArea):
        assert page.widget().minimumSizeHint().width() <= 1200
    shown = [topic for page in key_sheet.PAGES.values() for topics in page for topic in topics]
    assert sorted(shown) == sorted(keys.HELP_SHEET)


def test_a_dialog_grows_to_show_all_of_a_long_problem(user):
    user.press("Ctrl+E")
    user.dialog.complain("This cannot be done. " * 20)
    user.focused()
    problem = user.dialog.problem
    assert problem.height() >= problem.heightForWidth(problem.width())


def test_the_manual_lists_the_keys_of_the_key_map():
    page = (ROOT / "docs/reference/keys.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (`.+`) \| (.+) \|$", page, re.MULTILINE)
    listed = [(tuple(re.findall("`(.+?)`", spelt)), meaning) for spelt, meaning in rows]
    assert listed == [row for rows in keys.HELP_SHEET.values() for row in rows]
    on_the_sheet = {key for spelt, _ in listed for key in spelt}
    with_keys = [each for each in keys.COMMANDS if each not in keys.NUMBERED]
    assert {key for command in with_keys for key in keys.spelt(command)} <= on_the_sheet


def test_every_input_has_an_accessible_name(user):
    user.press("Ctrl+1", "Ctrl+3", "Ctrl+4", "Ctrl+2")
    kinds = (QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QTextEdit)
    inputs = [each for kind in kinds for each in user.window.findChildren(kind)]
    own = [e for e in inputs if e.window() is user.window and not isinstance(e, QHeaderView)]
    own = [each for each in own if not isinstance(each.parent(), QAbstractSpinBox)]
    assert len(own) > 15
    assert [each for each in own if not each.accessibleName()] == []


def test_the_window_fits_a_small_laptop_even_with_larger_text(user):
    user.window.appearance.choose("light", 150)
    user.press("Ctrl+1", "Ctrl+4", "Ctrl+2")
    needed = user.window.minimumSizeHint()
    assert needed.width() <= 1366
    assert needed.height() <= 700


@pytest.mark.parametrize("scheme", [theme.LIGHT, theme.DARK])
def test_text_has_the_contrast_that_wcag_asks_for(scheme):
    def luminance(name):
        parts = QColor(getattr(scheme, name)).getRgbF()[:3]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    inks, papers = ("text", "muted", "accent", "warning", "danger"), ("window", "panel", "selected")
    pairs = [(ink, paper) for ink in inks for paper in papers]
    for pair in [*pairs, ("text", "mark"), ("text", "faint_mark"), ("on_accent", "accent")]:
        darker, lighter = sorted(map(luminance, pair))
        assert lighter / darker >= 4.5, pair


def test_the_window_is_made_before_anything_heavy_is_imported():
    script = (
        "import sys; from curator_app.cli.main import build_app; build_app()\n"
        "from curator_app.gui.application import Application, MainWindow\n"
        "application = Application([]); window = MainWindow(); window.show()\n"
        "print(sorted({'numpy', 'sqlite_utils', 'rich', 'PySide6.QtWidgets'} & set(sys.modules)))"
    )
    assert python("-c", script, QT_QPA_PLATFORM="offscreen").stdout == "['PySide6.QtWidgets']\n"


@pytest.mark.parametrize("reached", ["show_ways", "show_waiting"])
def test_the_command_gets_past_the_first_paint(reached, tmp_path):
    script = f"""
import faulthandler, os, sys
from curator_app.cli.main import main
from curator_app.gui.start_page import StartPage
faulthandler.dump_traceback_later(120, exit=True)
StartPage.{reached} = lambda *_: (print("reached", flush=True), os._exit(0))
main(sys.argv[1:])
"""
    Project.new(tmp_path / "p.curator", "Ana").close()
    arguments = ("open", str(tmp_path / "p.curator")) if reached == "show_waiting" else ()
    assert python("-c", script, *arguments, QT_QPA_PLATFORM="offscreen").stdout == "reached\n"


def test_opening_a_project_loads_no_dialog_and_no_file_format():
    script = "import sys, curator_app.gui.workspace; print(*sys.modules)"
    slow = ("gui.dialogs", "corpus.formats", "project.exchange", "report")
    loaded = [name.removeprefix("curator_app.") for name in python("-c", script).stdout.split()]
    assert "gui.workspace" in loaded
    assert [name for name in loaded if name.startswith(slow)] == []


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("environment", [{}, {"QT_QPA_PLATFORM": "no-such-platform"}])
def test_without_a_display_one_sentence_says_what_to_do(environment):
    result = python("-m", "curator_app", **environment)
    assert result.returncode == 1
    assert re.fullmatch(r"error: [^\n]*(start it|start Curator)[^\n]*\.\n", result.stderr)


@pytest.mark.parametrize(
    ("library", "package"),
    [
        ("libxcb-icccm.so.4", "libxcb-icccm4"),
        ("libdbus-1.so.3", "libdbus-1-3"),
        ("libEGL.so.1", "libegl1"),
    ],
)
def test_a_missing_library_is_named_with_its_package(library, package):
    sentence = missing_library(f"{library}: cannot open shared object file: No such file")
    assert f"sudo apt install {package})" in sentence
