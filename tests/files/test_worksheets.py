import datetime
import io
import re
import zipfile

import openpyxl
import pytest

from curator_app.errors import InputError
from curator_app.files import worksheet_xml
from curator_app.files.sources import Source
from curator_app.files.tables import read_table
from curator_app.files.workbooks import first_rows, worksheet_rows
from curator_app.notices import Notices


def workbook(*rows, merged=(), formats=(), edit=lambda xml: xml):
    book, saved, edited = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for area in merged:
        book.active.merge_cells(area)
    for cell, code in formats:
        book.active[cell].number_format = code
    book.create_sheet("Private").append(["secret"])
    book["Private"].sheet_state = "hidden"
    book.save(saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(edited, "w") as new:
        for name in old.namelist():
            xml = old.read(name).decode()
            new.writestr(name, edit(xml) if name.endswith("sheet1.xml") else xml)
    return Source("in.xlsx", "/in.xlsx", edited.tell(), edited.getvalue())


def test_cells_of_every_kind_are_text_and_hidden_sheets_are_not_read():
    day = datetime.datetime(2020, 3, 1)
    source = workbook([], [None, day, day.replace(hour=4), True, "#N/A", 7, 0.5, "a_x000D_b"])
    cells = ["", "2020-03-01", "2020-03-01T04:00:00", "True", "#N/A", "7", "0.5", "a\rb"]
    assert first_rows(source) == {"Sheet": [(2, cells)]}


def test_a_cell_merged_down_is_in_each_row_but_a_title_or_header_is_not():
    source = workbook(
        ["Survey"], ["id", "site"], [], [1, "soil"], [2], [], [4, "air"], [5, "sea"],
        merged=["A1:B1", "B2:B3", "B4:B6", "B8:C9"],
    )  # fmt: skip
    assert list(worksheet_rows(source, "Sheet", 2)) == [
        (4, ["1", "soil"]), (5, ["2", "soil"]), (6, ["", "soil"]), (7, ["4", "air"]),
        (8, ["5", "sea"]), (9, ["", "sea"]),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("cell", "text", "warned"),
    [
        ('<c r="B2"><f>A1</f><v/></c>', [], [2]),
        ('<c r="B2"><f t="shared" si="0"/></c>', [], [2]),
        ('<c r="B2"><f>A1</f><v>0</v></c>', [], [2]),  # as XlsxWriter saves it
        ('<c r="B2" t="str"><f>A1</f><v></v></c>', [], []),
        ('<c r="B2" t="str"><f>A1</f><v>soil</v></c>', ["soil"], []),
    ],
)
def test_a_formula_with_no_result_is_named_if_its_column_is_wanted(cell, text, warned):
    source = workbook(
        ["id", "site"], [1, 2], edit=lambda xml: re.sub('<c r="B2".*?</c>', cell, xml)
    )
    notices, elsewhere = Notices(), Notices()
    assert list(worksheet_rows(source, "Sheet", 1, notices, [1])) == [(2, ["1", *text])]
    list(worksheet_rows(source, "Sheet", 1, elsewhere, [0]))
    assert ([notice.line for notice in notices.items], elsewhere.items) == (warned, [])


def test_a_table_that_cannot_warn_refuses_a_formula_with_no_result():
    with pytest.raises(InputError, match="line 2"):
        read_table(workbook(["id"], ["=1+1"]), {"id": ("id",)})


@pytest.mark.parametrize(
    "edit",
    [
        lambda xml: xml,
        lambda xml: re.sub(r' r="\w+"', "", xml),
        lambda xml: re.sub(r'<row r="\d+"', "<row", xml),
        lambda xml: re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x="),
    ],
    ids=["plain", "no places", "only cells have places", "prefixed"],
)
def test_a_worksheet_reads_the_same_in_pieces(monkeypatch, edit):
    monkeypatch.setattr(worksheet_xml, "_FIRST_PIECE", 1000)
    monkeypatch.setattr(worksheet_xml, "_LARGEST_PIECE", 1000)
    rows = [[number, f"value {number}"] for number in range(1, 601)]
    source = workbook(*rows, formats=[("A250", "0000")], edit=edit)
    rows[249][0] = "0250"
    assert list(worksheet_rows(source, "Sheet", 0)) == [
        (line, list(map(str, row))) for line, row in enumerate(rows, 1)
    ]


def test_a_worksheet_that_is_cut_short_is_refused():
    source = workbook(["id"], [1], [2], edit=lambda xml: xml[: xml.index('<row r="3"')])
    with pytest.raises(InputError):
        list(worksheet_rows(source, "Sheet", 1))
