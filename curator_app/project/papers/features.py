"""What the order of relevance knows of each paper: its words, and the papers most like it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from curator_app.corpus.model import Document
from curator_app.linking.text.spelling import stem, tokens
from curator_app.project.storage.documents import paper_ids, stored_documents
from curator_app.project.storage.store import Store

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

LONGEST_ABSTRACT = 4000
NEIGHBOURS = 10
MOST_PRODUCTS = 3e8
"""Comparing the papers costs the square of each word's count of papers. In a list too long for
this, the commonest words are left out of the comparison, to which they add least."""
_PAPERS_AT_ONCE = 500


class PaperWords(NamedTuple):
    """Each matrix has a row for each of the `ids`."""

    ids: Sequence[str]
    weights: csr_matrix
    """TF-IDF, of the stemmed words and their pairs that are in more than one paper."""
    neighbours: csr_matrix
    """The shares of the most similar papers, which add up to 1."""


def paper_words(project: Store) -> PaperWords:
    ids = paper_ids(project)
    batches = (ids[at : at + _PAPERS_AT_ONCE] for at in range(0, len(ids), _PAPERS_AT_ONCE))
    papers = (paper for batch in batches for paper in stored_documents(project, batch))
    return weighed_words(ids, map(_title_and_abstract, papers))


def weighed_words(ids: Sequence[str], texts: Iterable[str]) -> PaperWords:
    import numpy as np
    from scipy.sparse import csr_matrix
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.preprocessing import normalize

    vectorizer = TfidfVectorizer(analyzer=_terms, sublinear_tf=True, min_df=2, dtype=np.float32)
    try:
        weights = vectorizer.fit_transform(texts)
    except ValueError:  # the papers have no word in common
        return PaperWords(ids, csr_matrix((len(ids), 0)), csr_matrix((len(ids), len(ids))))
    single = [column for term, column in vectorizer.vocabulary_.items() if " " not in term]
    return PaperWords(ids, weights, _neighbours(normalize(weights[:, single])))


def _neighbours(words: csr_matrix) -> csr_matrix:
    import numpy as np
    from scipy.sparse import csr_matrix, vstack
    from sklearn.preprocessing import normalize

    papers = words.getnnz(axis=0).astype(float)
    rarest_first = np.argsort(papers, kind="stable")
    words = words[:, rarest_first[np.cumsum(papers[rarest_first] ** 2) <= MOST_PRODUCTS]]
    by_word, count, blocks = words.T.tocsr(), min(NEIGHBOURS, words.shape[0] - 1), []
    for first in range(0, words.shape[0], _PAPERS_AT_ONCE):
        cosines = (words[first : first + _PAPERS_AT_ONCE] @ by_word).toarray()
        rows = np.arange(len(cosines))
        cosines[rows, first + rows] = 0
        nearest = np.argpartition(-cosines, count - 1)[:, :count]
        places = np.repeat(rows, count), nearest.ravel()
        blocks.append(csr_matrix((cosines[places] ** 2, places), cosines.shape))
    return normalize(vstack(blocks, format="csr"), "l1")


def _title_and_abstract(paper: Document) -> str:
    """Only included papers get a full text, which would teach that long texts are wanted."""
    parts = [paper.text[s.start : s.end] for s in paper.sections if s.kind == "abstract"]
    text = " ".join((paper.citation.title, *parts)) if parts else paper.text
    return text[:LONGEST_ABSTRACT]


def _terms(text: str) -> list[str]:
    stems = list(map(stem, tokens(text)))
    return [*stems, *map(" ".join, pairwise(stems))]
