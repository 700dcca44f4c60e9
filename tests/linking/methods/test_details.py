"""The small things that turn a meaning, each among the names that it could be taken for."""

import pytest

from curator_app.linking.methods import create_method
from tests.linking.texts import marked, vocabulary

NAMES = [
    "coagulation disorder",
    "factor XII deficiency<1",
    "factor XIII deficiency<1",
    "factor 5 deficiency<1",
    "natural killer cell",
    "CD16-positive natural killer cell<5",
    "CD16-negative natural killer cell<5",
    "iron",
    "iron(2+)|Fe(2+)<8",
    "iron(3+)|Fe(3+)<8",
    "migraine",
    "migraine with aura<11",
    "migraine without aura<11",
    "toxic goiter",
    "nontoxic nodular goiter",
    "hypertension of the eye|ocular hypertension",
    "low eye pressure|ocular hypotension disorder",
    "acute renal failure",
    "chronic kidney failure",
    "cobalt|Co",
    "carbon monoxide|CO",
    "tocopherol",
    "alpha-tocopherol<22",
    "gamma-tocopherol<22",
    "cilium",
    "ciliary body",
    "phalanx",
    "pharynx",
    "chronic obstructive pulmonary disease",
    "sodium|Na",
    "missed abortion",
    "pharyngeal muscle",
    "calcium chloride",
    "barium chloride",
    "cell",
    "embryonic stem cell<35",
    "epithelial cell<35",
    "cheese",
    "Comté<38",
    "goat cheese<38",
]


@pytest.fixture(scope="module")
def method(tmp_path_factory):
    return create_method("combined", vocabulary(tmp_path_factory.mktemp("terms"), *NAMES))


def ranked(method, text):
    return method.rank(marked(f"[{text}]"))[0]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("factor 13 deficiency", "factor XIII deficiency"),
        ("severe deficiency of factor 12", "factor XII deficiency"),
        ("Factor V deficiency", "factor 5 deficiency"),
        ("CD16- natural killer cells", "CD16-negative natural killer cell"),
        ("CD16+ NK cells", "CD16-positive natural killer cell"),
        ("CD16− NK cells", "CD16-negative natural killer cell"),
        ("Fe3+", "iron(3+)"),
        ("Fe²⁺", "iron(2+)"),
        ("Fe++", "iron(2+)"),
        ("migraine, no aura", "migraine without aura"),
        ("aura-free migraine", "migraine without aura"),
        ("non-toxic goitre", "nontoxic nodular goiter"),
        ("ocular hypotension", "low eye pressure"),
        ("chronic renal failure", "chronic kidney failure"),
        ("CO", "carbon monoxide"),
        ("Co", "cobalt"),
        ("γ-tocopherol", "gamma-tocopherol"),
        ("a-tocopherol", "alpha-tocopherol"),
        ("cilia", "cilium"),
        ("phalanges", "phalanx"),
        ("COPD", "chronic obstructive pulmonary disease"),
        ("T:27", "phalanx"),
        ("Na", "sodium"),
        ("CaCl(2)", "calcium chloride"),
        ("pharyngeal", "pharynx"),
        ("ES cells", "embryonic stem cell"),
        ("Comte cheese", "Comté"),
    ],
)
def test_a_detail_decides_the_answer(method, text, label):
    assert list(map(method.ontology.label, ranked(method, text).predicted)) == [label]


@pytest.mark.parametrize("text", ["missing", "NA", "not collected", "green umbrella", "???"])
def test_nothing_fits_a_text_that_names_nothing(method, text):
    ranking = ranked(method, text)
    assert ranking.predicted == ()
    assert ranking.confidence > 0.5


@pytest.mark.parametrize("text", ["factor 7 deficiency", "iron(4+)", "non-ocular hypertension"])
def test_a_name_that_differs_in_a_detail_is_never_a_sure_answer(method, text):
    ranking = ranked(method, text)
    assert not ranking.predicted or ranking.confidence < 0.8
