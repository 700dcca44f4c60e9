"""Joining lines. Whether a hyphen at a line's end belongs is judged by the paper's own words."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from curator_app.corpus.literature.pdf.lines import LINE_END_HYPHEN

_HYPHENS = f"-‐‑{LINE_END_HYPHEN}"
_COMPOUND = re.compile(r"\w+(?:[-‐‑]\w+)*")
_BROKEN = re.compile(rf"(\w+)[{_HYPHENS}]$")
_START = re.compile(r"\w*")
_OPEN_ADDRESS = re.compile(r"(https?:|www\.|\b10\.[0-9]{4,9}/)\S*$")
_SUSPENDED = ("and", "or", "to")
_ENDING = re.compile(
    r"(ing|ed|er|ly|al|ally|ment|ness|less|able|ity|ties|tion|sion|ation|ive|ic|ous|age|ance|ence"
    r"|ful|ship|ward|ate|ant|ent|out|fore|ever|over|in|on|as|ist|ism|ize|ise)s?"
)
_PREFIXES = frozenset(
    {"con", "com", "pro", "pre", "per", "dis", "for", "sub", "inter", "over", "under", "with"}
    | {"out", "trans", "micro", "multi", "bio", "the", "there", "where", "some", "can", "how"}
)
_COMPOUND_STARTS = frozenset({"self", "well", "cross", "half", "long", "high", "low", "non"})
_COMPOUND_ENDS = frozenset(
    {"based", "related", "specific", "dependent", "induced", "mediated", "associated", "free"}
    | {"derived", "like", "term", "type", "positive", "negative", "binding", "resistant", "fold"}
)


class LineJoiner:
    """Knows how one paper spells its words where they are not broken."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._words: Counter[str] = Counter()
        self._pairs: Counter[tuple[str, str]] = Counter()
        breaks = []
        for before, line in pairwise(["", *lines]):
            words = _COMPOUND.findall(line.lower())
            if broken := _BROKEN.search(before[-60:].lower()):
                breaks.append(broken[1] + _first_word(line).lower())
                words = words[1:]
            for word in words[:-1] if line[-1] in _HYPHENS else words:
                parts = re.split("[-‐‑]", word)
                self._words.update(parts)
                self._pairs.update(pairwise(parts))
        self._starts = {first for first, _ in self._pairs}
        # A word processor breaks lines only at the hyphens that are there anyway.
        self._breaks_words = (
            len(breaks) < 8 or sum(w in self._words for w in breaks) > len(breaks) / 8
        )

    def ending(self, line: str, following: str) -> str:
        """`line` as it stands before `following`, with the space between them if one belongs."""
        plain = line.replace(LINE_END_HYPHEN, "-")
        in_address = _OPEN_ADDRESS.search(plain[-200:])
        if broken := _BROKEN.search(line[-60:]):
            if following.partition(" ")[0] in _SUSPENDED and not self._is_word(
                broken[1], following
            ):
                return f"{plain} "
            is_chain = plain[: -len(broken[0])].endswith("-") or following.startswith(
                f"{_first_word(following)}-"
            )
            keeps = in_address or self._keeps_hyphen(broken[1], _first_word(following), is_chain)
            return plain if keeps else plain[:-1]
        if in_address and re.match(r"[a-z0-9]\S*[./0-9]|[./]", following):
            is_whole = plain[-1] not in "/._=" and following[0] not in "./"
            return f"{plain} " if is_whole or re.match(r"[0-9]+\.( |$)", following) else plain
        return plain if re.search(r"\S[-‐–—/]$", plain[-2:]) else f"{plain} "

    def _is_word(self, first: str, following: str) -> bool:
        return (first + _first_word(following)).lower() in self._words

    def _keeps_hyphen(self, first: str, second: str, is_chain: bool) -> bool:
        start, end = first.lower(), second.lower()
        joined, hyphenated = self._words[start + end], self._pairs[start, end]
        if joined or hyphenated:
            return hyphenated > joined
        if not (self._breaks_words and first.isalpha() and second.isalpha() and len(first) > 1):
            return True
        if first[-1].isupper() != second[0].isupper():
            return True
        if is_chain and start in self._words and end in self._words and start not in _PREFIXES:
            return True
        if _ENDING.fullmatch(end) or start in _PREFIXES or len(start) < 3 or len(end) < 3:
            return False
        if start in _COMPOUND_STARTS or end in _COMPOUND_ENDS:
            return True
        stem = (start + end)[: max(len(start) + 3, len(start + end) - 3)]
        if any(word.startswith(stem) for word in self._words):
            return False
        if start in self._words:
            return end in self._words or start in self._starts
        # Greek and Latin prefixes, which take no hyphen, mostly end in a vowel.
        return end in self._words and min(len(start), len(end)) > 5 and start[-1] not in "aio"


def _first_word(line: str) -> str:
    match = _START.match(line)
    return match[0] if match else ""
