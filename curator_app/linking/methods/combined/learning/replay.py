"""Decided mentions, replayed as if they were still open."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from curator_app.linking.methods.combined.candidates import CandidateList, DocumentToRank, Question
from curator_app.linking.methods.combined.generator import CandidateGenerator
from curator_app.linking.methods.combined.memory import Answer, QueryVerdicts
from curator_app.linking.methods.combined.ranker.model import FOLDS
from curator_app.linking.parallel import in_batches
from curator_app.progress import Progress

MOST_CASES = 5000
_DOCUMENTS_PER_ANSWER = 4
_AS_IF_NEW = 0.5
_AT_ONCE = 64
"""Few, because the window's own requests wait for `progress` to be called."""

Decided = tuple[Question, Answer, float]
"""The last is how many mentions it stands for."""


@dataclass(frozen=True, eq=False)
class ReplayedDecision:
    """A decided query with the candidates that it would get if it were open."""

    candidates: CandidateList
    answer: Answer
    mentions: float
    """How many mentions it stands for; 0 for a known text that is replayed as if it were new."""
    discount: float = 1.0
    any_will_do: bool = False
    """The answer lists alternatives, as that of a value may."""
    is_broader: bool | None = None
    """Whether the answer stands in for a missing descendant. A project's decisions do not say."""

    def is_right(self, rows: Collection[int]) -> bool:
        if self.any_will_do and self.answer:
            return bool(rows) and set(rows) <= set(self.answer)
        return set(rows) == set(self.answer)

    @property
    def weight(self) -> float:
        """A frequent text matters more than a rare one, but not in proportion."""
        return self.discount * (float(self.mentions**0.25) if self.mentions else _AS_IF_NEW)

    @property
    def fold(self) -> int:
        """By the text, so that a document is in the same fold for the starting ranker and later."""
        return int(self.candidates.state.parsed.fingerprint, 16) % FOLDS


def replay(
    generator: CandidateGenerator, seed: int, progress: Progress, most: int = MOST_CASES
) -> list[ReplayedDecision]:
    """Each case is blind to its own document's answers."""
    memory = generator.memory
    draws = random.Random(seed)
    # Copied, because `progress` may change the memory.
    documents = {own[0].parsed: list(own) for own in memory.by_document.values() if own}
    chosen: dict[QueryVerdicts, float] = {}
    repeated: dict[QueryVerdicts, list[QueryVerdicts]] = {}
    for key in draws.sample(sorted(memory.by_text), len(memory.by_text)):
        if len(chosen) + len(repeated) < most:
            answered = [verdicts for verdicts in memory.by_text[key] if verdicts.answers]
            ways = len({answer for verdicts in answered for answer in verdicts.answers.values()})
            some = draws.sample(answered, min(len(answered), _DOCUMENTS_PER_ANSWER * ways))
            chosen |= {verdicts: len(answered) / len(some) for verdicts in some}
            if len(answered) > 1:
                repeated[some[0]] = answered

    def decided() -> Iterator[Decided]:
        for parsed, own in documents.items():
            wanted = [verdicts for verdicts in own if verdicts in chosen]
            state = generator.state(parsed, own if wanted else ())
            for verdicts in wanted:
                yield from answers_of(state, verdicts, chosen[verdicts])
                if verdicts in repeated:
                    # A curator decides a text once for all documents, so open ones are mostly new.
                    blind = generator.state(parsed, [*own, *repeated[verdicts]])
                    yield from answers_of(blind, verdicts, 0)

    cases: list[ReplayedDecision] = []
    for batch in in_batches(decided(), _AT_ONCE):
        cases += replayed(generator, batch)
        progress(
            "Learning from decisions", len(cases), max(len(cases), len(chosen) + len(repeated))
        )
    return cases


def answers_of(state: DocumentToRank, verdicts: QueryVerdicts, weight: float) -> Iterator[Decided]:
    """Each different answer that the query got in its document."""
    first = {answer: number for number, answer in reversed(verdicts.answers.items())}
    for answer, count in Counter(verdicts.answers.values()).items():
        yield Question(state, verdicts.query, first[answer]), answer, weight * count


def replayed(generator: CandidateGenerator, batch: Sequence[Decided]) -> list[ReplayedDecision]:
    """The cases, but for those with no candidate at all."""
    lists = generator.candidates([question for question, _, _ in batch])
    return [
        ReplayedDecision(candidates, answer, mentions)
        for candidates, (_, answer, mentions) in zip(lists, batch, strict=True)
        if candidates
    ]
