"""What has been decided, kept so that any part of it can be left out or taken back at once."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from curator_app.corpus.model import Document
from curator_app.linking.methods.combined.phrase import phrase
from curator_app.linking.methods.combined.reading import Reading, Sense
from curator_app.ontology import Ontology

Answer = tuple[int, ...]
"""Concept rows, sorted. Empty means that no concept fits."""

Cue = tuple[str, str]
"""A kind of evidence and its value, such as ("head", "cheese")."""

ANY: Cue = ("any", "")
NO_CONCEPT = -1
UNKNOWN = -2
"""Stands for a concept that the ontology lacks."""


@dataclass(eq=False)
class Verdicts:
    """All that was said about one sense in one document."""

    reading: Reading
    sense: Sense
    answers: dict[int, Answer]
    """By the mention's position in the document."""
    rejected: Counter[int]

    @cached_property
    def shares(self) -> dict[int, float]:
        """A document has one vote, however often it repeats itself."""
        rows = Counter(row for answer in self.answers.values() for row in answer or (NO_CONCEPT,))
        return {row: count / len(self.answers) for row, count in rows.items()}

    @cached_property
    def cues(self) -> list[Cue]:
        asked = phrase(self.sense.text)
        return [
            ANY,
            ("text", self.sense.key),
            ("written", self.sense.written_key),
            ("head", asked.head_word),
            *(("word", word) for word in dict.fromkeys(asked.words)),
            *{("with", str(row)) for each in self.answers.values() if each[1:] for row in each},
        ]


class Tally:
    """Votes for concepts, by cue."""

    def __init__(self, verdicts: Iterable[Verdicts] = ()) -> None:
        self.votes: dict[Cue, dict[int, float]] = defaultdict(dict)
        for each in verdicts:
            self.add(each, 1)

    def add(self, verdicts: Verdicts, sign: int) -> None:
        for cue in verdicts.cues:
            _add(self.votes[cue], verdicts.shares, sign)


class DecisionMemory:
    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self.tally = Tally()
        self.by_text: dict[str, list[Verdicts]] = {}
        self.by_document: dict[object, list[Verdicts]] = {}

    def replace(self, key: object, document: Document, reading: Reading | None) -> None:
        """Take a document's verdicts in place of its earlier ones; with no reading, it has none."""
        for old in self.by_document.pop(key, ()):
            self.tally.add(old, -1)
            self.by_text[old.sense.key].remove(old)
            if not self.by_text[old.sense.key]:
                del self.by_text[old.sense.key]
        if reading is not None:
            self.by_document[key] = list(self._verdicts(document, reading))
            for new in self.by_document[key]:
                self.tally.add(new, 1)
                self.by_text.setdefault(new.sense.key, []).append(new)

    def _verdicts(self, document: Document, reading: Reading) -> Iterator[Verdicts]:
        for sense in reading.senses:
            mentions = {number: document.mentions[number] for number in sense.numbers}
            answers = {
                number: tuple(sorted(set(map(self._row, mention.concepts))))
                for number, mention in mentions.items()
                if mention.labelled
            }
            rejected = Counter(self._row(c) for each in mentions.values() for c in each.rejected)
            if answers or rejected:
                yield Verdicts(reading, sense, answers, rejected)

    def _row(self, concept: str) -> int:
        row = self._ontology.row(concept)
        return UNKNOWN if row is None else row


class Recall:
    """The memory, less some verdicts.

    A training example must not see its own document's answers, or the ranker learns only to look
    itself up.
    """

    def __init__(self, memory: DecisionMemory, hidden: Iterable[Verdicts] = ()) -> None:
        self.memory = memory
        self._hidden = dict.fromkeys(hidden)
        self._less = Tally(self._hidden).votes

    def votes(self, cue: Cue) -> dict[int, float]:
        votes = self.memory.tally.votes.get(cue, {})
        if cue in self._less:
            votes = dict(votes)
            _add(votes, self._less[cue], -1)
        return votes

    def verdicts(self, key: str) -> list[Verdicts]:
        return [each for each in self.memory.by_text.get(key, ()) if each not in self._hidden]


def _add(votes: dict[int, float], more: dict[int, float], sign: int) -> None:
    for row, share in more.items():
        votes[row] = votes.get(row, 0.0) + sign * share
        if votes[row] < 1e-6:
            del votes[row]
