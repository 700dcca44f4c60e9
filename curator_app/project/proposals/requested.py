"""Proposing the terms that curators have asked for, which no method knows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from rapidfuzz import fuzz, process

from curator_app.linking.method import Proposal, Ranking
from curator_app.linking.text.canonical import stems
from curator_app.project.ontologies.term_requests import pending_terms, terms_for
from curator_app.project.storage.bindings import list_bindings
from curator_app.project.storage.mention_rows import accepted_mentions
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.requested_terms import RequestedTerm, is_provisional, name_key
from curator_app.project.storage.store import Store

SOURCE = "requested term"
LEAST_LIKENESS = 0.75
MOST_PROPOSED = 3
LOWEST_PLACE = 4
"""A term that resembles the text stays among the first five, which are seen without scrolling."""


class _Name(NamedTuple):
    term: RequestedTerm
    text: str


class RequestedTermProposer:
    """Knows each term by its label and by the texts that `texts_of` says were accepted as it."""

    def __init__(
        self, terms: Mapping[str, RequestedTerm], texts_of: Callable[[str], Iterable[str]]
    ) -> None:
        self._names = [
            _Name(term, text)
            for term in terms.values()
            for text in dict.fromkeys((term.label, *texts_of(term.id)))
        ]
        self._stems = [_stems(name.text) for name in self._names]
        self._by_key: dict[str, _Name] = {}
        for name in sorted(self._names, key=lambda name: name.text != name.term.label):
            self._by_key.setdefault(name_key(name.text), name)

    def added_to(self, ranking: Ranking, state: MentionState) -> Ranking:
        """A term of that very name becomes the answer, with no confidence; a similar one is listed.

        Terms that were added earlier are first taken out, since they may have been withdrawn.
        """
        ranking = _without_terms(ranking)
        if not self._names:
            return ranking
        text = state.meaning_text or state.text
        same = self._by_key.get(name_key(text))
        proposals, stems = list(ranking.proposals), _stems(text)
        first_free = len(ranking.predicted)
        for name, likeness in reversed(self._similar(stems, same)):
            likelier = (n for n, p in enumerate(proposals, 1) if _likeness(stems, p) >= likeness)
            place = min(max(likelier, default=0), LOWEST_PLACE)
            proposals.insert(max(place, first_free), _proposal(name))
        if same is None:
            return replace(ranking, proposals=tuple(proposals))
        return Ranking((_proposal(same), *proposals), (same.term.id,))

    def _similar(self, stems: str, same: _Name | None) -> list[tuple[_Name, float]]:
        """Each term once, the most similar first."""
        cutoff = 100 * LEAST_LIKENESS
        found: dict[str, tuple[_Name, float]] = {}
        alike = process.extract(stems, self._stems, scorer=_alike, limit=None, score_cutoff=cutoff)
        for _, score, number in alike:
            if (name := self._names[number]).term is not (same and same.term):
                found.setdefault(name.term.id, (name, score / 100))
        return list(found.values())[:MOST_PROPOSED]


def term_proposers(project: Store) -> Callable[[str], RequestedTermProposer]:
    """For each type, the proposer of its terms as the project has them now."""
    terms, bindings = pending_terms(project), list_bindings(project)
    accepted = accepted_mentions(project, terms) if terms else []

    def texts_of(id: str) -> list[str]:
        return [state.text for state in accepted if state.concepts == (id,)]

    return cache(lambda type: RequestedTermProposer(terms_for(terms, bindings, type), texts_of))


def _without_terms(ranking: Ranking) -> Ranking:
    own = tuple(proposal for proposal in ranking.proposals if not is_provisional(proposal.id))
    if len(own) == len(ranking.proposals):
        return ranking
    led = any(map(is_provisional, ranking.predicted))
    return Ranking.first_of(own) if led else replace(ranking, proposals=own)


def _proposal(name: _Name) -> Proposal:
    term = name.term
    reason = (
        f"asked for by {term.curator}" if name.text == term.label else f"chosen for “{name.text}”"
    )
    return Proposal(term.id, term.label, name.text, 0.0, SOURCE, reason)


def _stems(text: str) -> str:
    return " ".join(sorted(set(stems(text))))


def _likeness(stems: str, proposal: Proposal) -> float:
    return _alike(stems, _stems(proposal.matched)) / 100


def _alike(text: str, name: str, **_: object) -> float:
    """From 0 to 100. A text that holds all of a name's words is like it, whatever else it says."""
    holds = bool(name) and set(name.split()) <= set(text.split())
    return max(fuzz.ratio(text, name), 100 * LEAST_LIKENESS * holds)
