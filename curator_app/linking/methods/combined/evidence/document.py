"""What the rest of a document says about each candidate."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from curator_app.linking.methods.combined.evidence.decisions import spread
from curator_app.linking.methods.combined.evidence.names import Evidence, word_set
from curator_app.linking.methods.combined.lookup import Lookup
from curator_app.linking.methods.combined.memory import Recall
from curator_app.linking.methods.combined.phrase import phrase
from curator_app.linking.methods.combined.reading import Reading, Sense

Anchors = dict[Sense, dict[int, float]]
"""For each sense of a document, the concepts that it plainly points to, and how surely."""

_KINDS = ("elsewhere", "share", "first", "before", "beside", "inside", "around", "same_head")


def anchors_of(lookup: Lookup, recall: Recall, reading: Reading) -> Anchors:
    """From decisions and exact names alone, so that ranking one mention need not rank them all."""
    return {sense: _anchor(lookup, recall, sense) for sense in reading.senses}


def document_support(anchors: Anchors, sense: Sense) -> dict[str, dict[int, float]]:
    """The concepts of the document's other senses, by how those relate to this one."""
    support: dict[str, dict[int, float]] = {kind: defaultdict(float) for kind in _KINDS}
    asked = phrase(sense.text)
    words = set(asked.words)
    others = [other for other, rows in anchors.items() if rows and other.key != sense.key]
    mentions = sum(len(other.numbers) for other in others)
    for other in others:
        theirs = phrase(other.text)
        holds = {
            "elsewhere": True,
            "first": other is others[0],
            "beside": other in sense.beside,
            "inside": words <= set(theirs.words),
            "around": words >= set(theirs.words),
            "same_head": asked.head_word == theirs.head_word,
        }
        for row, sureness in anchors[other].items():
            support["share"][row] += sureness * len(other.numbers) / mentions
            support["before"][row] += sureness * sense.follows[other] / max(len(sense.numbers), 1)
            for kind in filter(holds.__getitem__, holds):
                support[kind][row] = max(support[kind][row], sureness)
    return support


def document_evidence(
    support: dict[str, dict[int, float]],
    reading: Reading,
    sense: Sense,
    number: int,
    names: Sequence[str],
    rows: list[int],
) -> Evidence:
    """`names` holds each candidate's best name, and `number` is the mention that is ranked."""
    said = set(phrase(sense.text).words)
    unsaid = [word_set(name) - said for name in names]
    evidence: Evidence = {f"document_{kind}": spread(support[kind], rows) for kind in _KINDS}
    for place, words in (("document", reading.words), ("sentence", reading.sentence_words(number))):
        evidence[f"rest_in_{place}"] = np.array(
            [len(rest & words) / len(rest) if rest else 1.0 for rest in unsaid]
        )
    return evidence


def _anchor(lookup: Lookup, recall: Recall, sense: Sense) -> dict[int, float]:
    if votes := recall.votes(("text", sense.key)):
        return {row: vote / sum(votes.values()) for row, vote in votes.items() if row >= 0}
    within = lookup.names_within(sense.text)
    longest = max((end - start for start, end in within.values()), default=0)
    rows = [row for row, (start, end) in within.items() if end - start == longest]
    share = longest / max(len(phrase(sense.text).plain), 1)
    if lookup.taxa and longest < 2 and share < 1:
        rows, share = lookup.rows_of(lookup.taxa.binomials(sense.text)[:1]) or rows, 0.5
    anchor = dict.fromkeys(rows, share**0.5 / max(len(rows), 1))
    if lookup.taxa:
        anchor |= {above: anchor[row] for row in rows for above in lookup.taxa.species_above(row)}
    return anchor
