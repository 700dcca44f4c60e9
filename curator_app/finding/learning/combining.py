"""Joining the earlier finds with those that learning proposes, where they may overlap."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from curator_app.finding.chain import Chances
from curator_app.finding.learning.read_text import ReadText
from curator_app.finding.learning.text_tallies import TextTallies
from curator_app.finding.words import WordRange


def combined(
    text: ReadText,
    tallies: TextTallies,
    marked: Sequence[WordRange],
    earlier: Chances,
    proposed: Chances,
) -> Chances:
    """No find displaces a mention, and only a text that was marked displaces an earlier find."""
    finds: Chances = {}
    over: dict[int, set[WordRange]] = defaultdict(set)
    for words in marked:
        for at in range(*words):
            over[at].add(words)

    def nest(one: WordRange, other: WordRange) -> bool:
        outer, inner = sorted((one, other), key=lambda words: words[0] - words[1])
        within = outer != inner and outer[0] <= inner[0] and inner[1] <= outer[1]
        return within and tallies.may_nest(text.phrase(outer), text.phrase(inner))

    def gives_way(old: WordRange, new: WordRange) -> bool:
        return old in finds and tallies.replaces(text.phrase(new), text.phrase(old))

    for words, chance in (*earlier.items(), *proposed.items()):
        if words in finds:
            finds[words] = max(finds[words], chance)
            continue
        rivals = {other for at in range(*words) for other in over[at] if not nest(words, other)}
        if all(gives_way(rival, words) for rival in rivals):
            for rival in rivals:
                del finds[rival]
                for at in range(*rival):
                    over[at].remove(rival)
            finds[words] = chance
            for at in range(*words):
                over[at].add(words)
    return finds
