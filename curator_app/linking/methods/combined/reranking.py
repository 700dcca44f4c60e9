"""The cross-encoder's second opinion, which is asked for in close races alone."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from curator_app.linking.arrays import Floats, Groups, Ints, best_first
from curator_app.linking.methods.combined.candidates import CandidateList
from curator_app.linking.methods.combined.ranker.network import chances_of
from curator_app.linking.models.reranker import Pair, Reranker, worded_pair

_MOST_RIVALS = 8
_SURE = 0.9
"""A leader with this chance is not asked about."""
_WITHIN_REACH = 3.5
"""Log-odds behind the leader from which the cross-encoder can still lift a candidate."""
_LOWEST, _SCALE = -8.0, 4.0
_OCCASIONS = ("text_is_short_form", "text_was_expanded", "is_taxon", "decided", "exact_hits")
"""Features of a text that may make the opinion worth more, or less."""
RACE_FEATURES = 7 + len(_OCCASIONS)


class Opinion(NamedTuple):
    """What the cross-encoder says of a race's rivals, as log-odds."""

    rivals: Ints
    """Positions in the candidate list."""
    fits: Floats
    broader: Floats


def second_opinions(
    reranker: Reranker, lists: Sequence[CandidateList], scores: Sequence[Floats]
) -> list[Opinion | None]:
    """An opinion on each list whose race is close. All their pairs are read together."""
    races = list(map(_rivals, lists, scores))
    pairs = list(chain.from_iterable(map(_pairs, lists, races)))
    fits, broader = (
        np.clip(read(pairs), _LOWEST, -_LOWEST) for read in (reranker.scores, reranker.broader)
    )
    return [
        Opinion(rivals, fits[part], broader[part]) if len(rivals) else None
        for rivals, part in zip(races, Groups(list(map(len, races))).slices, strict=True)
    ]


def race_features(candidates: CandidateList, scores: Floats, opinion: Opinion) -> Floats:
    """A row for each candidate, whose weighed sum is added to its score.

    One that was not read counts as the worst that was, so that it cannot win by being left out.
    """
    rivals = opinion.rivals
    fits = np.full(len(scores), opinion.fits.min() / _SCALE)
    broader = np.full(len(scores), opinion.broader.min() / _SCALE)
    unread = np.ones(len(scores))
    fits[rivals], broader[rivals], unread[rivals] = (
        opinion.fits / _SCALE,
        opinion.broader / _SCALE,
        0,
    )
    behind = fits - fits.max()
    occasions = [behind * candidates.feature(name) for name in _OCCASIONS]
    first = [scores / _SCALE, (scores - scores.max()) / _SCALE]
    return np.column_stack(
        [np.ones(len(scores)), unread, *first, fits, behind, broader, *occasions]
    )


def _rivals(candidates: CandidateList, scores: Floats) -> Ints:
    """None where the leader is sure, or where the text is decided or states its concept."""
    decided = candidates.feature("text_decided")[0] or candidates.query.stated
    if decided or chances_of(scores).max() > _SURE:
        return np.zeros(0, np.intp)
    within_reach = int(np.count_nonzero(scores > scores.max() - _WITHIN_REACH))
    return best_first(scores, min(within_reach, _MOST_RIVALS))


def _pairs(candidates: CandidateList, rivals: Ints) -> list[Pair]:
    ontology, text = candidates.ontology, candidates.query.text
    labels = (ontology.label_of(candidates.rows[at]) for at in rivals.tolist())
    names = ontology.names.take(candidates.best_names[rivals])
    return [worded_pair(text, both) for both in zip(labels, names, strict=True)]
