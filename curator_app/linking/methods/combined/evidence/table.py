"""All the evidence about a batch's candidates, as one table."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from curator_app.linking.arrays import Floats, Ints
from curator_app.linking.methods.combined.candidates import Question
from curator_app.linking.methods.combined.evidence.decisions import decision_evidence
from curator_app.linking.methods.combined.evidence.document import document_evidence
from curator_app.linking.methods.combined.evidence.hierarchy import Relatives
from curator_app.linking.methods.combined.evidence.names import NameMatches
from curator_app.linking.methods.combined.evidence.pieces import piece_evidence
from curator_app.linking.methods.combined.evidence.wording import Wording
from curator_app.linking.methods.combined.neighbours import SimilarText
from curator_app.linking.methods.combined.plain_links import Support
from curator_app.linking.methods.combined.pooling import Pool

_ROWS_PER_BLOCK = 512


def feature_table(
    pool: Pool,
    questions: Sequence[Question],
    neighbours: Sequence[Sequence[SimilarText]],
    supports: Sequence[Support],
) -> tuple[tuple[str, ...], Floats, Ints]:
    """The features' names, a row of them for each candidate, and each candidate's best name."""
    relatives, matches = Relatives(pool), NameMatches(pool)
    wording = Wording(pool, matches)
    evidence = matches.evidence() | wording.evidence()
    evidence |= piece_evidence(pool, matches, wording, relatives)
    evidence |= relatives.evidence(evidence)
    evidence |= decision_evidence(pool, questions, neighbours)
    evidence |= document_evidence(pool, questions, supports, wording)
    for name, feature in (
        ("vote", "neighbour_vote"),
        ("head", "head_share"),
        ("document", "document_share"),
    ):
        evidence |= relatives.backing(name, evidence[feature])
    by_feature = np.empty((len(evidence), len(pool.rows)), np.float32)
    for row, values in zip(by_feature, evidence.values(), strict=True):
        row[:] = values
    table = np.empty(by_feature.shape[::-1], np.float32)
    for first in range(0, len(table), _ROWS_PER_BLOCK):  # turned in blocks that fit the cache
        table[first : first + _ROWS_PER_BLOCK] = by_feature[:, first : first + _ROWS_PER_BLOCK].T
    return tuple(evidence), table, matches.best_names
