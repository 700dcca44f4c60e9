"""What the rest of a document says of a range: its text's other places, and its long form."""

from __future__ import annotations

from collections import defaultdict
from statistics import fmean

from curator_app.corpus.model import Document, Mention
from curator_app.finding.chain import LEAST_CHANCE, Chances
from curator_app.finding.learning.read_text import ReadText
from curator_app.finding.learning.weights import Evidence, log_odds
from curator_app.finding.phrases import PhraseKey, PhraseSet, phrase_key
from curator_app.finding.words import WordRange
from curator_app.linking.text.abbreviations import defined_abbreviations, looks_abbreviated

_WORTH_SEEKING = 0.2
_LIKELY = 0.5


def document_evidence(text: ReadText, chances: Chances) -> dict[WordRange, Evidence]:
    """For the ranges in `chances`, and for every other place of a likely text or short form."""
    likely = [words for words, chance in chances.items() if chance >= _LIKELY]
    long_forms = _long_form_chances(text, chances, likely)
    sought = {text.phrase(words) for words, chance in chances.items() if chance >= _WORTH_SEEKING}
    sought |= {short for short, chance in long_forms.items() if chance >= _WORTH_SEEKING}
    ranges = {words for words, chance in chances.items() if chance >= LEAST_CHANCE}
    ranges |= {words for words, _ in PhraseSet(sought).occurrences(text.keys, text.words.sentences)}
    over = defaultdict(list)
    for words, chance in chances.items():
        for at in range(*words):
            over[at].append((chance, words))
    rivals = {
        words: max(
            (chance for at in range(*words) for chance, other in over[at] if other != words),
            default=0.0,
        )
        for words in ranges
    }
    # Where a text is part of some other mention, that place says nothing about the text itself.
    places = defaultdict(list)
    for words in ranges:
        if rivals[words] < max(_LIKELY, chances.get(words, 0)):
            places[text.phrase(words)].append(chances.get(words, 0))
    summaries = {
        phrase: (fmean(scores), max(scores), len(scores)) for phrase, scores in places.items()
    }
    found = {}
    for words in sorted(ranges):
        own, phrase, free = chances.get(words, 0), text.phrase(words), 1 - rivals[words]
        mean, best, count = summaries.get(phrase, (own, own, 1))
        short = looks_abbreviated(text.words.under(words))
        found[words] = evidence = {
            "always": 1,
            "here": log_odds(own),
            "rival": rivals[words],
            "elsewhere, on average": free * (log_odds(mean) - log_odds(own)),
            "elsewhere, at best": free * (log_odds(best) - log_odds(own)),
            "short form elsewhere": short * free * (log_odds(best) - log_odds(own)),
            "repeated": count > 2,
        }
        if phrase in long_forms:
            evidence["defined"] = free
            evidence["long form"] = free * log_odds(long_forms[phrase])
            evidence["defined, and here"] = free * log_odds(own)
    return found


def _long_form_chances(
    text: ReadText, chances: Chances, likely: list[WordRange]
) -> dict[PhraseKey, float]:
    """For each defined short form, the chance that a mention ends where its long form does."""
    words = text.words
    marked = tuple(
        Mention((words.span(word_range),), words.under(word_range), "") for word_range in likely
    )
    ending: dict[int, float] = defaultdict(float)
    for (_, last), chance in chances.items():
        ending[last] += chance
    found = {}
    for short, long in defined_abbreviations(Document("", words.text, marked)).items():
        start = words.text.find(long)
        first, last = words.touching((start, start + len(long)))
        if start >= 0 and first < last:
            found[phrase_key(short)] = min(1.0, ending[last])
    return found
