import csv

import pytest

from curator_app.evaluation import measures
from curator_app.evaluation.hierarchy import Hierarchy
from curator_app.ontology import open_ontology
from tests.evaluation.habitats import habitats


@pytest.mark.parametrize(
    ("predicted", "gold", "equations_1_3_4"),
    [
        ("a", "a", (1, 1, 1)),
        ("b", "a", (0, 0, 0)),
        ("a", "ab", (1, 0.5, 0.5)),
        ("abcd", "a", (1, 1, 0.25)),
        ("cb", "ab", (0, 0.5, 0.5)),
        ("aa", "a", (1, 1, 1)),
        ("", "a", (0, 0, 0)),
        ("a", "", (0, 0, 0)),
        ("", "", (1, 1, 1)),
    ],
)
def test_equations(predicted, gold, equations_1_3_4):
    scores = (measures.strict_accuracy, measures.share_found, measures.accuracy)
    assert tuple(score(list(predicted), list(gold)) for score in scores) == equations_1_3_4


def test_a_hit_is_any_gold_concept_within_the_first_k():
    hits = [measures.hit_at(["x", "y", "b"], ["a", "b"], k) for k in (1, 2, 3, 10)]
    assert hits == [False, False, True, True]


def test_lenient_takes_one_concept_of_a_part_but_every_part():
    assert measures.lenient_accuracy(["a"], [("a", "b")]) == 1
    assert measures.lenient_accuracy(["a"], [("a",), ("b",)]) == 0
    assert measures.lenient_accuracy(["c", "a", "x"], [("a",), ("b", "c")]) == 1
    assert measures.lenient_accuracy([], [()]) == 1
    assert measures.lenient_accuracy(["a"], [()]) == 0


def test_wang_similarity_by_hand(tmp_path):
    wang = Hierarchy(habitats(tmp_path)).wang_similarity
    shared = 2 * (0.65 + 0.65**2)
    assert wang(["H:2"], ["H:7"]) == pytest.approx(shared / (2 + shared))
    assert wang(["H:2", "H:7"], ["H:7"]) == pytest.approx((wang(["H:2"], ["H:7"]) + 2) / 3)
    assert (wang(["H:2"], ["H:404"]), wang([], ["H:2"]), wang([], [])) == (0, 0, 1)


def test_ancestor_distance_takes_the_shortest_way_up_and_down(tmp_path):
    distance = Hierarchy(habitats(tmp_path)).ancestor_distance
    assert [distance(["H:9"], [each]) for each in ("H:9", "H:3", "H:4", "H:8")] == [0, 1, 2, 3]
    assert distance([], ["H:3"]) is None
    assert distance(["H:3"], ["H:404"]) is None


def test_wang_similarity_equals_the_organisers(corpora):
    folder = corpora / "ontobiotope"
    hierarchy = Hierarchy(open_ontology(next(folder.glob("*.obo"))))
    with (folder / "wang_reference_values.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) == 15
    for row in rows:
        predicted, gold = (
            row[f"{side}_ids"].replace("|", " ").split() for side in ("predicted", "gold")
        )
        assert hierarchy.wang_similarity(predicted, gold) == pytest.approx(float(row["wang_0.65"]))
