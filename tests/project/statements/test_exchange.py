"""Statements coming in from files and tables, and going out."""

import json
import warnings

import pytest

from curator_app import Project
from curator_app.corpus import read_documents
from curator_app.errors import CuratorError
from curator_app.project.statements import actions
from curator_app.project.statements.listing import list_statements
from tests.project.statements.pharmacy import (
    ASPIRIN,
    CODEINE,
    HIVES,
    PAIN,
    RASH,
    ULCER,
    correct,
    make,
    ontology,
    pubtator,
    row,
    stored,
    table,
)  # fmt: skip

pytestmark = pytest.mark.filterwarnings("ignore")

LINES = [("11111", "CID", ASPIRIN, ULCER, "Novel"), ("11111", "CID", CODEINE, RASH, "No")]
FORMATS = ["pubtator", "brat", "bionlp", "bioc-xml", "bioc-json"]


def said(path):
    documents = read_documents([path])
    return {
        (d.id, s.relation, s.subject, s.object, s.negated) for d in documents for s in d.statements
    }


@pytest.mark.parametrize(
    ("as_", "statuses"),
    [("suggested", ["open"] * 2), ("validated", ["accepted"] * 2), ("reference", [])],
)
def test_a_files_relations_come_in_as_its_ids_do(tmp_path, as_, statuses):
    with make(tmp_path, as_, LINES) as project:
        store = project._store
        assert list(stored(store).values()) == statuses
        assert project.relations()[-1]["name"] == "CID"
        assert project.import_(tmp_path / "papers.txt", as_=as_)["statements"] == 0
        project.undo()
        assert (len(project.relations()), stored(store)) == (2, {})
        assert bool(project.documents()) == (as_ == "validated")
        assert project.check()["faults"] == []


def test_the_report_compares_with_reference_statements(tmp_path):
    with make(tmp_path, "validated") as project:
        (tmp_path / "gold.txt").write_text(
            pubtator([(id, "causes", *ends) for id, _, *ends in LINES])
        )
        project.import_(tmp_path / "gold.txt", as_="reference")
        project.propose()
        project.decide([row("11111", ASPIRIN, ULCER), row("11111", ASPIRIN, PAIN)])
        figures = project.report()["statements"]
        assert figures["decisions_against_reference"]["f1"] == 0.5
        assert figures["proposals_against_reference"]["wanted"] == 2
        assert "50.0%" in project.report_text()


@pytest.mark.parametrize("format", FORMATS)
def test_statements_make_the_round_trip_and_later_verdicts_change_it(project, tmp_path, format):
    project.decide([
        row("11111", ASPIRIN, ULCER), row("11111", CODEINE, RASH), row("11111", ASPIRIN, PAIN),
        row("11111", CODEINE, PAIN, "rejected"), row("22222", ASPIRIN, ULCER, negated=True),
    ])  # fmt: skip
    project.export(tmp_path / "out", format)
    assert len(said(tmp_path / "out")) == 4
    with Project.new(tmp_path / "second.curator") as second:
        second.import_(tmp_path / "out", as_="validated")
        assert dict.fromkeys(stored(second._store), "accepted").keys() == {
            (id, words.replace("aspirin", "Aspirin").replace("codeine", "Codeine"))
            for (id, words), status in stored(project._store).items()
            if status == "accepted"
        }
        second.decide(
            [row("11111", ASPIRIN, PAIN, "rejected"), row("11111", ASPIRIN, ULCER, negated=1)]
        )
        correct(second._store, "rash", HIVES)
        second.export(tmp_path / "again", format)
    assert said(tmp_path / "again") == {
        ("11111", "causes", ASPIRIN, ULCER, True),
        ("11111", "causes", CODEINE, HIVES, False),
        ("22222", "causes", ASPIRIN, ULCER, True),
    }


def test_a_files_own_line_comes_back_as_it_was_until_it_is_rejected(tmp_path):
    with make(tmp_path, "suggested", LINES) as project:
        project.decide([row("11111", CODEINE, RASH, "rejected", "cid")])
        project.export(tmp_path / "out.txt", "pubtator", all=True)
    lines = [line for line in (tmp_path / "out.txt").read_text().splitlines() if "CID" in line]
    assert lines == ["\t".join(LINES[0])]


