"""Each bomb is read by a process that would be killed if it took much memory or time."""

import gzip
import subprocess
import sys
import zipfile

import pytest

from curator_app.errors import InputError
from curator_app.files import limits
from tests.corpus.support import found, load, places
from tests.files.test_sources import zipped
from tests.files.test_xml import LAUGHS

READ_UNDER_A_CAP = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from curator_app.corpus import read_documents
from curator_app.errors import CuratorError
for path in sys.argv[1:]:
    try:
        print(path, "gave", len(read_documents([path])))
    except CuratorError as error:
        print(error)
"""


def nested_zips(depth):
    return zipped({"a.zip": nested_zips(depth - 1)}) if depth else b"text"


def bombs():
    zeros = bytes(40 * limits.MIB)
    gzip_bomb = gzip.compress(zeros) * 250
    far = "".join(f"{number},40000000,40000001,x\n" for number in range(5000))
    return {
        "ten-gigabytes.gz": gzip_bomb,
        "twice.gz.gz": gzip.compress(gzip_bomb),
        "zeros.zip": zipped({"a.txt": zeros}),
        "zeros.xlsx": zipped({"[Content_Types].xml": b"", "xl/workbook.xml": zeros}),
        "nested.zip": nested_zips(20),
        "laughs.xml": f'<!DOCTYPE collection [<!ENTITY e0 "ha">{LAUGHS}]><collection>&e9;'.encode(),
        "deep.xml": b"<collection>" + b"<passage>" * 1_000_000,
        "deep.json": b'{"passages": ' + b"[" * 1_000_000,
        "wide.csv": b"mention" + b"," * 100_000 + b"\nx\n",
        "far.csv": f"document,start,end,text\n{far}".encode(),
    }


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
def test_bombs_are_refused_within_a_cap_on_memory_and_time(tmp_path):
    made = bombs()
    for name, data in made.items():
        (tmp_path / name).write_bytes(data)
    with (tmp_path / "huge.txt").open("wb") as sparse:
        sparse.truncate(limits.MAX_FILE_BYTES + 1)
    paths = [str(tmp_path / name) for name in (*made, "huge.txt")]
    command = [sys.executable, "-c", READ_UNDER_A_CAP, *paths]
    answers = subprocess.run(
        command, capture_output=True, text=True, check=True
    ).stdout.splitlines()
    for path, answer in zip(paths, answers, strict=True):
        assert answer.startswith(path)
        assert "past Curator's limit" in answer


def test_a_zip_entry_that_hides_its_size_gives_no_more_than_it_declared(tmp_path):
    with zipfile.ZipFile(tmp_path / "liar.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", bytes(limits.MIB))
        archive.getinfo("a.txt").file_size = 10
    with pytest.raises(InputError, match="is damaged"):
        load(tmp_path, {}, "liar.zip")


def test_a_mention_past_the_limit_is_set_aside(tmp_path):
    annotations = "T1\tD 0 1\nT2\tD 0 10001\n"
    documents, notices = load(tmp_path, {"a.txt": "x" * 20_000, "a.ann": annotations})
    assert (found(documents), places(notices)) == ([("x", ())], [("set aside", 2)])
