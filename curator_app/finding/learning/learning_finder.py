"""The default finder, stage by stage."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from curator_app.corpus.model import Document, Span
from curator_app.finding.chain import Chances
from curator_app.finding.finder import (
    LOWEST_SCORES,
    NO_CLASS,
    Finder,
    FinderSettings,
    ScoredSpan,
    is_refusal,
    without_overlaps,
)
from curator_app.finding.learning.crf import Crf, WordFeatures, fit_crf
from curator_app.finding.learning.evidence import class_evidence, ordinary_word_evidence
from curator_app.finding.learning.names import NameOpinion
from curator_app.finding.learning.read_text import ReadText, read_text
from curator_app.finding.learning.text_tallies import TextTallies
from curator_app.finding.learning.weights import (
    ANY_CLASS,
    WHOLE_DOCUMENT,
    Evidence,
    shipped_weights,
    weigh,
)
from curator_app.finding.learning.whole_document import document_evidence
from curator_app.finding.learning.word_features import joined, word_features, word_numbers
from curator_app.finding.phrases import PhraseKey
from curator_app.finding.tagging.classes import choose_class, rows_of_class
from curator_app.finding.tagging.tagger import open_tagger
from curator_app.finding.words import BEGIN, END, INSIDE, WordRange, tags_of
from curator_app.linking.arrays import Ints
from curator_app.ontology import Ontology
from curator_app.progress import Progress, silent, tracked

MOST_WORDS_LEARNED = 80_000
"""Keeps a refit to seconds, and its memory small. The latest finished documents are preferred."""
_EMPTY_SENTENCES_KEPT = 0.25
_MENTIONS_FOR_HALF_A_SAY = 30
_PAPERS_THAT_HALVE = 2
"""A text that was never marked has half its chance once this many papers have passed it over."""

_LessonKey = tuple[str, tuple[tuple[Span, ...], ...]]


@dataclass(frozen=True)
class _Lesson:
    """What a finished document teaches."""

    features: WordFeatures
    tags: Ints
    passed_over: set[PhraseKey]
    """The texts of the candidates that lie outside every mention."""


class LearningFinder(Finder):
    """Weighs the tagger and the names, then the project's model, the document and the decisions."""

    def __init__(
        self,
        ontology: Ontology,
        type: str,
        settings: FinderSettings,
        ranks: Iterable[str] = (),
        progress: Progress = silent,
    ) -> None:
        super().__init__(ontology, type, settings, ranks)
        self._tagger = open_tagger(settings.model)
        self.tagger_class = choose_class(self._tagger, ontology, type, settings.tagger_class)
        allowed = ontology.rank_mask(self.ranks)
        if allowed is None:
            allowed = rows_of_class(self._tagger, ontology, self.tagger_class, progress)
        self._names = NameOpinion(ontology, allowed, progress)
        self._decided = TextTallies()
        self._finished: list[Document] = []
        self._fitted: list[Document] = []
        self._lessons: dict[_LessonKey, _Lesson] = {}
        """Kept from one refit to the next, which then reads only the newly finished documents."""
        self._passed_over: Counter[PhraseKey] = Counter()
        self._crf: Crf | None = None
        self._say = 0.0

    def remember(self, examples: Iterable[Document]) -> None:
        examples = list(examples)
        self._decided = TextTallies(examples)
        self._finished = [each for each in examples if each.finished]

    def refit(self, progress: Progress = silent) -> None:
        finished = self._finished
        if finished == self._fitted:
            return
        # On its own training documents the tagger is always right, which a model must not learn.
        fresh = [each for each in reversed(finished) if not self.was_trained_on(each)]
        lessons, size = {}, 0
        for document in tracked(fresh, "Reading finished documents", progress):
            if size >= MOST_WORDS_LEARNED:
                break
            key = document.text, tuple(m.spans for m in document.mentions if not is_refusal(m))
            lessons[key] = self._lessons.get(key) or self._lesson(document)
            size += len(lessons[key].tags)
        self._lessons, self._crf = lessons, None
        self._passed_over = Counter(text for each in lessons.values() for text in each.passed_over)
        if size:
            parts = [(each.features, each.features.sentences) for each in lessons.values()]
            tags = np.concatenate([each.tags for each in lessons.values()])
            self._crf = fit_crf(joined(parts, np.float32), tags, progress)
        mentions = sum(len(spans) for _, spans in lessons)
        self._say = mentions / (mentions + _MENTIONS_FOR_HALF_A_SAY)
        self._fitted = finished

    def find(self, documents: Iterable[Document]) -> Iterator[list[ScoredSpan]]:
        lowest = LOWEST_SCORES[self.settings.lean]
        for document in documents:
            text = self.read(document)
            scores = {
                text.words.span(words): chance
                for words, chance in self.chances(text).items()
                if chance >= lowest
            }
            best_first = sorted(scores, key=lambda span: (-scores[span], span))
            marked = [span for each in document.mentions for span in each.spans]
            kept = without_overlaps(best_first, marked, len(document.text))
            yield [ScoredSpan(span, round(scores[span], 3)) for span in kept]

    def was_trained_on(self, document: Document) -> bool:
        return self.tagger_class != NO_CLASS and self._tagger.has_seen(document.text)

    def read(self, document: Document) -> ReadText:
        """Split a document into words, and match the names in it."""
        return read_text(document, self._tagger, self._names)

    def evidence(self, text: ReadText) -> dict[WordRange, Evidence]:
        """What the tagger and the names say, before anything is learned."""
        if self.tagger_class == NO_CLASS:
            return ordinary_word_evidence(text, self._names)
        return class_evidence(text, self._names, self.tagger_class)

    def chances(self, text: ReadText) -> Chances:
        """The last word on each candidate."""
        chances = self._first_day(text)
        if self._crf is not None and len(text.words):
            own = self._crf.chances(word_features(text, self._names, chances))
            chances = {
                words: (1 - self._say) * chances.get(words, 0) + self._say * own.get(words, 0)
                for words in chances | own
            }
        chances = {words: c * self._trust(text.phrase(words)) for words, c in chances.items()}
        chances = self._decided.applied(text, chances)
        chances = weigh(document_evidence(text, chances), shipped_weights()[WHOLE_DOCUMENT])
        return {w: c for w, c in chances.items() if not self._decided.is_refused(text.phrase(w))}

    def _trust(self, phrase: PhraseKey) -> float:
        if self._decided.was_marked(phrase):
            return 1.0
        return _PAPERS_THAT_HALVE / (_PAPERS_THAT_HALVE + self._passed_over[phrase])

    def _first_day(self, text: ReadText) -> Chances:
        weights = shipped_weights()
        its_own = self.settings.model is None or self.tagger_class == NO_CLASS
        name = self.tagger_class if its_own and self.tagger_class in weights else ANY_CLASS
        return weigh(self.evidence(text), weights[name])

    def _lesson(self, document: Document) -> _Lesson:
        """The sentences of a finished document that there is most to learn from, and their tags."""
        text = self.read(document)
        first_day = self._first_day(text)
        mentions = [each for each in document.mentions if not is_refusal(each)]
        whole = [text.words.touching(each.spans[0]) for each in mentions if len(each.spans) == 1]
        tags = np.array(tags_of(whole, len(text.words)), np.int64)
        chosen = _telling(text.words.sentences, tags, [*first_day], random.Random(document.text))
        features = word_features(text, self._names, first_day)
        passed_over = {text.phrase(each) for each in first_day if not tags[slice(*each)].any()}
        return _Lesson(
            joined([(features, chosen)], np.float16), tags[word_numbers(chosen)], passed_over
        )


def _telling(
    sentences: Sequence[WordRange],
    tags: Ints,
    candidates: Sequence[WordRange],
    chance: random.Random,
) -> list[WordRange]:
    """Those with a mention or a candidate, and a share of the rest. None has half a mention."""
    busy = tags > 0
    for words in candidates:
        busy[slice(*words)] = True
    return [
        (first, last)
        for first, last in sentences
        if tags[first] not in (INSIDE, END) and tags[last - 1] not in (BEGIN, INSIDE)
        if busy[first:last].any() or chance.random() < _EMPTY_SENTENCES_KEPT
    ]
