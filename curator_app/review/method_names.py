"""What the window calls each method."""

from __future__ import annotations

from typing import NamedTuple


class PlainName(NamedTuple):
    title: str
    purpose: str


PLAIN_NAMES = {
    "combined": PlainName(
        "Best guess, learning from you",
        "Recommended. Only this one says how likely it is to be right.",
    ),
    "sieve": PlainName(
        "Exact names, then similar meaning",
        "The published sieve. What you have accepted counts as a name.",
    ),
    "bm25": PlainName("Shared words", "A plain search for the words of the mention."),
    "bm25-bert": PlainName(
        "Shared words, then a language model",
        "The ten best of that search, put in order by their meaning.",
    ),
    "dictionary": PlainName(
        "Exact names only", "Proposes a concept only if the mention is one of its names."
    ),
    "biosyn": PlainName("Similar spelling and meaning", "Needs a model that you have trained."),
    "c-norm": PlainName(
        "Meaning and place in the hierarchy", "Needs a model that you have trained."
    ),
}
