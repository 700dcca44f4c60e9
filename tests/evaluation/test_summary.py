import json
from dataclasses import replace

import pytest

from curator_app.evaluation.scored import ScoredMention
from curator_app.evaluation.summary import summarize
from curator_app.evaluation.tables import as_text, summary_tables
from tests.evaluation.habitats import habitats

MENTIONS = [
    ScoredMention("a", "Cheese", ("H:3",), ("H:3",), ("H:3",), 0.99),
    ScoredMention("a", "cheese", ("H:3",), ("H:3",), ("H:3",), 0.99),
    ScoredMention("b", "milk", ("H:5", "H:6"), ("H:5",), ("H:5",), 0.5),
    ScoredMention("b", "dirt", ("H:7",), ("H:8",), ("H:8", "H:7"), 0.96),
    ScoredMention("c", "sea water", ("H:8",), ("H:7",), ("H:7",), None),
]
TRAINING = [("cheese", frozenset({"H:3"})), ("milk", frozenset({"H:5"})), ("x", frozenset({"H:7"}))]


def test_headline_figures():
    summary = summarize(MENTIONS, TRAINING)
    assert (summary["mentions"], summary["documents"], summary["accuracy"]) == (5, 3, 0.5)
    assert summary["acc_at"] == {"1": 0.6, "3": 0.8, "5": 0.8, "10": 0.8}
    assert summary["measures"]["lenient"]["value"] == 0.6
    assert summary["unseen_accuracy"] == 0
    assert summary["confident"] == {"threshold": 0.95, "mentions": 3, "right": 2}
    assert json.loads(json.dumps(summary, allow_nan=False)) == summary


def test_breakdown():
    groups = summarize(MENTIONS, TRAINING)["breakdown"]
    found = {
        name: (g["mentions"], g["measures"]["accuracy"]["value"]) for name, g in groups.items()
    }
    assert found == {
        "seen_text": (3, pytest.approx(2.5 / 3)),
        "unseen_text": (2, 0),
        "seen_concept": (3, pytest.approx(2 / 3)),
        "zero_shot": (2, 0.25),
        "several_concepts": (1, 0.5),
        "ambiguous_text": (1, 0.5),
    }


def test_a_mention_that_says_what_was_seen_is_believed():
    unseen = [replace(mention, seen_text=False) for mention in MENTIONS]
    assert "seen_text" not in summarize(unseen, TRAINING)["breakdown"]


def test_what_cannot_be_measured_is_left_out():
    summary = summarize([replace(MENTIONS[0], confidence=None)])
    assert "wang" not in summary["measures"]
    assert (summary["breakdown"], summary["bm25_protocol"], summary["confident"]) == (
        {},
        None,
        None,
    )
    assert summarize([])["accuracy"] is None
    assert summary_tables(summarize([])) == []


def test_the_species_protocol_is_shown_with_what_it_discards(tmp_path):
    ontology = habitats(tmp_path)
    summary = summarize([replace(mention, ontology=ontology) for mention in MENTIONS])
    protocol = summary["bm25_protocol"]
    # The second cheese is a repeat, and BM25 cannot get from dirt to soil.
    assert (protocol["distinct"], protocol["kept"]) == (4, 3)
    assert protocol["accuracy"]["value"] == pytest.approx(2 / 3)
    shown = as_text(summary_tables(summary)[-1])
    assert all(share in shown for share in ("66.7%", "40.0%", "25.0%"))
