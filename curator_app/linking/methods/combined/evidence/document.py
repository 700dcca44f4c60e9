"""What the rest of a document says about each candidate."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from curator_app.linking.arrays import Groups
from curator_app.linking.methods.combined.candidates import Question
from curator_app.linking.methods.combined.evidence import Evidence
from curator_app.linking.methods.combined.evidence.wording import Wording
from curator_app.linking.methods.combined.plain_links import RELATIONS, Support
from curator_app.linking.methods.combined.pooling import Pool
from curator_app.linking.name_rules.plain import NameRules


def document_evidence(
    pool: Pool, questions: Sequence[Question], supports: Sequence[Support], wording: Wording
) -> Evidence:
    """How the document's other mentions, its glosses and its words bear on each candidate."""
    retriever, queries = pool.retriever, [question.query for question in questions]
    evidence: Evidence = {
        f"document_{relation}": pool.spread([support.get(relation, {}) for support in supports])
        for relation in RELATIONS
    }
    glossed = pool.spread([{row: 1 / len(q.glosses) for row in q.glosses} for q in queries])
    written = [retriever.rows_of(retriever.exact(query.written)) for query in queries]
    by_list = zip(pool.list_rows, supports, strict=True)
    realms = [_realm_shares(retriever.rules, rows, support) for rows, support in by_list]
    return evidence | {
        "document_gloss": glossed,
        "rival_has_gloss": pool.lists.behind(glossed),
        "document_kingdom": pool.spread(realms),
        "exact_as_written": pool.spread([dict.fromkeys(rows, 1.0) for rows in written]),
        "text_was_expanded": pool.lists.repeat(np.array([q.key != q.written_key for q in queries])),
        **_rest_evidence(pool, questions, wording),
    }


def _rest_evidence(pool: Pool, questions: Sequence[Question], wording: Wording) -> Evidence:
    """How many of the words that a name adds to the mention stand in its document and sentence."""
    names, index = wording.name_words, pool.retriever.names
    terms_of = cache(lambda stems: frozenset(map(index.term, stems)))
    found = np.zeros((2, len(wording.is_extra)), np.float32)
    by_list = Groups(pool.lists.sum(names.sizes))
    for words, (state, _, number) in zip(by_list.slices, questions, strict=True):
        if state.parsed.has_context:
            terms = wording.name_terms[words].tolist()
            for row, stems in enumerate((state.parsed.words, state.parsed.sentence_words(number))):
                found[row, words] = list(map(terms_of(stems).__contains__, terms))
    extra = names.sum(wording.is_extra.astype(np.float32))
    return {
        f"rest_in_{place}": names.sum(flags * wording.is_extra) / np.maximum(extra, 1)
        + (extra == 0)
        for place, flags in zip(("document", "sentence"), found, strict=True)
    }


def _realm_shares(rules: NameRules, rows: list[int], support: Support) -> dict[int, float]:
    """How much of the document lies in each row's realm, which tells two "C. elegans" apart."""
    by_realm: defaultdict[int | None, float] = defaultdict(float)
    for row, share in support.get("share", {}).items():
        if (realm := rules.realm(row)) is not None:
            by_realm[realm] += share
    return {row: min(by_realm[rules.realm(row)], 1) for row in rows} if by_realm else {}
