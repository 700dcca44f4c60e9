import io

import openpyxl
import pytest

from curator_app.corpus import read_documents
from tests.corpus.support import document, export, found, load
from tests.corpus.test_bioc import annotation, collection, piece

TEXT = "7|t|A note.\n7|a|On asthma today.\n"
ASTHMA = annotation(0, 3, "asthma")


def workbook(*sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        f"{TEXT}7\tT1\tDisease\t11\t17\tasthma\n",
        f"{TEXT}7 11 17 asthma Disease D01|D02|D03\n",
        "7|title|A note.\n7|abstract|On asthma today.\n7\t11\t17\tasthma\tDisease\n",
        "7|front|On asthma\n7\t3\t9\tasthma\tDisease\n",
        collection(piece(0, "On asthma", f"<annotations>{ASTHMA}</annotations>")),
    ],
)
def test_a_variant_of_a_format_is_read(tmp_path, saved):
    (read,), _ = load(tmp_path, {"in.txt": saved})
    assert [(each.text, each.type[0]) for each in read.mentions] == [("asthma", "D")]


@pytest.mark.parametrize(
    "files",
    [
        {"in.txt": f"{TEXT}7\tDisease\t11\t17\tasthma\n"},
        {"in.txt": f"{TEXT}7\tasthma\t12\t18\tDisease\tD01\n"},
        {"in.txt": f"{TEXT}7\tasthma\tDisease\tD01\n"},
        {"in.txt": "On asthma\n7\tT1\tDisease\t3\t9\tasthma\n"},
        {"a.txt": "On asthma", "a.ann": "M1\tDisease 3 9\tasthma\n"},
        {"a.txt": "x", "changes.txt": f"{TEXT}7\t11\t17\tasthma\tDisease\n"},
        {"tags.tsv": "species:ncbi:9\td\t0\t4\tmice\n\td\t\t\tasthma\n", "d.txt": "mice"},
        {"in.xml": collection(piece(0, "On asthma")).replace("</coll", f"{ASTHMA}</coll")},
        {"in.xlsx": workbook([["mention", "type"], ["flu", "D"]], [["asthma", "D"]])},
    ],
)
def test_a_mention_that_is_not_read_is_warned_of(tmp_path, files):
    documents, notices = load(tmp_path, files)
    assert "asthma" not in dict(found(documents))
    assert len(notices) == 1


def test_a_data_file_is_read_though_it_is_named_like_a_note_about_the_corpus(tmp_path):
    documents, _ = load(tmp_path, {"citation-1.csv": "mention\nasthma\n", "README.txt": "Hello"})
    assert found(documents) == [("asthma", ())]
    assert len(documents) == 1


@pytest.mark.parametrize("format", ["tsv", "csv", "jsonl"])
def test_an_id_with_bars_does_not_make_a_table_pubtator(tmp_path, format):
    export([document("gout", (0, 4), id="a|t|b")], tmp_path / "out", format)
    (read,) = read_documents([tmp_path / "out"])
    assert (read.id, found([read])) == ("a|t|b", [("gout", ())])


@pytest.mark.parametrize("name", ["V.\xa0faba", "Sjögren’s", "TNF-α", "日本"])
@pytest.mark.parametrize("encoding", ["latin-1", "cp1252"])
def test_a_quote_that_was_encoded_twice_keeps_its_span(tmp_path, name, encoding):
    quote = name.encode().decode(encoding)
    files = {"a.txt": f"Of {name} too", "a.ann": f"T1\tD 3 {3 + len(name)}\t{quote}\n"}
    documents, notices = load(tmp_path, files)
    assert found(documents) == [(name, ())]
    assert [notice.kind for notice in notices] == ["repaired"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Of skin\ncancer", "3 7;8 14\tskin cancer"),
        ("Of skin\r\n\r\ncancer", "3 7;11 17\tskin cancer"),
        ("Of skin\tcancer", "3 14\tskin\tcancer"),
    ],
)
def test_brat_gets_a_fragment_for_each_line_and_quotes_it_exactly(tmp_path, text, line):
    export([document(text, (3, len(text)))], tmp_path / "out", "brat")
    assert (tmp_path / "out" / "d.ann").read_text() == f"T1\tDisease {line}\n"


def test_a_sheets_mentions_are_found_as_whole_words_in_a_long_text(tmp_path):
    text = "gouty " * 5000 + "(Gout) and gout"
    sheet = "document,mention\nd,gout\nd,(gout)\n"
    (read,), _ = load(tmp_path, {"in.csv": sheet, "d.txt": text})
    assert [each.spans for each in read.mentions] == [((30000, 30006),), ((30011, 30015),)]