def test_bare_ids_are_respelt_when_their_ontology_comes(tmp_path):
    (tmp_path / "in.txt").write_text(pubtator(LINES).replace("ILL:", "ILL_"))
    with Project.new(tmp_path / "late.curator") as project:
        project.import_(tmp_path / "in.txt")
        project.add_ontology(ontology(tmp_path, "ILL"), types="Disease")
        assert {s.object.id for s in list_statements(project._store)} == {ULCER, RASH}
        assert project.check()["faults"] == []


def test_the_table_has_the_paper_the_sentence_and_the_curator(project, tmp_path):
    project.decide([row("22222", "Aspirin", "ulcer", negated="yes", comment="=1+1")])
    project.export(tmp_path / "out.csv", "statements")
    (written,) = table(tmp_path / "out.csv")
    assert written.items() >= {
        "pmid": "22222", "subject": "aspirin", "relation": "causes", "object_id": ULCER,
        "negated": "yes", "sentence": "Aspirin did not cause ulcer.", "section": "abstract",
        "curator": "Lead", "comment": "'=1+1",
    }.items()  # fmt: skip


def test_an_exported_table_can_be_edited_but_undoes_no_later_work(project, store, tmp_path):
    project.propose()
    path = tmp_path / "out.tsv"
    project.export(path, "statements", all=True)
    assert not project.decide(path)["changed"]
    later = next(s for s in project.statements() if s["document"] == "22222")
    project.decide([later | {"status": "rejected"}])
    path.write_text(path.read_text().replace("\topen\t", "\taccepted\t"))
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        project.decide(path)
    assert len(warned) == 1
    statuses = list(stored(store).values())
    assert (statuses.count("rejected"), len(statuses)) == (1, len(table(path)))


@pytest.mark.parametrize(
    "wrong",
    [
        {"relation": "cures"}, {"subject": "DRUG:9"}, {"document": "9"}, {"status": "maybe"},
        {"object": CODEINE}, {"object": ""}, {"negated": "perhaps"}, {"status": "rejected"},
    ],
)  # fmt: skip
def test_one_bad_row_stops_the_whole_table(project, store, wrong):
    with pytest.raises(CuratorError):
        project.decide([row("11111", ASPIRIN, ULCER), row("11111", ASPIRIN, ULCER) | wrong])
    assert not stored(store)


def test_across_papers_contradictions_come_first_and_make_two_edges(project, store, tmp_path):
    project.add_relation("treats", subject="Chemical", object="Disease", id="MINE:7")
    project.decide([
        row("11111", CODEINE, RASH, relation="treats"),
        row("33333", CODEINE, RASH, relation="treats"),
        row("11111", ASPIRIN, ULCER), row("22222", ASPIRIN, ULCER, "negated"),
    ])  # fmt: skip
    claims = json.loads(json.dumps(project.statements(across=True)))
    assert [(c["object"], c["asserted"], c["contradicted"]) for c in claims] == [
        (ULCER, 1, True),
        (RASH, 2, False),
    ]
    assert project.report()["statements"]["contradictions"] == 1
    project.export(tmp_path / "graph", "kgx")
    edges, nodes = (table(tmp_path / "graph" / f"{name}.tsv") for name in ("edges", "nodes"))
    columns = ("predicate", "original_predicate", "negated", "publications")
    assert {tuple(map(edge.get, columns)) for edge in edges} == {
        ("biolink:related_to", "MINE:7", "", "PMID:11111|PMID:33333"),
        ("biolink:causes", "", "", "PMID:11111"),
        ("biolink:causes", "", "True", "PMID:22222"),
    }
    assert {node["id"]: node["category"] for node in nodes} == {
        **dict.fromkeys((ASPIRIN, CODEINE), "biolink:ChemicalEntity"),
        **dict.fromkeys((ULCER, RASH), "biolink:Disease"),
    }
    actions.reopen(store, list_statements(store)[0])
    assert project.export(tmp_path / "graph", "kgx")["statements"] == 3
