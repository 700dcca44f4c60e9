import shutil
from pathlib import Path

import openpyxl
import pytest

from tests.defaults.conftest import TERMS, obo

FILES = ["pubtator", "bioc-xml", "bioc-json", "tsv", "csv", "jsonl", "summary", "sheet", "sssom"]
FORMATS = [*FILES, "xlsx", "brat", "bionlp"]


def text_of(name):
    path = Path(name)
    if path.is_dir():
        return "".join(file.read_text() for file in path.iterdir())
    if path.read_bytes()[:2] == b"PK":
        with path.open("rb") as stream:
            return str(list(openpyxl.load_workbook(stream).active.values))
    return path.read_text()


@pytest.fixture
def unsettled(desk):
    """Gout is settled, asthma is disputed, and fever's concept is obsolete."""
    desk.add_values("gout", "asthma", "fever")
    shutil.copy("p.curator", "ben.curator")
    for text, concept in {"gout": "T:1", "asthma": "T:2", "fever": "T:3"}.items():
        desk.decide(text, concept)
    desk.decide("asthma", "T:4", project="ben.curator", curator="Ben")
    desk.run("merge p.curator ben.curator")
    desk.write("2.obo", obo("clinic", TERMS | {"T:3": "fever\nis_obsolete: true"}, "2"))
    desk.run("ontology add p.curator 2.obo")
    return desk


def test_unsettled_decisions_wait_and_all_has_them_marked(unsettled):
    for format in FORMATS:
        said = unsettled.run(f"export p.curator {format} --format {format}")
        plain = text_of(format)
        assert [id for id in TERMS if id in plain] == ["T:1"], format
        assert "concept: 2." in said
        unsettled.run(f"export p.curator {format} --format {format} --all")
        whole = text_of(format)
        assert [id for id in TERMS if id in whole] == ["T:1", "T:2", "T:3"], format
        assert (whole.count("disputed"), whole.count("outdated")) == (1, 1), format
    unsettled.decide("asthma", "T:2")
    unsettled.decide("fever", "T:4")
    unsettled.run("export p.curator tsv --format tsv")
    assert [row["concepts"] for row in unsettled.table("tsv")] == ["T:1", "T:2", "T:4"]


@pytest.mark.parametrize("format", ["tsv", "jsonl"])
def test_a_marked_decision_does_not_come_back_as_validated(unsettled, format):
    unsettled.run(f"export p.curator all.{format} --format {format} --all")
    unsettled.run("new next.curator")
    unsettled.run(f"import next.curator all.{format} --as validated")
    assert unsettled.answers("next.curator") == [("gout", "T:1"), ("asthma",), ("fever",)]


def test_reading_back_an_untouched_table_settles_nothing(unsettled):
    before = unsettled.mentions()
    unsettled.run("export p.curator all.tsv --format tsv --all")
    unsettled.run("decide p.curator all.tsv")
    assert unsettled.mentions() == before


def test_an_imported_id_that_the_ontology_never_had_goes_out_again(desk):
    desk.add_papers(["croup=X:9"])
    assert "X:9" in desk.run("export p.curator - --format pubtator")


@pytest.mark.parametrize(
    "command",
    [
        *(f"export p.curator out --format {name}" for name in (*FILES, "xlsx")),
        "report p.curator --html out",
    ],
)
def test_only_an_untouched_export_is_replaced(desk, command):
    desk.add_values("gout", "fever")
    desk.decide("gout", "T:1")
    desk.write("out", "my thesis")
    assert desk.refuses(command)
    assert text_of("out") == "my thesis"
    desk.run(f"{command} --overwrite")
    first = Path("out").read_bytes()
    desk.decide("fever", "T:3")
    desk.run(command)
    assert Path("out").read_bytes() != first
    Path("out").write_bytes(edited := Path("out").read_bytes() + b"a note")
    assert desk.refuses(command)
    assert Path("out").read_bytes() == edited


def test_the_monthly_job_keeps_a_hand_edit_and_goes_on(desk):
    def job(month, value, folder):
        desk.write(f"{month}.csv", f"disease\n{value}\n")
        desk.run(f"import p.curator {month}.csv --column disease=Disease")
        desk.run("accept p.curator --exact")
        desk.run(f"export p.curator {folder} --format sheet")

    Path("mapped").mkdir()
    job("march", "gout", "mapped")
    job("april", "podagra", "mapped")
    desk.write("mapped/march.csv", "corrected by hand")
    Path("mapped").rename("moved")
    desk.decide("podagra", "T:1")
    job("may", "fever", "moved")
    assert (text_of("moved/march.csv"), "march.csv" in desk.warnings) == ("corrected by hand", True)
    assert ("T:1" in text_of("moved/april.csv"), "T:3" in text_of("moved/may.csv")) == (True, True)


def test_an_edited_table_is_replaced_once_decide_has_taken_it(desk):
    desk.add_papers(["gout=T:1"])
    export = "export p.curator work.tsv --format tsv"
    desk.run(export)
    desk.write("work.tsv", text_of("work.tsv").replace("T:1", "T:2"))
    assert desk.refuses(export)
    desk.run("decide p.curator work.tsv")
    desk.run(export)
    assert [row["labels"] for row in desk.table("work.tsv")] == ["asthma"]


def test_a_dash_prints_the_export_and_nothing_else(desk):
    desk.add_values("gout")
    desk.decide("gout", "T:1")
    for format in FILES:
        desk.run(f"export p.curator {format} --format {format}")
        assert (
            desk.run(f"export p.curator - --format {format}").splitlines()
            == text_of(format).splitlines()
        )
    assert desk.run("report p.curator --html -").rstrip().endswith("</html>")
    assert desk.refuses("export p.curator - --format brat")
    assert not Path("-").exists()
