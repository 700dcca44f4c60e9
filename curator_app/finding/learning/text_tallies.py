"""What a curator has said of each text, wherever it stood."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from curator_app.corpus.model import CONTENT, Document, Mention, SectionKind
from curator_app.finding.chain import Chances
from curator_app.finding.finder import SEVERAL_PAPERS, is_confirmed, is_refusal
from curator_app.finding.learning.read_text import ReadText
from curator_app.finding.phrases import PhraseKey, PhraseSet, phrase_key, word_key
from curator_app.finding.refusals import Refusals
from curator_app.finding.stretches import searched_stretches
from curator_app.finding.words import WordRange, split_words

_PRIOR_PLACES = 0.5
"""The model's own chance counts as this many decided places."""


class TextTallies:
    """For each text, how often it was a mention, and how often it was refused or passed over."""

    def __init__(
        self, examples: Iterable[Document] = (), sections: Sequence[SectionKind] = CONTENT
    ) -> None:
        examples = list(examples)
        self._marked: Counter[PhraseKey] = Counter()
        self._refused: Counter[PhraseKey] = Counter()
        self._refusals = Refusals(examples)
        self._nested: set[tuple[PhraseKey, PhraseKey]] = set()
        """Texts that were both marked, the second within the first."""
        nesting = 0
        for document in examples:
            whole = [mention for mention in document.mentions if len(mention.spans) == 1]
            marked = list(filter(is_confirmed, whole))
            self._marked.update(phrase_key(mention.text) for mention in marked)
            self._refused.update(phrase_key(m.text) for m in whole if is_refusal(m))
            pairs = set(_nested_texts(marked))
            self._nested |= pairs
            nesting += bool(pairs)
        self._nests_freely = nesting >= SEVERAL_PAPERS
        self._phrases = PhraseSet(self._marked)
        self._passed_over: Counter[PhraseKey] = Counter()
        for document in examples:
            if document.finished:
                self._passed_over.update(self._unmarked(document, sections))

    def _unmarked(self, document: Document, sections: Sequence[SectionKind]) -> Iterable[PhraseKey]:
        words = split_words(document.text, searched_stretches(document, sections))
        ranges = [words.touching(span) for mention in document.mentions for span in mention.spans]
        ends: dict[int, int] = {}
        for first, last in ranges:
            ends |= {at: max(last, ends.get(at, 0)) for at in range(first, last)}
        keys = list(map(word_key, words.strings))
        places = self._phrases.occurrences(keys, words.sentences)
        return (phrase for (first, last), phrase in places if ends.get(first, 0) < last)

    def was_marked(self, phrase: PhraseKey) -> bool:
        return self._marked[phrase] > 0

    def may_nest(self, outer: PhraseKey, inner: PhraseKey) -> bool:
        """Whether both may be mentions where one lies within the other."""
        if (outer, inner) in self._nested:
            return True
        return self._nests_freely and not self.was_marked(outer)

    def replaces(self, new: PhraseKey, old: PhraseKey) -> bool:
        """Whether a curator has shown that, where these overlap, `new` is the mention."""
        longer = len(new) > len(old) and (new, old) not in self._nested
        return self.was_marked(new) and (longer or self._refused[old] > self._marked[old])

    def unrefused(self, text: ReadText, chances: Chances) -> Chances:
        return {w: chance for w, chance in chances.items() if not self._is_refused(text, w)}

    def _is_refused(self, text: ReadText, words: WordRange) -> bool:
        return self._refusals.cover(text.words.text, text.words.span(words))

    def applied(self, text: ReadText, chances: Chances) -> Chances:
        """`chances` without the refused texts, and drawn towards the record of the marked ones."""
        kept = self.unrefused(text, chances)
        over: dict[int, list[WordRange]] = {}
        for words in kept:
            for at in range(*words):
                over.setdefault(at, []).append(words)
        places = list(self._phrases.occurrences(text.keys, text.words.sentences))
        for words, phrase in sorted(places, key=lambda place: place[0][0] - place[0][1]):
            if self._is_refused(text, words):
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


def _nested_texts(mentions: Iterable[Mention]) -> Iterator[tuple[PhraseKey, PhraseKey]]:
    around: list[Mention] = []
    for inner in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
        around = [outer for outer in around if outer.end > inner.start]
        for outer in around:
            if inner.end <= outer.end and inner.spans != outer.spans:
                yield phrase_key(outer.text), phrase_key(inner.text)
        around.append(inner)
