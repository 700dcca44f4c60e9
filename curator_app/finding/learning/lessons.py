"""What some examples teach: a tally of their texts at once, and a model of their words slowly."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from curator_app.corpus.model import Document, Mention, SectionKind
from curator_app.finding.chain import Chances
from curator_app.finding.finder import is_confirmed, is_refusal
from curator_app.finding.learning.crf import Crf, WordFeatures, fit_crf
from curator_app.finding.learning.read_text import ReadText
from curator_app.finding.learning.text_tallies import TextTallies
from curator_app.finding.learning.veto import JudgedFinds, Veto, fit_veto, judged_finds
from curator_app.finding.learning.word_features import joined, word_numbers
from curator_app.finding.phrases import PhraseKey
from curator_app.finding.words import BEGIN, END, INSIDE, WordRange, tags_of
from curator_app.linking.arrays import Ints
from curator_app.progress import Progress, tracked

MOST_WORDS_LEARNED = 80_000
"""Keeps a refit to seconds, and its memory small. The latest finished documents are preferred."""
_EMPTY_SENTENCES_KEPT = 0.25
_MENTIONS_FOR_HALF_A_SAY = 30
_PAPERS_THAT_HALVE = 2
"""A text that was never marked has half its chance once this many papers have passed it over."""


@dataclass(frozen=True)
class Opening:
    """A text, and what was thought of it before these examples."""

    text: ReadText
    chances: Chances
    features: Callable[[], WordFeatures]
    finds: Chances
    """What was found. Empty where the examples may overrule that freely."""


@dataclass(frozen=True)
class _Lesson:
    """What a finished document teaches."""

    features: WordFeatures
    tags: Ints
    passed_over: set[PhraseKey]
    """The texts of the candidates that lie outside every mention."""
    mentions: int
    finds: JudgedFinds


class Lessons:
    """Improves on earlier chances. `opening` gives those for a document."""

    def __init__(
        self, opening: Callable[[Document], Opening], sections: Sequence[SectionKind]
    ) -> None:
        self.examples: Sequence[Document] = ()
        self.tallies = TextTallies()
        self.veto: Veto | None = None
        self._opening = opening
        self._sections = sections
        self._lessons: dict[tuple[str, tuple[Mention, ...]], _Lesson] = {}
        """Kept from one refit to the next, which then reads only the newly finished documents."""
        self._fitted: Sequence[Document] = ()
        self._passed_over: Counter[PhraseKey] = Counter()
        self._crf: Crf | None = None
        self._say = 0.0

    def remember(self, examples: Sequence[Document]) -> None:
        """Take these in place of all earlier ones."""
        if examples != self.examples:
            self.examples, self.tallies = examples, TextTallies(examples, self._sections)

    def refit(self, skip: Callable[[Document], bool], progress: Progress) -> bool:
        """Fit the models to the finished examples. False if those are as they were."""
        finished = [example for example in self.examples if example.finished]
        if finished == self._fitted:
            return False
        lessons, size = {}, 0
        fresh = [example for example in reversed(finished) if not skip(example)]
        for document in tracked(fresh, "Reading finished documents", progress):
            if size >= MOST_WORDS_LEARNED:
                break
            key = document.text, tuple(map(_standing, document.mentions))
            lessons[key] = self._lessons.get(key) or self._lesson(document)
            size += len(lessons[key].tags)
        self._lessons, self._crf = lessons, None
        learned = list(lessons.values())
        self._passed_over = Counter(text for lesson in learned for text in lesson.passed_over)
        if size:
            parts = [(lesson.features, lesson.features.sentences) for lesson in learned]
            tags = np.concatenate([lesson.tags for lesson in learned])
            self._crf = fit_crf(joined(parts, np.float32), tags, progress)
        self.veto = fit_veto([lesson.finds for lesson in learned])
        mentions = sum(lesson.mentions for lesson in learned)
        self._say = mentions / (mentions + _MENTIONS_FOR_HALF_A_SAY)
        self._fitted = finished
        return True

    def forget_openings(self) -> None:
        """Have the next `refit` read all the documents again."""
        self._lessons, self._fitted = {}, [Document("", "")]

    def applied(self, opening: Opening) -> Chances:
        """The opening's chances, as these examples would have them."""
        text, chances = opening.text, opening.chances
        if self._crf is not None and len(text.words):
            own = self._crf.chances(opening.features())
            chances = {
                words: (1 - self._say) * chances.get(words, 0) + self._say * own.get(words, 0)
                for words in chances | own
            }
        trusted = {words: c * self._trust(text.phrase(words)) for words, c in chances.items()}
        return self.tallies.applied(text, trusted)

    def _trust(self, phrase: PhraseKey) -> float:
        if self.tallies.was_marked(phrase):
            return 1.0
        return _PAPERS_THAT_HALVE / (_PAPERS_THAT_HALVE + self._passed_over[phrase])

    def _lesson(self, document: Document) -> _Lesson:
        """The sentences of a finished document that there is most to learn from, and their tags."""
        opening = self._opening(document)
        text, features = opening.text, opening.features()
        marked = [mention for mention in document.mentions if is_confirmed(mention)]
        whole = [text.words.touching(m.spans[0]) for m in marked if len(m.spans) == 1]
        tags = np.array(tags_of(whole, len(text.words)), np.int64)
        unjudged = np.zeros(len(tags), bool)
        for mention in document.mentions:
            if not (is_confirmed(mention) or is_refusal(mention)):
                unjudged[slice(*text.words.touching((mention.start, mention.end)))] = True
        sentences = [words for words in text.words.sentences if not unjudged[slice(*words)].any()]
        chosen = _telling(sentences, tags, [*opening.chances], random.Random(document.text))
        outside = (tags == 0) & ~unjudged
        judged = {w: c for w, c in opening.finds.items() if not unjudged[slice(*w)].any()}
        return _Lesson(
            joined([(features, chosen)], np.float16),
            tags[word_numbers(chosen)],
            {text.phrase(words) for words in opening.chances if outside[slice(*words)].all()},
            len(marked),
            judged_finds(text, features, judged, set(whole)),
        )


def _standing(mention: Mention) -> Mention:
    """Hashable, and equal unless it would teach something else."""
    return Mention(mention.spans, "", "", curation=mention.curation)


def _telling(
    sentences: Sequence[WordRange],
    tags: Ints,
    candidates: Sequence[WordRange],
    rng: random.Random,
) -> list[WordRange]:
    """Those with a mention or a candidate, and a share of the rest. None has half a mention."""
    busy = tags > 0
    for words in candidates:
        busy[slice(*words)] = True
    return [
        (first, last)
        for first, last in sentences
        if tags[first] not in (INSIDE, END) and tags[last - 1] not in (BEGIN, INSIDE)
        if busy[first:last].any() or rng.random() < _EMPTY_SENTENCES_KEPT
    ]
