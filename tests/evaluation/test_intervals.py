import numpy as np
import pytest

from curator_app.evaluation.intervals import estimate_means, paired_test


def estimate(documents, scores, seed=0):
    return estimate_means(list(map(str, documents)), np.array(scores, dtype=float)[:, None], seed)[
        0
    ]


def test_independent_mentions_give_the_binomial_interval():
    found = estimate(range(400), [0, 1] * 200)
    assert found["value"] == 0.5
    assert (found["low"], found["high"]) == pytest.approx((0.451, 0.549), abs=0.008)


def test_repeats_within_a_document_add_no_certainty():
    once = estimate(range(20), [0, 1] * 10)
    assert estimate([*range(20)] * 50, [0, 1] * 500) == once


def test_one_document_gives_no_interval_and_missing_scores_are_left_out():
    assert estimate("aab", [1, 0, np.nan]) == {"value": 0.5, "low": None, "high": None}
    assert estimate("ab", [np.nan, np.nan])["value"] is None


def test_the_seed_decides_the_interval():
    scores = np.linspace(0, 1, 30)
    assert estimate(range(30), scores, 1) == estimate(range(30), scores, 1)
    assert estimate(range(30), scores, 1) != estimate(range(30), scores, 2)


def test_paired_test_matches_the_exact_sign_test():
    # Winning all of four documents happens by chance in 2 of 16 ways, however many mentions.
    found = paired_test(list("abcd") * 25, [1] * 100, [0] * 100)
    assert found["difference"]["value"] == 1
    assert found["p_value"] == 2 / 16


def test_a_small_steady_gain_is_significant_and_no_gain_is_not():
    documents, scores = list(map(str, range(40))), np.linspace(0, 0.9, 40)
    assert paired_test(documents, scores + 0.01, scores)["p_value"] < 0.001
    assert paired_test(documents, scores, scores)["p_value"] == 1
