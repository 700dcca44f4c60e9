"""What one document mentions: a row for each accepted concept, and for each text still open."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

from curator_app.corpus.model import Status
from curator_app.project.decisions.history import signature
from curator_app.project.storage.mentions import MentionState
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


class DocumentContents:
    """The rows by type, each where it first occurs. What is not an entity is left out."""

    def __init__(self, index: QueueIndex, document: str | None) -> None:
        self._index = index
        by_type: dict[str, dict[Hashable, list[MentionState]]] = {}
        for state in index.members(index.marked_text(document).mentions if document else ()):
            if state.status != "not-an-entity":
                rows = by_type.setdefault(state.type, {})
                for key in state.concepts or [(state.status, state.meaning)]:
                    rows.setdefault(key, []).append(state)
        self._rows: list[tuple[Hashable, list[MentionState]]] = []
        for type in sorted(by_type, key=index.type_number):
            of_the_type = {state.id: state for each in by_type[type].values() for state in each}
            self._rows += [(None, list(of_the_type.values())), *by_type[type].items()]
        self._made: dict[int, ContentsRow] = {}

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, number: int, /) -> ContentsRow:
        if number not in self._made:
            self._made[number] = self._summarize(*self._rows[number])
        return self._made[number]

    def row_of(self, mention: MentionState) -> int | None:
        """The first row that counts a mention."""
        key = mention.concepts[0] if mention.concepts else (mention.status, mention.meaning)
        rows = enumerate(self._rows)
        return next((n for n, (k, each) in rows if (k, each[0].type) == (key, mention.type)), None)

    def mention_after(self, number: int, current: str | None) -> str:
        """A row's first mention, or the next one if `current` is among them."""
        ids = [state.id for state in self._rows[number][1]]
        return ids[(ids.index(current) + 1) % len(ids)] if current in ids else ids[0]

    def _summarize(self, key: Hashable, states: list[MentionState]) -> ContentsRow:
        first = states[0]
        if key is None:
            remark = "" if self._index.binding(first.type) else "no ontology"
            return ContentsRow("heading", first.type, remark, "", len(states))
        label = self._index.label(key, first.type) if isinstance(key, str) else ""
        spellings = {" ".join(state.text.split()).casefold(): state.text for state in states[::-1]}
        spellings.pop(label.casefold(), None)
        texts = ", ".join(list(spellings.values())[::-1][:MOST_TEXTS])
        signed = signature(states) if first.decided else ""
        return ContentsRow(
            first.status, first.type, label or texts, label and texts, len(states), signed
        )
