from dataclasses import replace

import pytest

from curator_app.corpus import Curation, read_documents
from curator_app.errors import InputError
from tests.corpus.support import document, export, found, load, mention, places

TEXT = "liver and skin cancer in mice"
ANNOTATIONS = [
    "T1\tDisease 0 5;15 21\tliver cancer",
    "N1\tReference T1 MESH:D01\tLiver Neoplasms",
    "T7\tSpecies 25 29\tmice",
    "N2\tReference T7 Taxonomy:10090\t",
    "R1\tFound_in Arg1:T1 Arg2:T7",
    "E1\tStudy:T7 Theme:T1",
    "A1\tNegated E1",
    "A2\tStage T1 T4",
    "#1\tAnnotatorNotes T1\tunlike T7",
]
BRAT = {"a.txt": TEXT, "a.ann": "\n".join(ANNOTATIONS) + "\n"}
BIONLP = {
    "b.txt": "Listeria in cheese",
    "b.a1": "T1\tTitle 0 18\tListeria in cheese\n"
    "T2\tMicroorganism 0 8\tListeria\nT3\tHabitat 12 18\tcheese\n",
    "b.a2": "N1\tNCBI_Taxonomy Annotation:T2 Referent:1637\n"
    "N2\tOntoBiotope Annotation:T3 Referent:OBT:1\n"
    "N3\tOntoBiotope Annotation:T3 Referent:OBT:2\n"
    "R1\tLives_In Microorganism:T2 Location:T3\n",
}


def lines(path):
    return path.read_text().splitlines()


@pytest.mark.parametrize("given", [["b.txt"], ["b.a1"], ["b.a2"], list(BIONLP), []])
def test_any_file_of_a_document_brings_its_siblings(tmp_path, given):
    documents, notices = load(tmp_path, BIONLP, *given)
    assert found(documents) == [("Listeria", ("1637",)), ("cheese", ("OBT:1", "OBT:2"))]
    assert ([each.id for each in documents], notices) == (["b"], [])


@pytest.mark.parametrize(("files", "format"), [(BRAT, "brat"), (BIONLP, "bionlp")])
def test_a_folder_comes_back_as_it_was(tmp_path, files, format):
    documents, _ = load(tmp_path / "in", files)
    assert export(documents, tmp_path / "out", format) == []
    assert {path.name: path.read_text() for path in (tmp_path / "out").iterdir()} == files


def test_lines_that_need_an_absent_mention_go_with_it_and_are_counted(tmp_path):
    (read,), _ = load(tmp_path / "in", BRAT)
    part = replace(read, mentions=read.mentions[:1], statements=())
    (message,) = export([part], tmp_path / "out", "brat")
    assert lines(tmp_path / "out/a.ann") == [*ANNOTATIONS[:2], *ANNOTATIONS[7:]]
    assert "whose mentions are not exported (3," in message


def test_a_respanned_mention_keeps_its_relations_and_a_new_one_takes_no_used_id(tmp_path):
    (read,), _ = load(tmp_path / "in", BRAT)
    moved = replace(read.mentions[1], spans=((22, 29),), text="in mice", concepts=("NCBITaxon:1",))
    curation = Curation("accepted", ("Skin",), comment="sure")
    added = mention(TEXT, (10, 21), concepts=("007",), curation=curation)
    export([replace(read, mentions=(read.mentions[0], added, moved))], tmp_path / "out", "brat")
    assert lines(tmp_path / "out/a.ann")[2:8] == [
        "T8\tDisease 10 21\tskin cancer",
        "N8\tReference T8 Local:007\tSkin",
        "#8\tAnnotatorNotes T8\tsure",
        "T7\tSpecies 22 29\tin mice",
        "N9\tReference T7 Taxonomy:1\t",
        "R1\tFound_in Arg1:T1 Arg2:T7",
    ]


def test_a_span_annotated_twice_is_one_mention_and_its_relations_follow(tmp_path):
    twin = "T9\tSpecies 25 29\tmice\nN9\tReference T9 Taxonomy:1\nR2\tIs Arg1:T9 Arg2:T1\n"
    documents, notices = load(tmp_path / "in", BRAT | {"a.ann": BRAT["a.ann"] + twin})
    assert found(documents)[1:] == [("mice", ("Taxonomy:10090", "Taxonomy:1"))]
    assert places(notices) == [("repaired", 10)]
    export(documents, tmp_path / "out", "brat")
    assert lines(tmp_path / "out/a.ann")[-1] == "R2\tIs Arg1:T7 Arg2:T1"


def test_curies_get_bionlp_spelling(tmp_path):
    export([document("mice", (0, 4), concepts=("NCBITaxon:1", "OBT:2"))], tmp_path, "bionlp")
    assert lines(tmp_path / "d.a2") == [
        "N1\tNCBI_Taxonomy Annotation:T1 Referent:1",
        "N2\tOntoBiotope Annotation:T1 Referent:OBT:2",
    ]


def test_bad_lines_are_set_aside_and_untidy_ones_are_read(tmp_path):
    annotations = (
        "N1\tReference T1 X:1\nT1 Disease 15 21;0 5 cancer liver\nT2\tDisease 5\tx\n"
        "N2\tReference T5 X:2\nnonsense\n"
    )
    documents, notices = load(tmp_path, {"a.txt": TEXT, "a.ann": annotations})
    assert found(documents) == [("liver cancer", ("X:1",))]
    assert places(notices) == [("set aside", 3), ("set aside", 4), ("set aside", 5)]


def test_annotations_without_their_text(tmp_path):
    documents, (notice,) = load(tmp_path, BRAT | {"lone.ann": "T1\tD 0 1\tx\n"})
    assert (len(documents), notice.kind) == (1, "set aside")
    with pytest.raises(InputError, match=r"Put lone\.txt beside it"):
        read_documents([tmp_path / "lone.ann"])


def test_a_document_id_never_becomes_a_path(tmp_path):
    ids = ["../up", "/root", "C:\\x", "..", "", "nul", "a", "A", "x" * 500, ".hidden", "README"]
    out = tmp_path / "deep" / "out"
    (message,) = export([document(f"n{id}", (0, 1), id=id) for id in ids], out, "brat")
    assert {path.parent for path in tmp_path.rglob("*") if path.is_file()} == {out}
    assert sorted(each.text for each in read_documents([out])) == sorted(f"n{id}" for id in ids)
    assert "changed document ids" in message


def test_a_mention_quoted_with_its_line_break_keeps_its_link(tmp_path):
    annotations = "T1\tD 0 12\tliver\ncancer\nN1\tReference T1 T:2\nT2\tD\t13\t16\tflu\n"
    documents, notices = load(tmp_path, {"a.txt": "liver\ncancer flu", "a.ann": annotations})
    assert found(documents) == [("liver\ncancer", ("T:2",)), ("flu", ())]
    assert places(notices) == [("repaired", 1)]
