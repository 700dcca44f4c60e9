import json

import pytest

from tests.evaluation.habitats import document, write_habitats, write_pubtator, write_vectors


@pytest.fixture
def evaluate(curator, tmp_path):
    scored = write_pubtator(
        tmp_path / "scored.txt",
        document("1", ("Cheeses", "H:3"), ("goat and cow milk", "H:5", "H:6"), ("mud", "H:7")),
        document("2", ("soil", "H:7+H:8"), ("lava", "H:404"), ("chese", "H:3")),
        document("3", ("sea water", "H:8"), ("SW", "H:8"), opening="In sea water (SW) we saw"),
    )

    def run(*options, method="dictionary", path=scored):
        ontology = write_habitats(tmp_path)
        return curator("evaluate", "--ontology", ontology, "--method", method, *options, path)

    return run


@pytest.fixture
def training(tmp_path):
    return write_pubtator(tmp_path / "train.txt", document("9", ("mud", "H:7"), ("brie", "H:4")))


def as_json(outcome):
    code, out, err = outcome
    assert code == 0, err
    return json.loads(out)


def test_every_labelled_mention_counts(evaluate):
    outcome = evaluate("--json")
    result = as_json(outcome)
    assert (result["mentions"], result["accuracy"]) == (8, 2.5 / 8)
    assert result["acc_at"] == dict.fromkeys(["1", "3", "5", "10"], 3 / 8)
    assert "warning: 1 of the 8 scored mentions have a concept" in outcome[2]


def test_lenient_accuracy_tells_a_composite_from_several_labels(evaluate, tmp_path):
    for joined, expected in (("H:7+H:8", 1), ("H:7|H:8", 0), ("H:7+H:8|H:7", 1)):
        path = write_pubtator(tmp_path / "one.txt", document("1", ("soil", joined)))
        result = as_json(evaluate("--json", path=path))
        assert (result["accuracy"], result["measures"]["lenient"]["value"]) == (0.5, expected)


def test_the_text_names_each_measure_with_equation_4_first(evaluate, training):
    code, out, _ = evaluate("--train", training)
    assert code == 0
    assert out.splitlines()[2].split()[:4] == ["Accuracy", "(equation", "4)", "31.2%"]
    for name in ("equation 1", "equation 3", "lenient", "Wang", "discarded", "Zero-shot", "sha256"):
        assert name in out


def test_ablation_shows_what_each_step_gives(evaluate, tmp_path):
    typos = tmp_path / "typos.csv"
    typos.write_text("Typo;Correction\nChese;cheese\n")
    result = as_json(evaluate("--ablate", "--typos", typos, "--json"))
    assert result["accuracy"] == 5.5 / 8
    assert {each["name"]: each["difference"]["value"] * 8 for each in result["comparisons"]} == {
        "without case": 0,
        "without abbreviations": -1,
        "without composites": -1,
        "without typos": -1,
        "without any preprocessing": -3,
    }
    steps = as_json(evaluate("--without", "composites", "--json"))["protocol"]["preprocessing"]
    assert (steps["abbreviations"], steps["composites"]) == (True, False)


def test_a_cut_down_ontology_is_flagged_and_recorded(evaluate, training):
    outcome = evaluate("--restrict", "used", "--json")
    assert "inflates" in outcome[2]
    assert as_json(outcome)["protocol"]["ontology"]["concepts_searched"] == 5
    only_training = as_json(evaluate("--restrict", "train", "--train", training, "--json"))
    assert (only_training["mentions"], only_training["accuracy"]) == (8, 0.5 / 8)


def test_two_methods_and_two_sets_of_vectors_are_compared(evaluate, training, tmp_path):
    vectors = write_vectors(tmp_path / "v.txt", {"chese": [1, 0], "cheese": [1, 0], "cave": [0, 1]})
    options = ("--train", training, "--compare", "sieve", "--compare-vectors", vectors, "--json")
    (compared,) = as_json(evaluate(*options))["comparisons"]
    assert (compared["name"], compared["accuracy"]) == ("sieve with v.txt", 4.5 / 8)
    assert compared["protocol"]["vectors"]["name"] == "v.txt"


def test_a_branch_is_measured_in_the_whole_hierarchy(evaluate, tmp_path):
    path = write_pubtator(tmp_path / "one.txt", document("1", ("brie", "H:3")))
    whole, branch = (
        as_json(evaluate(*root, "--json", path=path)) for root in ([], ["--root", "H:2"])
    )
    assert 0 < branch["measures"]["wang"]["value"] == whole["measures"]["wang"]["value"] < 1


def test_scoring_on_the_training_documents_is_flagged(evaluate, training):
    assert "also training documents" in evaluate("--train", training, path=training)[2]


def test_bad_requests_get_one_message(evaluate, tmp_path):
    unlabelled = write_pubtator(tmp_path / "plain.txt", document("1", "soil"))
    typos = tmp_path / "typos.tsv"
    typos.write_text("typo\tcorrection\nsol\tsoil\nsol\tsole\n")
    for outcome, message in (
        (evaluate(path=unlabelled), "Give labelled documents"),
        (evaluate("--folds", 4), "4 folds from 3"),
        (evaluate("--restrict", "train"), "Add --train"),
        (evaluate("--compare", "oracle"), "--compare takes one of"),
        (evaluate("--typos", typos), "typos.tsv, line 3"),
        (evaluate(method="biosyn"), "curator train --method biosyn"),
        (evaluate("--model", tmp_path, method="c-norm"), "holds no whole c-norm model"),
    ):
        assert (outcome[0], outcome[1]) == (1, "")
        assert message in outcome[2]
