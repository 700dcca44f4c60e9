"""Where a document names each concept: in which sentences, and beside which other mentions."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from curator_app.corpus.model import Document, Span
from curator_app.corpus.sentences import sentence_spans


class Place(NamedTuple):
    """Where one mention is."""

    start: int
    end: int
    sentence: int
    type: str


class Entity(NamedTuple):
    """A concept under one type, with its mentions in reading order."""

    type: str
    id: str
    places: list[Place]


class Layout:
    """A document's entities of some types. Those in its list of references are left out."""

    def __init__(self, document: Document, types: Collection[str]) -> None:
        self.text = document.text
        mentions = [
            mention
            for mention in sorted(document.mentions, key=lambda mention: mention.spans)
            if mention.concepts and mention.type in types
            if not document.sections or document.kind_at(mention.start) != "references"
        ]
        self.sentences: list[Span] = sentence_spans(
            document.text,
            breaks=[section.start for section in document.sections],
            whole=[(mention.start, mention.end) for mention in mentions],
        )
        starts = [start for start, _ in self.sentences]
        self.places = [
            Place(m.start, m.end, max(bisect_right(starts, m.start) - 1, 0), m.type)
            for m in mentions
        ]
        self._starts = [place.start for place in self.places]
        held: defaultdict[tuple[str, str], list[Place]] = defaultdict(list)
        for mention, place in zip(mentions, self.places, strict=True):
            for concept in dict.fromkeys(mention.concepts):
                held[mention.type, concept].append(place)
        self.entities = [Entity(type, id, places) for (type, id), places in held.items()]
        summary = [s.end for s in document.sections if s.kind == "abstract"] or [len(self.text)]
        self.conclusion = max(bisect_left(starts, summary[-1]) - 1, 0)
        """The last sentence of the abstract, or else of the text."""

    def starting_in(self, start: int, end: int) -> list[Place]:
        """The mentions that begin in a stretch of the text."""
        return self.places[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
