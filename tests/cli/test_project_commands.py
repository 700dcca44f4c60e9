import json
import shutil

import pytest

from curator_app.locations import shipped_resources

SAMPLE = shipped_resources() / "sample"
DISEASES = ("--root", "SAMPLE:0100", "--type", "Disease")


@pytest.fixture
def run(curator, tmp_path, monkeypatch):
    """Runs a command that must succeed, beside a project with the sample's texts."""
    monkeypatch.chdir(tmp_path)

    def succeeding(*arguments):
        code, out, err = curator(*arguments)
        assert code == 0, err
        return out

    succeeding("new", "p.curator")
    succeeding("ontology", "add", "p.curator", SAMPLE / "vocabulary.obo", *DISEASES)
    succeeding("import", "p.curator", SAMPLE / "texts.pubtator", "--as", "reference")
    return succeeding


def decide(run, tmp_path, project, *rows):
    (tmp_path / "table.csv").write_text("\n".join(["document,start,end,concepts", *rows]))
    return run("decide", project, "table.csv", "--curator", project[0].upper())


def test_a_project_proposes_and_scores_as_link_and_evaluate_do(run, tmp_path):
    method = ("--method", "sieve", "--train", SAMPLE / "earlier.pubtator")
    alone = ("--ontology", SAMPLE / "vocabulary.obo", *DISEASES, *method, SAMPLE / "texts.pubtator")
    run("propose", "p.curator", *method)
    run("export", "p.curator", "all.jsonl", "--format", "jsonl", "--all")
    exported = list(map(json.loads, (tmp_path / "all.jsonl").read_text().splitlines()))
    linked = list(map(json.loads, run("link", *alone).splitlines()))
    diseases = [line for line in exported if line["type"] == "Disease"]
    assert [{key: line[key] for key in linked[0]} for line in diseases] == linked
    assert not any(line["proposals"] for line in exported if line["type"] != "Disease")
    report = json.loads(run("report", "p.curator", "--against", "reference", "--json"))
    evaluated = json.loads(run("evaluate", *alone, "--json"))
    assert (report["mentions"], report["decided"]) == (evaluated["mentions"], 0)
    assert report["accuracy"] == pytest.approx(evaluated["accuracy"])


def test_from_proposals_to_a_report_and_an_export(run, tmp_path):
    run("propose", "p.curator", "--method", "dictionary")
    rows = ("1001,50,64,SAMPLE:0108", "1001,82,95,SAMPLE:0103")
    assert "Decided: 2." in decide(run, tmp_path, "p.curator", *rows)
    assert "with dictionary" in run("propose", "p.curator")
    report = json.loads(run("report", "p.curator", "--json", "--full", "--html", "report.html"))
    figures = [report[key] for key in ("mentions", "decided", "actions", "accuracy")]
    assert figures == [2, 2, 1, 0.5]
    assert 0.5 < report["measures"]["wang"]["value"] < 1
    assert "liver cirrhosis (SAMPLE:0103)" in (tmp_path / "report.html").read_text("utf-8")
    assert "Wrote 2 mentions" in run("export", "p.curator", "out", "--format", "BRAT")
    assert "Undone" in run("undo", "p.curator")
    assert "0 decided" in run("check", "p.curator")
    assert "Redone" in run("redo", "p.curator")


def test_two_curators_merge_and_settle_a_disagreement_by_table(run, tmp_path):
    shutil.copy("p.curator", "q.curator")
    decide(run, tmp_path, "p.curator", "1001,50,64,SAMPLE:0108", "1001,82,95,SAMPLE:0102")
    decide(run, tmp_path, "q.curator", "1001,50,64,SAMPLE:0108", "1001,82,95,SAMPLE:0103")
    out = run("merge", "p.curator", "q.curator")
    assert "Cohen's kappa: 0.333" in out
    assert '"liver disease"\tP: SAMPLE:0102\tQ: SAMPLE:0103' in out
    decide(run, tmp_path, "p.curator", "1001,82,95,SAMPLE:0102")
    again = json.loads(run("merge", "p.curator", "q.curator", "--json"))
    assert (again["compared"], again["agreed"], again["disagreements"]) == (2, 1, [])


def test_mentions_are_found_in_plain_text_once(run, tmp_path):
    (tmp_path / "note.txt").write_text("Cirrhosis may follow Wilson disease.")
    run("import", "p.curator", "note.txt")
    assert "Added" in run("find", "p.curator")
    assert "no new mentions" in run("find", "p.curator")
    run("export", "p.curator", "out", "--format", "brat", "--all")
    lines = (tmp_path / "out" / "note.ann").read_text().splitlines()
    assert lines == ["T1\tDisease 0 9\tCirrhosis", "T2\tDisease 21 35\tWilson disease"]


def test_a_new_release_is_listed_and_followed(run, tmp_path):
    decide(run, tmp_path, "p.curator", "1001,50,64,SAMPLE:0108")
    text = (SAMPLE / "vocabulary.obo").read_text("utf-8")
    merged = text.replace("\nid: SAMPLE:0108\n", "\nid: SAMPLE:0999\nalt_id: SAMPLE:0108\n")
    (tmp_path / "new.obo").write_text(merged, "utf-8")
    assert "missing concepts: 1." in run("ontology", "add", "p.curator", "new.obo", *DISEASES)
    assert run("ontology", "list", "p.curator").endswith("new.obo\n")
    assert run("ontology", "outdated", "p.curator").endswith("SAMPLE:0108\tmerged\tSAMPLE:0999\n")
    assert run("ontology", "outdated", "p.curator", "--follow") == ""


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("new", "p.curator"), "exists already"),
        (("import", "p.curator", "nothing.txt"), "nothing.txt"),
        (("import", "p.curator", SAMPLE / "earlier.pubtator", "nothing.txt"), "nothing.txt"),
        (("ontology", "add", "p.curator", SAMPLE / "vocabulary.obo", "--root", "X:1"), "X:1"),
        (("propose", "p.curator", "--method", "guess"), "no method 'guess'"),
        (("decide", "p.curator", SAMPLE / "texts.pubtator"), "no header row"),
        (("export", "p.curator", "out", "--format", "doc"), "no format doc"),
        (("merge", "p.curator", SAMPLE / "texts.pubtator"), "not a Curator project"),
        (("restore", "p.curator", "99"), "no backup 99"),
        (("find", "p.curator", "--type", "Gene"), "No ontology serves the type Gene"),
        (("report", "."), "this is a folder"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(
    run, curator, tmp_path, arguments, complaint
):
    before = (tmp_path / "p.curator").read_bytes()
    code, out, err = curator(*arguments)
    assert (code, out, err.count("error:")) == (1, "", 1)
    assert complaint in err
    assert (tmp_path / "p.curator").read_bytes() == before
