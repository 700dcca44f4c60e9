import numpy as np
import pytest

from curator_app.linking.methods.combined.ranker.logistic import probability, refitted
from curator_app.linking.methods.combined.ranker.network import (
    LabelledList,
    Network,
    Schedule,
    chances_of,
)


def labelled_lists(chance, count):
    """The right candidate is the one whose first two features agree best: no line separates it."""
    lists = chance.uniform(-1, 1, (count, 5, 3)).astype(np.float32)
    right = (lists[..., 0] * lists[..., 1]).argmax(axis=1)
    return [
        LabelledList(candidates, np.eye(5)[at]) for candidates, at in zip(lists, right, strict=True)
    ]


def test_gradients_match_finite_differences():
    chance = np.random.default_rng(0)
    network = Network([each.astype(float) for each in Network.untrained(3, chance).weights])
    batch = labelled_lists(chance, 4)

    def loss():
        return -np.mean([np.log(chances_of(network.scores(e.features))) @ e.target for e in batch])

    for weights, gradient in zip(
        network.weights, network._gradients(batch, 0, chance), strict=True
    ):
        at, before = np.abs(gradient).argmax(), loss()
        weights.flat[at] += 1e-6
        assert (loss() - before) / 1e-6 == pytest.approx(gradient.flat[at], rel=1e-2)


def test_it_learns_an_interaction():
    chance = np.random.default_rng(0)
    schedule = Schedule(epochs=15, rate=1e-2, pull=0)
    network = Network.untrained(3, chance).trained(
        labelled_lists(chance, 600), schedule, chance, lambda: 0
    )
    hits = [
        each.target[network.scores(each.features).argmax()] for each in labelled_lists(chance, 200)
    ]
    assert np.mean(hits) > 0.8


def test_a_logistic_leaves_its_start_only_as_far_as_the_evidence_goes():
    start = np.array([2.0])
    quarter = [([1.0], outcome, 1.0) for outcome in (True, False, False, False)]
    assert probability(refitted(start, quarter, 2.0), [1.0]) > 0.6
    assert probability(refitted(start, quarter * 500, 2.0), [1.0]) == pytest.approx(0.25, abs=0.01)
