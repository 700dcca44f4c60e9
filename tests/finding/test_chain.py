import re
from collections import Counter
from itertools import product

import numpy as np
import pytest

from curator_app.finding.chain import LEAST_CHANCE, TagChain
from curator_app.finding.learning.crf import WordFeatures, fit_crf
from curator_app.finding.words import OUTSIDE, SINGLE, TAGS
from curator_app.progress import silent


def test_span_chances_are_those_of_counting_every_tagging():
    scores = np.random.default_rng(0).normal(size=(5, len(TAGS)))
    total, spans = 0, Counter()
    for tags in product(range(len(TAGS)), repeat=5):
        spelt = "".join(TAGS[tag] for tag in tags)
        if all(re.fullmatch("(O|S|BI*E)*", sentence) for sentence in (spelt[:3], spelt[3:])):
            weight = np.exp(scores[range(5), tags].sum())
            total += weight
            spans.update({each.span(): weight for each in re.finditer("S|BI*E", spelt)})
    chain = TagChain(scores, [(0, 3), (3, 5)])
    expected = {span: w / total for span, w in spans.items() if w / total >= LEAST_CHANCE}
    assert chain.span_chances() == pytest.approx(expected)
    assert chain.log_total == pytest.approx(np.log(total))


def features(words):
    """Sentences of one word, each of which the first day thinks is 30% likely a mention."""
    start = np.full((len(words), len(TAGS)), -9, np.float32)
    start[:, [OUTSIDE, SINGLE]] = np.log([0.7, 0.3])
    sentences = [(at, at + 1) for at in range(len(words))]
    values = np.zeros((len(words), 1), np.float32)
    return WordFeatures(sentences, start, np.array(words)[:, None], values)


def test_the_crf_moves_the_words_it_has_met_and_leaves_the_others_near_their_start():
    crf = fit_crf(features([1, 2, 2] * 20), np.array([SINGLE, OUTSIDE, OUTSIDE] * 20), silent)
    chances = crf.chances(features([1, 2, 3]))
    assert chances[0, 1] > 0.9 and chances.get((1, 2), 0) < 0.1
    assert chances[2, 3] == pytest.approx(0.3, abs=0.03)
