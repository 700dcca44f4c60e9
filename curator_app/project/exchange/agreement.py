"""How far curators agreed where each worked without seeing the others' answers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import NamedTuple, TypeVar

from curator_app.project.storage import events
from curator_app.project.storage.documents import document_texts
from curator_app.project.storage.events import events_in_force
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.store import Store
from curator_app.project.storage.values import to_json

Mark = tuple[int, int, str]
"""The start, end and type of a mention, or of one of its parts."""
Said = TypeVar("Said")
ByUnit = Mapping[str, Mapping[str, Said]]
"""For each mention, value or document: what each curator said about it."""


class Pair(NamedTuple):
    """A mention that was decided both here and in a merged copy."""

    mention: str
    their_event: str
    ours: str
    theirs: str

    @classmethod
    def of(cls, ours: MentionState, theirs: MentionState) -> Pair:
        return cls(ours.id, theirs.event, answer_of(ours), answer_of(theirs))


class Answer(NamedTuple):
    """One curator's own answer for a mention, or for a sheet's value."""

    unit: str
    curator: str
    answer: str


class Reading(NamedTuple):
    """The mentions that one curator kept in a document which they went right through."""

    document: str
    curator: str
    marks: Sequence[Mark]


@dataclass(frozen=True)
class Agreement:
    """Between the project's decisions and those that were merged into it."""

    compared: int
    agreed: int
    kappa: float | None
    """Cohen's; None with nothing to compare, or where both gave one answer to everything."""

    def __str__(self) -> str:
        if not self.compared:
            return "No mention was decided by both independently, so there is no agreement to give."
        kappa = "not defined, with only one answer in use"
        return (
            f"Agreement on the mentions that both decided: {self.agreed:,} of {self.compared:,} "
            f"({self.agreed / self.compared:.1%}). Cohen's kappa: "
            f"{kappa if self.kappa is None else format(self.kappa, '.3f')}."
        )


@dataclass(frozen=True)
class Alpha:
    """Krippendorff's alpha, with how many mentions or spans it rests on."""

    compared: int
    agreed: int
    alpha: float | None
    """None with nothing to compare, or where everyone gave one answer to everything."""


@dataclass(frozen=True)
class GroupAgreement:
    """Among two or more curators."""

    curators: tuple[str, ...]
    concepts: Alpha
    spans: Alpha


@dataclass(frozen=True)
class TeamAgreement:
    """Among everyone, and for each two who have work in common."""

    overall: GroupAgreement
    pairs: list[GroupAgreement]

    def __str__(self) -> str:
        concepts = self.overall.concepts
        alpha = "not defined" if concepts.alpha is None else f"{concepts.alpha:.3f}"
        return (
            f"Where several curators decided, all agreed on {concepts.agreed:,} of "
            f"{concepts.compared:,}. Krippendorff's alpha: {alpha}."
        )


def answer_of(state: MentionState) -> str:
    """Two answers agree when the status and the whole set of concepts are equal."""
    return to_json([state.status, *sorted(state.concepts)])


def marks_of(states: Iterable[MentionState]) -> list[Mark]:
    """What is marked as not an entity is no mention."""
    return [
        (start, end, state.type)
        for state in states
        if state.status != "not-an-entity"
        for start, end in state.spans
    ]


def agreement(project: Store, their_events: Container[str] | None = None) -> Agreement:
    """Over every merge, or over the decisions that came from one copy."""
    pairs: dict[str, Pair] = {}
    for event in events_in_force(project, "merge"):
        for pair in map(Pair._make, () if event.merged else event.details["pairs"]):
            if their_events is None or pair.their_event in their_events:
                pairs.setdefault(pair.mention, pair)
    return cohen([(pair.ours, pair.theirs) for pair in pairs.values()])


def cohen(answers: Sequence[tuple[str, str]]) -> Agreement:
    """The agreement of two curators, from their answers for each mention."""
    agreed = sum(ours == theirs for ours, theirs in answers)
    if len({answer for both in answers for answer in both}) < 2:
        return Agreement(len(answers), agreed, None)
    ours, theirs = (Counter(said) for said in zip(*answers, strict=True))
    by_chance = sum(times * theirs[answer] for answer, times in ours.items()) / len(answers)
    return Agreement(len(answers), agreed, (agreed - by_chance) / (len(answers) - by_chance))


