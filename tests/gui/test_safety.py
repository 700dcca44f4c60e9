import sqlite3
from contextlib import closing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QLabel

from curator_app.corpus import Document, Mention
from curator_app.gui.prompts.dialog import present
from curator_app.gui.widgets.plain import tip
from curator_app.gui.window import open_session
from curator_app.project import ProjectDamaged, Store
from curator_app.project.exchange.project_setup import OntologyChoice, create_project
from curator_app.project.storage.file.backups import list_backups
from curator_app.review.sample import sample_project

MARKUP = "<h1>big</h1> & <img src=x>"


def test_a_failed_save_is_told_at_once_and_the_screen_never_says_saved(user):
    project, status = user.session.project, user.workspace.status
    project.guest = "A name that needs new pages. " * 200
    project.rows("VACUUM")
    project.rows("PRAGMA max_page_count = 1")  # SQLite's own way to fail as a full disk does
    mention = user.mention
    user.press("Return")
    assert "the disk is full" in user.dialog.text.text()
    user.press("Esc", "J", "K")
    assert (status.saved.text(), user.mention, user.saved()) == ("Not saved", mention, [])
    assert status.progress.text() == "0 of 128 decided"
    assert user.workspace.alarm.isVisible()

    project.rows("PRAGMA max_page_count = 100000")
    user.press("Return")
    assert (status.saved.text(), len(user.saved())) == ("Saved", 9)
    assert not user.workspace.alarm.isVisible()


def test_a_project_that_is_open_elsewhere_can_be_tried_again(start):
    with Store.open(sample_project()):
        user = start(sample_project())
        assert user.workspace is None
        assert "open in another window" in user.dialog.text.text()
    user.press("Return")
    user.settle()
    assert user.mention == "Wilson disease"


def test_a_damaged_project_offers_its_backup(user):
    path = user.workspace.path
    user.press("Return", "Ctrl+W")
    user.window.open_project(path)
    user.settle()
    user.press("Ctrl+W")
    user.window.open_project(path.with_name("absent.curator"))
    user.settle()
    assert "no such project" in user.dialog.text.text()
    user.press("Return")

    path.write_bytes(path.read_bytes()[:5000])
    user.window.open_project(path)
    user.settle()
    assert user.dialog.heading.text() == "The project is damaged"
    user.press("Return")
    user.settle()
    assert len(user.saved()) == 9


def test_restoring_from_the_menu_keeps_what_it_replaces(user):
    user.until(lambda: list_backups(user.workspace.path))
    user.press("Return")
    user.choose("restore")
    user.press("End", "Return")
    user.settle()
    assert user.saved() == []
    assert 9 in [backup.decided for backup in list_backups(user.workspace.path)]


def test_a_file_that_is_no_project_leaves_the_open_one_alone(user, sample, pick):
    pick(sample / "README.md")
    user.press("Ctrl+O")
    user.settle()
    user.press("Esc", "Return")
    assert len(user.saved()) == 9


def test_a_fault_is_shown_once_however_often_it_comes(user):
    for _ in range(3):
        present(user.window, ZeroDivisionError("again"))
    assert "fault of its own" in user.dialog.heading.text()
    user.press("Esc")
    assert user.dialog is None


@pytest.fixture
def hostile(tmp_path):
    (tmp_path / "own.tsv").write_text(f"id\tname\tdefinition\nX:1\t{MARKUP}\t{MARKUP}!\n")
    document = Document(MARKUP, MARKUP, (Mention(((0, len(MARKUP)),), MARKUP, MARKUP),))
    path = tmp_path / "R&D.curator"
    create_project(
        path, [document], [], "suggested", {MARKUP: OntologyChoice(tmp_path / "own.tsv")}
    )
    return path


def test_users_text_is_never_read_as_markup(start, hostile):
    user = start(hostile)
    assert user.review.contexts.text.toPlainText() == MARKUP
    assert f"{MARKUP}!" in user.review.choices.details.toPlainText()
    user.press("N", "Ctrl+3")
    user.until(lambda: user.workspace.report.sections)
    user.press("Ctrl+2", "K", "Return")
    labels = [each for each in user.window.findChildren(QLabel) if MARKUP in each.text()]
    assert user.dialog.text in labels
    assert {each.textFormat() for each in labels} == {Qt.TextFormat.PlainText}

    queue = user.review.queue.list
    for tooltip in (tip(MARKUP), queue.model().index(0).data(Qt.ItemDataRole.ToolTipRole)):
        assert MARKUP in QTextDocumentFragment.fromHtml(tooltip).toPlainText()
    user.window.recent_menu.aboutToShow.emit()
    assert user.window.recent_menu.actions()[0].text().startswith("R&&D.curator")


def test_damage_where_opening_does_not_read_is_found_before_anything_is_written(start):
    path = sample_project()
    with closing(sqlite3.connect(path)) as db:
        ((page, size),) = db.execute(
            "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size "
            "WHERE name = 'changes_by_subject'"
        )
    broken = bytearray(path.read_bytes())
    broken[(page - 1) * size : page * size] = b"\xff" * size
    path.write_bytes(broken)
    user = start(path, open_session)
    assert (user.workspace, user.dialog.heading.text()) == (None, "The project is damaged")
    with pytest.raises(ProjectDamaged), Store.open(path, check_later=True) as project:
        project.set_setting("place", {"mention": "x"})
    assert path.read_bytes() == broken
