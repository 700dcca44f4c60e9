from dataclasses import replace

import openpyxl
import pytest

from curator_app.corpus import Curation, read_documents
from curator_app.errors import InputError
from tests.corpus.support import document, export, found, load, places


def spans(documents):
    return [(each.id, *mention.spans) for each in documents for mention in each.mentions]


@pytest.mark.parametrize(
    "table",
    [
        'Mention,Context\nasthma,"Mild asthma, at night."\ncheese,\n',
        "My list;\n\nSENTENCE;Entity text\nMild asthma, at night.;Asthma\n;\n; cheese \n",
        "term\ttext\nasthma\tMild asthma, at night.\ncheese\n",
        'mention,start,end,context\nasthma,5,11,"Mild asthma, at night."\ncheese,,,\n',
        'mention,start,end,context\nasthma,6,11,"Mild asthma, at night."\ncheese,,,\n',
        'mention,start,context\nasthma,705,"Mild asthma, at night."\ncheese,40,\n',
    ],
)
def test_each_row_of_a_plain_list_is_a_document(tmp_path, table):
    documents, _ = load(tmp_path, {"in.csv": table})
    assert [each.text for each in documents] == ["Mild asthma, at night.", "cheese"]
    assert spans(documents) == [("in-1", (5, 11)), ("in-2", (0, 6))]


def test_one_column_keeps_its_commas_and_its_repeats(tmp_path):
    documents, _ = load(tmp_path, {"in.txt": "Mention\ncancer, liver\nNA\nNA\n"})
    assert found(documents) == [("cancer, liver", ()), ("NA", ()), ("NA", ())]


def test_rows_of_one_document_share_its_text(tmp_path):
    table = (
        "PMID,Mention,Sentence,ID\n7,AS,hAS AS or AS,T:1\n7,AS,hAS AS or AS,T:2\n"
        "7,flu,No such word,T:3|T:4\n7,,Empty,\n"
    )
    (read,), notices = load(tmp_path, {"in.csv": table})
    assert read.text == "hAS AS or AS\nNo such word\nflu"
    assert [(each.start, each.concepts) for each in read.mentions] == [
        (4, ("T:1",)),
        (10, ("T:2",)),
        (26, ("T:3", "T:4")),
    ]
    assert places(notices) == [("set aside", 5), ("note", 2), ("repaired", 4)]


@pytest.mark.parametrize(
    "table",
    ["file,start,end,text\na.txt,5,9,gout\n", "doc,start,end\na,5,9\n", "doc,term\na,gout\n"],
)
def test_a_table_finds_the_texts_beside_it(tmp_path, table):
    (read,), notices = load(tmp_path, {"in.csv": table, "a.txt": "Mild gout."}, "in.csv")
    assert (read.text, spans([read]), notices) == ("Mild gout.", [("a", (5, 9))], [])


def test_offsets_into_a_document_that_is_shown_only_in_part_stay_true(tmp_path):
    table = "doc,start,end,mention,sentence\n7,105,109,gout,Mild gout.\n7,200,203,flu,\n"
    (read,), _ = load(tmp_path, {"in.csv": table})
    assert (spans([read]), read.text[100:110]) == (
        [("7", (105, 109)), ("7", (200, 203))],
        "Mild gout.",
    )


def test_a_sheet_of_abstracts_gives_documents(tmp_path):
    (read,), _ = load(tmp_path, {"in.csv": "PMID,Title,Abstract\n7,Gout,It hurts.\n"})
    assert (read.id, read.text, read.mentions) == ("7", "Gout\nIt hurts.", ())


def test_a_sheet_with_no_known_header_says_what_to_add(tmp_path):
    with pytest.raises(InputError, match='no column headed "Mention"'):
        load(tmp_path, {"in.csv": "asthma\ncheese\n"}, "in.csv")


@pytest.mark.parametrize("format", ["tsv", "csv", "xlsx"])
def test_an_exported_table_reads_back_with_who_decided_what(tmp_path, format):
    curation = Curation(
        "accepted",
        ("=A", "B"),
        "MEDIC",
        "2012",
        "@me",
        "2026-01-02T03:04:05",
        "group",
        True,
        "-x\ny",
    )
    text = "." * 300 + "=liver and\nskin cancer"
    fields = {"concepts": ("T:1", "007"), "rejected": ("T:9",), "curation": curation}
    written = document(text, (300, 306), (316, 322), id="+1", **fields)
    assert export([written], tmp_path / "out", format) == []
    (read,) = read_documents([tmp_path / "out"])
    assert (read.id, read.mentions) == (written.id, written.mentions)


