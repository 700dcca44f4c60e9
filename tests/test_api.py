import inspect
import subprocess
import sys

import pytest

import curator_app
from curator_app.locations import shipped_resources

SAMPLE = shipped_resources() / "sample"

OFFERED = {
    "load_ontology": ["path", "root"],
    "read_project": ["path"],
    "Linker": ["ontology", "train", "types", "method", "model"],
    "Linker.link": ["self", "mention", "context", "k"],
    "Linker.link_files": ["self", "paths", "k"],
    "Ontology.concept": ["self", "concept_id"],
    "Ontology.search": ["self", "query", "limit"],
}


@pytest.fixture(scope="module")
def diseases():
    return curator_app.load_ontology(str(SAMPLE / "vocabulary.obo"), root="SAMPLE:0100")


@pytest.mark.parametrize("name", OFFERED)
def test_what_was_offered_stays(name):
    offered = curator_app
    for part in name.split("."):
        offered = getattr(offered, part)
    assert list(inspect.signature(offered).parameters)[: len(OFFERED[name])] == OFFERED[name]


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


def test_reading_a_project(curator, tmp_path):
    project = tmp_path / "p.curator"
    curator("new", project)
    curator("import", project, SAMPLE / "texts.pubtator", "--as", "validated")
    first = curator_app.read_project(project)[0]
    assert (first["status"], first["concepts"]) == ("accepted", ["SAMPLE:0108"])


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "curator_app", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "PySide6", "sqlite_utils", "onnxruntime", "torch", "pronto"}
