"""What a crash leaves behind, backups that fail, and names that are not UTF-8."""

import os
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from curator_app.project import SaveFailed, Store
from curator_app.project.decisions import actions
from curator_app.project.storage.checking import check
from curator_app.project.storage.file import backups
from curator_app.project.storage.file.database import journal_of
from curator_app.project.storage.rankings import all_frozen_rankings
from curator_app.project.storage.recovery import rescues
from tests.project.clinic import GOUT, answers, ids


def write_until_pages_spill(connection):
    connection.execute("PRAGMA cache_size = 1")
    connection.execute("UPDATE mentions SET comment = hex(zeroblob(50000))")


@pytest.fixture(params=["this version", "a version that left no stamp"])
def crashed(request, project, tmp_path):
    """A file with nothing decided and its journal, as a kill in mid-write leaves them."""
    left = tmp_path / "crashed.curator"

    def take_both():
        shutil.copy(project.path, left)
        shutil.copy(journal_of(project.path), journal_of(left))

    if request.param == "this version":
        with project.reading() as db:
            db.execute("PRAGMA cache_spill = ON")  # which writes pages as a commit does
        with pytest.raises(KeyError), project.writing() as db:
            write_until_pages_spill(db.conn)
            take_both()
            raise KeyError
    else:
        with closing(sqlite3.connect(project.path)) as connection:
            write_until_pages_spill(connection)
            take_both()
    return left


def test_a_files_own_journal_rolls_it_back(crashed):
    with Store.open(crashed) as project:
        assert (check(project), {state.comment for state in project.mentions()}) == ([], {""})


def test_a_new_project_is_not_ruined_by_an_old_journal(crashed, curator):
    crashed.unlink()
    code, _, err = curator("new", crashed)
    assert (code, "left by a crash of another file" in err) == (0, True)
    assert curator("check", crashed)[0] == 0


@pytest.mark.parametrize("opener", [Store.open, Store.read])
def test_a_good_copy_is_not_rolled_back_by_an_old_journal(crashed, project, opener):
    project.close()
    with Store.open(project.path) as colleagues:
        actions.accept(colleagues, ids(colleagues, "gout"), [GOUT])
    shutil.copy(project.path, crashed)
    with opener(crashed) as copy:
        assert (answers(copy).count((GOUT,)), check(copy)) == (3, [])
    assert len(list(backups.backup_folder(crashed).glob("stray-*-journal"))) == 1


@pytest.mark.parametrize("found", ["killed", "older"])
def test_a_safety_copy_that_the_last_release_left_is_backed_up_or_rescued(tmp_path, found):
    shutil.unpack_archive(Path(__file__).parents[1] / "versions/second_format_crash.zip", tmp_path)
    path = tmp_path / f"{found}.curator"
    backups.backup_folder(path).mkdir(parents=True)
    left = Path(shutil.move(tmp_path / "open-left", backups.backup_folder(path)))
    before = path.read_bytes()
    Store.read(path).close()
    assert (path.read_bytes(), left.exists()) == (before, False)
    (kept,) = backups.list_backups(path)
    assert (kept.reason, kept.decided) == ("crash" if found == "killed" else "rescue", 2)
    with Store.read(path if found == "killed" else rescues.unmerged(path)[0]) as project:
        assert (answers(project), check(project)) == ([("T:1",)] * 2, [])
        assert len(all_frozen_rankings(project)) == 2


def test_a_commit_is_flushed_through_the_drives_cache_on_macos(project):
    assert project.rows("PRAGMA fullfsync") == [(1,)]


def test_a_backup_that_fails_is_told_and_made_once_it_can_be(project, curator, monkeypatch):
    actions.accept(project, ids(project, "gout"), [GOUT])
    project.close()
    blocked = project.path.with_name("blocked")
    blocked.write_text("a file where the folder should be")
    monkeypatch.setenv("CURATOR_DATA", str(blocked))
    code, _, err = curator("undo", project.path)
    assert (code, err.count("no backup could be made")) == (0, 1)

    with Store.open(project.path) as reopened:
        assert actions.redo(reopened)
        with pytest.raises(SaveFailed, match="has no second copy"):
            reopened.back_up_if_due()
        blocked.unlink()
        assert reopened.back_up_if_due().decided == 3
    assert reopened.backup_failure is None


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_file_names_need_not_be_utf8(curator, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sys.stderr.reconfigure(errors="backslashreplace")  # as the real one is, unlike pytest's
    name = os.fsdecode(b"caf\xe9")
    monkeypatch.setenv("LOGNAME", name)
    path, copy = Path(f"{name}.curator"), Path(f"{name}-2.curator")
    Path(f"{name}.txt").write_text("He had gout.")
    Path(f"{name}.obo").write_text("[Term]\nid: T:1\nname: gout\n")
    Path(f"{name}.pubtator").write_text("1|t|Gout\n1|a|\n1\t0\t4\tGout\tDisease\tT:1\n")
    for command in (
        ("new", path),
        ("ontology", "add", path, f"{name}.obo"),
        ("import", path, f"{name}.txt", f"{name}.pubtator"),
        ("propose", path, "--method", "bm25"),
        ("export", path, f"{name}.tsv", "--format", "tsv", "--all"),
        ("export", path, f"{name}.xml", "--format", "bioc-xml", "--all"),
        ("decide", path, f"{name}.tsv"),
        ("report", path, "--html", f"{name}.html"),
        ("new", copy),
        ("merge", copy, path),
        ("check", copy),
        ("restore", path),
        ("link", "--ontology", f"{name}.obo", "--method", "bm25", f"{name}.pubtator"),
    ):
        code, _, err = curator(*command)
        assert code == 0, (command, err)
    code, _, err = curator("decide", path, f"{name}.tsv", "--curator", name)
    assert (code, "UTF-8" in err) == (1, True)
