"""The ranges of words that might be mentions, each with what speaks for and against it."""

from __future__ import annotations

import math

from curator_app.finding.learning.names import NameOpinion
from curator_app.finding.learning.read_text import ReadText
from curator_app.finding.learning.weights import Evidence, log_odds
from curator_app.finding.learning.word_use import word_use
from curator_app.finding.words import FUNCTION_WORDS, WordRange
from curator_app.linking.text.abbreviations import looks_abbreviated
from curator_app.ontology import NameKind

_BEFORE_A_VERB = frozenset(
    ["to", "we", "they", "it", "not", "may", "can", "could", "will", "would", "that", "which"]
)
_BEFORE_A_NOUN = frozenset(["the", "a", "an", "of", "in", "from", "on", "for", "with", "their"])


def class_evidence(text: ReadText, names: NameOpinion, name: str) -> dict[WordRange, Evidence]:
    """For a type that is one of the tagger's classes: its spans, and the ontology's names."""
    column = text.tagger.classes.index(name)
    tagged = text.chain(column).span_chances()
    around = _covering(text.longest)
    found = {}
    for words in sorted({*tagged, *text.listed, *text.longest}):
        under, chances = text.words.under(words), text.class_chances(words).tolist()
        evidence = _name_evidence(text, names, words, around)
        listed = words in text.listed
        spelt = None if listed else names.name_of(under)
        evidence |= {
            "tagger": log_odds(tagged.get(words, 0)),
            "tagger's chance": tagged.get(words, 0),
            "tagger on its words": log_odds(chances[column]),
            "listed, and tagger": listed * log_odds(tagged.get(words, 0)),
            "a name elsewhere in the ontology": spelt is not None and not names.is_allowed(spelt),
            "likeness to a name": 1.0 if listed else names.likeness(under),
            "ends with a name": any((at, words[1]) in text.listed for at in range(*words)),
            "unlisted, in lower case": not listed and under[1:].islower() and "." not in under,
        }
        evidence |= {f"tagged {each}": chances[at] for at, each in enumerate(text.tagger.classes)}
        found[words] = evidence
    return found


def ordinary_word_evidence(text: ReadText, names: NameOpinion) -> dict[WordRange, Evidence]:
    """For any other type: the ontology's names, with signs that one is just an ordinary word."""
    strings, around, found = text.words.strings, _covering(text.longest), {}
    use = word_use()
    adjectives = {
        (at, at + 1)
        for at, key in enumerate(text.keys)
        if key in use.nouns and names.is_listed(use.nouns[key])
    } - text.listed
    for first, last in sorted(text.listed | text.longest | adjectives):
        evidence = _name_evidence(text, names, (first, last), around)
        evidence["adjective of a name"] = (first, last) in adjectives
        word = strings[last - 1].lower()
        before = strings[first - 1].lower() if first else "."
        after = strings[last].lower() if last < len(strings) else "."
        if last - first == 1:
            holding, ending = names.word_use(word)
            evidence |= {f"mostly {h}": v for h, v in use.habits(text.keys[first]).items()}
            evidence |= {
                "everyday word": text.tagger.cutter.commonness(word),
                "short word": len(word) <= 4,
                "ends other names": math.log1p(ending) / 3,
                "within other names": math.log1p(holding - ending) / 3,
                "after a verb's cue": before in _BEFORE_A_VERB,
                "after a noun's cue": before in _BEFORE_A_NOUN,
                "before an article": after in ("the", "a", "an", "that"),
                "before another word": after.isalpha() and after not in FUNCTION_WORDS,
                "inflected like a verb": word.endswith(("ed", "ing")),
                "plural": word.endswith("s") and not word.endswith(("ss", "is", "us")),
            }
        found[first, last] = evidence
    return found


def _name_evidence(
    text: ReadText, names: NameOpinion, words: WordRange, around: dict[int, WordRange]
) -> Evidence:
    first, last = words
    strings, under = text.words.strings, text.words.under(words)
    listed, longest = words in text.listed, words in text.longest
    name = names.name_of(under) if listed else None
    kind = None if name is None else names.ontology.name_kinds[name]
    mid_sentence = first > 0 and strings[first - 1] not in ".:?!"
    return {
        "always": 1,
        "listed": listed,
        "longest name": longest,
        "longest name of several words": longest and last - first > 1,
        "within a longer name": not longest and first in around and around[first][1] >= last,
        "cuts a name": any(
            at in around and (around[at][0] < first or around[at][1] > last)
            for at in (first, last - 1)
        ),
        "label": kind == NameKind.LABEL,
        "loose synonym": kind is not None and kind >= NameKind.RELATED,
        "one word": last - first == 1,
        "short form": looks_abbreviated(under),
        "listed short form": listed and looks_abbreviated(under),
        "capital within a sentence": mid_sentence and under[0].isupper() and under[1:].islower(),
        "unpaired bracket": under.count("(") != under.count(")"),
    }


def _covering(ranges: set[WordRange]) -> dict[int, WordRange]:
    return {at: each for each in ranges for at in range(*each)}
