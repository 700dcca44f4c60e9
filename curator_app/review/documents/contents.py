"""What one document mentions: a row for each accepted concept, and for each text still open."""

from __future__ import annotations

from bisect import insort
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal, NamedTuple

from curator_app.corpus.model import Status
from curator_app.project import MentionState, count_mentions
from curator_app.project.decisions.history import signature
from curator_app.review.queue_index import QueueIndex

MOST_TEXTS = 6


@dataclass(frozen=True)
class ContentsRow:
    """A type's heading, or some mentions of that type which stand alike."""

    status: Status | Literal["heading"]
    type: str
    label: str
    """The accepted concept's name, the open text, or for a heading a remark."""
    texts: str
    """The words that the document uses for an accepted concept."""
    count: int
    signature: str = ""
    """Who decided them, and when."""


class _RowKey(NamedTuple):
    type: str
    status: Status | Literal["heading"]
    name: str = ""
    """The id of the accepted concept, or else the mentions' meaning."""


class DocumentContents:
    """The rows by type, each where it first occurs. What is not an entity is left out."""

    def __init__(self, index: QueueIndex, document: str | None) -> None:
        self.document = document
        self._index = index
        self._counted: dict[str, MentionState] = {}
        self._members: dict[_RowKey, list[MentionState]] = {}
        """In reading order."""
        self._keys: list[_RowKey] = []
        self._made: dict[int, ContentsRow] = {}
        self.catch_up()

    def __len__(self) -> int:
        return len(self._keys)

    def __getitem__(self, number: int, /) -> ContentsRow:
        if number not in self._made:
            self._made[number] = self._summarize(self._keys[number])
        return self._made[number]

    def catch_up(self) -> None:
        """Count again only the mentions that have changed, since a book may have thousands."""
        was = self._counted
        now = self._counted = {s.id: s for s in self._index.mentions_in(self.document or "")}
        come = [state for id, state in now.items() if was.get(id) is not state]
        gone = {id for id, state in was.items() if now.get(id) is not state}
        for key in {key for id in gone for key in _keys_of(was[id])}:
            if staying := [state for state in self._members[key] if state.id not in gone]:
                self._members[key] = staying
            else:
                del self._members[key]
        for state in come:
            for key in _keys_of(state):
                insort(self._members.setdefault(key, []), state, key=attrgetter("spans"))
        of_type: dict[str, list[_RowKey]] = {}
        for key in sorted(self._members, key=lambda key: self._members[key][0].spans):
            of_type.setdefault(key.type, []).append(key)
        self._keys = []
        for type in sorted(of_type, key=self._index.type_number):
            self._keys += [_RowKey(type, "heading"), *of_type[type]]
        self._made.clear()

    def row_of(self, mention: MentionState) -> int | None:
        """The first row that counts a mention."""
        keys = (key for key in _keys_of(mention) if key in self._members)
        return next(map(self._keys.index, keys), None)

    def mention_after(self, number: int, current: str | None) -> str:
        """A row's first mention, or the next one if `current` is among them."""
        ids = [
            state.id for state in sorted(self._states(self._keys[number]), key=self._index.place)
        ]
        return ids[(ids.index(current) + 1) % len(ids)] if current in ids else ids[0]

    def _states(self, key: _RowKey) -> list[MentionState]:
        if key.status != "heading":
            return self._members[key]
        states = self._counted.values()
        return [
            state for state in states if state.type == key.type and state.status != "not-an-entity"
        ]

    def _summarize(self, key: _RowKey) -> ContentsRow:
        states = self._states(key)
        if key.status == "heading":
            remark = "" if self._index.binding(key.type) else "no ontology"
            return ContentsRow("heading", key.type, remark, "", count_mentions(states))
        label = self._index.label(key.name, key.type) if key.status == "accepted" else ""
        spellings = {" ".join(state.text.split()).casefold(): state.text for state in states[::-1]}
        spellings.pop(label.casefold(), None)
        texts = ", ".join(list(spellings.values())[::-1][:MOST_TEXTS])
        signed = "" if key.status == "open" else signature(states)
        return ContentsRow(
            key.status, key.type, label or texts, label and texts, count_mentions(states), signed
        )


def _keys_of(state: MentionState) -> list[_RowKey]:
    names = () if state.status == "not-an-entity" else state.concepts or (state.meaning,)
    return [_RowKey(state.type, state.status, name) for name in dict.fromkeys(names)]
