import pytest

from curator_app.project import Store
from curator_app.project.storage.file import backups
from curator_app.project.storage.recovery import rescues
from curator_app.review.sample import sample_project


def by_rename(path, content):
    path.with_suffix(".synced").write_bytes(content)
    path.with_suffix(".synced").replace(path)


def in_place(path, content):
    path.write_bytes(content)


def work_and_lose_the_file(user, replace):
    """Returns how many mentions the window had shown as saved."""
    older = user.workspace.path.read_bytes()
    user.press("Return", "N")
    shown = user.session.index.decided
    replace(user.workspace.path, older)
    return shown


@pytest.mark.parametrize("replace", [by_rename, in_place])
@pytest.mark.parametrize("next_key", [["D"], []], ids=["at a key", "unprompted"])
def test_a_replaced_file_is_noticed_and_merging_brings_the_work_back(user, replace, next_key):
    shown = work_and_lose_the_file(user, replace)
    user.press(*next_key)
    user.until(lambda: user.dialog)
    assert user.dialog.heading.text() == "The project’s file was replaced"
    assert (user.workspace.status.saved.text(), user.saved()) == ("Not saved", [])
    user.click("Merge the two")
    user.settle()
    assert user.dialog.heading.text() == "Merged"
    assert len(user.saved()) == user.session.index.decided == shown > 9
    user.press("Return", "N")
    assert (len(user.saved()) > shown, user.workspace.status.saved.text()) == (True, "Saved")


def test_a_rescue_is_offered_at_each_opening_until_it_is_declined(user):
    path, _ = user.workspace.path, work_and_lose_the_file(user, by_rename)
    user.press("N")
    user.click("Not now")
    assert "nothing more can be saved" in user.workspace.alarm_text.text()
    for answer in ("Not now", "Don’t ask again", None):
        user.press("Ctrl+W")
        user.window.open_project(path)
        user.settle()
        if answer:
            assert rescues.unmerged(path)[0].name in user.dialog.text.text()
            user.click(answer)
    assert user.dialog is None


def test_work_goes_on_in_the_rescue_of_a_deleted_file(user):
    shown = work_and_lose_the_file(user, lambda path, _: path.unlink())
    user.until(lambda: user.dialog)
    user.click("Go on in the rescue")
    user.settle()
    assert ("-rescued-" in user.workspace.path.name, len(user.saved())) == (True, shown)


def test_save_a_copy_asks_before_it_replaces_a_file(user, tmp_path, pick):
    path, copy = user.workspace.path, tmp_path / "kept.curator"
    copy.write_text("something else")
    user.press("Return")
    pick(tmp_path / "kept")
    user.choose("save_copy")
    assert copy.read_text() == "something else"
    user.click("Replace it")
    user.settle()
    user.press("N")
    with Store.read(copy) as kept:
        assert sum(state.decided for state in kept.mentions()) == 9
    assert (user.workspace.path, len(user.saved()) > 9) == (path, True)


def test_a_backup_that_fails_is_shown_and_work_goes_on(start, tmp_path, monkeypatch):
    path = sample_project()
    (tmp_path / "a file").touch()
    monkeypatch.setattr(backups, "data_folder", lambda: tmp_path / "a file")
    user = start(path)
    user.until(user.workspace.alarm.isVisible)
    assert "no backup could be made" in user.workspace.alarm_text.text()
    user.press("Return")
    assert len(user.saved()) == 9
