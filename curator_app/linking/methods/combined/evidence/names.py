"""How well each candidate's names fit a text."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz

from curator_app.linking.arrays import Floats, Ints, gather
from curator_app.linking.methods.combined.phrase import is_label
from curator_app.linking.methods.combined.retriever import NameRetriever, Retrieved
from curator_app.linking.retrieval.postings import Postings
from curator_app.linking.text.spelling import loose_words, normalized
from curator_app.ontology.concept import NameKind

Evidence = dict[str, NDArray[Any] | float]
"""Features by name: one value per candidate, or one for them all. Most lie between 0 and 1."""

_WHOLE = 0.999


def name_evidence(retriever: NameRetriever, found: Retrieved, rows: Ints) -> tuple[Evidence, Ints]:
    """The features, and the number of each candidate's best name."""
    ontology, index, asked = retriever.ontology, retriever.names, found.phrase
    names, begins = gather(ontology.name_starts, rows)
    sizes = np.diff(begins, append=len(names))

    def best(values: NDArray[Any]) -> NDArray[Any]:
        return np.maximum.reduceat(values, begins)

    _, text_spelt, name_spelt = _overlap(index.trigrams, asked.trigrams, names)
    terms = np.unique(index.word_terms(asked.words))
    has_word, text_said, name_said = _overlap(index.words, terms, names)
    spelling, words = np.sqrt(text_spelt * name_spelt), np.sqrt(text_said * name_said)
    head = index.word_terms([asked.head_word])[0]
    ends_in_head = index.last_words[names] == head
    meaning = _cosines(retriever, asked.text, names, spelling)
    head_meaning = _cosines(retriever, asked.head_as_written, names, ends_in_head * name_said)
    contained = name_said > _WHOLE
    exact = np.isin(names, retriever.exact.find(asked.text))
    binomial = np.isin(names, found.binomials)
    overall = (spelling + words + meaning) / 3
    fitness = overall + exact + binomial
    chosen = np.lexsort((-fitness, np.repeat(np.arange(len(rows)), sizes)))[begins]
    squares = index.words.weights(terms) ** 2
    evidence: Evidence = {
        "overall": best(overall),
        "exact": best(exact),
        "exact_label": exact[begins],
        "binomial": best(binomial),
        "binomial_label": binomial[begins],
        "binomial_hits": float(np.log1p(best(binomial).sum())),
        "best_known_binomial": best(np.isin(names, found.binomials[:1])),
        "text_spelt": text_spelt[chosen],
        "name_spelt": name_spelt[chosen],
        "text_said": text_said[chosen],
        "name_said": name_said[chosen],
        "text_said_by_any_name": (best(has_word) * squares).sum(axis=1) / max(squares.sum(), 1e-6),
        "name_in_text": best(contained * text_said),
        "text_in_name": best((text_said > _WHOLE) * name_said),
        "has_head": best(has_word[:, terms == head].sum(axis=1) > 0),
        "ends_in_head": best(ends_in_head),
        "name_in_text_ends_in_head": best(contained & ends_in_head),
        "head_meaning": best(head_meaning),
        "head_meaning_behind": head_meaning.max() - best(head_meaning),
        "bm25": np.array([found.bm25.get(row, 0.0) for row in rows.tolist()]),
    }
    for kind, values in (("spelling", spelling), ("words", words), ("meaning", meaning)):
        evidence[kind] = best(values)
        evidence[f"{kind}_behind"] = 2 * (best(values).max() - best(values))
        evidence[f"label_{kind}"] = values[begins]
    evidence["mean_meaning"] = np.add.reduceat(meaning, begins) / sizes
    evidence["overall_behind"] = 2 * (overall.max() - best(overall))
    evidence["overall_place"] = 1 / (1 + (best(overall)[None] > best(overall)[:, None]).sum(axis=1))
    evidence["exact_hits"] = float(np.log1p(best(exact).sum()))
    evidence |= _best_name_evidence(retriever, found, names[chosen])
    return evidence | _run_evidence(retriever, found, rows), names[chosen]


@lru_cache(maxsize=1 << 16)
def word_set(name: str) -> frozenset[str]:
    """A name's distinct stems."""
    return frozenset(loose_words(name))


@lru_cache(maxsize=1 << 16)
def _unspaced(name: str) -> str:
    return normalized(name).replace(" ", "")


def _cosines(retriever: NameRetriever, text: str, names: Ints, otherwise: Floats) -> Floats:
    """The embeddings' likeness, or `otherwise` for a name that has no embedding."""
    vector = retriever.vector(text)
    if retriever.vectors is None or vector is None:
        return otherwise
    cosines = retriever.vectors.similarities(vector, names)
    return np.where(cosines == 0, otherwise, cosines)


def _overlap(postings: Postings, terms: Ints, names: Ints) -> tuple[NDArray[Any], Floats, Floats]:
    """Which terms each name has, and their share of the text's weight and of the name's."""
    has = postings.membership(terms, names)
    squares = postings.weights(terms) ** 2
    shared = (has * squares).sum(axis=1)
    return has, shared / max(squares.sum(), 1e-6), shared / postings.norms[names] ** 2


def _best_name_evidence(retriever: NameRetriever, found: Retrieved, names: Ints) -> Evidence:
    said = frozenset(found.phrase.words)
    spelt = retriever.ontology.names.take(names)
    lacking = [said - word_set(name) for name in spelt]
    extra = [word_set(name) - said for name in spelt]
    kinds = retriever.ontology.name_kinds[names]
    text, unspaced = found.phrase.text, "".join(found.phrase.plain)
    edits = np.array([fuzz.ratio(unspaced, _unspaced(name)) / 100 for name in spelt])
    return {
        "same_letters": np.array([name.lower() == text.lower() for name in spelt]),
        "same_unspaced": edits == 1,
        "few_edits": edits,
        "edits_behind": edits.max() - edits,
        "same_capitals": np.array([name[1:] == text[1:] for name in spelt]),
        "name_is_capitals": np.array([name.isupper() and " " not in name for name in spelt]),
        "words_lacking": np.log1p(list(map(len, lacking))),
        "words_extra": np.log1p(list(map(len, extra))),
        "number_lacking": np.array([any(map(is_label, words)) for words in lacking]),
        "number_extra": np.array([any(map(is_label, words)) for words in extra]),
        "by_label": kinds == NameKind.LABEL,
        "by_common_name": kinds == NameKind.COMMON,
        "by_loose_synonym": kinds >= NameKind.RELATED,
    }


def _run_evidence(retriever: NameRetriever, found: Retrieved, rows: Ints) -> Evidence:
    """Where in the text a candidate's whole name stands."""
    asked, within = found.phrase, retriever.names_within(found.phrase.text)
    starts, ends = np.array([within.get(row, (-1, -1)) for row in rows.tolist()]).T
    lengths = ends - starts
    return {
        "run_share": lengths / max(len(asked.plain), 1),
        "run_is_longest": (lengths > 0) & (lengths == lengths.max()),
        "run_opens": starts == 0,
        "run_holds_head": (starts <= asked.head) & (asked.head < ends),
    }
