import datetime
import zipfile

import openpyxl
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from curator_app.corpus.sheets.grids import headed_grids
from curator_app.errors import InputError
from curator_app.files.sources import open_sources
from curator_app.files.tables import TABLE_FORMATS, read_table, write_table
from curator_app.notices import Notices

COLUMNS = {"id": ("ID", "code"), "name": ("Name", "preferred label"), "synonym": ("Synonym",)}


def rows_of(path, notices=None):
    with open_sources(path) as (source,):
        return read_table(source, COLUMNS, ["id", "name"], notices)


def saved(tmp_path, data):
    (tmp_path / "t.csv").write_bytes(data.encode() if isinstance(data, str) else data)
    return tmp_path / "t.csv"


@pytest.mark.parametrize(
    "data",
    [
        'id,name\n007,"Comté, aged"\n8,NA\n',
        "My cheeses;\r\n;\r\nCODE;Preferred_Label\r\n007;Comté, aged\r\n;\r\n8;NA".encode("cp1252"),
        'id,name\n="007","Comté, aged"\n"=""8""",NA\n',
        "Name\tID\r\nComté, aged\t007\r\nNA\t8\r\n".encode("utf-16"),
        '\ufeffsep=,\rID, Name\r007, "Comté, aged"\r8, NA\r',
        'A "title\nid|name|\n007|Comté, aged|\nid|name|\n 8 |NA|\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, data):
    rows = rows_of(saved(tmp_path, data))
    assert [(row["id"], row["name"]) for row in rows] == [("007", "Comté, aged"), ("8", "NA")]


def test_rows_know_their_line_and_their_other_columns(tmp_path):
    text = 'id,name,Synonym 1,Synonym 2,note\n1,"two\nlines",x,y\n\n2,b,,z,mine\n'
    first, second = rows_of(saved(tmp_path, text))
    assert (first.line, second.line) == (2, 5)
    assert (first.every("synonym"), second.every("synonym")) == (["x", "y"], ["z"])
    assert second.others(COLUMNS) == {"Synonym 2": "z", "note": "mine"}


def test_quotes_in_unquoted_tab_separated_text_are_text(tmp_path):
    rows = rows_of(saved(tmp_path, 'id\tname\n1\t"plus" form\n2\t"open\n3\tc\n'))
    assert [row["name"] for row in rows] == ['"plus" form', '"open', "c"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('id,name\n1,a\n2,"open\n3,c\n', "line 3: has a quote that is not closed"),
        ("id,name\n1,cancer, liver\n", "line 2: this row has 3 cells but the header has 2"),
        ("id,colour\n1,red\n", 'no header row that names "ID" and "Name"'),
    ],
)
def test_an_ambiguous_table_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        rows_of(saved(tmp_path, text))


def test_a_ragged_row_is_set_aside_when_there_is_a_report(tmp_path):
    notices = Notices()
    rows = rows_of(saved(tmp_path, "id,name\n1,cancer, liver\n2,b\n"), notices)
    assert [row["id"] for row in rows] == ["2"]
    assert [(notice.kind, notice.line) for notice in notices.items] == [("set aside", 2)]


def test_a_workbook_is_read_as_it_is_shown(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["About this file"])
    sheet = workbook.create_sheet("Terms")
    for row in (
        ["Title"],
        [],
        [None, "ID", "Name"],
        [None, 7, 2.0],
        [None, 8, datetime.date(2020, 3, 1)],
    ):
        sheet.append(row)
    sheet["B4"].number_format = "000"
    workbook.save(tmp_path / "t.xlsx")
    rows = rows_of(tmp_path / "t.xlsx")
    assert [(row.line, row["id"], row["name"]) for row in rows] == [
        (4, "007", "2"),
        (5, "8", "2020-03-01"),
    ]
    assert rows[0].file.endswith("t.xlsx, sheet Terms")


FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "'=1", "#N/A"]


@pytest.mark.parametrize("format", ["csv", "tsv"])
def test_no_written_cell_starts_a_formula(tmp_path, format):
    write_table(tmp_path / "t", ["=head"], [[each] for each in FORMULAS[:-1]], format)
    lines = (tmp_path / "t").read_text("utf-8-sig").splitlines()
    assert [line.lstrip('"')[0] for line in lines] == ["'"] * len(FORMULAS)


def test_a_workbook_holds_formula_text_as_text(tmp_path):
    write_table(tmp_path / "t.xlsx", ["name"], [[each] for each in FORMULAS], "xlsx")
    cells = [row[0] for row in openpyxl.load_workbook(tmp_path / "t.xlsx").active.iter_rows(2)]
    assert [(cell.value, cell.data_type) for cell in cells] == [(each, "s") for each in FORMULAS]
    assert b"<f>" not in zipfile.ZipFile(tmp_path / "t.xlsx").read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize("format", TABLE_FORMATS)
@settings(derandomize=True, deadline=None, max_examples=15, database=None, phases=[Phase.generate])
@given(cells=st.lists(st.text(st.characters(codec="utf-8")), max_size=20))
def test_any_text_reads_back_as_it_was_written(tmp_path_factory, format, cells):
    cells = [*cells, *FORMULAS, "_x000D_", "a\r\nb", "\f", ' "a" ']
    path = tmp_path_factory.mktemp("table") / "t"
    write_table(path, ["id", "name"], list(enumerate(cells)), format)
    assert [row.raw("name") for row in rows_of(path)] == cells


@pytest.mark.parametrize(
    ("body", "names"),
    [('1\t"open\n2\tb\n3\tdisk 5"\n', ['"open', "b", 'disk 5"']), ('1\t"a\nb"\n', ["a\nb"])],
)
def test_two_stray_quotes_do_not_swallow_the_rows_between_them(tmp_path, body, names):
    assert [row["name"] for row in rows_of(saved(tmp_path, f"id\tname\n{body}"))] == names


def test_a_remark_after_a_header_does_not_hide_it(tmp_path):
    (row,) = rows_of(saved(tmp_path, "ID [ours],Name (French),Name\n1,goutte,gout\n"))
    assert (row["id"], row["name"]) == ("1", "gout")


@pytest.mark.parametrize(
    ("value", "format", "shown"),
    [(250.1, "0.00", "250.10"), (8, "000.0", "008.0"), (1.25, "0.0", "1.25")],
)
def test_a_code_with_decimals_keeps_the_zeros_that_its_sheet_shows(tmp_path, value, format, shown):
    workbook = openpyxl.Workbook()
    workbook.active.append(["id", "name"])
    workbook.active.append([value, "diabetes"])
    workbook.active["A2"].number_format = format
    workbook.save(tmp_path / "t.xlsx")
    assert rows_of(tmp_path / "t.xlsx")[0]["id"] == shown


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ('id,name\n1,"big" pig\n2,5" pipe\n3, "a, b"\n', ["big pig", '5" pipe', "a, b"]),
        ('id\tname\n1\t"big" pig\n2\t"a ""b"""\n', ['"big" pig', 'a "b"']),
    ],
)
def test_a_stray_quote_reads_the_same_in_a_table_and_in_a_users_sheet(tmp_path, text, names):
    path = saved(tmp_path, text)
    with open_sources(path) as (source,):
        (grid,) = headed_grids(source, ["name"])
        assert [cells[1] for _, cells in grid.rows()] == names
    assert [row["name"] for row in rows_of(path)] == names
