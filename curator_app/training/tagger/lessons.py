"""The sentences that a tagger reads: chosen, varied, and tagged for each class."""

from __future__ import annotations

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from curator_app.corpus.model import Document, Span
from curator_app.finding.tagging.pieces import PieceCutter, Pieces
from curator_app.finding.words import OUTSIDE, split_words, tags_of
from curator_app.ontology import NameKind
from curator_app.training.tagger.plan import StandIns, TaggedCorpus, TaggerPlan

UNKNOWN = -100
"""In place of a tag: the corpus does not say."""
_PLAIN_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9'\- ]{2,44}")
_BINOMIAL = re.compile(r"([A-Z])[a-z]+ ([a-z]+)")
_SHORTENED_BINOMIALS = 0.4
_NAMES_DRAWN = 20_000


@dataclass(frozen=True)
class Lesson:
    """One sentence as the model reads it, with a tag for each word and class."""

    pieces: Pieces
    tags: NDArray[np.int64]


@dataclass(frozen=True)
class _Mark:
    span: Span
    type: str
    whole: bool
    """False for a part of a mention that is broken, or that runs out of its sentence."""


@dataclass(frozen=True)
class _Sentence:
    text: str
    marks: tuple[_Mark, ...]


def lessons(plan: TaggerPlan, cutter: PieceCutter, rng: random.Random) -> list[Lesson]:
    """All that one run reads, in order. A sentence's readings are spread over the run."""
    names = [(stand_in, drawn) for stand_in in plan.stand_ins if (drawn := _names(stand_in, rng))]
    timed = []
    for corpus in plan.corpora:
        read = [document for document in corpus.documents if not corpus.is_held_out(document)]
        sentences = [sentence for document in read for sentence in _sentences(document, corpus)]
        for sentence, worth in zip(sentences, _worths(sentences, corpus), strict=True):
            readings = int(worth * corpus.passes + rng.random())
            for reading in range(readings):
                varied = _with_stand_ins(sentence, corpus, names, rng)
                lesson = _lesson(varied, corpus, plan.classes, cutter)
                timed.append(((reading + rng.random()) / readings, lesson))
    return [lesson for _, lesson in sorted(timed, key=lambda each: each[0])]


def _sentences(document: Document, corpus: TaggedCorpus) -> Iterator[_Sentence]:
    words = split_words(document.text)
    types = {*corpus.classes, *corpus.side_classes, *corpus.covers}
    parts = [(span, m) for m in document.mentions if m.type in types for span in m.spans]
    for start, end in map(words.span, words.sentences):
        marks = tuple(
            _Mark(
                (max(first, start) - start, min(last, end) - start),
                mention.type,
                len(mention.spans) == 1 and start <= first and last <= end,
            )
            for (first, last), mention in parts
            if first < end and start < last
        )
        yield _Sentence(document.text[start:end], marks)


def _worths(sentences: Sequence[_Sentence], corpus: TaggedCorpus) -> list[float]:
    """From 0 to 1. Full articles are mostly empty, and say "mice" a thousand times."""
    texts = [
        [sentence.text[slice(*m.span)].lower() for m in sentence.marks if m.type in corpus.classes]
        for sentence in sentences
    ]
    counts = Counter(text for sentence in texts for text in sentence)
    least = max(0.05, 0.7 * sum(map(bool, texts)) / max(1, len(texts)))
    return [min(1.0, least + sum(counts[text] ** -0.5 for text in sentence)) for sentence in texts]


def _names(source: StandIns, rng: random.Random) -> list[str]:
    ontology = source.ontology
    kinds = [NameKind.COMMON] if source.common_names else [NameKind.LABEL, NameKind.SYNONYM]
    fitting = np.isin(ontology.name_kinds, kinds)
    if (allowed := ontology.rank_mask(source.ranks)) is not None:
        fitting &= allowed[ontology.name_rows]
    if source.prefix:
        fitting &= np.array([id.startswith(source.prefix) for id in ontology.ids])[
            ontology.name_rows
        ]
    numbers = np.flatnonzero(fitting).tolist()
    names = []
    for number in rng.sample(numbers, min(len(numbers), _NAMES_DRAWN)):
        name = ontology.names[number]
        if not _PLAIN_NAME.fullmatch(name) or name.count(" ") > 4 or name.isupper():
            continue
        if ontology.is_taxonomy and any(map(str.isdigit, name)):
            continue
        if source.lower_case:
            name = re.sub(r"[A-Z][a-z]{2,}", lambda word: word[0].lower(), name)
        binomial = ontology.is_taxonomy and not source.common_names and _BINOMIAL.fullmatch(name)
        if binomial and rng.random() < _SHORTENED_BINOMIALS:
            name = f"{binomial[1]}. {binomial[2]}"
        names.append(name)
    return names


def _with_stand_ins(
    sentence: _Sentence,
    corpus: TaggedCorpus,
    names: Sequence[tuple[StandIns, list[str]]],
    rng: random.Random,
) -> _Sentence:
    """A corpus has few distinct names, so some mentions give way to an ontology's."""
    text, marks = sentence.text, list(sentence.marks)
    classes = {**corpus.classes, **corpus.side_classes}
    for at in range(len(marks)):
        mark = marks[at]
        start, end = mark.span
        pools = [
            (stand_in.share, pool)
            for stand_in, pool in names
            if stand_in.tagger_class == classes.get(mark.type)
        ]
        if (
            rng.random() >= sum(share for share, _ in pools)
            or not mark.whole
            or text[start:end].isupper()
            or text[end : end + 2] == " ("  # its short form may follow
            or sum(other.span[0] < end and start < other.span[1] for other in marks) > 1
        ):
            continue
        shares, drawn = zip(*pools, strict=True)
        name = rng.choice(rng.choices(drawn, shares)[0])
        name = name if start else name[0].upper() + name[1:]
        text, shift = text[:start] + name + text[end:], len(name) - (end - start)
        marks = [
            replace(m, span=(m.span[0] + shift * (m.span[0] >= end), m.span[1] + shift))
            if m.span[1] >= end
            else m
            for m in marks
        ]
    return _Sentence(text, tuple(marks))


def _lesson(
    sentence: _Sentence, corpus: TaggedCorpus, classes: list[str], cutter: PieceCutter
) -> Lesson:
    words = split_words(sentence.text)
    tags = np.full((len(words), len(classes)), UNKNOWN)
    named = {**corpus.classes, **corpus.side_classes}
    tags[:, [classes.index(name) for name in corpus.covers.values()]] = OUTSIDE
    for mark in sentence.marks:
        excluded = [classes.index(name) for name in corpus.excludes.get(mark.type, ())]
        tags[slice(*words.touching(mark.span)), excluded] = OUTSIDE
    for name in set(named.values()):
        spans = [m.span for m in sentence.marks if m.whole and named.get(m.type) == name]
        tags[:, classes.index(name)] = tags_of(list(map(words.touching, spans)), len(words))
    for mark in sentence.marks:
        in_doubt = [corpus.covers.get(mark.type), None if mark.whole else named.get(mark.type)]
        for name in filter(None, in_doubt):
            part = tags[slice(*words.touching(mark.span)), classes.index(name)]
            part[part == OUTSIDE] = UNKNOWN
    return Lesson(cutter.cut(words, (0, len(words))), tags)