def test_a_users_own_columns_come_back_in_a_table_and_are_reported_elsewhere(tmp_path):
    documents, _ = load(tmp_path, {"in.csv": "ID,Mention,Lab,Status\n12,gout,B,later\n"})
    export(documents, tmp_path / "out.xlsx", "xlsx")
    header, row = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert header[19:] == ("ID", "Lab", "Status (imported)", "match")
    assert row[19:22] == ("12", "B", "later")
    assert "other columns" in export(documents, tmp_path / "out.txt", "pubtator")[0]


def test_json_lines_hold_the_decision_and_read_back(tmp_path):
    curation = Curation("accepted", comment="a\u2028b", link={"given": ["T:0"]})
    written = document("Mild gout", (5, 9), concepts=("T:1",), curation=curation)
    export([written], tmp_path / "out", "jsonl")
    assert (tmp_path / "out").read_text().splitlines() == [
        '{"document": "d", "spans": [[5, 9]], "text": "gout", "type": "Disease", "given": ["T:0"], '
        '"predicted": [], "confidence": null, "proposals": [], "status": "accepted", '
        '"concepts": ["T:1"], "comment": "a\\u2028b"}'
    ]
    assert read_documents([tmp_path / "out"]) == [replace(written, text="     gout")]


def test_the_lines_of_link_are_read_with_their_given_ids_not_their_predictions(tmp_path):
    line = (
        '{"document": 1, "spans": [[0, 3]], "text": "flu", "given": ["A:1"], "predicted": ["A:2"]}'
    )
    documents, notices = load(tmp_path, {"in.jsonl": f'{line}\n{{"document": 1}}\n'})
    assert (found(documents), places(notices)) == ([("flu", ("A:1",))], [("set aside", 2)])


S800 = {"S800.tsv": "10090\ts1:77\t3\t6\tmice\n", "pubmedid.tsv": "s1\tPMID:77\tmed\n"}
RESAVED_S800 = {"S800.csv": 'Species\n;;\n;"10090.0";"s1:77";3;6;"mice"\r\n'}
LINNAEUS = {
    "tags.tsv": "#species id\tdocument\tstart\tend\ttext\tcode\n"
    "species:ncbi:10090\ts1\t3\t7\tmice\t\nspecies:ncbi:0\ts1\t0\t2\tIn\t4\n"
}


@pytest.mark.parametrize(
    ("files", "folder"), [(S800, "abstracts"), (RESAVED_S800, "."), (LINNAEUS, "txt")]
)
def test_the_original_layouts_of_species_corpora(tmp_path, files, folder):
    texts = {f"{folder}/s1.txt": "In mice.", f"{folder}/s2.txt": "Nothing."}
    (first, second), notices = load(tmp_path, files | texts)
    *others, mice = first.mentions
    assert (first.text, mice.spans, mice.type, second.mentions) == (
        "In mice.",
        ((3, 7),),
        "Species",
        (),
    )
    assert mice.concepts[0].endswith("10090")
    assert [each.no_concept for each in others] == [True] * (files is LINNAEUS)
    assert notices == []
    assert read_documents([tmp_path / next(iter(files))]) == [first]


def test_a_concordance_gives_the_mention_between_its_sides(tmp_path):
    table = "Left context,Mention,Right context\nNo gout but,gout,at night\n,flu,again\n"
    documents, notices = load(tmp_path, {"in.csv": table})
    assert [each.text for each in documents] == ["No gout but gout at night", "flu again"]
    assert (spans(documents), notices) == ([("in-1", (12, 16)), ("in-2", (0, 3))], [])


def test_a_mention_is_found_in_its_context_whatever_its_apostrophe(tmp_path):
    documents, notices = load(tmp_path, {"in.csv": "term,sentence\nCrohn's,Has Crohn’s now\n"})
    assert (spans(documents), notices) == ([("in-1", (4, 11))], [])


def test_a_column_of_ids_beats_one_of_concept_names(tmp_path):
    documents, _ = load(tmp_path, {"in.csv": "mention,concept,concept id\nflu,Influenza,T:1\n"})
    assert found(documents) == [("flu", ("T:1",))]
