import datetime
import io
import zipfile

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font, PatternFill
from openpyxl.worksheet.table import Table

from curator_app.corpus import read_documents
from curator_app.corpus.sheets.model import ColumnChoice, NewColumns
from curator_app.corpus.sheets.writer import give_back
from curator_app.notices import Notices


def round_trip(path, label="Bos", notices=None):
    """Each row with a host gets the id T:1 and `label`."""
    (read,) = read_documents([path], columns=[ColumnChoice("host")])
    added = {row: ["T:1", label] for value in read.values for row, _ in value.cells}
    added[read.table.header_row] = ["host id", "host label"]
    out = io.BytesIO()
    give_back(read.sheet, [NewColumns(read.table, added)], out, notices or Notices())
    return out.getvalue()


@pytest.mark.parametrize(
    ("typed", "back"),
    [
        (
            "Survey; March\r\n\r\nid;host;day\r\n"
            '007; cow ;1.2.24\r\n;;\r\n\r\n"8";;=1+1\r\n9;"a\nb"',
            "Survey; March\r\n\r\nid;host;day;host id;host label\r\n007; cow ;1.2.24;T:1;Bos\r\n"
            ';;;;\r\n\r\n"8";;=1+1;;\r\n9;"a\nb";;T:1;Bos',
        ),
        ("host\nfeces, cow\npig\n", 'host,host id,host label\n"feces, cow",T:1,Bos\npig,T:1,Bos\n'),
        (
            "host,n\na,cow,1\nb,pig,2\n",
            "host,n,host id,host label\na,cow,1,T:1,Bos\nb,pig,2,T:1,Bos\n",
        ),
        (
            "host,n\ncow,1\na,b,c\npig,2\n",
            "host,n,,host id,host label\ncow,1,,T:1,Bos\na,b,c,,\npig,2,,T:1,Bos\n",
        ),
    ],
)
def test_text_comes_back_as_it_was_typed(tmp_path, typed, back):
    (tmp_path / "s.csv").write_bytes(typed.encode())
    assert round_trip(tmp_path / "s.csv").decode() == back


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_encoding_stays(tmp_path, encoding):
    (tmp_path / "s.tsv").write_text("n\thost\n1\tpiña\n", encoding=encoding)
    back = "n\thost\thost id\thost label\n1\tpiña\tT:1\tBos\n"
    assert round_trip(tmp_path / "s.tsv") == back.encode(encoding)


def test_a_label_that_the_encoding_lacks_makes_it_utf8(tmp_path):
    (tmp_path / "s.csv").write_text("n,host\n1,piña\n", encoding="cp1252")
    notices = Notices()
    assert round_trip(tmp_path / "s.csv", "β", notices).decode("utf-8-sig").endswith("piña,T:1,β\n")
    assert "saved as UTF-8" in notices.items[0].message


def test_added_text_never_runs_as_a_formula(tmp_path):
    (tmp_path / "s.csv").write_text("n,host\n=2*3,cow\n")
    assert round_trip(tmp_path / "s.csv", "=1;2").decode().endswith('=2*3,cow,T:1,"\'=1;2"\n')


@pytest.fixture
def workbook():
    book = openpyxl.Workbook()
    sheet = book.active
    for row in (["Survey"], [], ["id", "host", "day", "twice"]):
        sheet.append(row)
    sheet.append([7, "cow", datetime.date(2024, 2, 1), "=A4*2"])
    sheet.append([8, None, None, "=A5*2"])
    sheet.append([9, "pig"])
    sheet.merge_cells("A1:H1")
    sheet["A4"].number_format = "000"
    sheet["D3"].font = Font(bold=True)
    for place in ("E4", "J4"):
        sheet[place].fill = PatternFill("solid", fgColor="FFFF00")
    sheet.column_dimensions.group("E", "K", hidden=True)
    chart = BarChart()
    chart.add_data(Reference(sheet, 1, 4, 1, 6))
    book.create_sheet("Notes").add_chart(chart)
    return book


def test_a_workbook_keeps_all_that_it_had(tmp_path, workbook):
    workbook.active.auto_filter.ref = "A3:D6"
    workbook.save(tmp_path / "s.xlsx")
    back = io.BytesIO(round_trip(tmp_path / "s.xlsx", "=1<2 & \x01"))
    with zipfile.ZipFile(tmp_path / "s.xlsx") as old, zipfile.ZipFile(back) as new:
        assert old.namelist() == new.namelist()
        changed = {name for name in old.namelist() if old.read(name) != new.read(name)}
        assert "$A$3:$F$6" in new.read("xl/workbook.xml").decode()
    assert changed == {"xl/worksheets/sheet1.xml", "xl/workbook.xml"}
    sheet = openpyxl.load_workbook(back).active
    assert [[cell.value for cell in row] for row in sheet["D3:F6"]] == [
        ["twice", "host id", "host label"],
        ["=A4*2", "T:1", "=1<2 & _x0001_"],
        ["=A5*2", None, None],
        [None, "T:1", "=1<2 & _x0001_"],
    ]
    assert (sheet["D4"].data_type, sheet["F4"].data_type) == ("f", "s")
    assert sheet["F3"].font.bold and sheet["J4"].fill.fgColor.rgb == "00FFFF00"
    assert not sheet.column_dimensions["E"].hidden and sheet.column_dimensions["G"].hidden
    assert sheet.auto_filter.ref == "A3:F6"
    assert list(map(str, sheet.merged_cells.ranges)) == ["A1:H1"]


def test_an_excel_table_takes_the_new_columns_in_so_that_they_sort_with_it(tmp_path, workbook):
    workbook.active.add_table(Table(displayName="Samples", ref="A3:D6"))
    workbook.save(tmp_path / "s.xlsx")
    back = openpyxl.load_workbook(io.BytesIO(round_trip(tmp_path / "s.xlsx")))
    table = back.active.tables["Samples"]
    assert (table.ref, table.autoFilter.ref) == ("A3:F6", "A3:F6")
    assert table.column_names[3:] == ["twice", "host id", "host label"]
