"""The numbered list for a group: what is already said about it, then what the method proposes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from curator_app.corpus.sheets.values import MISSING_VALUE
from curator_app.linking.method import Ranking
from curator_app.project import KnownConcept, MentionState, Opinion
from curator_app.project.decisions.history import signature
from curator_app.review.queue_index import QueueIndex

MISSING_LABEL = "Missing value"
NO_CONCEPT = ""
"""The id of the choice which says that nothing fits."""


@dataclass(frozen=True)
class Choice:
    """A numbered proposal on screen."""

    id: str
    label: str
    matched: str = ""
    score: float | None = None
    """None for what no method proposed: the file's suggestion, a successor, a search result."""
    source: str = ""
    reason: str = ""
    suggested: bool = False
    """A decision, a colleague, a release or the file puts it forward."""
    in_answer: bool = False
    """One of the concepts that `accept_answer` takes together."""
    rejected: bool = False
    added: bool = False
    """Set aside with + to be accepted with the next concept."""
    accepted: bool = False
    """Part of the decision that the mention already has."""


class Suggestion(NamedTuple):
    """Concepts that a decision, a colleague, a release or the file puts forward together."""

    concepts: tuple[str, ...]
    source: str
    reason: str


def list_choices(
    index: QueueIndex, states: Sequence[MentionState], ranking: Ranking | None
) -> list[Choice]:
    """Suggestions come first: they are known at once, so a late ranking moves nothing."""
    proposed = {choice.id: choice for choice in _proposed(ranking)} if ranking else {}
    if states[0].meaning == MISSING_VALUE:
        proposed = _with_missing_value(proposed)
    suggestions = list(_suggestions(index, states))
    type = states[0].type
    listed: dict[str, Choice] = {}
    for concepts, source, reason in suggestions:
        for id in concepts:
            choice = proposed.get(id) or Choice(id, index.label(id, type))
            reasons = "; ".join(filter(None, (reason, choice.reason)))
            listed.setdefault(id, replace(choice, source=source, reason=reasons, suggested=True))
    answer = suggestions[0].concepts if suggestions else ranking.predicted if ranking else ()
    choices = [
        *listed.values(),
        *(choice for choice in proposed.values() if choice.id not in listed),
    ]
    return [replace(choice, in_answer=choice.id in answer) for choice in choices]


def _proposed(ranking: Ranking) -> list[Choice]:
    """The method's answer comes first, even if it is that nothing fits, and has its confidence."""
    choices = [
        Choice(
            proposal.id,
            proposal.label,
            proposal.matched,
            proposal.score,
            proposal.source,
            proposal.reason,
        )
        for proposal in ranking.proposals
    ]
    if (choices or ranking.confidence) and not ranking.predicted:
        reason = "nothing in the ontology seems to fit"
        choices.insert(0, Choice(NO_CONCEPT, "No concept", reason=reason))
    if choices and ranking.confidence is not None:
        choices[0] = replace(choices[0], score=ranking.confidence)
    return choices


def _with_missing_value(proposed: dict[str, Choice]) -> dict[str, Choice]:
    """It comes first, and is known at once, whatever the method makes of the word."""
    reason = "the cell says that there is no value, so it is not an entity"
    concepts = {
        id: replace(choice, score=None) for id, choice in proposed.items() if id != NO_CONCEPT
    }
    return {NO_CONCEPT: Choice(NO_CONCEPT, MISSING_LABEL, reason=reason), **concepts}


def _suggestions(index: QueueIndex, states: Sequence[MentionState]) -> Iterator[Suggestion]:
    outdated = index.outdated(states[0].type)
    accepted = _by_concepts(states)
    for concepts in sorted(accepted, key=lambda concepts: -len(accepted[concepts])):
        if any(id in outdated for id in concepts):
            yield from _successions(outdated, concepts)
        else:
            yield Suggestion(concepts, "decision", f"accepted by {signature(accepted[concepts])}")
    # What a colleague chose for another type is no concept of this one.
    disputes = (
        opinion
        for state in states
        for opinion in state.disputes
        if dict(opinion.fields).get("type", state.type) == state.type
    )
    for concepts, opinions in _by_concepts(disputes).items():
        yield Suggestion(concepts, "colleague", f"chosen by {signature(opinions)}")
    suggested = Counter(state.given for state in states if state.given and not state.decided)
    for given, _ in suggested.most_common():
        if any(id in outdated for id in given):
            yield from _successions(outdated, given)
        else:
            yield Suggestion(given, "file", "suggested by the imported file")


def _by_concepts(
    answers: Iterable[MentionState | Opinion],
) -> dict[tuple[str, ...], list[MentionState | Opinion]]:
    alike: dict[tuple[str, ...], list[MentionState | Opinion]] = {}
    for answer in answers:
        if answer.links:
            alike.setdefault(answer.concepts, []).append(answer)
    return alike


def _successions(
    outdated: Mapping[str, KnownConcept], concepts: tuple[str, ...]
) -> Iterator[Suggestion]:
    """Each outdated concept's best successor, with the live ones; then the other successors."""
    gone = [outdated[id] for id in concepts if id in outdated]
    best = [id for concept in gone for id in concept.successors[:1]]
    live = [id for id in concepts if id not in outdated]
    reason = "; ".join(concept.news for concept in gone)
    if best:
        yield Suggestion(tuple(dict.fromkeys((*best, *live))), "successor", reason)
    for id in (id for concept in gone for id in concept.successors[1:]):
        yield Suggestion((id,), "successor", reason)
