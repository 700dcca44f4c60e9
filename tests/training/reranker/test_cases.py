import random

import pytest

from curator_app.linking.method import Context
from curator_app.linking.models.reranker import is_held_out, worded_pair
from curator_app.ontology import open_ontology
from curator_app.training.made_up import contrary, made_up_value
from curator_app.training.plan import read_values
from curator_app.training.request import TrainingSource
from curator_app.training.reranker.cases import mine_cases

TERMS = """id\tname\tsynonyms\tparents
T:1\torgan\t\t
T:2\tkidney\tren\tT:1
T:3\tleft kidney\t\tT:2
T:4\tright kidney\t\tT:2
T:5\tkidney stone\t\t
T:6\tliver\t\tT:1
T:7\tincreased kidney size\t\t
"""


@pytest.fixture
def organs(tmp_path):
    (tmp_path / "terms.tsv").write_text(TERMS)
    return open_ontology(tmp_path / "terms.tsv")


def from_values(organs, tmp_path, rows, hold_out=False):
    (tmp_path / "values.tsv").write_text("\n".join(["value\tanswers", *rows]))
    source = TrainingSource(organs, values=read_values(tmp_path / "values.tsv", organs))
    return mine_cases(source, hold_out, random.Random(0), Context())


def test_a_value_meets_its_answer_its_parent_and_its_rivals(organs, tmp_path):
    (case,) = from_values(organs, tmp_path, ["Kidney (left)\tT:3"])
    assert (case.mention, case.right) == ("kidney ( left )", ("left kidney",))
    assert case.parents == ("kidney",)
    assert "right kidney" in case.wrong
    assert case.broader == {"kidney", "organ"}


def test_neither_another_answer_nor_the_very_name_is_taught_as_wrong(organs, tmp_path):
    both, named = from_values(organs, tmp_path, ["one kidney\tT:3|T:4", "kidney stone\tT:2"])
    assert set(both.right) == {"left kidney", "right kidney"}
    assert set(both.right).isdisjoint(both.wrong)
    assert "kidney stone" not in named.wrong


def test_held_out_texts_are_learned_only_where_no_ranker_needs_them(organs, tmp_path):
    texts = [f"kidney {number}" for number in range(40)]
    rows = [f"{text}\tT:2" for text in texts]
    kept = [case.mention for case in from_values(organs, tmp_path, rows, hold_out=True)]
    assert kept == [text for text in texts if not is_held_out(text)]
    assert 20 < len(kept) < len(from_values(organs, tmp_path, rows)) == 40


def test_a_made_up_value_never_names_a_better_concept_than_its_answer(organs):
    source = TrainingSource(organs, synonyms=8)
    runs = (mine_cases(source, False, random.Random(seed), Context()) for seed in range(150))
    cases = [case for run in runs for case in run]
    of_kidney = [case.mention.split() for case in cases if case.right == ("kidney",)]
    assert len(of_kidney) > 30
    assert not [words for words in of_kidney if {"kidney", "left"} <= set(words)]
    assert any(not case.right and case.parents == ("kidney",) for case in cases)


def test_a_direction_may_be_reworded_but_is_never_turned(organs):
    name, row = "increased kidney size", organs.row("T:7")
    values = {made_up_value(organs, row, name, random.Random(seed)) for seed in range(200)}
    assert "elevated kidney size" in values
    assert not [value for value in values if "decreased" in value or "reduced" in value]


@pytest.mark.parametrize(
    ("name", "opposites"),
    [
        ("hypertension", {"hypotension"}),
        ("non-ciliated cell", {"ciliated cell"}),
        ("migraine without aura", {"migraine with aura", "migraine w/ aura"}),
        ("somite 7", {"somite 8", "somite 9", "somite 17"}),
        ("liver", {None}),
    ],
)
def test_contrary_names(name, opposites):
    assert {contrary(name, random.Random(seed)) for seed in range(40)} == opposites


@pytest.mark.parametrize(
    ("text", "names", "pair"),
    [
        ("Tumours", ["Neoplasms", "Cancer", "Tumor"], ("tumors", "tumor = neoplasms")),
        ("skin injury", ["Injuries, Skin", "Skin Injury"], ("skin injury", "skin injury")),
        ("CD4(-) cell (type II)", ["cell"], ("cd 4 negative cell ( type 2 )", "cell")),
        ("Water > Lake", ["lake"], ("water > lake", "lake")),
        ("age > 65", ["age"], ("age above 65", "age")),
    ],
)
def test_the_wording_of_a_pair(text, names, pair):
    assert worded_pair(text, names) == pair
