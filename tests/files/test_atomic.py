import errno
import subprocess
import sys

import pytest

from curator_app.errors import CuratorError
from curator_app.files.atomic import atomic_file, atomic_folder


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_a_file_appears_only_when_it_is_whole(tmp_path):
    (tmp_path / "out.txt").write_text("old")
    with atomic_file(tmp_path / "out.txt") as temporary:
        temporary.write_text("new")
        assert (tmp_path / "out.txt").read_text() == "old"
    assert tree(tmp_path) == {"out.txt": "new"}


def test_a_full_disk_is_explained_and_leaves_the_old_file(tmp_path):
    (tmp_path / "out.txt").write_text("old")
    with (
        pytest.raises(CuratorError, match=r"out\.txt could not be written: No space"),
        atomic_file(tmp_path / "out.txt") as temporary,
    ):
        temporary.write_text("ne")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert tree(tmp_path) == {"out.txt": "old"}


@pytest.mark.parametrize(
    ("merge", "expected"),
    [(False, {"out/a": "new"}), (True, {"out/a": "new", "out/b": "old"})],
)
def test_a_folder_is_replaced_or_merged_into(tmp_path, merge, expected):
    (tmp_path / "out").mkdir()
    for name in "ab":
        (tmp_path / "out" / name).write_text("old")
    with pytest.raises(KeyError), atomic_folder(tmp_path / "out", merge=merge) as temporary:
        (temporary / "a").write_text("half")
        raise KeyError
    assert tree(tmp_path) == {"out/a": "old", "out/b": "old"}
    with atomic_folder(tmp_path / "out", merge=merge) as temporary:
        (temporary / "a").write_text("new")
    assert tree(tmp_path) == expected


def test_a_file_never_replaces_a_folder_nor_a_folder_a_file(tmp_path):
    (tmp_path / "file").write_text("kept")
    with pytest.raises(CuratorError, match="is a folder"), atomic_file(tmp_path):
        pass
    with pytest.raises(CuratorError, match="is a file"), atomic_folder(tmp_path / "file"):
        pass
    assert tree(tmp_path) == {"file": "kept"}


KILLED_WHILE_WRITING = """
import os, sys
from curator_app.files.atomic import atomic_file, atomic_folder
with atomic_file(sys.argv[1]) as file, atomic_folder(sys.argv[2]) as folder:
    file.write_text("half")
    (folder / "a").write_text("half")
    os._exit(1)
"""


def test_the_next_write_removes_what_a_kill_left_but_not_a_part_in_use(tmp_path):
    subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, tmp_path / "a", tmp_path / "b"])
    assert list(tree(tmp_path).values()).count("half") == 2
    (tmp_path / "download.part").write_text("the user's own")
    with atomic_file(tmp_path / "slow") as slow:
        slow.write_text("slow")
        with atomic_file(tmp_path / "quick") as quick:
            quick.write_text("quick")
    assert tree(tmp_path) == {"download.part": "the user's own", "slow": "slow", "quick": "quick"}
