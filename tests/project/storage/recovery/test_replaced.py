"""The project's file is replaced, moved or deleted while it is open."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from curator_app.errors import InputError
from curator_app.finding.finder import ScoredSpan
from curator_app.project import ProjectDamaged, ProjectInUse, ProjectReplaced, Store
from curator_app.project.decisions import actions, editing
from curator_app.project.decisions.found import refresh_found
from curator_app.project.exchange.importing import import_documents
from curator_app.project.exchange.merging import merge
from curator_app.project.storage.checking import check
from curator_app.project.storage.file import backups
from curator_app.project.storage.recovery import guard, rescues
from tests.project.clinic import ASTHMA, FEVER, GOUT, answers, document, ids, propose_for_all

needs_posix = pytest.mark.skipif(os.name != "posix", reason="Windows keeps an open file in place")


def by_rename(path, content):
    path.with_suffix(".synced").write_bytes(content)
    path.with_suffix(".synced").replace(path)


either_way = pytest.mark.parametrize(
    "replace", [pytest.param(by_rename, marks=needs_posix), Path.write_bytes]
)


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return sorted(connection.iterdump())


@either_way
def test_it_is_noticed_before_the_next_write_and_merging_brings_everything_back(project, replace):
    actions.accept(project, ids(project, "asthma"), [FEVER])
    older = project.path.read_bytes()
    actions.accept(project, ids(project, "gout"), [GOUT])
    actions.accept(project, ids(project, "asthma"), [ASTHMA], overwrite=True)
    import_documents(project, [document("4", "More\n[fever]")])
    saved = project.mentions()
    replace(project.path, older)

    with pytest.raises(ProjectReplaced, match="curator merge") as noticed:
        actions.flag(project, ids(project))
    rescue = noticed.value.rescue
    assert (rescue.parent, rescue.name[:15]) == (project.path.parent, "clinic-rescued-")
    assert project.mentions() == saved
    project.close()
    assert project.path.read_bytes() == older
    assert backups.list_backups(project.path)[0].decided == 4

    assert rescues.unmerged(project.path) == [rescue]
    with Store.open(project.path) as reopened:
        assert merge(reopened, rescue).disagreements == 0
        assert (reopened.mentions(), check(reopened)) == (saved, [])
    assert rescues.unmerged(project.path) == []


@either_way
def test_the_rescue_has_every_row_of_every_table(project, replace, tmp_path):
    older = project.path.read_bytes()
    propose_for_all(project, GOUT, ASTHMA)
    actions.reject(project, ids(project, "gout"), ASTHMA)
    backups.back_up(project.path, "working")
    refresh_found(project, {"2": {"Word": [ScoredSpan((0, 2), 0.9), ScoredSpan((3, 4), 0.6)]}})
    propose_for_all(project, ASTHMA, FEVER)
    found = [state.id for state in project.mentions() if state.origin == "finder"]
    assert actions.accept(project, found[:1], [ASTHMA])
    assert refresh_found(project, {"2": {"Word": []}})
    editing.add_mentions(project, {"2": [([(0, 5)], "Tissue")]})
    actions.comment(project, ids(project), "nul \0, é and 😀")
    actions.undo(project)
    with pytest.raises(KeyError), project.transaction():
        actions.flag(project, ids(project))
        raise KeyError
    with project.transaction():
        actions.no_concept(project, ids(project, "fever"))
        with pytest.raises(KeyError), project.transaction():
            actions.flag(project, ids(project))
            raise KeyError
    shutil.copy(project.path, tmp_path / "whole.curator")
    replace(project.path, older)
    assert dump(project.replacement().rescue) == dump(tmp_path / "whole.curator")


@either_way
@pytest.mark.parametrize("step", ["a large import", "a new table"])
def test_work_before_and_after_a_step_that_is_backed_up_whole_is_rescued(
    project, replace, step, tmp_path, monkeypatch
):
    monkeypatch.setattr(guard, "ROWS_OF_A_SMALL_STEP", 50)
    older = project.path.read_bytes()
    actions.accept(project, ids(project, "asthma"), [ASTHMA])
    if step == "a large import":
        import_documents(project, [document("4", "More\n" + "[chill] " * 500)])
    else:
        with project.writing() as db:
            db.execute("CREATE TABLE words (word)")
        project.write("INSERT INTO words VALUES (?)", [["chill"]])
    assert backups.list_backups(project.path)[0].decided == 1
    actions.accept(project, ids(project, "gout"), [GOUT])
    shutil.copy(project.path, tmp_path / "whole.curator")
    replace(project.path, older)
    assert dump(project.replacement().rescue) == dump(tmp_path / "whole.curator")


def test_a_colleagues_single_action_during_a_commit_is_noticed_too(project, tmp_path):
    project.save_copy(tmp_path / "theirs.curator")
    with Store.open(tmp_path / "theirs.curator") as theirs:
        actions.accept(theirs, ids(theirs, "fever"), [FEVER])
    content = theirs.path.read_bytes()
    with project.reading() as db:
        db.conn.set_trace_callback(
            lambda sql: sql == "COMMIT" and project.path.write_bytes(content)
        )
    with pytest.raises(ProjectReplaced):
        actions.accept(project, ids(project, "asthma"), [ASTHMA])


def test_a_side_file_in_use_is_left_alone_even_if_the_writers_lock_has_gone(project):
    older = project.path.read_bytes()
    actions.accept(project, ids(project, "gout"), [GOUT])
    project.path.with_name(f".{project.path.name}.lock").unlink()
    Store.read(project.path).close()
    actions.accept(project, ids(project, "asthma"), [ASTHMA])
    project.path.write_bytes(older)
    assert answers(Store.read(project.replacement().rescue)).count("open") == 3


@either_way
def test_closing_notices_it_too_and_commands_remind_of_the_rescue(project, replace, curator):
    older = project.path.read_bytes()
    actions.accept(project, ids(project, "gout"), [GOUT])
    replace(project.path, older)
    with pytest.raises(ProjectReplaced) as noticed:
        project.close()
    _, out, err = curator("check", project.path)
    assert "0 decided" in out
    assert str(noticed.value.rescue) in err
    assert curator("merge", project.path, noticed.value.rescue)[0] == 0
    _, out, err = curator("check", project.path)
    assert ("3 decided" in out, err) == (True, "")


@either_way
def test_a_colleagues_work_in_the_new_file_is_kept_as_well(project, replace, tmp_path):
    project.save_copy(tmp_path / "theirs.curator")
    with Store.open(tmp_path / "theirs.curator", "Ben") as theirs:
        actions.accept(theirs, ids(theirs, "asthma") + ids(theirs, "fever"), [FEVER])
    actions.accept(project, ids(project, "asthma"), [ASTHMA])
    replace(project.path, theirs.path.read_bytes())
    rescue = project.replacement().rescue
    project.close()
    with Store.open(project.path) as reopened:
        assert merge(reopened, rescue).disagreements == 1
        assert answers(reopened).count((FEVER,)) == 2


def test_a_file_overwritten_in_the_middle_of_a_commit_is_never_taken_for_sound(project):
    older = project.path.read_bytes()
    actions.accept(project, ids(project, "gout"), [GOUT])
    with project.reading() as db:
        db.conn.set_trace_callback(lambda sql: sql == "COMMIT" and project.path.write_bytes(older))
    with pytest.raises(ProjectReplaced):
        actions.accept(project, ids(project, "asthma"), [ASTHMA])
    project.close()
    with pytest.raises(ProjectDamaged):
        Store.open(project.path)
    backups.restore(project.path, backups.list_backups(project.path)[0].path)
    assert answers(Store.read(project.path)).count((GOUT,)) == 3


def test_a_file_that_got_only_the_last_page_of_a_commit_is_refused_too(project):
    older = bytearray(project.path.read_bytes())
    import_documents(project, [document("4", "More\n[fever]")])
    ((page, size),) = project.rows(
        "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size "
        "WHERE name = 'mentions_by_document'"
    )
    written = slice((page - 1) * size, page * size)
    older[written] = project.path.read_bytes()[written]
    project.path.write_bytes(older)
    assert project.replacement().rescue
    project.close()
    with pytest.raises(ProjectDamaged):
        Store.open(project.path, check_later=True)


@pytest.mark.parametrize("content", [b"", b"not a project" * 999])
def test_a_file_that_is_emptied_or_ruined_is_rescued(project, content):
    actions.accept(project, ids(project, "gout"), [GOUT])
    project.path.write_bytes(content)
    assert answers(project).count((GOUT,)) == 3
    assert answers(Store.read(project.replacement().rescue)).count((GOUT,)) == 3


@needs_posix
def test_a_project_whose_folder_is_deleted_is_rescued_among_its_backups(tmp_path):
    project = Store.create(tmp_path / "folder" / "study.curator")
    import_documents(project, [document("1", "Title\n[gout=T:1]")], "validated")
    shutil.rmtree(tmp_path / "folder")
    rescue = project.replacement().rescue
    project.close()
    assert rescue.parent == backups.backup_folder(project.path)
    assert answers(Store.read(rescue)) == [(GOUT,)]


def test_touching_the_file_or_writing_the_same_bytes_is_no_replacement(project):
    actions.accept(project, ids(project, "gout"), [GOUT])
    project.path.write_bytes(project.path.read_bytes())
    assert project.replacement() is None
    assert actions.undo(project)
    project.close()
    assert [kept.reason for kept in backups.list_backups(project.path)] == ["closing", "opening"]
    assert len(list(backups.backup_folder(project.path).iterdir())) == 2


def test_a_copy_can_be_saved_even_after_the_file_was_replaced(project, tmp_path):
    older = project.path.read_bytes()
    actions.accept(project, ids(project, "gout"), [GOUT])
    with pytest.raises(InputError, match="the project itself"):
        project.save_copy(project.path)
    with Store.create(tmp_path / "busy.curator") as busy, pytest.raises(ProjectInUse):
        project.save_copy(busy.path)
    project.path.write_bytes(older)
    project.save_copy(tmp_path / "copy.curator")
    assert project.replacement()
    assert answers(Store.read(tmp_path / "copy.curator")).count((GOUT,)) == 3


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and SIGKILL")
def test_random_kills_renames_and_overwrites_lose_nothing_that_was_saved():
    # A fresh interpreter forks the workers, because this one may have Qt's threads.
    trial = [sys.executable, "-m", "benchmarks.lost_work", "--rounds", "7"]
    done = subprocess.run(trial, cwd=Path(__file__).parents[4], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    tally = json.loads(done.stdout)
    assert (tally["lost"], tally["missing before the merge"] > 0) == (0, True)


def test_a_step_larger_than_the_cache_is_not_taken_for_a_replacement(tmp_path, monkeypatch):
    monkeypatch.setattr("curator_app.project.storage.file.database._CACHE_KB", 100)
    with Store.create(tmp_path / "large.curator") as project:
        project.set_setting("large", "x" * 2_000_000)
        assert project.replacement() is None
