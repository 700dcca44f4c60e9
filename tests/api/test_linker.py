import csv
import io
import json
import subprocess
import sys

import pytest

import curator_app
from curator_app.locations import shipped_resources

SAMPLE = shipped_resources() / "sample"


@pytest.fixture(scope="module")
def diseases():
    return curator_app.load_ontology(str(SAMPLE / "vocabulary.obo"), root="SAMPLE:0100")


def test_looking_concepts_up(diseases):
    assert diseases.search("Wilson dis")[0]["id"] == "SAMPLE:0108"
    assert diseases.concept("SAMPLE:0103")["parents"] == ("SAMPLE:0102",)
    with pytest.raises(curator_app.CuratorError, match="SAMPLE:9"):
        diseases.concept("SAMPLE:9")


def test_linking_a_mention_and_files(diseases):
    linker = curator_app.Linker(diseases, train=SAMPLE / "earlier.pubtator", types="Disease")
    line = linker.link("WD", context="Wilson disease (WD)", k=2)
    assert (line["predicted"], line["spans"]) == (["SAMPLE:0108"], [[16, 18]])
    assert len(line["proposals"]) == 2
    assert {line["type"] for line in linker.link_files(SAMPLE / "texts.pubtator")} == {"Disease"}
    with pytest.raises(curator_app.CuratorError, match="not in its context"):
        linker.link("WD", context="asthma")


def obo(path, **labels):
    terms = (f"[Term]\nid: {id.replace('_', ':')}\nname: {label}\n" for id, label in labels.items())
    path.write_text("\n".join([f"format-version: 1.2\nontology: {path.stem}\n", *terms]))
    return path


@pytest.fixture
def two(tmp_path):
    """Both have water. Only the first has soil, and only the second liver."""
    first = obo(tmp_path / "a.obo", A_1="soil", A_2="water", A_3="sediment")
    second = obo(tmp_path / "b.obo", B_1="liver", B_2="water", B_3="kidney")
    (tmp_path / "in.tsv").write_text("mention\nsoil\nliver\nwater\n")
    return first, second, tmp_path / "in.tsv"


def answers(out):
    return [json.loads(line)["predicted"] for line in out.splitlines()]


def test_a_linker_prefers_its_ontologies_in_order(two):
    first, second = map(curator_app.load_ontology, two[:2])
    records = curator_app.Linker([first, second]).link_values(["soil", "liver", "water"])
    assert [(r["id"], r["label"]) for r in records] == [
        ("A:1", "soil"),
        ("B:1", "liver"),
        ("A:2", "water"),
    ]
    assert curator_app.Linker([second, first]).link("water")["predicted"] == ["B:2"]


@pytest.mark.parametrize("ontologies", [[], "a.obo", ["a.obo"]])
def test_a_linker_needs_loaded_ontologies(ontologies):
    with pytest.raises(curator_app.CuratorError):
        curator_app.Linker(ontologies)


def test_link_answers_as_a_project_with_a_fallback_does(curator, two, tmp_path):
    first, second, mentions = two
    _, out, _ = curator("link", "--ontology", first, "--ontology", second, mentions)
    with curator_app.Project.new(tmp_path / "p.curator") as project:
        project.add_ontology(first)
        project.add_ontology(second, fallback=True)
        project.import_(mentions)
        project.propose()
        in_project = [mention["predicted"] for mention in project.mentions()]
    assert answers(out) == in_project == [["A:1"], ["B:1"], ["A:2"]]


def test_a_lesson_about_the_fallback_is_learned(curator, two, tmp_path):
    first, second, mentions = two
    (tmp_path / "known.tsv").write_text("mention\tconcepts\nthe bean-shaped one\tB:3\n")
    mentions.write_text("mention\nthe bean-shaped one\n")
    both = ("--ontology", first, "--ontology", second)
    assert answers(curator("link", *both, "--train", tmp_path / "known.tsv", mentions)[1]) == [
        ["B:3"]
    ]


def test_a_root_or_a_rank_narrows_the_ontology_that_has_it(curator, two):
    first, second, mentions = two
    both = ("--ontology", first, "--ontology", second)
    assert answers(curator("link", *both, "--root", "A:1", mentions)[1]) == [
        ["A:1"],
        ["B:1"],
        ["B:2"],
    ]
    code, _, err = curator("link", *both, "--root", "C:1", mentions)
    assert (code, "C:1" in err) == (1, True)
    taxa = ("--ontology", SAMPLE / "taxdump", "--rank", "species")
    assert answers(curator("link", *taxa, "--ontology", second, mentions)[1])[1] == ["B:1"]
    assert curator("link", *both, "--rank", "species", mentions)[0] == 1


@pytest.mark.parametrize("command", ["evaluate", "simulate"])
def test_a_command_for_one_ontology_drops_none_in_silence(curator, two, command):
    labelled = (
        "--ontology",
        SAMPLE / "vocabulary.obo",
        "--method",
        "bm25",
        SAMPLE / "earlier.pubtator",
    )
    assert curator(command, *labelled)[0] == 0
    assert curator(command, "--ontology", two[0], *labelled)[:2] == (2, "")


def test_ontologies_whose_ids_clash_are_refused(curator, two, tmp_path):
    clashing = obo(tmp_path / "c.obo", A_1="liver", A_2="kidney")
    code, out, err = curator("link", "--ontology", two[0], "--ontology", clashing, two[2])
    assert (code, out, "A:1" in err) == (1, "", True)


def test_link_prints_a_table_in_which_text_stays_text(curator, two):
    first, _, mentions = two
    mentions.write_text('mention\nsoil\n=1+1\n"wet\tsoil"\n')
    lines = map(json.loads, curator("link", "--ontology", first, mentions)[1].splitlines())
    out = curator("link", "--ontology", first, "--format", "tsv", mentions)[1]
    rows = list(csv.DictReader(io.StringIO(out), delimiter="\t"))
    assert [row["text"] for row in rows] == ["soil", "'=1+1", "wet\tsoil"]
    assert (rows[0]["predicted"], rows[0]["labels"], rows[0]["end"]) == ("A:1", "soil", "4")
    confidences = [line["confidence"] for line in lines]
    assert [float(row["confidence"]) for row in rows] == pytest.approx(confidences, abs=1e-4)


def test_a_linker_reads_a_sheets_columns(diseases):
    lines = curator_app.Linker(diseases).link_files(SAMPLE / "march.csv", columns="disease")
    assert (lines[0]["text"], lines[0]["type"]) == ("mastitis", "disease")


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "curator_app", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "PySide6", "sqlite_utils", "onnxruntime", "torch", "pronto"}
