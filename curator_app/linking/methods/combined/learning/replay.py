"""Decided mentions, replayed as if they were still open."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from curator_app.linking.methods.combined.candidates import CandidateList, DocumentToRank
from curator_app.linking.methods.combined.generator import CandidateGenerator
from curator_app.linking.methods.combined.memory import Answer, QueryVerdicts
from curator_app.linking.methods.combined.ranker.model import FOLDS
from curator_app.progress import Progress, tracked

MOST_CASES = 5000
_DOCUMENTS_PER_ANSWER = 4
_AS_IF_NEW = 0.5


@dataclass(frozen=True, eq=False)
class ReplayedDecision:
    """A decided query with the candidates that it would get if it were open."""

    generator: CandidateGenerator
    state: DocumentToRank
    number: int
    candidates: CandidateList
    answer: Answer
    mentions: float
    """How many mentions it stands for; 0 for a known text that is replayed as if it were new."""
    discount: float = 1.0

    @property
    def weight(self) -> float:
        """A frequent text matters more than a rare one, but not in proportion."""
        return self.discount * (float(self.mentions**0.25) if self.mentions else _AS_IF_NEW)

    @property
    def fold(self) -> int:
        """By the text, so that a document is in the same fold for the starting ranker and later."""
        return int(self.state.parsed.fingerprint, 16) % FOLDS


def replay(
    generator: CandidateGenerator, seed: int, progress: Progress, most: int = MOST_CASES
) -> list[ReplayedDecision]:
    """Each case is blind to its own document's answers."""
    memory = generator.memory
    chance = random.Random(seed)
    # Copied, because `progress` may change the memory.
    documents = {each[0].parsed: list(each) for each in memory.by_document.values() if each}
    chosen: dict[QueryVerdicts, float] = {}
    repeated: dict[QueryVerdicts, list[QueryVerdicts]] = {}
    for key in chance.sample(sorted(memory.by_text), len(memory.by_text)):
        if len(chosen) + len(repeated) < most:
            answered = [each for each in memory.by_text[key] if each.answers]
            queries = len({answer for each in answered for answer in each.answers.values()})
            some = chance.sample(answered, min(len(answered), _DOCUMENTS_PER_ANSWER * queries))
            chosen |= {each: len(answered) / len(some) for each in some}
            if len(answered) > 1:
                repeated[some[0]] = answered
    cases: list[ReplayedDecision] = []
    for parsed in tracked(list(documents), "Learning from decisions", progress):
        own = documents[parsed]
        state = generator.state(parsed, own) if any(each in chosen for each in own) else None
        for verdicts in own:
            if state and verdicts in chosen:
                cases += cases_of(generator, state, verdicts, chosen[verdicts])
            if verdicts in repeated:
                # A curator decides a text once for all documents, so the open ones are mostly new.
                blind = generator.state(parsed, [*own, *repeated[verdicts]])
                cases += cases_of(generator, blind, verdicts, 0)
    return cases


def cases_of(
    generator: CandidateGenerator, state: DocumentToRank, verdicts: QueryVerdicts, weight: float
) -> Iterator[ReplayedDecision]:
    """One case for each different answer that the query got in its document."""
    first = {answer: number for number, answer in reversed(verdicts.answers.items())}
    for answer, count in Counter(verdicts.answers.values()).items():
        if candidates := generator.candidates(state, verdicts.query, first[answer]):
            yield ReplayedDecision(
                generator, state, first[answer], candidates, answer, weight * count
            )
