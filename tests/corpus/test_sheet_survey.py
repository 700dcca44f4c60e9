import openpyxl
import pytest

from curator_app.corpus.sheet_survey import survey_sheets
from curator_app.corpus.sheets.model import ColumnChoice

SAMPLES = """sampleId,collection_date,host,Disease,strain,passed,collected by,link,depth
cow-a,3 May 2020,cow,mastitis; sepsis,K12-a3,yes,Ana Ruiz,https://example.org/a,3.5
cow-b,2020-05-04,Bos taurus,"fever (high; long), mild",ST131,no,Bo Li,bo@example.org,NA
hen-a,2020-05-05,missing,NA,O157:H7,yes,Ana Ruiz,https://example.org/c,not collected
"""


def survey(tmp_path, content, name="samples.csv"):
    (tmp_path / name).write_text(content, encoding="utf-8")
    return survey_sheets([tmp_path / name])


def test_only_free_text_is_guessed_and_a_comma_is_never_suggested(tmp_path):
    found = survey(tmp_path, SAMPLES)
    assert found.guess() == [ColumnChoice("host", "host"), ColumnChoice("Disease", "Disease", ";")]
    assert found.divided_by("Disease", ";") == [["mastitis", "sepsis"]]
    assert found.divided_by("Disease", ",") == [["fever (high; long)", "mild"]]
    assert not found.may_list_mentions


def test_earlier_choices_are_taken_again_whatever_the_case(tmp_path):
    earlier = [ColumnChoice("disease", "Illness", "|"), ColumnChoice("tissue", "Anatomy")]
    assert survey(tmp_path, SAMPLES).guess(earlier) == [ColumnChoice("Disease", "Illness", "|")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.csv", "Mention,type\ncow,host\n"),
        ("list.tsv", "term\tsentence\ncow\tA cow was ill.\n"),
        ("papers.csv", "PMID,Title,Abstract\n1,Cows,They were ill.\n"),
        ("set.tsv", "subject_label\tpredicate_id\tobject_id\ncow\tskos:exactMatch\tT:1\n"),
        ("text.txt", "host,disease\n"),
    ],
)
def test_other_formats_are_left_to_their_readers(tmp_path, name, content):
    assert survey(tmp_path, content, name) is None


def test_the_real_sheet_has_one_column_of_free_text(corpora):
    found = survey_sheets([corpora / "values" / "sheets" / "genometrakr-sources.csv"])
    assert [each.name for each in found.guess()] == ["Collection_source"]


def test_dates_in_words_and_a_worksheet_of_notes_are_not_guessed(tmp_path):
    book = openpyxl.Workbook()
    for row in [("taken", "host"), *((f"{n} March 2026", "cow") for n in range(1, 5))]:
        book.active.append(row)
    notes = book.create_sheet("Notes")
    notes["A1"], notes["A2"] = "About", "Kept by the farm"
    book.save(tmp_path / "book.xlsx")
    assert survey_sheets([tmp_path / "book.xlsx"]).guess() == [ColumnChoice("host", "host")]
