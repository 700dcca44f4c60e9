"""What an export could not hold, counted by kind for the export report."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Container, Sequence

from curator_app.corpus.model import Document
from curator_app.files.text import excerpt
from curator_app.notices import Notices


class Losses:
    """Counts what a writer left out or changed, and remembers where it first did."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._first: dict[str, str] = {}

    def add(self, what: str, document: Document, count: int = 1) -> None:
        """`what` is a clause in the plural, such as "left out relations"."""
        if count:
            self._counts[what] += count
            self._first.setdefault(what, document.id)

    def replace(
        self, forbidden: re.Pattern[str], by: str, text: str, where: str, document: Document
    ) -> str:
        """`text` with one `by` for each character that the format cannot hold there."""
        changed, count = forbidden.subn(by, text)
        if count:
            name = "spaces" if by == " " else f'"{by}"'
            self.add(f"put {name} for characters that this format cannot hold in {where}", document)
        return changed

    def report(self, notices: Notices, file: object) -> None:
        """Give one note for each kind of loss."""
        for what, count in self._counts.items():
            first = excerpt(self._first[what])
            notices.note(f"{what} ({count:,}, first in document {first})", file)


def dangling(items: Sequence[tuple[str, Sequence[str]]], present: Container[str]) -> set[int]:
    """Which (id, referents) refer to something absent, or to an item that does."""
    users: defaultdict[str, list[int]] = defaultdict(list)
    for number, (_, referents) in enumerate(items):
        for referent in referents:
            users[referent].append(number)
    names = {name for name, _ in items}
    absent = [user for user in users if user not in present and user not in names]
    dropped: set[int] = set()
    while absent:
        for number in users.pop(absent.pop(), ()):
            dropped.add(number)
            absent.append(items[number][0])
    return dropped


class UniqueNames:
    """Hands out names, numbering the later ones where two would be the same."""

    def __init__(self, ignore_case: bool = False) -> None:
        self._ignore_case = ignore_case
        self._uses: Counter[str] = Counter()

    def take(self, name: str) -> str:
        """`name`, or `name~2` and so on if it is taken."""
        key = name.casefold() if self._ignore_case else name
        self._uses[key] += 1
        return name if self._uses[key] == 1 else self.take(f"{name}~{self._uses[key]}")
