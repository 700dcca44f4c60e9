import csv
import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curator_app.corpus import EXPORT_FORMATS, Document, Mention, WouldOverwrite, read_documents
from curator_app.errors import CuratorError
from curator_app.notices import Notices
from curator_app.project import Store
from curator_app.project.decisions import actions
from curator_app.project.exchange.exporting import export_project
from curator_app.project.exchange.importing import import_documents, import_paths
from curator_app.project.ontologies.releases import add_ontology
from curator_app.project.proposals.examples import examples
from curator_app.project.storage.checking import check
from tests.project.clinic import (
    ASTHMA,
    FEVER,
    GOUT,
    document,
    ids,
    make_project,
    propose_for_all,
    shown,
)


def annotations(documents):
    return sorted(
        (each.id, mention.spans, mention.type, sorted(mention.concepts), mention.no_concept)
        for each in documents
        for mention in each.mentions
    )


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, dialect="excel-tab"))


@pytest.mark.parametrize("format", EXPORT_FORMATS)
def test_only_accepted_mentions_go_out_even_with_the_ontology_gone(project, tmp_path, format):
    first, second, third, *_ = ids(project)
    actions.accept(project, [first], [GOUT, FEVER])
    actions.no_concept(project, [second])
    actions.not_an_entity(project, [third])
    (tmp_path / "clinic.obo").unlink()
    out = tmp_path / f"out{EXPORT_FORMATS[format].suffix}"
    with Store.read(project.path) as alone:
        assert export_project(alone, out, format).left_out == 6
    if format == "jsonl":
        (line,) = map(json.loads, out.read_text(encoding="utf-8").splitlines())
        assert (line["status"], line["concepts"]) == ("accepted", [GOUT, FEVER])
    else:
        expected = [("1", ((14, 18),), "Disease", [GOUT, FEVER], False)]
        assert annotations(read_documents([out])) == expected


def test_a_table_says_what_who_when_and_how(project, tmp_path):
    project.guest = "A Curator"
    actions.accept(project, ids(project, "gout"), [GOUT])
    actions.accept_each(project, {ids(project)[1]: [ASTHMA]})
    export_project(project, tmp_path / "out.tsv", "tsv", everything=True)
    gout, asthma, _, anaemia, *_ = rows_of(tmp_path / "out.tsv")
    assert {"gout", "clinic", "1", "A Curator", "group", "accepted"} <= set(gout.values())
    assert gout["time"] == project.mentions()[0].time
    assert (asthma["how"], anaemia["status"], anaemia["concepts"]) == ("bulk", "open", "")


def test_json_lines_hold_the_ranking_that_was_on_screen(project, tmp_path):
    propose_for_all(project, ASTHMA)
    actions.accept(project, ids(project)[:1], [GOUT], shown=shown(FEVER, confidence=0.5))
    export_project(project, tmp_path / "out", "jsonl", everything=True)
    decided, waiting, *_ = map(json.loads, (tmp_path / "out").read_text().splitlines())
    assert (decided["predicted"], decided["confidence"]) == ([FEVER], 0.5)
    assert (waiting["predicted"], waiting["status"], waiting["concepts"]) == ([ASTHMA], "open", [])


@pytest.mark.parametrize(("ids_are", "given_back"), [("suggested", 6), ("reference", 0)])
def test_suggestions_are_given_back_with_a_warning_and_references_never(
    tmp_path, ids_are, given_back
):
    notices = Notices()
    with make_project(tmp_path, ids_are) as project:
        actions.reject(project, ids(project)[:1], GOUT)
        export_project(project, tmp_path / "out", "pubtator", everything=True, notices=notices)
    assert (tmp_path / "out").read_text().count("\tT:") == given_back
    assert any("still open" in str(notice) for notice in notices.items) == bool(given_back)


def test_a_type_with_no_ontology_keeps_its_ids(tmp_path):
    project = Store.in_memory()
    import_documents(project, [document("1", "[zinc=CHEBI:27363]", "Chemical")])
    export_project(project, tmp_path / "out.tsv", "tsv", everything=True)
    (row,) = rows_of(tmp_path / "out.tsv")
    assert (row["concepts"], row["status"]) == ("CHEBI:27363", "open")


def test_an_input_is_overwritten_only_when_asked_and_the_project_never(project, tmp_path):
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    (corpus / "note.txt").write_text("A note on gout.")
    import_paths(project, [corpus])
    for out, format in [
        (corpus, "brat"),
        (corpus / "note.txt", "tsv"),
        (tmp_path / "clinic.obo", "csv"),
    ]:
        with pytest.raises(WouldOverwrite):
            export_project(project, out, format)
    with pytest.raises(CuratorError, match="is a project"):
        export_project(project, project.path, "tsv", overwrite=True)
    assert (corpus / "note.txt").read_text() == "A note on gout."
    export_project(project, corpus, "brat", overwrite=True)
    assert (corpus / "note.ann").exists()


def test_inputs_are_still_protected_after_moving_with_the_project(tmp_path):
    (tmp_path / "old" / "corpus").mkdir(parents=True)
    (tmp_path / "old" / "corpus" / "note.txt").write_text("A note on gout.")
    with Store.create(tmp_path / "old" / "notes.curator") as project:
        import_paths(project, [tmp_path / "old" / "corpus"])
    moved = shutil.move(tmp_path / "old", tmp_path / "new")
    with Store.read(moved / "notes.curator") as project, pytest.raises(WouldOverwrite):
        export_project(project, moved / "corpus" / "note.txt", "tsv")


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(
    id=st.text(min_size=1), before=st.text(), words=st.text(min_size=1), concept=st.text(min_size=1)
)
def test_any_text_comes_out_of_a_project_as_it_went_in(id, before, words, concept):
    mention = Mention(((len(before), len(before + words)),), words, words, (concept,))
    original = Document(id, before + words, (mention,))
    with Store.in_memory() as project:
        import_documents(project, [original], "validated")
        assert [example.document for example in examples(project, None, [id])] == [original]
        assert check(project) == []


@pytest.mark.parametrize(
    ("corpus", "ontology", "format"),
    [
        ("ncbi-disease/NCBIdevelopset_corpus.txt", "medic/medic_06Jul2012.txt", "pubtator"),
        ("bb4/train", None, "bionlp"),
        ("s800/dev", None, "brat"),
    ],
)
def test_a_real_corpus_makes_the_round_trip(corpora, tmp_path, corpus, ontology, format):
    project = Store.in_memory()
    import_paths(project, [corpora / corpus], "validated")
    if ontology:
        add_ontology(project, corpora / ontology)
    export_project(project, tmp_path / "out", format, everything=True)
    again = Store.in_memory()
    import_paths(again, [tmp_path / "out"], "validated")
    if ontology:
        add_ontology(again, corpora / ontology)
    read_back = annotations(example.document for example in examples(again))
    assert read_back == annotations(example.document for example in examples(project))
    assert len(read_back) == len(annotations(read_documents([corpora / corpus]))) > 300
