import gzip

import pytest

from curator_app.corpus import read_documents
from curator_app.errors import Cancelled, InputError
from tests.corpus.support import found, load, save
from tests.files.test_sources import zipped

BRAT = {"a.txt": "Mild gout", "a.ann": "T1\tDisease 5 9\tgout\n"}
PUBTATOR = "1|t|gout flu\n1\t0\t4\tgout\tDisease\tD1\n\n"
STRAYS = {
    "README": "Read me.",
    "readme.txt": "Format: 1|t|title",
    "LICENSE.txt": "MIT",
    "annotation.conf": "[entities]",
    ".stats_cache": b"\x80\x03",
    ".DS_Store": b"\0\0\0\1Bud1",
    "__MACOSX/._a.txt": b"\0\5\x16\7",
}


def test_files_about_a_corpus_are_passed_over_in_a_folder_and_in_a_zip(tmp_path):
    in_folder, notices = load(tmp_path / "folder", BRAT | STRAYS)
    in_zip, more = load(tmp_path, {"c.zip": zipped(BRAT | STRAYS)}, "c.zip")
    assert [each.id for each in in_folder] == ["a"]
    assert (in_zip, notices, more) == (in_folder, [], [])


def test_gzipped_siblings_pair_up(tmp_path):
    files = {f"{name}.gz": gzip.compress(text.encode()) for name, text in BRAT.items()}
    assert found(load(tmp_path, files, "a.ann.gz")[0]) == [("gout", ())]


def test_a_folder_may_mix_formats_and_what_is_not_documents_is_reported(tmp_path):
    files = BRAT | {"b.txt": PUBTATOR, "c.txt": "[Translated title]\nName\n", "d.pdf": "%PDF-1.7"}
    documents, (notice,) = load(tmp_path, files)
    assert [(each.id, len(each.mentions)) for each in documents] == [("a", 1), ("1", 1), ("c", 0)]
    assert (notice.kind, notice.file) == ("set aside", str(tmp_path / "d.pdf"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7\n", "is a PDF that is damaged"),
        (b"", "is empty"),
        (b"\x89PNG\0\0", "in no format"),
        (b"<!DOCTYPE html><p>Not found", "in no format"),
        (b"format-version: 1.2\n[Term]\n", "in no format"),
        (zipped({"[Content_Types].xml": b"", "word/document.xml": b""}), "an office document"),
        (zipped({"README": b"Nothing else."}), "holds no documents"),
    ],
    ids=range(7),
)
def test_a_wrong_file_is_refused_by_name(tmp_path, data, cause):
    with pytest.raises(InputError, match=f"wrong.txt: .*{cause}"):
        load(tmp_path, {"wrong.txt": data}, "wrong.txt")


def test_annotations_with_no_title_lines_are_not_taken_for_prose_in_silence(tmp_path):
    _, (notice,) = load(tmp_path, {"in.txt": "gout\n1\t0\t4\tgout\tDisease\n"})
    assert (notice.line, "plain text" in notice.message) == (2, True)


def test_a_file_given_twice_is_read_once(tmp_path):
    documents, notices = load(tmp_path, {"in.txt": PUBTATOR}, "in.txt", ".", keep_repeats=True)
    assert (len(documents), notices) == (1, [])


@pytest.mark.parametrize(("keep_repeats", "count"), [(False, 1), (True, 2)])
def test_a_document_twice_in_a_file_is_reported_either_way(tmp_path, keep_repeats, count):
    documents, (notice,) = load(tmp_path, {"in.txt": PUBTATOR * 2}, keep_repeats=keep_repeats)
    assert [each.id for each in documents] == ["1"] * count
    assert "came before" in notice.message


def test_copies_with_different_annotations_are_joined(tmp_path):
    other = "1|t|gout flu\n1\t0\t4\tgout\tDisease\tD2\n1\t5\t8\tflu\tDisease\n1\tCID\tD1\tD2\n"
    documents, (notice,) = load(tmp_path, {"a.txt": PUBTATOR, "b.txt": other})
    assert found(documents) == [("gout", ("D1", "D2")), ("flu", ())]
    assert "different annotations" in notice.message
    assert "relations" in notice.message


def test_another_text_under_a_used_id_gets_its_own(tmp_path):
    documents, (notice,) = load(tmp_path, {"x/a.txt": "One", "y/a.txt": "Two"})
    assert [(each.id, each.text) for each in documents] == [("a", "One"), ("a~2", "Two")]
    assert "another text" in notice.message


def test_reading_can_be_cancelled_within_a_file(tmp_path):
    save(tmp_path, {"in.txt": "".join(f"{number}|t|x\n" for number in range(9))})
    calls = []

    def progress(*arguments):
        calls.append(arguments)
        if len(calls) == 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_documents([tmp_path / "in.txt"], progress=progress)
