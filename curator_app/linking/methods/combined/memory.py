"""What has been decided, kept so that any part of it can be left out or taken back at once."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from curator_app.corpus.model import Document
from curator_app.linking.methods.combined.phrase import phrase
from curator_app.linking.methods.combined.queries import ParsedDocument, Query
from curator_app.ontology import Ontology

Answer = tuple[int, ...]
"""Concept rows, sorted. Empty means that no concept fits."""

VoteKey = tuple[str, str]
"""A kind of evidence and its value, such as ("head", "cheese")."""

ANY: VoteKey = ("any", "")
NO_CONCEPT = -1
UNKNOWN = -2
"""Stands for a concept that the ontology lacks."""
SEVERAL = 3
"""How many texts, and documents, must have had no concept before that bears on any other text."""


@dataclass(eq=False)
class QueryVerdicts:
    """All that was said about one query in one document."""

    parsed: ParsedDocument
    query: Query
    answers: dict[int, Answer]
    """By the mention's position in the document."""
    rejected: Counter[int]

    @cached_property
    def shares(self) -> dict[int, float]:
        """A document has one vote, however often it repeats itself."""
        rows = Counter(row for answer in self.answers.values() for row in answer or (NO_CONCEPT,))
        return {row: count / len(self.answers) for row, count in rows.items()}

    @property
    def has_gap(self) -> bool:
        return NO_CONCEPT in self.shares

    @cached_property
    def vote_keys(self) -> list[VoteKey]:
        """That a text has no concept says nothing about its words in other texts."""
        own = [("text", self.query.key), ("written", self.query.written_key)]
        if not any(self.answers.values()):
            return own
        asked = phrase(self.query.text)
        return [
            ANY,
            *own,
            ("head", asked.head_word),
            *(("word", word) for word in dict.fromkeys(asked.words)),
            *{("with", str(row)) for each in self.answers.values() if each[1:] for row in each},
        ]


class VoteCounts:
    """Votes for concepts, by key."""

    def __init__(self, verdicts: Iterable[QueryVerdicts] = ()) -> None:
        self.votes: dict[VoteKey, dict[int, float]] = defaultdict(dict)
        for each in verdicts:
            self.add(each, 1)

    def add(self, verdicts: QueryVerdicts, sign: int) -> None:
        for key in verdicts.vote_keys:
            _add(self.votes[key], verdicts.shares, sign)


class DecisionMemory:
    """Every verdict, by text and by document, and the votes that they add up to."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self.counts = VoteCounts()
        self.by_text: dict[str, list[QueryVerdicts]] = {}
        self.by_document: dict[object, list[QueryVerdicts]] = {}

    def replace(self, key: object, document: Document, parsed: ParsedDocument | None) -> None:
        """Take a document's verdicts in place of its earlier ones; unparsed, it has none."""
        for old in self.by_document.pop(key, ()):
            self.counts.add(old, -1)
            self.by_text[old.query.key].remove(old)
            if not self.by_text[old.query.key]:
                del self.by_text[old.query.key]
        if parsed is not None:
            self.by_document[key] = list(self._verdicts(document, parsed))
            for new in self.by_document[key]:
                self.counts.add(new, 1)
                self.by_text.setdefault(new.query.key, []).append(new)

    def _verdicts(self, document: Document, parsed: ParsedDocument) -> Iterator[QueryVerdicts]:
        for query in parsed.queries:
            mentions = {number: document.mentions[number] for number in query.numbers}
            answers = {
                number: tuple(sorted(set(map(self._row, mention.concepts))))
                for number, mention in mentions.items()
                if mention.labelled
            }
            rejected = Counter(self._row(c) for each in mentions.values() for c in each.rejected)
            if answers or rejected:
                yield QueryVerdicts(parsed, query, answers, rejected)

    def _row(self, concept: str) -> int:
        row = self._ontology.row(concept)
        return UNKNOWN if row is None else row


class MemoryView:
    """The memory, less some verdicts.

    A training example must not see its own document's answers, or the ranker learns only to look
    itself up.
    """

    def __init__(self, memory: DecisionMemory, hidden: Iterable[QueryVerdicts] = ()) -> None:
        self.memory = memory
        self._hidden = dict.fromkeys(hidden)
        self._less = VoteCounts(self._hidden).votes

    def votes(self, key: VoteKey) -> dict[int, float]:
        votes = self.memory.counts.votes.get(key, {})
        if key in self._less:
            votes = dict(votes)
            _add(votes, self._less[key], -1)
        return votes

    def verdicts(self, key: str) -> list[QueryVerdicts]:
        return [each for each in self.memory.by_text.get(key, ()) if each not in self._hidden]


def are_several(gaps: Iterable[tuple[Query, ParsedDocument]]) -> bool:
    """Whether these verdicts of "no concept" are more than one text's or one paper's oddity."""
    listed = list(gaps)
    texts, documents = {query.key for query, _ in listed}, {parsed.text for _, parsed in listed}
    return min(len(texts), len(documents)) >= SEVERAL


def _add(votes: dict[int, float], more: dict[int, float], sign: int) -> None:
    for row, share in more.items():
        votes[row] = votes.get(row, 0.0) + sign * share
        if votes[row] < 1e-6:
            del votes[row]
