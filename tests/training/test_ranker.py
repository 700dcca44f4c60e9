import json
import random

import pytest

from curator_app.locations import shipped_resources
from curator_app.ontology import open_ontology
from curator_app.training.ranker.invented import invent

SAMPLE = shipped_resources() / "sample"


def test_a_ranker_is_trained_from_a_plan_and_used(curator, tmp_path, monkeypatch):
    monkeypatch.setenv("SAMPLE", str(SAMPLE))
    plan, out = tmp_path / "plan.toml", tmp_path / "ranker"
    plan.write_text(
        '[[source]]\nontology = "$SAMPLE/vocabulary.obo"\nsynonyms = 60\n'
        'train = ["$SAMPLE/earlier.pubtator"]\ntypes = ["Disease"]\n'
        '[[source]]\nontology = "$SAMPLE/taxdump"\nsynonyms = 30\n'
    )
    code, _, err = curator("train", "--method", "combined", "--plan", plan, "--out", out)
    assert code == 0, err
    options = ("--ontology", SAMPLE / "vocabulary.obo", "--type", "Disease", "--json")
    trained, shipped = (
        json.loads(curator("evaluate", *options, *model, SAMPLE / "texts.pubtator")[1])
        for model in (("--model", out), ())
    )
    assert trained["accuracy"] > 0.7
    assert trained["protocol"] != shipped["protocol"]


@pytest.mark.parametrize(
    ("plan", "complaint"),
    [
        ("[[source", "not TOML"),
        ("source = 3", "lists no sources"),
        ("[[source]]\nsynonyms = 3", "`ontology`"),
        ('[[source]]\nontology = "a"\ntrain = "b"', "`train`"),
    ],
)
def test_a_bad_plan_is_named(curator, tmp_path, plan, complaint):
    (tmp_path / "plan.toml").write_text(plan)
    code, _, err = curator("train", "--plan", tmp_path / "plan.toml", "--out", tmp_path / "out")
    assert code == 1
    assert "plan.toml" in err
    assert complaint in err


def test_training_never_writes_over_a_folder(curator, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    options = ("--ontology", SAMPLE / "vocabulary.obo", "--synonyms", 20, "--method", "combined")
    code, _, err = curator("train", *options, "--out", tmp_path)
    assert (code, "in use" in err) == (1, True)
    assert [each.name for each in tmp_path.iterdir()] == ["notes.txt"]


def test_invented_mentions_include_some_finer_than_any_concept():
    whole = open_ontology(SAMPLE / "vocabulary.obo")
    smaller, documents = invent(whole, 30, random.Random(0))
    mentions = [mention for document in documents for mention in document.mentions]
    gone = {whole.label(concept) for concept in whole.ids if concept not in smaller}
    assert gone
    assert gone <= {mention.text for mention in mentions}
    assert all(concept in smaller for mention in mentions for concept in mention.concepts)
