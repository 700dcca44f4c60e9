"""Counting how words are used in unlabelled articles, for the types that have no class.

`python -m curator_app.training.tagger.word_counting PLAN` rewrites `models/tagger/words.npz`.
"""

from __future__ import annotations

import math
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from curator_app.finding.learning.word_use import HABITS, WORDS_FILE
from curator_app.finding.phrases import word_key
from curator_app.finding.words import FUNCTION_WORDS
from curator_app.locations import shipped_models
from curator_app.training.tagger.plan import unlabelled_files
from curator_app.training.tagger.self_labelling import articles_in

_TOKEN = re.compile(r"[A-Za-z]+|\S")
_FEWEST_ARTICLES = 5
_NEIGHBOURS = {
    "after this": frozenset(["this", "present", "current", "our", "previous", "these"]),
    "after an article": frozenset(["the", "a", "an", "their", "its"]),
    "after a place's cue": frozenset(["in", "from", "on", "within", "into"]),
    "after a verb's cue": frozenset(["to", "we", "is", "are", "was", "were", "be", "not", "can"]),
}
_ADJECTIVE = re.compile(r"(\w{3,}?)(?:i?al|t?ic|u?l?ar|ary|e?ous|[ie]an|eal)")
_NOUN_ENDINGS = ("", "e", "a", "y", "us", "um", "is", "le", "on", "ium", "ia")
_TOGETHER = 0.4
"""The least share of an adjective's articles that must have the noun too."""


def count_words(articles: Iterable[str]) -> dict[str, np.ndarray]:
    """The arrays that `WordUse` reads."""
    uses: Counter[str] = Counter()
    habits: dict[str, Counter[str]] = defaultdict(Counter)
    holders: dict[str, set[int]] = defaultdict(set)
    for number, article in enumerate(articles):
        tokens = _TOKEN.findall(article)
        for before, word, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
            if word.islower() and len(word) > 2 and word not in FUNCTION_WORDS:
                key, before = word_key(word), before.lower()
                uses[key] += 1
                holders[key].add(number)
                habits["before a word"][key] += after.islower() and after not in FUNCTION_WORDS
                habits["before of"][key] += after == "of"
                habits["in the plural"][key] += key != word and word.endswith("s")
                for habit, cues in _NEIGHBOURS.items():
                    habits[habit][key] += before in cues
    words = sorted(word for word, held in holders.items() if len(held) >= _FEWEST_ARTICLES)
    total = max(map(len, holders.values()))

    def described(word: str) -> list[float]:
        shares = {habit: counts[word] / (uses[word] + 5) for habit, counts in habits.items()}
        shares["widespread"] = math.log(len(holders[word])) / math.log(total)
        shares["topical"] = min(1.0, math.log(uses[word] / len(holders[word])) / 3)
        return [shares[habit] for habit in HABITS]

    def noun_of(word: str) -> str:
        stem = _ADJECTIVE.fullmatch(word)
        nouns = {word_key(stem[1] + end) for end in _NOUN_ENDINGS} - {word} if stem else set()
        shared = {noun: len(holders.get(noun, set()) & holders[word]) for noun in sorted(nouns)}
        best = max(shared, key=shared.__getitem__, default="")
        return best if len(best) > 3 and shared[best] >= _TOGETHER * len(holders[word]) else ""

    return {
        "words": np.array(words, "S"),
        "habits": np.rint(255 * np.array(list(map(described, words)))).astype(np.uint8),
        "nouns": np.array(list(map(noun_of, words)), "S"),
    }


if __name__ == "__main__":
    texts = (text for path in unlabelled_files(Path(sys.argv[1])) for text in articles_in(path))
    np.savez_compressed(shipped_models() / "tagger" / WORDS_FILE, **count_words(texts))  # type: ignore[arg-type]
