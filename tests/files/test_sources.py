import bz2
import gzip
import io
import lzma
import os
import tarfile
import zipfile

import pytest

from curator_app.errors import InputError
from curator_app.files import limits
from curator_app.files.sources import open_sources


def zipped(entries, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(entries):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in entries.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def contents(path):
    with open_sources(path) as sources:
        return {source.path.name: source.read_bytes() for source in sources}


FILES = {"corpus/a.txt": b"one", "corpus/b.txt": b"two" * 1000}
LITTER = dict.fromkeys(
    ["__MACOSX/corpus/._a.txt", "corpus/._a.txt", "corpus/.DS_Store", "Thumbs.db", "~$b.xlsx"], b"x"
)
PACKERS = {
    "zip": zipped,
    "tar": tarred,
    "tar.gz": lambda files: gzip.compress(tarred(files)),
    "tar.bz2": lambda files: bz2.compress(tarred(files)),
    "tar.xz": lambda files: lzma.compress(tarred(files)),
    "zip in zip": lambda files: zipped({"inner.zip": zipped(files)}),
}


@pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)
def test_an_archive_gives_its_files_whatever_it_is_called(tmp_path, pack):
    (tmp_path / "download").write_bytes(pack(FILES | LITTER))
    assert contents(tmp_path / "download") == {"a.txt": b"one", "b.txt": b"two" * 1000}


def test_a_folder_gives_its_files_less_litter_and_a_gz_loses_its_suffix(tmp_path):
    for name, data in (LITTER | {"corpus/a.txt.gz": gzip.compress(b"one")}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    assert contents(tmp_path) == {"a.txt": b"one"}


def test_a_large_entry_is_unpacked_to_a_file_that_is_gone_afterwards(tmp_path):
    data = os.urandom(2 * limits.MIB + 5)
    (tmp_path / "a.gz").write_bytes(gzip.compress(data, 1))
    with open_sources(tmp_path / "a.gz") as (source,):
        assert (source.read_bytes(), source.size) == (data, len(data))
    assert not source.content.exists()


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_an_entry_name_never_leaves_its_archive(tmp_path, pack):
    archive = tmp_path / "deep" / "in.bin"
    archive.parent.mkdir()
    archive.write_bytes(pack({"../up.txt": b"1", "/root.txt": b"2", "dir\\..\\win.txt": b"3"}))
    with open_sources(archive) as sources:
        inside = [source.path.relative_to(archive.as_posix()).as_posix() for source in sources]
    assert inside == ["dir/win.txt", "root.txt", "up.txt"]
    assert [path.name for path in tmp_path.rglob("*")] == ["deep", "in.bin"]


def test_links_in_a_tar_are_not_followed(tmp_path):
    (tmp_path / "secret.txt").write_text("secret")
    with tarfile.open(tmp_path / "in.tar", "w") as archive:
        link = tarfile.TarInfo("a.txt")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "secret.txt")
        archive.addfile(link)
    assert contents(tmp_path / "in.tar") == {}


def test_a_mac_zip_keeps_its_accents(tmp_path):
    (tmp_path / "in.zip").write_bytes(zipped({"cafXX.txt": b"1"}).replace(b"XX", "é".encode()))
    assert list(contents(tmp_path / "in.zip")) == ["café.txt"]


@pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)
def test_an_archive_that_is_cut_short_is_refused_by_name(tmp_path, pack):
    data = pack(FILES)
    (tmp_path / "cut").write_bytes(data[: 1024 if pack is tarred else len(data) // 2])
    with pytest.raises(InputError, match="cut: is damaged or cut short"):
        contents(tmp_path / "cut")


def test_a_zip_method_that_cannot_be_bounded_is_refused(tmp_path):
    (tmp_path / "in.zip").write_bytes(zipped(FILES, zipfile.ZIP_BZIP2))
    with pytest.raises(InputError, match="Unpack it yourself"):
        contents(tmp_path / "in.zip")


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(InputError, match="absent: there is no such file"):
        contents(tmp_path / "absent")


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [
        ("MAX_FILES", 1, "more than 1 files"),
        ("MAX_FILE_BYTES", 2000, "is larger than"),
        ("MAX_UNPACKED_BYTES", 2000, "unpacks to more than"),
    ],
)
def test_each_limit_refuses(tmp_path, monkeypatch, limit, value, words):
    (tmp_path / "in.zip").write_bytes(zipped(FILES))
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match=words):
        contents(tmp_path / "in.zip")
