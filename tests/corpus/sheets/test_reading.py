import openpyxl
import pytest

from curator_app.corpus import read_documents
from curator_app.corpus.sheets.model import ColumnChoice, column_at, with_rows
from curator_app.corpus.sheets.values import is_missing_value, value_spans
from curator_app.errors import CuratorError
from curator_app.notices import Notices


def read(tmp_path, content, *columns, name="samples.csv", notices=None):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    chosen = [ColumnChoice(each) if isinstance(each, str) else each for each in columns]
    return with_rows(read_documents([path], columns=chosen, notices=notices))


def values(documents):
    return [(mention.type, mention.text) for each in documents for mention in each.mentions]


@pytest.mark.parametrize(
    "content",
    [
        'id,Host,site\n1,cow,"gut, lower"\n2,piña,leaf\n',
        "\ufeffid;Host;site\r\n1;cow;gut, lower\r\n\r\n;;\r\n2;piña;leaf",
        "Samples, March\n\nid\t Host \tsite\n1\tcow \tgut, lower\n2\tpiña\tleaf\n",
        'id, Host, site\n1, cow, "gut, lower"\n2, piña, leaf\n',
        "sep=;\nid;Host;site\n1;cow;gut, lower\nid;Host;site\n2;piña;leaf\n".encode("cp1252"),
        "id\tHost\tsite\r1\tcow\tgut, lower\r2\tpiña\tleaf\r".encode("utf-16"),
        'Host\nid,Host,site\n1,cow,"gut, lower"\n2,piña,leaf\n',
        '"Host" \t"site"\n"1"\t"cow"\t"gut, lower"\n"2"\t"piña"\t"leaf"\n'.replace('" ', '"'),
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, content):
    rows = read(tmp_path, content, " host", ColumnChoice("SITE", "Anatomy"))
    assert values(rows) == [
        ("Host", "cow"), ("Anatomy", "gut, lower"), ("Host", "piña"), ("Anatomy", "leaf"),
    ]  # fmt: skip
    assert list(rows[0].cells.values()) == ["1", "cow", "gut, lower"]
    for row in rows:
        assert [row.text[m.start : m.end] for m in row.mentions] == [m.text for m in row.mentions]


def test_a_list_keeps_its_commas(tmp_path):
    rows = read(tmp_path, 'source\nfeces, cattle\n"milk, raw"\nsoil\n', "source")
    assert [text for _, text in values(rows)] == ["feces, cattle", "milk, raw", "soil"]


def test_tabs_line_breaks_and_stray_quotes_stay_in_their_cell(tmp_path):
    rows = read(tmp_path, 'a,b\n"x\ty\nz",cow\n5" pipe,"big" pig\n', "b")
    assert [text for _, text in values(rows)] == ["cow", "big pig"]
    assert [column_at(row.text, row.mentions[0].start)[0] for row in rows] == [1, 1]
    rows = read(tmp_path, 'a\tb\n"open\tcow\nshut"\tpig\n', "b", name="s.tsv")
    assert [text for _, text in values(rows)] == ["cow", "pig"]


def test_another_file_of_the_same_name_has_other_rows(tmp_path):
    first = read(tmp_path, "id,host\n1,cow\n2,pig\n", "host")
    second = read(tmp_path, "id,host\n1,cow\n2,hen\n", "host")
    assert not {each.id for each in first} & {each.id for each in second}


def test_a_row_with_too_many_cells_is_named(tmp_path):
    notices = Notices()
    rows = read(
        tmp_path, "site,host\ngut, lower,cow\nleaf,oak\nroot,elm\n", "host", notices=notices
    )
    assert values(rows) == [("host", "oak"), ("host", "elm")]
    assert [(each.kind, each.line) for each in notices.items] == [("set aside", 2)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,hosts name\n1,cow\n", 'has no column "host". Its columns are "id", "hosts name"'),
        ("id,host\n", "has a header but no rows"),
        ("", "is empty"),
        ('id,host\n1,"cow\n2,pig\n', "line 2: has a quote that is not closed"),
        (b"\xd0\xcf\x11\xe0 old Excel", "Save it as .xlsx or CSV"),
    ],
)
def test_what_cannot_be_read_says_why(tmp_path, content, message):
    with pytest.raises(CuratorError, match=message):
        read(tmp_path, content, "host")


def test_a_worksheet_that_explains_the_columns_is_no_table_of_them(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (("Field", "Meaning"), ("host", "the animal"), ("site", "where")):
        workbook.active.append(row)
    for title, host in (("March", "cow"), ("April", "pig")):
        sheet = workbook.create_sheet(title)
        for row in (("Farm survey",), (), ("id", "host", "site"), (1, host, "gut")):
            sheet.append(row)
    workbook.save(tmp_path / "s.xlsx")
    rows = with_rows(read_documents([tmp_path / "s.xlsx"], columns=[ColumnChoice("host")]))
    assert values(rows) == [("host", "cow"), ("host", "pig")]
    assert [each.id.split(":", 1)[1] for each in rows] == ["March:4", "April:4"]


@pytest.mark.parametrize(
    ("cell", "separator", "parts"),
    [
        ("cow; pig ;;", ";", ["cow", "pig"]),
        ("cow; pig", "", ["cow; pig"]),
        ("milk (raw, cold), whey", ",", ["milk (raw, cold)", "whey"]),
        ("N/A", "/", ["N/A"]),
    ],
)
def test_a_cell_is_split_outside_brackets(cell, separator, parts):
    assert [cell[start:end] for start, end in value_spans(cell, separator)] == parts


def test_missing_value_words():
    missing = ("NA", "n/a", "Missing", "not_collected", "missing: lab stock", "-", "#N/A", "n.d.")
    assert all(map(is_missing_value, missing))
    assert not any(map(is_missing_value, ("Na", "missing tooth", "NAD", "ND", "0", "nonet")))
