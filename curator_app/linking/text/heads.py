"""The head of a phrase: the word that says what kind of thing it names."""

from __future__ import annotations

import re
from collections.abc import Sequence

_AFTER_THE_HEAD = frozenset((
    "of", "in", "from", "with", "without", "on", "at", "for", "by", "to", "under", "over", "after",
    "during", "due", "than", "the", "who", "that", "which", "containing", "using", "undergoing",
    "receiving",
))  # fmt: skip
_PARTICIPLE = re.compile(r"\w{2,}[^e]ed|\w{4,}ing")


def head_position(words: Sequence[str]) -> int:
    """Where the head stands among a phrase's canonical words; -1 if there are none."""
    end = len(words)
    if not _AFTER_THE_HEAD.isdisjoint(words[1:]):
        end = next(at for at in range(1, end) if words[at] in _AFTER_THE_HEAD)
        if end > 1:  # "persons infected with", "infants younger than"
            end -= words[end] == "than" or bool(_PARTICIPLE.fullmatch(words[end - 1]))
    for at in range(end - 1, -1, -1):
        if len(words[at]) > 2 and words[at].isalpha():
            return at
    return end - 1
