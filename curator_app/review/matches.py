"""How well a concept fits a text, in SKOS's terms, and which match an accept gets."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from curator_app.corpus.model import Match
from curator_app.linking.method import BROADER
from curator_app.project import MentionState, MethodRanking
from curator_app.review.queue_index import QueueIndex

MATCHES: dict[Match, str] = {
    "exact": "the concept means just what the text does",
    "broad": "the concept is broader than the text",
    "close": "the concept means nearly what the text does",
    "narrow": "the concept is narrower than the text",
    "related": "the concept is only associated with the text",
}
"""In the order in which the key goes through them: a missing term mostly calls for its parent."""
MENTIONS_CONSULTED = 200


def following(match: Match) -> Match:
    """The next of `MATCHES`, and after the last the first."""
    order = list(MATCHES)
    return order[(order.index(match) + 1) % len(order)]


def forerunners(index: QueueIndex, type: str, concept: str) -> list[str]:
    """The outdated concepts of which this is a successor. It takes over their match."""
    return [id for id, gone in index.outdated(type).items() if concept in gone.successors]


def likely_match(
    index: QueueIndex, states: Sequence[MentionState], concept: str, shown: MethodRanking | None
) -> Match:
    """What an accept records unless the curator says otherwise: the usual, else the proposed."""
    proposals = shown.ranking.proposals if shown else ()
    broader = any(proposal.id == concept for proposal in proposals if proposal.source == BROADER)
    return _usual_match(index, states, concept) or ("broad" if broader else "exact")


def _usual_match(index: QueueIndex, states: Sequence[MentionState], concept: str) -> Match | None:
    """What these mentions, or else a colleague, or else the same text elsewhere, say of it."""
    own = (link for state in states for link in state.links)
    disputed = (link for state in states for opinion in state.disputes for link in opinion.links)
    same = {concept, *forerunners(index, states[0].type, concept)}
    for links in (own, disputed):
        if matches := Counter(link.match for link in links if link.id in same):
            return matches.most_common(1)[0][0]
    return index.usual_match(states[0], concept)
