"""How likely each paper is to be included, learned from those that are screened."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping

from curator_app.project.papers.features import PaperWords
from curator_app.project.storage.documents import (
    DocumentState,
    Screening,
)

PRESUMED_EXCLUDED, PRESUMED_WEIGHT = 200, 0.3
"""Most unscreened papers will be excluded, so a sample of them shows what is ordinary."""
MAYBE_WEIGHT = 0.5
SVM_C = 0.03
"""Small, because a close fit to a few included papers misses those that are unlike them."""
NEIGHBOURS_SHARE = 0.3
"""Of a paper's score. It carries the evidence to papers that use other words for the topic."""

_ORDER: tuple[Screening, ...] = ("unscreened", "maybe", "included", "excluded")


def relevance(words: PaperWords, screenings: Mapping[str, Screening]) -> dict[str, float]:
    """Higher is likelier. There is no score until a paper is included, or marked as maybe."""
    import numpy as np
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    said = np.array([screenings.get(id, "unscreened") for id in words.ids], dtype=object)
    wanted, unscreened = (said == "included") | (said == "maybe"), said == "unscreened"
    if not words.weights.nnz or not wanted.any() or wanted.all():
        return {}
    weights = np.where(unscreened, 0.0, np.where(said == "maybe", MAYBE_WEIGHT, 1.0))
    rng = np.random.default_rng(int(unscreened.sum()))
    weights[rng.permutation(np.flatnonzero(unscreened))[:PRESUMED_EXCLUDED]] = PRESUMED_WEIGHT
    weights[wanted] *= weights[~wanted].sum() / weights[wanted].sum()
    rows = np.flatnonzero(weights)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = LinearSVC(C=SVM_C, tol=1e-2, random_state=0)
        model.fit(words.weights[rows], wanted[rows], sample_weight=weights[rows])
    own = words.weights @ model.coef_[0].astype(np.float32)
    scores = (1 - NEIGHBOURS_SHARE) * own + NEIGHBOURS_SHARE * (words.neighbours @ own)
    return dict(zip(words.ids, scores.tolist(), strict=True))


def likeliest_first(
    ids: Iterable[str], states: Mapping[str, DocumentState], scores: Mapping[str, float]
) -> list[str]:
    """The unscreened papers, then maybe, included and excluded. Ties keep their order."""
    places = {id: _ORDER.index(state.screening) for id, state in states.items() if state.decided}
    by_score = sorted(ids, key=lambda id: -scores.get(id, -1e9))
    return sorted(by_score, key=lambda id: places.get(id, 0))
