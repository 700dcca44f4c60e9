import io
import sqlite3
import zipfile
import zlib
from contextlib import closing, suppress
from pathlib import Path

import openpyxl

from curator_app.project import Store
from curator_app.project.decisions.documents import remove_documents

COPY = "team/Ana.curator"


def everything_in(path):
    """The file's bytes, and whatever is packed inside it."""
    found = [Path(path).read_bytes()]
    with closing(sqlite3.connect(path)) as db:
        tables = [
            name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type='table'")
        ]
        cells = [c for name in tables for row in db.execute(f"SELECT * FROM {name}") for c in row]
    for cell in cells:
        with suppress(TypeError, zlib.error, zipfile.BadZipFile):
            found.append(zlib.decompress(cell))
            archive = zipfile.ZipFile(io.BytesIO(found[-1]))
            found += map(archive.read, archive.namelist())
    return b"".join(found)


def save_workbook(name, **worksheets):
    workbook = openpyxl.Workbook()
    for title, rows in worksheets.items():
        worksheet = workbook.create_sheet(title)
        worksheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            worksheet.append(row)
    workbook.save(name)


def test_a_copy_holds_nothing_that_the_project_does_not_show(desk):
    samples = [["Samples"], [], ["id", "disease"], ["007", "gout"], [], ["8", "asthma"]]
    save_workbook("s.xlsx", samples=samples, hidden=[["SECRET1"]], pay=[["name"], ["SECRET2"]])
    save_workbook("wrong.xlsx", patients=[["SECRET3", "disease"], ["SECRET4", "SECRET5"]])
    desk.run("import p.curator s.xlsx --column disease=Disease")
    desk.run("import p.curator wrong.xlsx --column disease=Disease")
    desk.run("undo p.curator")
    desk.add_papers(["SECRET6"], ids_are="suggested")
    desk.run("undo p.curator")
    desk.run("split p.curator --among Ana --to team")
    assert all(b"SECRET%d" % number in everything_in("p.curator") for number in range(1, 7))
    assert b"SECRET" not in everything_in(COPY).upper()

    desk.run(f"check {COPY}")
    desk.run(f"accept {COPY} --exact")
    desk.run(f"export {COPY} hers.xlsx --format sheet")
    rows = list(openpyxl.load_workbook("hers.xlsx")["samples"].values)
    assert (rows[3][:3], rows[5][:3]) == (("007", "gout", "T:1"), ("8", "asthma", "T:2"))
    desk.run(f"merge p.curator {COPY}")
    assert not desk.warnings
    desk.run("export p.curator back.xlsx --format sheet")
    back = openpyxl.load_workbook("back.xlsx")
    assert (back["hidden"]["A1"].value, back["samples"]["C4"].value) == ("SECRET1", "T:1")


def test_a_paper_that_a_copy_lacks_can_be_imported_there(desk):
    desk.add_papers(["gout"], ids_are="suggested")
    desk.add_papers(["fever=T:3"], first=2)
    desk.run("undo p.curator")
    desk.run("split p.curator --among Ana --to team")
    desk.add_papers(["fever=T:3"], first=2, project=COPY)
    desk.run(f"merge p.curator {COPY}")
    assert desk.answers(COPY) == [("gout",), ("fever", "T:3")]
    desk.run("check p.curator")


def test_the_overlap_does_not_suggest_the_leads_answers(desk):
    desk.add_papers(["podagra=T:1", "fever"])
    desk.run("propose p.curator")
    desk.run("split p.curator --among Ana --among Ben --overlap 1 --to team")
    hidden = desk.mentions(COPY)[0]
    assert (hidden["status"], hidden["given"], hidden["predicted"]) == ("open", [], [])
    desk.run(f"check {COPY}")
    desk.run(f"merge p.curator {COPY}")
    assert [desk.mentions()[0][field] for field in ("concepts", "given")] == [["T:1"], ["T:1"]]


def test_a_removed_row_is_in_no_copy_and_a_merge_leaves_it_as_it_was(desk):
    desk.add_values("gout", "SECRET", "asthma")
    desk.decide("SECRET", "T:3")
    before = desk.answers()
    with Store.open(Path("p.curator")) as project:
        remove_documents(project, [desk.mentions()[1]["document"]])
    desk.run("split p.curator --among Ana --to team")
    assert b"SECRET" not in everything_in(COPY).upper()
    assert desk.answers(COPY) == [("gout",), ("asthma",)]
    desk.run(f"merge p.curator {COPY}")
    assert not desk.warnings
    while len(desk.answers()) < len(before):
        assert "Nothing" not in desk.run("undo p.curator")
    assert desk.answers() == before
