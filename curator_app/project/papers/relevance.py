"""How likely each paper is to be included, learned from those that are screened."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from curator_app.corpus.model import Document
from curator_app.linking.text.spelling import stem, tokens
from curator_app.project.storage.documents import (
    DocumentState,
    Screening,
    paper_ids,
    stored_documents,
)
from curator_app.project.storage.store import Store

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

LONGEST_ABSTRACT = 4000
PRESUMED_EXCLUDED, PRESUMED_WEIGHT = 200, 0.3
"""Most unscreened papers will be excluded, so a sample of them shows what is ordinary."""
MAYBE_WEIGHT = 0.5
SVM_C = 0.03
"""Small, because a close fit to a few included papers misses those that are unlike them."""

_ORDER: tuple[Screening, ...] = ("unscreened", "maybe", "included", "excluded")
_PAPERS_PER_READ = 500


class PaperWords(NamedTuple):
    """The TF-IDF weights of each paper's stemmed words."""

    ids: Sequence[str]
    weights: csr_matrix | None
    """None where the papers have no word in common."""


def paper_words(project: Store) -> PaperWords:
    ids = paper_ids(project)
    batches = (ids[at : at + _PAPERS_PER_READ] for at in range(0, len(ids), _PAPERS_PER_READ))
    papers = (paper for batch in batches for paper in stored_documents(project, batch))
    return weighed_words(ids, map(_title_and_abstract, papers))


def weighed_words(ids: Sequence[str], texts: Iterable[str]) -> PaperWords:
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = TfidfVectorizer(analyzer=_stems, sublinear_tf=True, min_df=2)
    try:
        return PaperWords(ids, vectorizer.fit_transform(texts))
    except ValueError:  # no word is left
        return PaperWords(ids, None)


def relevance(words: PaperWords, screenings: Mapping[str, Screening]) -> dict[str, float]:
    """Higher is likelier. There is no score until a paper is included, or marked as maybe."""
    import numpy as np
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    said = np.array([screenings.get(id, "unscreened") for id in words.ids], dtype=object)
    wanted, unscreened = (said == "included") | (said == "maybe"), said == "unscreened"
    if words.weights is None or not wanted.any() or wanted.all():
        return {}
    weights = np.where(unscreened, 0.0, np.where(said == "maybe", MAYBE_WEIGHT, 1.0))
    rng = np.random.default_rng(int(unscreened.sum()))
    weights[rng.permutation(np.flatnonzero(unscreened))[:PRESUMED_EXCLUDED]] = PRESUMED_WEIGHT
    weights[wanted] *= weights[~wanted].sum() / weights[wanted].sum()
    rows = np.flatnonzero(weights)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = LinearSVC(C=SVM_C, tol=1e-2, random_state=0)
        model.fit(words.weights[rows], wanted[rows], sample_weight=weights[rows])
    return dict(zip(words.ids, (words.weights @ model.coef_[0]).tolist(), strict=True))


def likeliest_first(
    ids: Iterable[str], states: Mapping[str, DocumentState], scores: Mapping[str, float]
) -> list[str]:
    """The unscreened papers, then maybe, included and excluded. Ties keep their order."""
    places = {id: _ORDER.index(state.screening) for id, state in states.items() if state.decided}
    by_score = sorted(ids, key=lambda id: -scores.get(id, -1e9))
    return sorted(by_score, key=lambda id: places.get(id, 0))


def _title_and_abstract(paper: Document) -> str:
    """Only included papers get a full text, which would teach that long texts are wanted."""
    parts = [paper.text[s.start : s.end] for s in paper.sections if s.kind == "abstract"]
    text = " ".join((paper.citation.title, *parts)) if parts else paper.text
    return text[:LONGEST_ABSTRACT]


def _stems(text: str) -> list[str]:
    return list(map(stem, tokens(text)))