def team_agreement(project: Store) -> TeamAgreement | None:
    """From each curator's first answers and last spans. None if no two have work in common."""
    answers: dict[str, dict[str, str]] = {}
    readings: dict[str, dict[str, frozenset[Mark]]] = {}
    for event in events_in_force(project, "merge"):
        for unit, curator, answer in _answers_in(project, event):
            answers.setdefault(unit, {}).setdefault(curator, answer)
        for document, curator, marks in event.details.get("readings", ()):
            readings.setdefault(document, {})[curator] = frozenset(map(tuple, marks))
    texts = document_texts(project, readings)
    readings = {id: said for id, said in readings.items() if id in texts}
    teams = {tuple(sorted(said)) for units in (answers, readings) for said in units.values()}
    pairs = sorted({pair for team in teams for pair in combinations(team, 2)})

    def among(curators: tuple[str, ...]) -> GroupAgreement:
        spans = _on_spans(_restricted(readings, curators), texts)
        return GroupAgreement(curators, _on_concepts(_restricted(answers, curators)), spans)

    if not pairs:
        return None
    each_two = [among(pair) for pair in pairs]
    everyone = tuple(sorted({name for pair in pairs for name in pair}))
    return TeamAgreement(among(everyone) if pairs[1:] else each_two[0], each_two)


def krippendorff(units: Iterable[Mapping[str, Hashable]]) -> float | None:
    """Nominal alpha, from what each curator said about each unit."""
    totals: Counter[Hashable] = Counter()
    observed = 0.0
    for unit in units:
        if len(unit) > 1:
            answers = Counter(unit.values())
            totals.update(answers)
            observed += _unlike_pairs(answers) / (len(unit) - 1)
    if len(totals) < 2:
        return None
    return 1 - (totals.total() - 1) * observed / _unlike_pairs(totals)


def _unlike_pairs(answers: Counter[Hashable]) -> int:
    return answers.total() ** 2 - sum(times**2 for times in answers.values())


def _answers_in(project: Store, merge: events.Event) -> Iterable[Answer]:
    if "answers" in merge.details:
        return map(Answer._make, merge.details["answers"])
    # A merge made by the first format kept only the pairs.
    curators = {event.id: event.curator for event in events.all_events(project)}
    return [
        answer
        for pair in map(Pair._make, merge.details["pairs"])
        for answer in (
            Answer(pair.mention, merge.curator, pair.ours),
            Answer(pair.mention, curators.get(pair.their_event, "colleague"), pair.theirs),
        )
    ]


def _restricted(units: ByUnit[Said], curators: Sequence[str]) -> ByUnit[Said]:
    kept = {id: {c: said[c] for c in curators if c in said} for id, said in units.items()}
    return {id: said for id, said in kept.items() if len(said) > 1}


def _on_concepts(answers: ByUnit[str]) -> Alpha:
    agreed = sum(len(set(said.values())) == 1 for said in answers.values())
    return Alpha(len(answers), agreed, krippendorff(answers.values()))


def _on_spans(readings: ByUnit[frozenset[Mark]], texts: Mapping[str, str]) -> Alpha:
    marks = [list(said.values()) for said in readings.values()]
    return Alpha(
        sum(len(frozenset.union(*sides)) for sides in marks),
        sum(len(frozenset.intersection(*sides)) for sides in marks),
        krippendorff(unit for id, said in readings.items() for unit in _pieces(texts[id], said)),
    )


def _pieces(text: str, marks: Mapping[str, frozenset[Mark]]) -> Iterator[dict[str, Hashable]]:
    """Cut wherever anyone began or ended a mention, with what each saw in each piece.

    The unmarked pieces count too: among marks alone, near-perfect agreement has an alpha near 0.
    """
    cuts = sorted({0, len(text)}.union(*(mark[:2] for own in marks.values() for mark in own)))
    numbers = {cut: number for number, cut in enumerate(cuts)}
    seen: dict[str, list[set[tuple[str, bool]]]] = {c: [set() for _ in cuts] for c in marks}
    for curator, own in marks.items():
        for start, end, type in own:
            for number in range(numbers[start], numbers[end]):
                seen[curator][number].add((type, cuts[number] == start))
    for number, (start, end) in enumerate(pairwise(cuts)):
        if text[start:end].strip():
            yield {curator: frozenset(seen[curator][number]) for curator in marks}
