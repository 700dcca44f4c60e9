"""How well each candidate's names fit a text."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from curator_app.linking.arrays import Flags, Floats, Ints, gather
from curator_app.linking.methods.combined.evidence import Evidence
from curator_app.linking.methods.combined.evidence.hierarchy import Relatives
from curator_app.linking.methods.combined.evidence.wording import wording_evidence
from curator_app.linking.methods.combined.retriever import NameRetriever, Retrieved

_WHOLE = 0.999


def name_evidence(
    retriever: NameRetriever, found: Retrieved, rows: Ints, relatives: Relatives
) -> tuple[Evidence, Ints]:
    """The features, and the number of each candidate's best name. `rows` is sorted."""
    ontology, index, asked = retriever.ontology, retriever.names, found.phrase
    names, begins = gather(ontology.name_starts, rows)
    sizes = np.diff(begins, append=len(names))

    def best(values: NDArray[Any]) -> NDArray[Any]:
        return np.maximum.reduceat(values, begins)

    def among(wanted: Ints) -> Flags:
        return np.isin(names, wanted, kind="sort") if len(wanted) else np.zeros(len(names), bool)

    squares = index.trigrams.weights(asked.trigrams) ** 2
    shared = index.trigrams.shared(asked.trigrams, squares, names)
    text_spelt = shared / max(squares.sum(), 1e-6)
    name_spelt = shared / index.trigrams.norms[names] ** 2
    terms = np.unique(index.word_terms(asked.words))
    squares = index.words.weights(terms) ** 2
    has_word = index.words.membership(terms, names)
    shared, weight = has_word @ squares, max(squares.sum(), 1e-6)
    text_said, name_said = shared / weight, shared / index.words.norms[names] ** 2
    spelling, words = np.sqrt(text_spelt * name_spelt), np.sqrt(text_said * name_said)
    head = index.word_terms([asked.head_word])[0]
    ends_in_head = index.last_words[names] == head
    meaning, head_meaning = _cosines(retriever, found, names, [spelling, ends_in_head * name_said])
    contained = name_said > _WHOLE
    exact, binomial, initials = map(among, (found.exact, found.binomials, found.initials))
    noun = among(found.nouns)
    overall = (spelling + words + meaning) / 3
    fitness = overall + exact + binomial + (initials | noun) / 2
    fitness[exact] += [0.01 * (name == asked.text) for name in ontology.names.take(names[exact])]
    firsts = np.flatnonzero(fitness == np.repeat(best(fitness), sizes))
    chosen = firsts[firsts.searchsorted(begins)]
    best_overall, best_head = best(overall), best(head_meaning)
    # "Brie cheese" says no more than "Brie", as the rest is the name of an ancestor.
    with_ancestors = relatives.inherited(best(has_word)) @ squares / weight
    evidence: Evidence = {
        "overall": best_overall,
        "overall_behind": 2 * (best_overall.max() - best_overall),
        "overall_place": 1 / (1 + (best_overall[None] > best_overall[:, None]).sum(axis=1)),
        "text_spelt": text_spelt[chosen],
        "name_spelt": name_spelt[chosen],
        "text_said": text_said[chosen],
        "name_said": name_said[chosen],
        "text_said_by_any_name": best(has_word) @ squares / weight,
        "text_said_with_ancestors": with_ancestors,
        "name_and_kind_are_text": best(contained) & (with_ancestors > _WHOLE),
        "name_in_text": best(contained * text_said),
        "text_in_name": best((text_said > _WHOLE) * name_said),
        "has_head": best(np.any(has_word[:, terms == head], axis=1)),
        "ends_in_head": best(ends_in_head),
        "name_in_text_ends_in_head": best(contained & ends_in_head),
        "head_meaning": best_head,
        "head_meaning_behind": best_head.max() - best_head,
        "mean_meaning": np.add.reduceat(meaning, begins) / sizes,
        "best_known_binomial": best(among(found.binomials[:1])),
        "best_known_initials": best(among(found.initials[:1])),
    }
    kinds = {"exact": exact, "binomial": binomial, "initials": initials, "noun": noun}
    for kind, flags in kinds.items():
        evidence[kind] = hits = best(flags)
        evidence[f"{kind}_label"] = flags[begins]
        evidence[f"{kind}_hits"] = float(np.log1p(hits.sum()))
    for kind, values in (("spelling", spelling), ("words", words), ("meaning", meaning)):
        evidence[kind] = bests = best(values)
        evidence[f"{kind}_behind"] = 2 * (bests.max() - bests)
        evidence[f"label_{kind}"] = values[begins]
    evidence |= wording_evidence(retriever, asked, names[chosen])
    return evidence | _run_evidence(retriever, found, rows), names[chosen]


def _cosines(
    retriever: NameRetriever, found: Retrieved, names: Ints, otherwise: list[Floats]
) -> Floats:
    """The names' likeness to the text and to its head word; `otherwise` where one has no vector."""
    texts = found.phrase.text, found.phrase.head_as_written
    cosines = retriever.vectors.similarities(np.array(list(map(retriever.vector, texts))), names).T
    return np.where(cosines == 0, otherwise, cosines)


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
