"""Lessons from unlabelled articles, marked by an earlier tagger and made consistent within each."""

from __future__ import annotations

import gzip
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from curator_app.corpus.model import Document, Mention
from curator_app.finding.chain import TagChain
from curator_app.finding.finder import without_overlaps
from curator_app.finding.phrases import PhraseSet, word_key
from curator_app.finding.tagging.tagger import Tagger
from curator_app.finding.words import WordRange, Words, split_words
from curator_app.progress import Progress, tracked
from curator_app.training.tagger.plan import TaggedCorpus

_ARTICLES_PER_FILE, _CHARACTERS_PER_ARTICLE = 220, 9000
_SURE, _IN_DOUBT = 0.7, 0.25


def articles_in(path: Path) -> Iterator[str]:
    """The file is packed with gzip, and has an article on each line."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from filter(None, map(str.strip, lines))


def self_labelled(
    teacher: Tagger, paths: Sequence[Path], rng: random.Random, progress: Progress
) -> TaggedCorpus:
    """A text that the teacher doubts is left without a tag, so that its doubt is not learned."""
    excerpts = []
    for articles in map(list, map(articles_in, paths)):
        for article in rng.sample(articles, min(len(articles), _ARTICLES_PER_FILE)):
            start = rng.randrange(max(1, len(article) - _CHARACTERS_PER_ARTICLE))
            excerpts.append(article[start : start + _CHARACTERS_PER_ARTICLE].partition(". ")[2])
    classes = teacher.classes[: teacher.main_class_count]
    documents = [
        Document(str(number), text, tuple(_mentions(teacher, split_words(text), classes)))
        for number, text in enumerate(tracked(excerpts, "Labelling articles", progress))
    ]
    doubted = {f"{name}?": name for name in classes}
    return TaggedCorpus(documents, {name: name for name in classes}, covers=doubted, passes=1)


def _mentions(teacher: Tagger, words: Words, classes: Sequence[str]) -> Iterator[Mention]:
    logits, keys = teacher.read(words).logits.astype("float32"), list(map(word_key, words.strings))
    for column, name in enumerate(classes):
        chances = TagChain(logits[:, column], words.sentences).span_chances()
        likely = {tuple(keys[slice(*at)]) for at, chance in chances.items() if chance >= _IN_DOUBT}
        places = defaultdict(list)
        for at, phrase in PhraseSet(likely).occurrences(keys, words.sentences):
            places[phrase].append(at)
        blended: dict[WordRange, float] = {}
        for own in places.values():
            usual = fmean(chances.get(at, 0) for at in own)
            blended |= {at: max(usual, (usual + chances.get(at, 0)) / 2) for at in own}
        sure = sorted((at for at in blended if blended[at] >= _SURE), key=lambda at: at[0] - at[1])
        for at in without_overlaps(sure, (), len(words)):
            yield Mention((words.span(at),), words.under(at), name)
        for at in (at for at, chance in blended.items() if _IN_DOUBT <= chance < _SURE):
            yield Mention((words.span(at),), words.under(at), f"{name}?")
