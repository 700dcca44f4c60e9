import json
from itertools import pairwise

import pytest

MEDLINE = """PMID- 22663011
DP  - 2012 Mar
TI  - Gout in two siblings.
LID - 10.1000/Twins [doi]
AB  - Both had gout.
JT  - Joints

PMID- 22663012
TI  - Sleep in children.
AB  - Few had asthma.
"""


@pytest.fixture
def run(curator, tmp_path, monkeypatch):
    """Runs a command on a project with two papers, an annotated text and a plain one."""
    monkeypatch.chdir(tmp_path)

    def succeeding(command, *arguments):
        code, out, err = curator(command, "p.curator", *arguments)
        assert code == 0, err
        return out

    (tmp_path / "list.nbib").write_text(MEDLINE)
    (tmp_path / "case.txt").write_text(
        "7|t|A case\n7|a|Gout, fever.\n7\t7\t11\tGout\tDisease\tT:1\n7\t13\t18\tfever\tDisease\t\n"
    )
    (tmp_path / "note.txt").write_text("A note.")
    succeeding("new")
    succeeding("import", "list.nbib", "note.txt")
    succeeding("import", "case.txt", "--as", "validated")
    return succeeding


def listed(run):
    return {each["id"]: each for each in map(json.loads, run("documents", "--json").splitlines())}


def test_documents_are_listed_in_the_order_of_import(run):
    documents = listed(run)
    assert list(documents) == ["22663011", "22663012", "note", "7"]
    first = documents["22663011"]
    assert first == first | {
        "title": "Gout in two siblings.", "year": 2012, "journal": "Joints", "pmid": "22663011",
        "doi": "10.1000/twins", "finished": False, "assigned": [], "mentions": 0, "open": 0,
    }  # fmt: skip
    assert [documents["note"][name] for name in ("year", "journal", "doi", "pmid")] == [None] * 4
    assert (documents["7"]["mentions"], documents["7"]["open"]) == (2, 1)
    for each in documents.values():
        sections = each["sections"]
        assert (sections[0]["start"], sections[-1]["end"]) == (0, len(each["text"]))
        assert all(one["end"] == other["start"] for one, other in pairwise(sections))
    assert run("documents").splitlines()[-1] == "7\t\tunfinished\t1 of 2 decided\tA case"


def test_a_paper_is_finished_by_any_of_its_ids(run):
    assert run("finish", "https://doi.org/10.1000/TWINS", "NOTE") == "Finished 2 documents.\n"
    run("finish", "note", "--reopen")
    assert [id for id, each in listed(run).items() if each["finished"]] == ["22663011"]


def test_one_unknown_document_refuses_them_all(run, curator):
    code, _, err = curator("remove", "p.curator", "note", "8")
    assert (code, len(listed(run))) == (1, 4)
    assert "no document 8" in err


def test_a_removal_and_an_import_are_undone_in_turn(run):
    before = listed(run)
    run("remove", "7", "note")
    assert list(listed(run)) == ["22663011", "22663012"]
    assert "2 documents, 0 mentions" in run("check")
    run("undo")
    assert listed(run) == before
    run("undo")
    assert listed(run)["7"]["open"] == 2  # just the validations
    run("undo")
    assert "7" not in listed(run)
    run("undo")
    assert listed(run) == {}
    for _ in range(3):
        run("redo")
    assert listed(run) == before
    assert "is sound" in run("check")
