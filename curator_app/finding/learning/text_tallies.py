"""What a curator has said of each text, wherever it stood."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from curator_app.corpus.model import Document
from curator_app.finding.chain import Chances
from curator_app.finding.finder import is_refusal
from curator_app.finding.learning.read_text import ReadText
from curator_app.finding.phrases import PhraseKey, PhraseSet, phrase_key, word_key
from curator_app.finding.stretches import searched_stretches
from curator_app.finding.words import WordRange, split_words

_PRIOR_PLACES = 0.5
"""The model's own chance counts as this many decided places."""


class TextTallies:
    """For each text, how often it was a mention, and how often it was refused or passed over."""

    def __init__(self, examples: Iterable[Document] = ()) -> None:
        examples = list(examples)
        self._marked: Counter[PhraseKey] = Counter()
        self._refused: Counter[PhraseKey] = Counter()
        for mention in (each for document in examples for each in document.mentions):
            if len(mention.spans) == 1:
                votes = self._refused if is_refusal(mention) else self._marked
                votes[phrase_key(mention.text)] += 1
        self._phrases = PhraseSet(self._marked)
        self._passed_over: Counter[PhraseKey] = Counter()
        for document in examples:
            if document.finished:
                self._passed_over.update(self._unmarked(document))

    def _unmarked(self, document: Document) -> Iterable[PhraseKey]:
        words = split_words(document.text, searched_stretches(document))
        ranges = [words.touching(span) for each in document.mentions for span in each.spans]
        ends: dict[int, int] = {}
        for first, last in ranges:
            ends |= {at: max(last, ends.get(at, 0)) for at in range(first, last)}
        keys = list(map(word_key, words.strings))
        places = self._phrases.occurrences(keys, words.sentences)
        return (phrase for (first, last), phrase in places if ends.get(first, 0) < last)

    def was_marked(self, phrase: PhraseKey) -> bool:
        return self._marked[phrase] > 0

    def is_refused(self, phrase: PhraseKey) -> bool:
        """Called no entity more often than it was marked."""
        return self._refused[phrase] > self._marked[phrase]

    def applied(self, text: ReadText, chances: Chances) -> Chances:
        """`chances` without the refused texts, and drawn towards the record of the marked ones."""
        kept = {
            words: chance
            for words, chance in chances.items()
            if not self.is_refused(text.phrase(words))
        }
        over: dict[int, list[WordRange]] = {}
        for words in kept:
            for at in range(*words):
                over.setdefault(at, []).append(words)
        places = list(self._phrases.occurrences(text.keys, text.words.sentences))
        for words, phrase in sorted(places, key=lambda place: place[0][0] - place[0][1]):
            if self.is_refused(phrase):
                continue
            first, last = words
            others = {each for at in range(first, last) for each in over.get(at, ())} - {words}
            inner = {each for each in others if first <= each[0] and each[1] <= last}
            # A decided text does not cut a longer mention short.
            free = 1 - min(1.0, sum(kept[each] for each in others - inner))
            marked = self._marked[phrase]
            decided = marked + self._refused[phrase] + self._passed_over[phrase]
            own = kept.get(words, 0)
            kept[words] = (marked * max(free, own) + _PRIOR_PLACES * own) / (
                decided + _PRIOR_PLACES
            )
            for each in inner:
                kept[each] = min(kept[each], 1 - kept[words])
            for at in range(first, last):
                over.setdefault(at, []).append(words)
        return kept
