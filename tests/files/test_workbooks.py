import subprocess
import sys

import pytest

# A limit on the size of files fails a write as a full disk does, at each stage in turn.
SCRIPT = """
import gc, resource, signal, sys
from pathlib import Path
import openpyxl
from curator_app.errors import CuratorError
from curator_app.files.atomic import atomic_file
from curator_app.files.tables import write_table

signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
out = Path(sys.argv[1])
for rows in (2, 150):
    for most in range(0, 16000, 800):
        resource.setrlimit(resource.RLIMIT_FSIZE, (most, -1))
        try:
            with atomic_file(out) as path:
                write_table(path, ["text"], [["gout"]] * rows, "xlsx")
            assert openpyxl.load_workbook(out).active.max_row == rows + 1
            out.unlink()
            print("whole")
        except CuratorError as error:
            print("temporary" if "temporary folder" in str(error) else "disk")
        gc.collect(1)
assert not list(out.parent.iterdir())
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_or_temporary_folder_gives_a_message_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command = [sys.executable, "-c", SCRIPT, tmp_path / "out.xlsx"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    assert set(done.stdout.split()) == {"whole", "temporary", "disk"}
