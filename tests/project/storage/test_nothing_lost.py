import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path

import pytest

from curator_app.errors import CuratorError, InputError
from curator_app.project import (
    ProjectDamaged,
    ProjectInUse,
    ProjectTooNew,
    SaveFailed,
    Store,
)
from curator_app.project.decisions import actions
from curator_app.project.exchange.exporting import export_project
from curator_app.project.exchange.importing import import_documents
from curator_app.project.storage import schema
from curator_app.project.storage.checking import check
from curator_app.project.storage.file import backups
from tests.project.clinic import ASTHMA, GOUT, answers, document, ids, make_project

NOBODY = 65534
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and limits")


def tamper(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


@pytest.fixture
def closed(project):
    """The path of a closed project with three decisions."""
    actions.accept(project, ids(project, "gout"), [GOUT])
    project.close()
    return project.path


def test_a_full_disk_is_told_at_once_and_work_goes_on_afterwards(project):
    before = project.mentions()
    project.rows("PRAGMA max_page_count = 1")  # SQLite's own way to fail as a full disk does
    with pytest.raises(SaveFailed, match="not saved: the disk is full"):
        actions.comment(project, ids(project), "long " * 5000)
    with pytest.raises(SaveFailed, match="the disk is full"):
        import_documents(project, [document("4", "[gout] " * 500)])
    assert (project.mentions(), project.document_ids()) == (before, ["1", "2", "3"])
    project.rows("PRAGMA max_page_count = 100000")
    assert actions.accept(project, ids(project), [GOUT])
    assert check(project) == []


@contextmanager
def files_limited_to(size):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@needs_posix
@pytest.mark.parametrize("room", [0, 5_000, 70_000])
def test_a_write_that_the_system_cuts_short_loses_nothing(project, room):
    actions.accept(project, ids(project, "asthma"), [ASTHMA])
    before = project.mentions()
    with pytest.raises(SaveFailed, match="not saved"), files_limited_to(room):
        actions.accept(project, ids(project, "gout"), [GOUT])
    assert project.mentions() == before
    assert check(project) == []


@needs_posix
def test_an_export_that_is_cut_short_leaves_the_earlier_one(project, tmp_path):
    out = tmp_path / "out.txt"
    export_project(project, out, "pubtator")
    earlier = out.read_bytes()
    with pytest.raises(CuratorError, match="could not be written"), files_limited_to(50):
        export_project(project, out, "pubtator", everything=True)
    assert out.read_bytes() == earlier


@pytest.fixture
def public_folder():
    """Unlike tmp_path, another user can reach it."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@contextmanager
def read_only(folder):
    """Root may write anywhere, so it becomes another user meanwhile."""
    user = os.geteuid()
    folder.chmod(0o555)
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)
        folder.chmod(0o755)


@needs_posix
def test_a_read_only_folder_is_told_at_once_and_can_still_be_read(public_folder):
    with make_project(public_folder) as project:
        with pytest.raises(SaveFailed, match=r"not saved.*writable"), read_only(public_folder):
            actions.accept(project, ids(project), [GOUT])
        assert answers(project) == ["open"] * 7
    with read_only(public_folder):
        with pytest.raises(SaveFailed, match="nothing can be saved here"):
            Store.open(project.path)
        with pytest.raises(CuratorError, match=r"new\.curator"):
            Store.create(public_folder / "new.curator")
        with Store.read(project.path) as readable:
            assert len(readable.mentions()) == 7


@needs_posix
def test_a_project_moved_away_while_open_says_so(project, tmp_path):
    project.path.rename(tmp_path / "elsewhere.curator")
    with pytest.raises(SaveFailed, match="moved while open"):
        actions.flag(project, ids(project))


def test_a_second_writer_is_refused_while_readers_see_every_decision(project, curator, tmp_path):
    with pytest.raises(ProjectInUse, match="another window"):
        Store.open(project.path)
    actions.accept(project, ids(project, "gout"), [GOUT])
    code, _, complaint = curator("undo", project.path)
    assert code == 1
    assert "open in another window" in complaint
    assert "3 decided" in curator("check", project.path)[1]
    assert "3 of 7" in curator("report", project.path)[1]
    assert "Wrote 3" in curator("export", project.path, tmp_path / "out", "--format", "brat")[1]
    with pytest.raises(ProjectInUse):
        backups.restore(project.path, backups.back_up(project.path, "working").path)
    assert actions.undo(project)


def test_a_project_is_one_file_and_a_copy_is_whole_even_while_it_is_open(project, tmp_path):
    actions.accept(project, ids(project, "gout"), [GOUT])
    mailed = Path(shutil.copy(project.path, tmp_path / "mailed #1 100% é.curator"))
    project.close()
    with Store.open(mailed) as copy:
        assert answers(copy).count((GOUT,)) == 3
    assert {path.name for path in tmp_path.iterdir()} == {
        "clinic.curator",
        "clinic.obo",
        mailed.name,
    }


def test_a_newer_file_is_refused_untouched(closed):
    tamper(closed, "INSERT INTO _sqlite_migrations VALUES (9, 'curator', 'from_the_future', '')")
    before = closed.read_bytes()
    for opener in (Store.open, Store.read):
        with pytest.raises(ProjectTooNew, match="Update Curator"):
            opener(closed)
    assert closed.read_bytes() == before


def test_other_files_are_never_taken_for_a_project(tmp_path):
    tamper(tmp_path / "other.db", "CREATE TABLE things (name)")
    with pytest.raises(InputError, match="not a Curator project"):
        Store.open(tmp_path / "other.db")
    with pytest.raises(InputError, match="exists already"):
        Store.create(tmp_path / "other.db")
    with pytest.raises(InputError, match="no such project"):
        Store.open(tmp_path / "typo.curator")
    assert [path.name for path in tmp_path.iterdir()] == ["other.db"]


def test_a_backup_comes_before_each_migration_and_a_reader_migrates_nothing(closed, monkeypatch):
    monkeypatch.setattr(schema.migrations, "_migrations", list(schema.migrations._migrations))
    schema.migrations(name="next")(lambda db: db.execute("CREATE TABLE later (x)"))
    before = closed.read_bytes()
    with Store.read(closed) as reader:
        assert reader.rows("SELECT * FROM later") == []
    assert closed.read_bytes() == before
    Store.open(closed).close()
    (backup,) = [each for each in backups.list_backups(closed) if each.reason == "migration"]
    assert b"CREATE TABLE later" in closed.read_bytes()
    assert b"CREATE TABLE later" not in backup.path.read_bytes()


def test_backups_follow_changes_and_a_restore_can_be_taken_back(closed):
    Store.open(closed).close()
    assert not backups.is_due(closed)
    with Store.open(closed) as project:
        actions.reopen(project, ids(project))
    assert [backup.decided for backup in backups.list_backups(closed)] == [0, 3, 0]
    replaced = backups.restore(closed, backups.list_backups(closed)[1].path)
    assert answers(Store.read(closed)).count((GOUT,)) == 3
    backups.restore(closed, replaced)
    assert answers(Store.read(closed)) == ["open"] * 7


@pytest.mark.parametrize("successor", ["a new project", "an older copy"])
def test_the_last_backup_of_a_project_outlasts_another_at_its_path(closed, successor):
    closed.unlink()
    if successor == "a new project":
        Store.create(closed).close()
    else:
        shutil.copy(backups.list_backups(closed)[-1].path, closed)
    for number in range(2 * backups.NEWEST_KEPT):
        with Store.open(closed) as project:
            import_documents(project, [document(str(number), "Title\n[fever]")])
    (kept,) = [backup for backup in backups.list_backups(closed) if backup.decided]
    assert answers(Store.read(kept.path)).count((GOUT,)) == 3
    assert len(backups.list_backups(closed)) <= backups.NEWEST_KEPT + 3


def test_a_year_of_backups_is_thinned_to_a_few_of_every_age():
    now, kept = datetime(2030, 1, 1, tzinfo=UTC), []
    for hour in range(0, 365 * 24, 3):
        now += timedelta(hours=3)
        kept.insert(0, backups.Backup(Path(), now, "migration" if hour == 30 else "closing", 0))
        dropped = backups.superfluous(kept, now)
        kept = [backup for backup in kept if backup not in dropped]
    ages = [(now - backup.time).days for backup in kept]
    assert len(kept) < 35
    assert set(range(7)) <= set(ages)
    assert max(older - newer for newer, older in pairwise(ages)) < 40
    assert kept[-1].reason == "migration"


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: bytes(100) + data[100:],
        lambda data: data[:40_960] + b"\xff" * 20_480 + data[61_440:],
    ],
    ids=["emptied", "cut short", "no header", "overwritten inside"],
)
def test_a_damaged_project_says_so_and_its_backup_brings_it_back(closed, curator, damage):
    broken = damage(closed.read_bytes())
    closed.write_bytes(broken)
    for opener in (Store.open, Store.read):
        with pytest.raises(ProjectDamaged, match="curator restore"):
            opener(closed)
    with pytest.raises(ProjectDamaged):
        backups.back_up(closed, "working")
    assert "3 decided" in curator("restore", closed)[1]
    assert curator("restore", closed, 1)[0] == 0
    assert "3 decided" in curator("check", closed)[1]
    (kept,) = backups.backup_folder(closed).glob("damaged-*")
    assert kept.read_bytes() == broken


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ("UPDATE mentions SET status = 'no-concept' WHERE number = 1", "not as its history"),
        ("UPDATE mentions SET flagged = 1 WHERE number = 2", "not as its history"),
        ("UPDATE documents SET text = ' ' || text", "differs from the text"),
        ("UPDATE documents SET id = '9' WHERE id = '2'", "missing row of documents"),
        ("DELETE FROM concepts", "does not list"),
        ("DELETE FROM steps", "undo steps"),
        ("DELETE FROM frozen_rankings", "not recorded"),
        ("UPDATE mentions SET spans = 'x'", "cannot be read"),
    ],
)
def test_check_finds_what_sqlite_cannot(closed, curator, statement, fault):
    tamper(closed, statement)
    code, out, err = curator("check", closed)
    assert code == 1
    assert fault in out + err
